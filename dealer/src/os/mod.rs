//! The operating system: programs, processes, signals and limits.

mod alarm;
mod background;
mod child;
mod group;
mod limits;
mod patrol;
pub mod reaper;
mod scratch;
pub mod script;
mod strays;
pub mod system;

pub use alarm::read_briefly;
pub use background::{Drain, check_interrupt, watch_signals};
pub use child::{Child, Ending, Pipes, Program, fix_hash_order, is_host_trouble};
pub use group::{Census, Group, group_of};
pub use limits::{cores, expect_confinement, process_allowance};
pub use patrol::{Patrolled, patrol};
pub use scratch::Scratch;

/// Ends whatever bots have left behind. For the end of a run.
pub fn clean_up() {
    strays::end_all();
    scratch::remove_root();
}
