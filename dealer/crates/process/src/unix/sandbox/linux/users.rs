//! Keeps programs apart by running each as a user of its own. This takes the place of Landlock where
//! the dealer is root and the kernel has none.
//!
//! Only permissions then protect a file, so the caller must keep its secrets private.

use std::{
    collections::BTreeSet,
    fs::{self, Permissions},
    io,
    ops::RangeInclusive,
    os::{
        fd::BorrowedFd,
        unix::fs::{MetadataExt, PermissionsExt, lchown},
    },
    path::{Path, PathBuf},
    sync::Mutex,
};

use dealer_common::lock;
use rustix::{
    fs::fchown,
    process::{Gid, Uid},
    thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid},
};

/// Distributions give these ids to nobody, and they fit in the 65,536 that a container usually has.
const SPARE_IDS: RangeInclusive<u32> = 60_578..=61_183;
static IN_USE: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// A user and group id that no other program of this dealer has while this value lives.
pub struct User(u32);

impl User {
    pub fn take() -> io::Result<Self> {
        // Another dealer may use an id, and without seccomp a process can outlive its group.
        let processes = fs::read_dir("/proc")?.flatten().flat_map(|entry| entry.metadata());
        let running: BTreeSet<u32> = processes.map(|process| process.uid()).collect();
        let mut in_use = lock(&IN_USE);
        let free = { SPARE_IDS }.find(|&id| !running.contains(&id) && in_use.insert(id));
        free.map(Self).ok_or_else(|| io::Error::other("every spare user id is in use"))
    }

    pub fn id(&self) -> u32 {
        self.0
    }

    /// Makes this user the owner of `folder` and all that it holds.
    pub fn give(&self, folder: &Path, scratch_root: &Path) -> io::Result<()> {
        let_through(folder, scratch_root)?;
        require_reachable(folder)?;
        let mut left: Vec<PathBuf> = vec![folder.to_owned()];
        while let Some(path) = left.pop() {
            lchown(&path, Some(self.0), Some(self.0))?;
            if path.symlink_metadata()?.is_dir() {
                left.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
            }
        }
        fs::set_permissions(folder, Permissions::from_mode(0o700))
    }
}

impl Drop for User {
    fn drop(&mut self) {
        lock(&IN_USE).remove(&self.0);
    }
}

/// Lets every user pass through the scratch folders above `path`, without listing them.
fn let_through(path: &Path, scratch_root: &Path) -> io::Result<()> {
    let mut above = path.ancestors().skip(1).take_while(|folder| folder.starts_with(scratch_root));
    above.try_for_each(|folder| fs::set_permissions(folder, Permissions::from_mode(0o711)))
}

/// Fails if a folder above `path` keeps other users out, since the program would be blamed for that.
pub fn require_reachable(path: &Path) -> io::Result<()> {
    let is_closed = |folder: &&Path| folder.metadata().is_ok_and(|it| it.mode() & 0o001 == 0);
    path.ancestors().skip(1).find(is_closed).map_or(Ok(()), |closed| {
        let (closed, path) = (closed.display(), path.display());
        let why = format!("{closed} keeps other users out, and they need {path}");
        Err(io::Error::new(io::ErrorKind::PermissionDenied, why))
    })
}

/// Makes the calling process the user `id`. It does not allocate, so it is safe between `fork` and
/// `exec`.
#[allow(unsafe_code)]
pub fn switch_to(id: u32) -> io::Result<()> {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    // A program can open `/dev/stdin` and the like only if it owns the pipes.
    for stream in 0..3 {
        // SAFETY: a child's standard streams are open until it has been replaced by `exec`.
        let _ = fchown(unsafe { BorrowedFd::borrow_raw(stream) }, Some(user), Some(group));
    }
    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    Ok(set_thread_res_uid(user, user, user)?)
}
