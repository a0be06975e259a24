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
mod class;
mod clutter;
mod detect;
mod disk;
mod error;
mod inspection;
mod languages;
mod launch;
mod layout;
mod normalize;
mod paths;
mod programs;
mod recipe;
pub mod sdk_copy;
mod sites;
mod source;
mod starter_files;
pub mod starters;
#[cfg(test)]
mod tests;
mod tree;

pub use archive::is_zip;
pub use builder::{Builder, needs_preparing};
pub use class::{Submission, claim_name, discover};
pub use error::Rejection;
pub use inspection::{content_hash, inspect, inspect_bot_toml, inspect_zip};
