//! Finds programs.

use std::path::PathBuf;

/// The command that runs a shell line, which follows as the last argument.
pub const SHELL: &[&str] = &["sh", "-c"];
/// The extensions of scripts that the system runs by itself.
pub const OWN_SCRIPTS: &[&str] = &[];
/// The separator between the folders of `PATH` or of a class path.
pub const LIST_SEPARATOR: &str = ":";

/// Where the program with this bare name is.
pub fn find(name: &str) -> Option<PathBuf> {
    which::which_global(name).ok()
}

/// Extra advice, if there is any, to follow the message "`name` is not installed".
pub fn install_hint(_name: &str) -> &'static str {
    ""
}

/// The extensions, with their dots, that may be left out of a program's name.
pub fn implied_extensions() -> Vec<String> {
    Vec::new()
}

/// Whether machine code that starts with `head` is for this system.
pub fn runs_here(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") != cfg!(target_os = "macos")
}
