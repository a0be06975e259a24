//! Workers: other processes of the dealer, on any machine, that play games for this one.
//!
//! A command of the user's starts each worker, which then talks JSON lines on its stdin and stdout. It
//! plays one game at a time in each of its slots. All decisions stay with the
//! [executor](crate::executor): a worker never sees a plan, a schedule or the seed.

mod check;
mod fleet;
mod keeper;
mod link;
mod messages;
mod packing;
mod run;
mod slot;
mod speed;
mod worker;
mod workers;

pub use check::read_played;
pub(crate) use messages::Players;
pub(crate) use packing::PackedBot;
pub(crate) use run::RemoteRun;
pub(crate) use slot::{Outcome, RemoteSlot};
pub use worker::{obey_without_programs, serve};
pub use workers::{WorkerStatus, Workers};
