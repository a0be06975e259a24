//! A tournament file and all that it names, made to play one submission on another machine.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Component, Path, PathBuf},
};

use dealer_common::{
    Context, Result, bad_input,
    files::{TomlFile, cannot_write},
    shell,
};
use dealer_process::Runtime;
use dealer_results::RunFolder;
use toml::{Table, Value};

use super::Settings;
use crate::{
    bots::split_name,
    referee::{GameFinder, files_of},
};

/// What concerns the class as a whole, and may name students.
const CLASS_KEYS: [&str; 5] = ["submissions", "commands", "roster", "entrants", "budget"];
const KEYS_WITH_PATHS: [&str; 7] =
    ["game", "bots", "allow_read", "rules", "grid", "provide", "driver"];
/// What lies here is expected on the other machine too.
const SYSTEM_FOLDERS: [&str; 6] = ["/bin", "/etc", "/lib", "/opt", "/sbin", "/usr"];
const MAX_BYTES: u64 = 256 << 20;
const DEEPEST: usize = 32;

/// A gauntlet against the file's `bots`.
#[derive(Default)]
pub struct Portable {
    /// By their paths, which have `/`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The paths that have a run bit.
    pub programs: Vec<String>,
    /// Where the tournament file and each packed file lie.
    pub originals: Vec<PathBuf>,
    /// The folders that the named files came from, each with its name in the copy.
    homes: Vec<(PathBuf, String)>,
    folder: PathBuf,
    /// The class's own files, which are never packed.
    private: Vec<PathBuf>,
    bytes: u64,
    moved: usize,
}

impl Portable {
    pub const FILE: &str = "tournament.toml";

    /// `extra` are further files and folders, which must lie in the folder of `file`.
    pub fn of(file: &Path, extra: &[PathBuf], runtime: &Runtime) -> Result<Self> {
        let settings = Settings::read_with(file, Some(GameFinder::new(runtime)), None)?;
        if settings.bots.is_empty() {
            return Err(bad_input!(
                "an autograder plays each submission against your own bots; add some to {}, \
                 such as bots = [\"builtin:random\", \"staff.py\"]",
                file.display()
            ));
        }
        settings.read_provided()?;
        let mut table: Table =
            TomlFile::open(file)?.parse::<BTreeMap<_, _>>()?.into_iter().collect();
        let folder = std::path::absolute(file)?.parent().unwrap_or(file).canonicalize()?;
        let removed = CLASS_KEYS.iter().filter_map(|key| table.remove(*key));
        let private = removed.filter_map(|it| folder.join(it.as_str()?).canonicalize().ok());
        let private = private.chain(file.canonicalize()).filter(|it| *it != folder).collect();
        let mut portable =
            Self { folder, private, originals: vec![file.canonicalize()?], ..Self::default() };

        for (key, value) in &mut table {
            let is_builtin = |name: &str| dealer_games::all().iter().any(|it| it.name() == name);
            let is_builtin = key == "game" && value.as_str().is_some_and(is_builtin);
            if KEYS_WITH_PATHS.contains(&key.as_str()) && !is_builtin {
                portable.add_named(value)?;
            }
        }
        for path in settings.game.game.as_deref().map(files_of).unwrap_or_default() {
            portable.add_beside_named(&path)?;
        }
        for path in extra {
            let shown = path.display();
            let real =
                path.canonicalize().map_err(|why| bad_input!("cannot read {shown}: {why}"))?;
            let inside = real.strip_prefix(&portable.folder).ok().and_then(plain_path);
            let inside =
                inside.ok_or_else(|| bad_input!("{shown} is not beside {}", file.display()))?;
            portable.add(&real, inside, 0)?;
        }
        table.insert("gauntlet".into(), true.into());
        portable.files.insert(Self::FILE.into(), table.to_string().into_bytes());
        Ok(portable)
    }

