//! Finds programs as a Windows shell does, and under the names that they have here.

use std::{
    env,
    io::{Read, Seek},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

/// The command that runs a shell line, which follows as the last argument.
pub const SHELL: &[&str] = &["cmd", "/d", "/s", "/c"];
/// The extensions of scripts that the system runs by itself.
pub const OWN_SCRIPTS: &[&str] = &["bat", "cmd"];
/// The separator between the folders of `PATH` or of a class path.
pub const LIST_SEPARATOR: &str = ";";

/// What else a tool may be called, best first.
const ALTERNATIVE_NAMES: &[(&str, &[&str])] =
    &[("cc", &["gcc", "clang"]), ("c++", &["g++", "clang++"]), ("make", &["mingw32-make"])];

/// Where the program with this bare name is.
pub fn find(name: &str) -> Option<PathBuf> {
    if is_python(name) {
        static PYTHON: OnceLock<Option<PathBuf>> = OnceLock::new();
        return PYTHON.get_or_init(python).clone();
    }
    let stand_ins =
        ALTERNATIVE_NAMES.iter().filter(|(usual, _)| *usual == name).flat_map(|it| it.1);
    [&name].into_iter().chain(stand_ins).find_map(|name| all_on_path(name).next())
}

/// Extra advice, if there is any, to follow the message "`name` is not installed".
pub fn install_hint(name: &str) -> &'static str {
    match name {
        _ if is_python(name) && all_on_path("python").any(|path| is_store_alias(&path)) => {
            " (the python.exe on PATH only opens the Microsoft Store); install Python from python.org"
        }
        _ if is_python(name) => "; install Python from python.org",
        "cc" | "c++" | "make" => "; install MinGW-w64, and put its `bin` folder on PATH",
        _ => "",
    }
}

/// The extensions, with their dots, that may be left out of a program's name.
pub fn implied_extensions() -> Vec<String> {
    let listed = env::var("PATHEXT").unwrap_or_else(|_| ".com;.exe;.bat;.cmd".to_owned());
    listed.split(';').filter(|it| it.starts_with('.')).map(str::to_lowercase).collect()
}

/// Whether machine code that starts with `head` is for this system.
pub fn runs_here(head: &[u8]) -> bool {
    head.starts_with(b"MZ")
}

fn is_python(name: &str) -> bool {
    let name = name.to_lowercase();
    matches!(name.strip_suffix(".exe").unwrap_or(&name), "python" | "python3")
}

/// Finds the matches on PATH that Windows can start. Others must be filtered out: `PATHEXT` also
/// lists `.js` and `.py`, and npm puts a shell script without an extension beside each `.cmd`.
fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let starts = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["exe", "com"].iter().chain(OWN_SCRIPTS).any(|known| extension.eq_ignore_ascii_case(known))
    };
    which::which_all_global(name.to_owned()).into_iter().flatten().filter(starts)
}

/// Finds Python. `python` is tried before `python3`, since a virtual environment has only that
/// name. The usual installer puts neither on PATH, but only the launcher `py`.
fn python() -> Option<PathBuf> {
    let works = |path: &PathBuf| !is_store_alias(path) || ask_python(path, &[]).is_some();
    let on_path = ["python", "python3"].into_iter().flat_map(all_on_path).find(works);
    // Ask the launcher for its interpreter instead of running scripts with it. It would follow a
    // script's `#!` line, perhaps to the Store's alias.
    on_path.or_else(|| all_on_path("py").find_map(|launcher| ask_python(&launcher, &["-3"])))
}

/// Whether `path` is a Microsoft Store alias. That runs Python if it was installed from the Store,
/// and otherwise only opens the Store.
fn is_store_alias(path: &Path) -> bool {
    path.parent().and_then(Path::file_name).is_some_and(|it| it.eq_ignore_ascii_case("WindowsApps"))
}

/// Asks `program` for the path of its interpreter. Given arguments, an alias without Python fails
/// and does not open the Store.
fn ask_python(program: &Path, options: &[&str]) -> Option<PathBuf> {
    const QUESTION: &str = "import sys; sys.stdout.buffer.write(sys.executable.encode())";
    let (mut output, mut answer) = (tempfile::tempfile().ok()?, String::new());
    let mut command = Command::new(program);
    command.args(options).args(["-c", QUESTION]).stdin(Stdio::null()).stderr(Stdio::null());
    let status = command.stdout(output.try_clone().ok()?).status().ok()?;
    output.rewind().and_then(|()| output.read_to_string(&mut answer)).ok()?;
    (status.success() && !answer.is_empty()).then(|| answer.into())
}
