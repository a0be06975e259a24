//! What one run needs from the host.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
    sync::{Arc, Mutex},
};

use dealer_common::{Context, Monitor, Result, lock};

use crate::{
    platform::{Child, Pipes, Sandbox, Scratch, Services, reaper::Reaper},
    program::Program,
    protection::Unavailable,
    start_slots::{StartSlot, StartSlots},
};

/// Owns a run's child processes, scratch space, cancellation flag and event sink. Several runtimes
/// can work in one process without affecting each other. Clones share everything. When the last
/// clone and the last child have gone, leftover processes are killed and leftover files are
/// removed.
#[derive(Clone)]
pub struct Runtime {
    monitor: Monitor,
    workdir: PathBuf,
    services: Arc<Services>,
    starts: Arc<StartSlots>,
    locks: Arc<Mutex<Vec<File>>>,
    may_switch_users: bool,
}

/// See [`Runtime::as_guest`]. Orphans are adopted by a whole process, so this holds for all runtimes.
pub(crate) static IS_GUEST: AtomicBool = AtomicBool::new(false);

impl Runtime {
    /// For a process that belongs to another program, such as a Python interpreter. No orphans are
    /// adopted then, since they could not be told from that program's own children.
    #[must_use]
    pub fn as_guest(self) -> Self {
        IS_GUEST.store(true, Ordering::Relaxed);
        self
    }

    /// The paths in bots' commands are relative to `workdir`, which is absolute. Without a
    /// `reaper`, children outlive a `kill -9`.
    pub fn new(monitor: Monitor, workdir: PathBuf, reaper: Option<Reaper>) -> Self {
        let (services, starts, locks) =
            (Arc::new(Services::new(reaper.unwrap_or_default())), Arc::default(), Arc::default());
        Self { monitor, workdir, services, starts, locks, may_switch_users: false }
    }

    /// The same runtime, for bots whose paths are relative to another folder.
    #[must_use]
    pub fn in_folder(&self, workdir: &Path) -> Self {
        Self { workdir: workdir.to_owned(), ..self.clone() }
    }

    /// The same runtime, whose sandboxes run each submission as a user of its own if the dealer is
    /// root and the kernel has no Landlock. Such a sandbox cannot hide secrets, so the caller must
    /// keep them where only root may read.
    #[must_use]
    pub fn switching_users(&self) -> Self {
        Self { may_switch_users: true, ..self.clone() }
    }

    /// The same runtime, for a job that has a monitor of its own.
    #[must_use]
    pub fn with_monitor(&self, monitor: Monitor) -> Self {
        Self { monitor, ..self.clone() }
    }

    pub fn workdir(&self) -> &Path {
        &self.workdir
    }

    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// An empty folder that no other confined program can read.
    pub fn scratch(&self) -> Result<Scratch> {
        self.services.scratch().context("cannot make a temporary folder")
    }

    /// A sandbox in which each bot may use `memory` bytes and also read `allow_read`.
    ///
    /// `secrets` stay unreadable even where they lie inside something that bots may read, except
    /// to the bot whose own folder or file is among them. They need not exist yet.
    pub fn sandbox(
        &self,
        memory: u64,
        allow_read: &[PathBuf],
        secrets: &[&Path],
    ) -> Result<Sandbox, Unavailable> {
        let Self { services, monitor, workdir, may_switch_users, .. } = self;
        Sandbox::open(services, monitor, workdir, memory, allow_read, secrets, *may_switch_users)
    }

    /// Waits until fewer processes are starting than there are cores.
    pub fn start_slot(&self) -> Result<StartSlot> {
        self.starts.wait(&self.monitor)
    }

    /// Keeps a locked file open for as long as the runtime lives.
    pub fn hold(&self, locked: File) {
        lock(&self.locks).push(locked);
    }

    /// Ends the descendants that this runtime's finished children have left running.
    pub fn end_strays(&self) {
        self.services.end_strays();
    }

    pub(crate) fn services(&self) -> &Services {
        &self.services
    }

    pub(crate) fn spawn(
        &self,
        program: &Program,
        sandbox: Option<&Sandbox>,
    ) -> io::Result<(Child, Pipes)> {
        Child::spawn(&self.services, &self.workdir, program, sandbox)
    }
}
