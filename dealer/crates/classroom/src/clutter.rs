//! Recognises files that come with a submission but are not part of the student's work.

use crate::paths::{file_name, join, parent};

/// Files left by editors, archivers and version managers. A version manager's file could select a
/// compiler or interpreter that this host lacks.
#[rustfmt::skip]
const CLUTTER: &[&str] = &[
    "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".hg", ".svn", ".idea", ".vscode",
    ".vs", ".gradle", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".venv",
    ".ipynb_checkpoints", ".cache", ".cargo", ".python-version", ".tool-versions",
    "rust-toolchain", "rust-toolchain.toml",
];

pub fn is_clutter(name: &str) -> bool {
    CLUTTER.contains(&name) || name.starts_with("._") || name.ends_with(".swp")
}

/// Whether a folder was made by cargo, by Python's venv or by the dealer. `exists` is asked about
/// paths that start with `folder` or with its parent.
pub fn is_generated(folder: &str, exists: impl Fn(&str) -> bool) -> bool {
    let has = |name| exists(&join(folder, name));
    has("pyvenv.cfg")
        || has("CACHEDIR.TAG")
        || has(dealer_results::LADDER_FILE)
        || (has("run.json") && has("games.jsonl"))
        || (file_name(folder) == "target" && exists(&join(parent(folder), "Cargo.toml")))
}
