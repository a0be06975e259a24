//! The user's cache of builds, which any number of dealers share.
//!
//! An entry is a folder with a lock file beside it. It appears by a rename, so a dealer that is
//! killed leaves it whole or absent.

use std::{
    env,
    fs::{self, File, OpenOptions, TryLockError},
    path::{Path, PathBuf},
    sync::OnceLock,
    time::{Duration, SystemTime},
};

use dealer_common::{
    Context, Error, Monitor, Result,
    files::{LockFile, RealPath, cannot_write, rename},
    text::hex,
};
use dealer_process::{Runtime, files};
use sha2::{Digest, Sha256};

use crate::{disk, error};

const MAX_UNUSED_AGE: Duration = Duration::from_secs(30 * 24 * 3600);
/// The signature that the Cache Directory Tagging Specification requires.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// The kinds of entry that hold bots. Other users are kept out of them, since a submission may run as
/// one. They may read the SDKs.
pub const KINDS_OF_BOTS: [&str; 3] = ["builds", "bots", "work"];

pub struct Cache(PathBuf);

impl Cache {
    /// Opens the cache. If the usual place cannot be written, the temporary folder is used instead.
    pub fn open() -> Result<&'static Self> {
        static CACHE: OnceLock<Option<Cache>> = OnceLock::new();
        let find = || {
            let chosen =
                env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|p| p.is_absolute());
            let usual = chosen.or_else(files::cache_home);
            let user = files::user_id();
            let spare = env::temp_dir().join(format!("dealer-cache-{user}"));
            // Another user may have created that folder in the shared temporary directory.
            let is_own = |path: &PathBuf| files::is_private(path);
            let root = (usual.map(|usual| usual.join("dealer")).filter(is_writable))
                .or_else(|| Some(spare).filter(is_writable).filter(is_own))
                .or_else(|| Some(tempfile::tempdir().ok()?.keep()))?;
            let cache = Self(root.real_path().ok()?);
            // Backup tools skip a tagged folder, and so does the dealer when it reads a bot.
            let _ = fs::write(cache.0.join("CACHEDIR.TAG"), CACHE_TAG);
            cache.prune();
            Some(cache)
        };
        CACHE.get_or_init(find).as_ref().ok_or_else(|| {
            Error::Host("cannot write a cache; set XDG_CACHE_HOME or TMPDIR".to_owned())
        })
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// Waits until no other dealer or thread holds the entry.
    pub fn lock(&self, kind: &str, key: &str, monitor: &Monitor) -> Result<Entry> {
        let (folder, path) = (self.0.join(kind), self.0.join(kind).join(key));
        if KINDS_OF_BOTS.contains(&kind) {
            files::create_private_folder(&folder).with_context(|| cannot_write(&folder))?;
        }
        loop {
            if let Some(entry) = Entry::try_lock(&path, monitor)? {
                // Record the time of last use. If this fails, the entry is only pruned sooner.
                let _ = entry.lock.set_modified(SystemTime::now());
                return Ok(entry);
            }
            monitor.check_cancelled()?;
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Removes entries that have not been used for a long time, ignoring errors.
    fn prune(&self) {
        let is_old = |path: &PathBuf| {
            let used = lock_path(path).metadata().and_then(|lock| lock.modified());
            used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > MAX_UNUSED_AGE))
        };
        for kind in KINDS_OF_BOTS.into_iter().chain(["rust", "go", "python"]) {
            for path in entries_in(&self.0.join(kind)).filter(is_old) {
                if let Ok(Some(entry)) = Entry::try_lock(&path, &Monitor::default()) {
                    entry.discard();
                }
            }
        }
    }
}

/// A name for a cache entry.
pub fn digest(identity: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(identity)[..16])
}

/// Creates the folder and tests writing to it. It is private because it holds students' work.
fn is_writable(folder: &PathBuf) -> bool {
    files::create_private_folder(folder).is_ok() && tempfile::tempfile_in(folder).is_ok()
}

fn lock_path(entry: &Path) -> PathBuf {
    entry.with_extension("lock")
}

fn entries_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| *path == lock_path(path)).map(|lock| lock.with_extension(""))
}

fn open_lock(entry: &Path) -> Result<File> {
    let path = lock_path(entry);
    let folder = entry.parent().map_or(Ok(()), fs::create_dir_all);
    let mut options = OpenOptions::new();
    let opened = folder.and_then(|()| options.read(true).append(true).create(true).open(&path));
    opened.with_context(|| cannot_write(&path))
}

/// A locked entry of the cache. It is unlocked when this is dropped.
pub struct Entry {
    path: PathBuf,
    lock: File,
    /// The lock that is used instead of `lock` on a file system without `flock`.
    _fallback_lock: Option<LockFile>,
}

impl Entry {
    fn try_lock(path: &Path, monitor: &Monitor) -> Result<Option<Self>> {
        let lock = open_lock(path)?;
        let stand_in = match lock.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(_)) => {
                match LockFile::try_take(&path.with_extension("held"), monitor)? {
                    None => return Ok(None),
                    taken => taken,
                }
            }
        };
        let was_discarded = files::is_removed(&lock)?;
        Ok((!was_discarded).then(|| Self { path: path.to_owned(), lock, _fallback_lock: stand_in }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the entry with the folder that `write` makes.
    pub fn fill(&self, write: impl FnOnce(&Path) -> error::Result<()>) -> error::Result<()> {
        fill(&self.path, write)
    }

    /// Returns the subfolder `key` of this entry, after making it with `write` if it is missing. No
    /// dealer removes it while `runtime` lives. The entry's other versions are removed, unless a
    /// dealer is playing them.
    pub fn version(
        &self,
        runtime: &Runtime,
        key: &str,
        write: impl FnOnce(&Path) -> error::Result<()>,
    ) -> error::Result<PathBuf> {
        let path = self.path.join(key);
        let claim = open_lock(&path)?;
        let has_locks = claim.try_lock_shared().is_ok();
        if !path.exists() {
            fill(&path, write)?;
        }
        runtime.hold(claim);
        for other in entries_in(&self.path).filter(|other| has_locks && *other != path) {
            if let Ok(Some(unused)) = Self::try_lock(&other, runtime.monitor()) {
                unused.discard();
            }
        }
        Ok(path)
    }

    /// Removes the entry. Errors are ignored, since a later pruning tries again.
    fn discard(self) {
        let spent = draft_path(&self.path);
        let _ = disk::remove(&spent).map(|()| fs::rename(&self.path, &spent));
        let _ = disk::remove(&spent).map(|()| fs::remove_file(lock_path(&self.path)));
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started shares the descriptor.
        let _ = self.lock.unlock();
    }
}

fn draft_path(entry: &Path) -> PathBuf {
    entry.with_extension("part")
}

fn fill(entry: &Path, write: impl FnOnce(&Path) -> error::Result<()>) -> error::Result<()> {
    let draft = draft_path(entry);
    disk::remove(&draft)?;
    write(&draft)?;
    disk::remove(entry)?;
    Ok(rename(&draft, entry).with_context(|| cannot_write(entry))?)
}
