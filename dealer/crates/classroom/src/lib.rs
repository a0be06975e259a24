//! Turns what students hand in into programs.
//!
//! A submission is read into memory (`tree`), a `recipe` is chosen for it (`detect`), it is built in
//! a `build_folder`, and the result is written to its home with a note of how to `launch` it.
//!
//! This library is internal to `dealer`, and changes without notice.

mod archive;
mod bot_toml;
mod build_context;
mod build_folder;
mod builder;
mod cache;
mod choice;
mod class;
mod clutter;
mod contenders;
mod detect;
mod disk;
mod download;
mod error;
mod findings;
mod inspection;
mod languages;
mod launch;
mod layout;
mod likeness;
mod normalize;
mod paths;
mod programs;
mod recipe;
pub mod sdk_copy;
mod signs;
mod sites;
mod snapshot;
mod source;
mod starter_files;
pub mod starters;
mod submission;
mod teams;
#[cfg(test)]
mod tests;
mod tree;
mod uploads;

pub use archive::is_zip;
pub use builder::{Builder, Inspection, needs_preparing};
pub use class::discover;
pub use download::Download;
pub use error::Rejection;
pub use findings::Findings;
pub use inspection::{content_hash, inspect_bot_toml, inspect_files, inspect_zip};
pub use snapshot::{Files, read_files, write_files};
pub use submission::{Submission, claim_name};
