//! Decides which files a confined program may open.
//!
//! Landlock can only allow a whole tree. A folder that contains a secret is therefore not allowed
//! itself. Its other entries are allowed one by one, at each level down to the secret.

use std::{
    collections::BTreeSet,
    fs, io,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope,
};
use rustix::{
    fs::{FileType, Mode, OFlags, fstat, fstatfs, open},
    io::Errno,
};

use super::runtimes;
use crate::program::Program;

const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// 9p, which serves `/mnt/c` in WSL 2, makes a new inode for a file that nobody has open. A rule
/// there holds only while its descriptor stays open (landlock-lsm/linux#45).
const V9FS_MAGIC: u32 = 0x0102_1997;

pub struct Files {
    abi: ABI,
    secrets: Vec<PathBuf>,
    /// The system and the runtimes on the PATH.
    common: BTreeSet<PathBuf>,
    allowed: Vec<PathBuf>,
}

struct Rules {
    ruleset: RulesetCreated,
    abi: ABI,
    pinned: Vec<OwnedFd>,
}

impl Files {
    pub fn new<'a>(
        abi: ABI,
        workdir: &Path,
        allowed: &[PathBuf],
        secrets: impl Iterator<Item = &'a Path>,
    ) -> Self {
        let secrets = secrets.filter_map(|secret| std::path::absolute(secret).ok()).collect();
        let common = real(runtimes::common(workdir));
        Self { abi, secrets, common, allowed: allowed.to_vec() }
    }

    /// Returns the ruleset, and the descriptors that must stay open for its rules to keep working.
    pub fn ruleset(
        &self,
        workdir: &Path,
        program: &Program,
        writable: &[PathBuf],
    ) -> io::Result<(OwnedFd, Vec<OwnedFd>)> {
        let mut rules = Rules::new(self.abi).map_err(io::Error::other)?;
        let secrets: Vec<_> =
            self.secrets.iter().map(|secret| canonicalize_partial(secret)).collect();
        let own_runtime = real(runtimes::of(program, workdir));
        // A program chooses its own runtime, so runtime paths inside a secret are not allowed.
        let runtimes = self.common.union(&own_runtime);
        for path in runtimes.filter(|path| !secrets.iter().any(|secret| path.starts_with(secret))) {
            rules.allow_reading(path, &secrets)?;
        }
        for path in real(self.allowed.iter().chain(&program.readable).chain(&program.dir)) {
            rules.allow_reading(&path, &secrets)?;
        }
        for device in DEVICES {
            rules.allow(Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile)?;
        }
        let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
        for folder in writable {
            rules.allow(folder, AccessFs::from_all(self.abi) & !special)?;
        }
        let ruleset: Option<OwnedFd> = rules.ruleset.into();
        Ok((ruleset.ok_or_else(|| io::Error::other("Landlock is unavailable"))?, rules.pinned))
    }
}

impl Rules {
    fn new(abi: ABI) -> Result<Self, landlock::RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
        if abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(abi))?;
        }
        Ok(Self { ruleset: ruleset.create()?, abi, pinned: Vec::new() })
    }

    fn allow_reading(&mut self, path: &Path, secrets: &[PathBuf]) -> io::Result<()> {
        if secrets.iter().any(|secret| secret == path) {
            return Ok(());
        }
        if !secrets.iter().any(|secret| secret.starts_with(path)) {
            return self.allow(path, AccessFs::from_read(self.abi));
        }
        // Python imports nothing from a folder that it cannot list.
        self.allow(path, AccessFs::ReadDir.into())?;
        let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
        entries.try_for_each(|entry| self.allow_reading(&entry.path(), secrets))
    }

    /// Adds one rule. Symbolic links, and paths that the dealer cannot open, are skipped.
    fn allow(&mut self, path: &Path, access: BitFlags<AccessFs>) -> io::Result<()> {
        let file =
            match open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()) {
                Err(error @ (Errno::MFILE | Errno::NFILE | Errno::NOMEM)) => {
                    return Err(error.into());
                }
                Err(_) => return Ok(()),
                Ok(file) => file,
            };
        let access = match FileType::from_raw_mode(fstat(&file)?.st_mode) {
            FileType::Symlink => return Ok(()),
            FileType::Directory => access,
            _ => access & AccessFs::from_file(self.abi),
        };
        if !access.is_empty() {
            let rule = PathBeneath::new(&file, access);
            (&mut self.ruleset).add_rule(rule).map_err(io::Error::other)?;
            if fstatfs(&file).is_ok_and(|system| system.f_type as u32 == V9FS_MAGIC) {
                self.pinned.push(file);
            }
        }
        Ok(())
    }
}

/// The canonical form of each path that exists.
fn real(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> BTreeSet<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

/// Resolves the links in as much of `path` as exists so far.
fn canonicalize_partial(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
