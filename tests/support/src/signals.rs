//! Resets ignored signals in child processes, so that tests do not depend on how they were started.

use std::{ffi::c_int, os::unix::process::CommandExt, process::Command};

/// `nohup` ignores SIGHUP, and a script's background job ignores SIGINT and SIGQUIT. Children would
/// inherit that.
const OFTEN_IGNORED: [c_int; 3] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT];

/// Like [`Command::new`], but the program responds to signals as it would if it were started from a
/// terminal.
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
