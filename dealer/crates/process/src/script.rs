//! How a single file is run, even without a run bit or with CRLF line ends.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf, is_separator},
};

use dealer_common::{
    files::{decode, without_bom},
    text::printable,
};

pub use crate::platform::programs::{LIST_SEPARATOR, SHELL, install_hint, runs_here};
use crate::platform::{files::is_executable, programs};

/// Each extension with the programs that can run it, best first.
const INTERPRETERS: &[(&str, &[&str])] = &[
    ("py", &["python3", "python"]),
    ("js", &["node", "nodejs"]),
    ("mjs", &["node", "nodejs"]),
    ("cjs", &["node", "nodejs"]),
    ("sh", &["bash", "sh"]),
    ("bash", &["bash"]),
    ("jar", &["java"]),
    ("rb", &["ruby"]),
    ("pl", &["perl"]),
    ("lua", &["lua", "luajit"]),
    ("php", &["php"]),
];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh"];
const NATIVE: &[&[u8]] = &[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
/// These options make a JVM start quickly and stay small, since many run at once. They choose the
/// single-threaded collector, only the quick compiler, a small initial heap, and no statistics file
/// in `/tmp`.
pub const JAVA_OPTIONS: &[&str] =
    &["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"];
/// A shell script with CRLF line ends is passed as one argument, which Linux limits to 128 KiB.
const MAX_CRLF_SCRIPT_BYTES: u64 = 120 * 1024;

fn interpreters(path: &Path) -> Option<&'static [&'static str]> {
    let extension = path.extension()?.to_str()?;
    INTERPRETERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|pair| pair.1)
}

/// Whether its extension is that of a script or jar.
pub fn is_code(path: &Path) -> bool {
    interpreters(path).is_some() || is_batch_file(path)
}

/// Whether it is a `.bat` or `.cmd` file, and this system runs those.
pub fn is_batch_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    programs::OWN_SCRIPTS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a file that starts with `head` is machine code, for any Unix or for this system.
pub fn is_native(head: &[u8]) -> bool {
    NATIVE.iter().any(|magic| head.starts_with(magic)) || (cfg!(windows) && runs_here(head))
}

/// The words to put before `arguments` to start Java. If the user passes any `-XX:` option, none of
/// the default options are added.
pub fn java(arguments: &[String]) -> Vec<String> {
    let is_tuned = arguments.iter().any(|word| word.starts_with("-XX:"));
    let options = if is_tuned { &[] } else { JAVA_OPTIONS };
    ["java"].iter().chain(options).map(|&word| word.to_owned()).collect()
}

/// Strips the version from a program's name: `python3.11` becomes `python`.
pub fn versionless(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

/// Where the program `name` is found, if it is a bare name.
pub fn on_path(name: &str) -> Option<PathBuf> {
    if name.contains(is_separator) { None } else { programs::find(name) }
}

/// Returns `name` if `exists` accepts it. Otherwise tries the extensions that this system lets
/// people leave out, such as `.exe`.
pub fn complete(name: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let extensions = [String::new()].into_iter().chain(programs::implied_extensions());
    extensions.map(|extension| format!("{name}{extension}")).find(|name| exists(name))
}

/// Why a file cannot be run. Each message follows "cannot run FILE:".
#[derive(Debug, thiserror::Error)]
pub enum NotRunnable {
    #[error("it is not a regular file")]
    NotAFile,
    #[error("its path is not UTF-8")]
    BadPath,
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("a class runs as a command, such as \"java -cp FOLDER Bot\"")]
    JavaClass,
    #[error("it is not executable; run `chmod +x {}`", .0.display())]
    NotExecutable(PathBuf),
    #[error("its interpreter, `{0}`, is not installed{hint}", hint = install_hint(.0))]
    MissingInterpreter(String),
    #[error("it is a Windows program; build it here")]
    OtherSystem,
    #[error("it is a program for Linux or macOS; build it here")]
    UnixProgram,
    #[error(
        "it has no interpreter: start it with a line such as `#!/usr/bin/env python3`, \
         or give it an extension such as .py"
    )]
    NoInterpreter,
    #[error("a shell script this long must have LF line ends, not CRLF")]
    LongCrlfScript,
}

