//! Child processes: starting, timing, confining and ending them. All `unsafe` code is in this crate.
//!
//! This library is internal to `dealer`, and changes without notice. What is particular to an
//! operating system is in `unix`.

// Elsewhere nothing uses what serves the sandbox.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod audit;
mod clock;
pub mod command;
mod connection;
mod idle_cpu;
mod lines;
mod log;
mod poller;
mod program;
mod quota;
mod runtime;
pub mod script;
mod start_slots;
mod stderr;
mod unix;

pub use clock::Clock;
pub use connection::{Connection, Event, Exit, Timing};
pub use idle_cpu::IdleCpu;
pub use lines::{Lines, trim};
pub use log::Log;
pub use program::{Program, fix_hash_order};
pub use quota::Breach;
pub use runtime::Runtime;
pub use start_slots::StartSlot;
pub use unix::{
    Ending, InputProbe, Scratch, credits_waits_for_a_core, files, hangup_is_ignored,
    is_host_trouble, process_allowance, reaper,
    sandbox::{Protection, Sandbox, Unavailable},
    terminal,
};