    /// Writes the files into `folder`, and reads the tournament file there.
    pub fn unpack(&self, folder: &Path, runtime: &Runtime) -> Result<Settings> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            let write = || {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                dealer_process::files::create(&path, self.programs.contains(name))?
                    .write_all(contents)
            };
            write().with_context(|| cannot_write(&path))?;
        }
        Settings::read_with(&folder.join(Self::FILE), Some(GameFinder::new(runtime)), None)
    }

    /// Adds the files that a value names, and makes it name the copies.
    fn add_named(&mut self, value: &mut Value) -> Result<()> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.add_named(item)),
            Value::Table(table) => table.iter_mut().try_for_each(|(_, item)| self.add_named(item)),
            Value::String(text) => {
                let (_, given) = split_name(text, &self.folder);
                let given = crate::bots::without_prefix(given);
                let prefix = &text[..text.len() - given.len()];
                let words = shell::split(given).unwrap_or_default();
                let copy = if words.len() < 2 || self.folder.join(given).exists() {
                    self.add_word(given)?
                } else {
                    let copies = words.iter().map(|word| self.add_word(word));
                    shell::join(copies.collect::<Result<Vec<_>>>()?)
                };
                *text = format!("{prefix}{copy}");
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// If `word` names a file or folder, adds it and gives the name of the copy.
    fn add_word(&mut self, word: &str) -> Result<String> {
        let (given, path) = (Path::new(word), self.folder.join(word));
        if word.is_empty()
            || !path.exists()
            || SYSTEM_FOLDERS.iter().any(|it| given.starts_with(it))
        {
            return Ok(word.to_owned());
        }
        if let Some(inside) = plain_path(given) {
            self.note_home(&path, &inside)?;
            return self.add(&path, inside, 0).map(|()| word.to_owned());
        }
        self.moved += 1;
        let real = path.canonicalize()?;
        let name = path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
        let copy = format!("outside/{}/{name}", self.moved);
        self.note_home(&path, &copy)?;
        self.add(&path, copy.clone(), 0).map(|()| copy)
    }

    fn note_home(&mut self, path: &Path, name: &str) -> Result<()> {
        let folder = name.rsplit_once('/').unwrap_or_default().0.to_owned();
        self.homes.extend(path.canonicalize()?.parent().map(|real| (real.to_owned(), folder)));
        Ok(())
    }

    /// Adds a module or data file of the referee beside the copy of each named file that it lay beside.
    fn add_beside_named(&mut self, path: &Path) -> Result<()> {
        let (real, name) = (path.canonicalize()?, path.file_name().unwrap_or_default());
        for (home, folder) in self.homes.clone() {
            if real.parent() == Some(&home) {
                let copy = format!("{folder}/{}", name.to_string_lossy());
                self.add(path, copy.trim_start_matches('/').to_owned(), 0)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, name: String, depth: usize) -> Result<()> {
        let cannot_read = |why| bad_input!("cannot read {}: {why}", path.display());
        let is_private = path.canonicalize().is_ok_and(|real| self.private.contains(&real));
        if is_private || RunFolder::is_run_folder(path) || depth > DEEPEST {
            return Ok(());
        }
        if path.is_dir() {
            for entry in fs::read_dir(path).map_err(cannot_read)? {
                let entry = entry.map_err(cannot_read)?;
                let own = entry.file_name().to_string_lossy().into_owned();
                let is_built = own == "target" && path.join("Cargo.toml").exists();
                if !(own.starts_with('.') || own == "__pycache__" || is_built) {
                    let inner = format!("{name}/{own}").trim_start_matches('/').to_owned();
                    self.add(&entry.path(), inner, depth + 1)?;
                }
            }
        } else if path.is_file() && !self.files.contains_key(&name) {
            self.bytes += path.metadata().map_err(cannot_read)?.len();
            if self.bytes > MAX_BYTES {
                return Err(bad_input!("with {}, the files come to over 256 MiB", path.display()));
            }
            self.programs.extend(dealer_process::files::is_executable(path).then(|| name.clone()));
            self.originals.push(std::path::absolute(path)?);
            self.files.insert(name, fs::read(path).map_err(cannot_read)?);
        }
        Ok(())
    }
}

/// A relative path with `/`, or `None` if it may lead out of its folder.
fn plain_path(path: &Path) -> Option<String> {
    let parts =
        path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
            Component::Normal(name) => Some(name.to_string_lossy()),
            _ => None,
        });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}
