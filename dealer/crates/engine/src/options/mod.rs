//! What a user may choose about a run, on the command line or in a tournament file.

mod folder;
mod game;
mod limits;
mod provided;

pub use folder::FolderOptions;
pub use game::{GameOptions, parse_sides, read_rule_files};
pub use limits::{DEFAULT_MEMORY, LimitOptions, TimeLimit, parse_increment, parse_memory};
pub use provided::ProvidedOptions;
