//! Finds the files that languages need, wherever the user has installed them.
//!
//! A submission can name any path as its interpreter. So a folder counts only if it is plainly an
//! installation, and then only those parts of it that hold programs and libraries.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use crate::{program::Program, script::on_path};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/cgroups", "/proc/sys/vm",
    "/sys/devices/system/cpu", "/sys/devices/system/node", "/sys/kernel/mm/transparent_hugepage",
    "/etc/ssl/openssl.cnf", "/etc/ssl/certs", "/etc/pki/tls/openssl.cnf", "/etc/passwd",
    "/etc/group",
];

/// Containers and some systems keep the user's work in these folders. The rest of /usr belongs to
/// the system, and is readable.
const USER_FOLDERS_IN_USR: &[&str] = &["/usr/src", "/usr/home"];

/// Prefixes of the names in /etc that runtimes read. Other files there can hold secrets, especially
/// ones that only root can read.
#[rustfmt::skip]
const CONFIGURATION: &[&str] = &[
    "ld.so.", "ld-musl", "alternatives", "localtime", "timezone", "locale.", "nsswitch.conf",
    "os-release", "debian_version", "mime.types", "crypto-policies", "java", "python", "pypy",
    "perl", "php", "mono", "clang",
];

/// Every confined program may use these tools from the PATH, since scripts and makefiles start
/// them.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "python3", "python", "pypy3", "node", "nodejs", "deno", "bun", "java", "javac", "ruby", "perl",
    "lua", "luajit", "php", "bash", "sh", "make", "cc", "c++", "gcc", "g++", "clang", "clang++",
    "cargo", "rustc",
];

/// A folder with `bin` and any of these is an installation.
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "pyvenv.cfg", "conda-meta", "Cellar", "lib/jvm.cfg", "lib/node_modules", "include/node",
    "lib/ruby", "lib/perl5", "lib/gcc", "lib/clang", "lib/rustlib", "jre/lib/rt.jar", "lib/rt.jar",
];

#[rustfmt::skip]
const PARTS: &[&str] = &[
    "bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "share/zoneinfo",
    "ssl/openssl.cnf", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu", "Cellar", "jre",
];

/// The paths that every confined program may read. Some of them may not exist.
pub fn common(workdir: &Path) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
    let is_the_systems = |path: &PathBuf| !USER_FOLDERS_IN_USR.iter().any(|other| path == *other);
    found.extend(entries_named(Path::new("/usr"), &[""]).filter(is_the_systems));
    found.extend(entries_named(Path::new("/etc"), CONFIGURATION));
    let java = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/java"));
    for tool in TOOLS.iter().filter_map(|tool| on_path(tool)).chain(java) {
        add_installations(&tool, &mut found);
        found.push(tool);
    }
    if let Some(base) = python_user_base() {
        found.extend(entries_named(&base.join("lib"), &["python"]));
    }
    if let Some(rustup) = rustup_home() {
        found.extend(["toolchains", "settings.toml"].map(|part| rustup.join(part)));
    }
    found.extend(python_choices(workdir));
    found
}

/// The runtime files that `program`'s command needs.
pub fn of(program: &Program, workdir: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = program.dir.iter().flat_map(|dir| python_choices(dir)).collect();
    let mut words =
        program.argv.iter().filter(|word| !word.contains('=') && !word.starts_with('-'));
    let Some(word) = words.find(|word| !word.ends_with("/env") && *word != "env") else {
        return found;
    };
    let listed = on_path(word);
    let given = program.dir.as_deref().unwrap_or(workdir).join(word);
    add_installations(listed.as_ref().unwrap_or(&given), &mut found);
    // Only a command that the user typed is trusted to name any program on the PATH.
    found.extend(listed.filter(|_| program.dir.is_none()));
    found
}

/// The `.python-version` files in `folder` and above it, which is where pyenv looks.
fn python_choices(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let choices = folder.ancestors().map(|folder| folder.join(".python-version"));
    choices.filter(|file| file.symlink_metadata().is_ok_and(|file| file.is_file()))
}

/// Variables that tell runtimes where their files are, since a confined program's HOME is its
/// scratch folder.
pub fn homes() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let homes = [("PYTHONUSERBASE", python_user_base()), ("RUSTUP_HOME", rustup_home())];
    homes.into_iter().filter_map(|(name, home)| Some((name, home?)))
}

fn python_user_base() -> Option<PathBuf> {
    home_of("PYTHONUSERBASE", ".local")
}

fn rustup_home() -> Option<PathBuf> {
    home_of("RUSTUP_HOME", ".rustup")
}

fn home_of(variable: &str, default: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).map(PathBuf::from);
    chosen.or_else(|| Some(env::home_dir()?.join(default))).filter(|home| home.is_dir())
}

/// Adds the installation that holds `program`, and that of each link on the way to the real file.
fn add_installations(program: &Path, found: &mut Vec<PathBuf>) {
    const MAX_LINKS: usize = 8;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    for step in std::iter::successors(Some(program.to_owned()), follow).take(MAX_LINKS) {
        let Some(folder) = step.parent().and_then(|folder| folder.canonicalize().ok()) else {
            continue;
        };
        let Some(prefix) = folder.parent().filter(|prefix| *prefix != "/usr") else {
            continue;
        };
        if folder.ends_with("shims") {
            add_version_manager(prefix, found);
        } else if folder.ends_with("bin") && is_installation(prefix) {
            add_parts(prefix, PARTS, found);
            // A virtual environment made with `--copies` has no link to its base Python, so read
            // that from its settings.
            let base = base_of_venv(prefix).filter(|base| is_installation(base));
            base.inspect(|base| add_parts(base, PARTS, found));
        }
    }
}

/// Adds the files of pyenv or a similar version manager.
fn add_version_manager(root: &Path, found: &mut Vec<PathBuf>) {
    // pyenv-virtualenv puts shims of its own further down.
    if let Some(root) = root.ancestors().take(3).find(|root| root.join("versions").is_dir()) {
        let parts = ["bin", "libexec", "shims", "versions", "version", "plugins", "pyenv.d"];
        add_parts(root, &parts, found);
    }
}

/// Adds the `parts` of an installation, except for links, which could lead anywhere.
fn add_parts(prefix: &Path, parts: &[&str], found: &mut Vec<PathBuf>) {
    let paths = parts.iter().map(|part| prefix.join(part));
    found.extend(paths.filter(|path| path.canonicalize().is_ok_and(|real| real == *path)));
}

fn is_installation(prefix: &Path) -> bool {
    let has_python = || {
        entries_named(&prefix.join("lib"), &["python", "pypy"])
            .any(|lib| lib.join("os.py").exists())
    };
    // The home folder and its ancestors never count, since they hold the user's own files too.
    let is_personal = env::home_dir().is_some_and(|home| home.starts_with(prefix));
    !is_personal && (MARKS.iter().any(|mark| prefix.join(mark).exists()) || has_python())
}

fn base_of_venv(prefix: &Path) -> Option<PathBuf> {
    let file = prefix.join("pyvenv.cfg");
    file.metadata().ok().filter(|file| file.is_file() && file.len() < 64 * 1024)?;
    let settings = fs::read_to_string(file).ok()?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    let (_, bin) = pairs.find(|(key, _)| key.trim() == "home")?;
    Path::new(bin.trim()).parent()?.canonicalize().ok()
}

fn entries_named(
    folder: &Path,
    beginnings: &'static [&str],
) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let matches = |name: &str| beginnings.iter().any(|beginning| name.starts_with(beginning));
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(matches)).map(|e| e.path())
}
