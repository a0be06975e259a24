//! Keeps the way in which the tests were started from reaching their children.

use std::{ffi::c_int, os::unix::process::CommandExt, process::Command};

/// `nohup` ignores the first, and a script's background job the others. Children inherit that.
const OFTEN_IGNORED: [c_int; 3] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT];

/// As [`Command::new`], for a program that heeds signals as it would if typed at a terminal.
#[allow(unsafe_code)]
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    // SAFETY: the closure only calls `signal`, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            for signal in OFTEN_IGNORED {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        })
    };
    command
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use crate::Scratch;

    #[test]
    #[allow(unsafe_code)]
    fn a_child_heeds_the_signals_that_the_tests_ignore() {
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
            let (scratch, script) = (Scratch::default(), format!("ulimit -c 0; kill -{signal} $$"));
            // SAFETY: no handler is installed.
            let before = unsafe { libc::signal(signal, libc::SIG_IGN) };
            let status = scratch.program("sh").args(["-c", &script]).status();
            // SAFETY: this puts back what was there.
            unsafe { libc::signal(signal, before) };
            assert_eq!(status.unwrap().signal(), Some(signal));
        }
    }
}
