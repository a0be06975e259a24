//! How a single file is run, even without a run bit or with CRLF line ends.

use std::{
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use crate::text::printable;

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
/// A JVM that starts quickly and stays small, since many run at once: no threads for the collector,
/// only the quick compiler, a heap that grows from little, and no statistics file in `/tmp`.
pub const JAVA_OPTIONS: &[&str] =
    &["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms16m"];
/// Linux's limit on one argument is 128 KiB.
const LONGEST_CRLF_SCRIPT: u64 = 120 * 1024;

fn interpreters(path: &Path) -> Option<&'static [&'static str]> {
    let extension = path.extension()?.to_str()?;
    INTERPRETERS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|pair| pair.1)
}

/// Whether its extension is that of a script or jar.
pub fn is_code(path: &Path) -> bool {
    interpreters(path).is_some()
}

/// Whether a file that starts so is machine code, for whatever system.
pub fn is_native(head: &[u8]) -> bool {
    NATIVE.iter().any(|magic| head.starts_with(magic))
}

/// Whether machine code that starts so is for this operating system.
pub fn runs_here(head: &[u8]) -> bool {
    head.starts_with(NATIVE[0]) != cfg!(target_os = "macos")
}

/// The words to put before `arguments` to start Java. Whoever tunes the JVM does so alone.
pub fn java(arguments: &[String]) -> Vec<String> {
    let is_tuned = arguments.iter().any(|word| word.starts_with("-XX:"));
    let options = if is_tuned { &[] } else { JAVA_OPTIONS };
    ["java"].iter().chain(options).map(|&word| word.to_owned()).collect()
}

/// `python`, for `python3.11`.
pub fn versionless(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// Where the program `name` is found, if it is a bare name.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").filter(|_| !name.contains('/'))?;
    env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| is_executable(path))
}

/// The command that runs a file, or why there is none.
pub fn command_for(path: &Path) -> Result<Vec<String>, String> {
    if !path.is_file() {
        return Err("it is not a regular file".to_owned());
    }
    let absolute = std::path::absolute(path).map_err(|error| error.to_string())?;
    let file = absolute.to_str().ok_or("its path is not UTF-8")?.to_owned();
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(4096).read_to_end(&mut head))
        .map_err(|error| error.to_string())?;
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);

    if path.extension().is_some_and(|extension| extension == "class") {
        return Err("a class runs as a command, such as \"java -cp FOLDER Bot\"".to_owned());
    }
    if is_native(head) {
        if !is_executable(path) {
            return Err(format!("it is not executable; run `chmod +x {}`", path.display()));
        }
        return Ok(vec![file]);
    }
    let mut argv = interpreter(path, head)?;
    let program = argv[0].rsplit('/').next().unwrap_or_default();
    if SHELLS.contains(&program) && head.contains(&b'\r') {
        // A shell takes CR for part of a word. Given as text, the script still has its own $0.
        argv.extend(["-c".to_owned(), without_carriage_returns(path)?]);
    } else if program == "java" && argv.len() == 1 {
        argv.extend(JAVA_OPTIONS.iter().chain(&["-jar"]).map(|&word| word.to_owned()));
    }
    argv.push(file);
    Ok(argv)
}

/// That of the shebang if it is installed anywhere, or else that of the extension.
fn interpreter(path: &Path, head: &[u8]) -> Result<Vec<String>, String> {
    let mut words = shebang(head);
    if let Some(program) = words.first_mut() {
        if is_executable(Path::new(program)) && program.contains('/') {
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
        Some(missing) => format!("its interpreter, `{}`, is not installed", printable(missing)),
        None if head.starts_with(b"MZ") => "it is a Windows program; build it here".to_owned(),
        None => "it has no interpreter: start it with a line such as `#!/usr/bin/env python3`, \
                 or give it an extension such as .py"
            .to_owned(),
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

fn without_carriage_returns(path: &Path) -> Result<String, String> {
    if path.metadata().is_ok_and(|file| file.len() > LONGEST_CRLF_SCRIPT) {
        return Err("a shell script this long must have LF line ends, not CRLF".to_owned());
    }
    let text = fs::read(path).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&text).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
