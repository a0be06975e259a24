//! An empty folder in which to run the dealer as a user would.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::LazyLock,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{binary, in_checkout};

/// The PATH for tests. The real Python's folder comes first, since a version manager's shim is slow
/// to start.
static SEARCH_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = String::from_utf8(asked.expect("the tests need python3").stdout).expect("UTF-8");
    let folder = Path::new(python.trim()).parent().expect("a folder").to_owned();
    let rest = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&rest))).expect("a PATH")
});

/// The cache that all tests of Rust bots share, even between runs, since serde is slow to build.
pub fn rust_cache() -> PathBuf {
    Path::new(binary("dealer")).with_file_name("rust-cache")
}

pub struct Scratch {
    dir: TempDir,
    cache: TempDir,
}

/// What a finished command did.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Scratch {
    fn default() -> Self {
        let [dir, cache] = [(); 2].map(|()| TempDir::new().expect("a temporary folder"));
        Self { dir, cache }
    }
}

impl Scratch {
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Writes a file, and creates any missing parent folders.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable folder");
        fs::write(path, contents).expect("a writable file");
        self
    }

    /// Copies the files under `tests/fixtures/FIXTURE` into `folder`. A final `.in` is dropped from
    /// a name. It keeps git and cargo from acting on a stored `.gitignore` or `Cargo.toml`.
    pub fn copy_fixture(&self, fixture: &str, folder: &str) -> &Self {
        for entry in fs::read_dir(in_checkout(&format!("tests/fixtures/{fixture}"))).expect(fixture)
        {
            let entry = entry.expect("a readable folder");
            let name = entry.file_name().into_string().expect("a UTF-8 name");
            let copy = format!("{folder}/{}", name.strip_suffix(".in").unwrap_or(&name));
            if entry.path().is_dir() {
                self.copy_fixture(&format!("{fixture}/{name}"), &copy);
            } else {
                self.write(&copy, fs::read(entry.path()).expect("a readable file"));
            }
        }
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        let bytes = fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Each line of a JSON Lines file.
    #[track_caller]
    pub fn read_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Any program, set to run in this folder with a cache of its own.
    pub fn program(&self, program: &str) -> Command {
        let mut command = crate::command(program);
        command.current_dir(self.dir.path()).stdin(Stdio::null());
        command.env("PATH", &*SEARCH_PATH).env("XDG_CACHE_HOME", self.cache.path());
        command
    }

    /// The dealer with these arguments, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(binary("dealer"));
        command.args(shell_words::split(arguments).expect("balanced quotes"));
        command
    }

    /// As [`Self::dealer`], with the [cache](rust_cache) of Rust bots.
    pub fn dealer_with_rust(&self, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command.env("XDG_CACHE_HOME", rust_cache()).output().expect("the dealer starts").into()
    }

    /// Runs [`Self::command`] to its end.
    pub fn dealer(&self, arguments: &str) -> Run {
        self.command(arguments).output().expect("the dealer starts").into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stderr has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "stderr lacks `{text}`:\n{}", self.stderr);
        self
    }

    /// Asserts that stdout has `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "stdout lacks `{text}`:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| {
            panic!("{error}\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr)
        })
    }

    /// The row of `name` in the standings of `--format json`.
    #[track_caller]
    pub fn row(&self, name: &str) -> Value {
        let document = self.json();
        let rows = document["standings"].as_array().expect("standings");
        rows.iter()
            .find(|row| row["name"] == name)
            .unwrap_or_else(|| panic!("no {name} in {document}"))
            .clone()
    }
}
