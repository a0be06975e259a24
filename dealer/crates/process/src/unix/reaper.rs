//! A second process that ends every bot's process group if the dealer is killed.
//!
//! The parent-death signal cannot do this: it follows the spawning thread and spares grandchildren.
//! The reaper is told of each group through a pipe, and acts when that pipe closes.

use std::{
    collections::HashSet,
    ffi::OsStr,
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Mutex,
    thread,
    time::Duration,
};

use dealer_common::lock;
use rustix::{
    io::retry_on_intr,
    process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, setpgid, waitpid},
};

use super::{
    scratch,
    strays::{Family, Role, Spawning},
};

/// The first argument that makes the dealer's executable act as the reaper.
pub const ARGUMENT: &str = "--reaper";
/// Loading the executable again would add over a tenth to a run of one game, so the reaper waits
/// this long first. Its messages wait in the pipe, even if the dealer is killed meanwhile.
const LOAD_AFTER: Duration = Duration::from_millis(50);

/// The dealer's side of one reaper. The default has no process, and does nothing.
#[derive(Default)]
pub struct Reaper {
    executable: Option<PathBuf>,
    running: Mutex<Option<Running>>,
}

struct Running {
    pid: Pid,
    pipe: PipeWriter,
    _family: Family,
}

impl Reaper {
    /// Starts a reaper. `executable` calls [`serve`] when it is given [`ARGUMENT`]. Call this first
    /// in `main`: a fork costs least then, and finds no pipes or locks to inherit.
    pub fn new(executable: PathBuf) -> Self {
        let reaper = Self { executable: Some(executable), running: Mutex::new(None) };
        // A failure matters only before the first child, and then it is tried again.
        let _ = reaper.start();
        reaper
    }

    /// Starts the reaper, unless it is running.
    pub(super) fn start(&self) -> io::Result<()> {
        let mut running = lock(&self.running);
        let Some(executable) = self.executable.as_ref().filter(|_| running.is_none()) else {
            return Ok(());
        };
        let started = fork(executable)
            .map_err(|error| io::Error::other(format!("cannot start the reaper: {error}")))?;
        *running = Some(started);
        Ok(())
    }

    pub(super) fn watch(&self, group: Pid) {
        self.tell(group.to_string().as_bytes());
    }

    pub(super) fn forget(&self, group: Pid) {
        self.tell(format!("-{group}").as_bytes());
    }

    /// `folder` must be absolute, so that the reaper cannot mistake it for a group id.
    pub(super) fn remove_at_the_end(&self, folder: &Path) {
        self.tell(folder.as_os_str().as_bytes());
    }

    fn tell(&self, message: &[u8]) {
        if let Some(Running { pipe, .. }) = &mut *lock(&self.running) {
            // Errors are ignored: the reaper is needed only if the dealer is killed.
            let _ = pipe.write_all(&[message, b"\0"].concat());
        }
    }
}

impl Drop for Running {
    /// The runtime has cleaned up by itself, so the reaper has nothing left to do.
    fn drop(&mut self) {
        let _ = kill_process(self.pid, Signal::KILL)
            .and_then(|()| retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty())));
    }
}

#[allow(unsafe_code)]
fn fork(executable: &Path) -> io::Result<Running> {
    let (input, pipe) = io::pipe()?;
    let spawning = Spawning::begin();
    // SAFETY: the copy has only this thread, and never returns from here. Of the locks that another
    // thread may hold, it needs the allocator's, which the C library releases in the copy, and a
    // reader's share of the environment's, which nothing writes.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return Err(io::Error::last_os_error());
    }
    let pid = Pid::from_raw(forked);
    // With its own process group, the reaper survives a signal to the dealer's group. Both
    // processes set it, since either may run first.
    let _ = setpgid(pid, None);
    let Some(pid) = pid else {
        drop(pipe);
        become_reaper(executable, input);
        // SAFETY: this ends the copy at once, without any of the dealer's own clean-up.
        unsafe { libc::_exit(0) }
    };
    Ok(Running { pid, pipe, _family: spawning.finish(pid, Role::Helper) })
}

fn become_reaper(executable: &Path, input: PipeReader) {
    thread::sleep(LOAD_AFTER);
    // With a command line of its own, it is spared by `pkill -f 'dealer tournament'`.
    if let Ok(stdin) = input.try_clone() {
        let mut command = Command::new(executable);
        command.arg(ARGUMENT).current_dir("/");
        let _ = command.stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null()).exec();
    }
    // The executable has gone, as during a rebuild.
    serve(BufReader::new(input));
}

/// Runs the reaper on its stdin, until the dealer has gone.
pub fn serve(mut input: impl BufRead) {
    let (mut groups, mut folders) = (HashSet::new(), Vec::new());
    let mut message = Vec::new();
    // A message without its final NUL was cut short, and could name the wrong group or folder.
    while input.read_until(0, &mut message).is_ok() && message.pop() == Some(0) {
        match String::from_utf8_lossy(&message).parse::<i32>() {
            Ok(group @ 2..) => drop(groups.insert(group)),
            Ok(change) => drop(groups.remove(&change.saturating_abs())),
            Err(_) => folders.push(PathBuf::from(OsStr::from_bytes(&message))),
        }
        message.clear();
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    for folder in folders.iter().filter(|folder| folder.is_absolute() && folder.exists()) {
        // The killed processes may still be finishing a write.
        thread::sleep(Duration::from_millis(100));
        scratch::remove_tree(folder);
    }
}