/// The command that runs a file.
pub fn command_for(path: &Path) -> Result<Vec<String>, NotRunnable> {
    if !path.is_file() {
        return Err(NotRunnable::NotAFile);
    }
    let absolute = std::path::absolute(path)?;
    let file = absolute.to_str().ok_or(NotRunnable::BadPath)?.to_owned();
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head))?;
    let head = without_bom(&head);

    if path.extension().is_some_and(|extension| extension == "class") {
        return Err(NotRunnable::JavaClass);
    }
    if is_batch_file(path) {
        return Ok(vec![file]);
    }
    if is_native(head) {
        if cfg!(windows) && !runs_here(head) {
            return Err(NotRunnable::UnixProgram);
        }
        if !is_executable(path) {
            return Err(NotRunnable::NotExecutable(path.to_owned()));
        }
        return Ok(vec![file]);
    }
    let mut argv = interpreter(path, head)?;
    let program = argv[0].rsplit(is_separator).next().unwrap_or_default();
    if SHELLS.contains(&program) && head.contains(&b'\r') {
        // A shell treats CR as part of a word, so pass the script without CRs through `-c`. The
        // path that follows still becomes its $0.
        argv.extend(["-c".to_owned(), without_carriage_returns(path)?]);
    } else if program == "java" && argv.len() == 1 {
        argv.extend(JAVA_OPTIONS.iter().chain(&["-jar"]).map(|&word| word.to_owned()));
    }
    argv.push(file);
    Ok(argv)
}

/// The interpreter that the shebang names, if it is installed anywhere, or else the one for the
/// file's extension.
fn interpreter(path: &Path, head: &[u8]) -> Result<Vec<String>, NotRunnable> {
    let mut words = shebang(head);
    if let Some(program) = words.first_mut() {
        if is_executable(Path::new(program)) && program.contains(is_separator) {
            return Ok(words);
        }
        let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
        let stand_in = (versionless(name) == "python").then_some("python3");
        let found = [name].into_iter().chain(stand_in).find(|name| on_path(name).is_some());
        if let Some(found) = found {
            *program = found.to_owned();
            return Ok(words);
        }
    }
    let by_extension = interpreters(path).unwrap_or_default();
    if let Some(found) = by_extension.iter().find(|name| on_path(name).is_some()) {
        return Ok(vec![(*found).to_owned()]);
    }
    Err(match words.first().map(String::as_str).or(by_extension.first().copied()) {
        Some(missing) => NotRunnable::MissingInterpreter(printable(missing)),
        None if head.starts_with(b"MZ") => NotRunnable::OtherSystem,
        None => NotRunnable::NoInterpreter,
    })
}

/// The words of a `#!` line. `env` is left out where it only looks a program up.
fn shebang(head: &[u8]) -> Vec<String> {
    let line = head.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let line = String::from_utf8_lossy(line.unwrap_or_default());
    let words: Vec<&str> = line.split_whitespace().collect();
    let words = match &words[..] {
        [env, "-S", rest @ ..] | [env, rest @ ..]
            if env.ends_with("/env")
                && rest.first().is_some_and(|w| !w.contains('=') && !w.starts_with('-')) =>
        {
            rest
        }
        all => all,
    };
    words.iter().map(|&word| word.to_owned()).collect()
}

fn without_carriage_returns(path: &Path) -> Result<String, NotRunnable> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_CRLF_SCRIPT_BYTES) {
        return Err(NotRunnable::LongCrlfScript);
    }
    let text = fs::read(path)?;
    Ok(decode(&text).replace("\r\n", "\n"))
}
