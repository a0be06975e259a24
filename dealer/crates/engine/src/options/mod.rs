//! What a user may choose about a run, on the command line or in a tournament file.

mod folder;
mod game;
mod limits;

pub use folder::FolderOptions;
pub use game::{GameOptions, read_rule_files};
pub use limits::{DEFAULT_MEMORY, LimitOptions, TimeLimit, parse_memory};
