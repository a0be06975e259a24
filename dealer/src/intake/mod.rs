//! Turns what students hand in into programs.
//!
//! A submission is read into memory (`tree`), a `recipe` is chosen for it, a `workshop` builds it,
//! and the result is written to its home with a note of how to `launch` it.

mod affixes;
mod archive;
mod bot_toml;
mod builder;
mod c;
mod cache;
mod class;
mod clutter;
mod command;
mod disk;
mod inspection;
mod java;
mod javascript;
mod launch;
mod layout;
mod mending;
mod paths;
mod programs;
mod python;
mod recipe;
mod rejection;
mod rust;
mod rust_kit;
mod rust_toolchain;
mod source;
mod starter_files;
#[cfg(test)]
mod tests;
mod tree;
mod workshop;

use std::path::PathBuf;

pub use archive::is_zip;
pub use builder::{Builder, needs_preparing};
pub use class::{claim_name, discover};
pub use inspection::{content_hash, inspect, inspect_bot_toml, inspect_zip};
pub use python::lend_sdk as lend_python_sdk;
pub use rejection::Rejection;
use rejection::{reject, verdict};

/// One entrant's file, folder or zip.
pub struct Submission {
    pub name: String,
    /// What tells namesakes apart: the whole name of its file, or `STUDENT/NUMBER` on a course site.
    pub origin: String,
    pub path: PathBuf,
}
