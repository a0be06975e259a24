//! A copy of a bot's folder for one process, so that no other process sees what it writes there.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use crate::{
    platform::{Scratch, files},
    program::{OwnFolder, Program},
    runtime::Runtime,
    script,
};

/// pyenv looks for this file in the working folder and above it.
const PYTHON_CHOICE: &str = ".python-version";

/// It is removed when this is dropped.
pub struct PrivateCopy {
    /// The program, set to run in the copy.
    pub program: Program,
    pub original: PathBuf,
    pub path: PathBuf,
    _scratch: Scratch,
}

impl PrivateCopy {
    /// Makes the copy, or returns `None` if the program has no [`home`](Program::home). Any error
    /// is the host's fault.
    pub fn of(runtime: &Runtime, program: &Program, may_link: bool) -> io::Result<Option<Self>> {
        let copy = |home: &PathBuf| Self::make(runtime, program, home, may_link);
        program.home.as_ref().map(copy).transpose().map_err(|error| {
            let temporary = std::env::temp_dir();
            io::Error::other(format!("cannot copy its files to {}: {error}", temporary.display()))
        })
    }

    fn make(runtime: &Runtime, program: &Program, home: &Path, may_link: bool) -> io::Result<Self> {
        let scratch = runtime.services().scratch()?;
        let path = scratch.path().join(home.file_name().unwrap_or("bot".as_ref()));
        let mut own = OwnFolder { path: scratch.path().to_owned(), bytes: 0, files: 0 };
        copy_folder(home, &path, may_link, &mut own)?;
        let mut choices = home.ancestors().skip(1).map(|folder| folder.join(PYTHON_CHOICE));
        if let Some(choice) = choices.find(|file| file.is_file()) {
            fs::copy(choice, scratch.path().join(PYTHON_CHOICE))?;
        }

        let [from, to] = [home, &path].map(|it| format!("{}{MAIN_SEPARATOR}", it.display()));
        let moved = |word: &String| {
            word.strip_prefix(&from).map_or(word.clone(), |rest| format!("{to}{rest}"))
        };
        let inside = program.dir.as_ref().and_then(|dir| dir.strip_prefix(home).ok());
        let program = Program {
            argv: program.argv.iter().map(moved).collect(),
            dir: Some(
                path.components().chain(inside.into_iter().flat_map(Path::components)).collect(),
            ),
            readable: program.readable.iter().cloned().chain([home.to_owned()]).collect(),
            own_folder: Some(own),
            ..program.clone()
        };
        Ok(Self { program, original: home.to_owned(), path, _scratch: scratch })
    }
}

/// Copies a bot's folder. If the sandbox protects the original and lets the bot read it, executables are linked
/// rather than copied: they are large, and many hosts forbid running programs from the temporary
/// folder.
fn copy_folder(from: &Path, to: &Path, may_link: bool, own: &mut OwnFolder) -> io::Result<()> {
    fs::create_dir(to)?;
    own.add(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, original, copy) = (entry.file_type()?, entry.path(), to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&original, &copy, may_link, own)?;
        } else if kind.is_file() {
            if may_link && is_machine_code(&original)? {
                files::link_folder(&original, &copy)?;
            } else {
                fs::copy(&original, &copy)?;
            }
            own.add(&copy)?;
        }
    }
    Ok(())
}

fn is_machine_code(path: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut head)?;
    Ok(script::is_native(&head) && script::runs_here(&head))
}

impl OwnFolder {
    fn add(&mut self, path: &Path) -> io::Result<()> {
        self.bytes += path.symlink_metadata()?.len();
        self.files += 1;
        Ok(())
    }
}
