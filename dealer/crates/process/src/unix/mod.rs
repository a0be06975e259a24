//! Processes, pipes and files on Linux and macOS.

pub mod alarm;
mod background;
mod child;
pub mod files;
mod group;
mod limits;
mod pipe;
pub mod reaper;
pub mod sandbox;
mod scratch;
mod services;
mod strays;
pub mod system;
pub mod terminal;

pub use background::Drain;
pub use child::{Child, Ending, Pipes, is_host_trouble};
pub use group::{Group, GroupUsage};
pub use limits::process_allowance;
pub use pipe::InputProbe;
pub use scratch::Scratch;
pub use services::Services;
pub use terminal::hangup_is_ignored;

/// Whether the time that a bot waits for a core can be measured, and so is not charged to it.
pub fn credits_waits_for_a_core() -> bool {
    system::own_schedule().is_some()
}
