//! The inside of the `dealer` command. **This library is internal** and changes without notice;
//! bots are written against `dealer-sdk` and `dealer-protocol`.
//!
//! Data flows one way: `schedule` → `table` → `journal` → `stats` → `report`.

// Elsewhere nothing uses what serves the sandbox.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

use std::sync::{Mutex, MutexGuard, PoisonError};

mod bots;
mod check;
mod cli;
mod coach;
mod console;
mod contest;
mod error;
mod fault;
mod files;
mod games;
mod intake;
mod journal;
mod json;
mod options;
mod os;
mod parallel;
mod players;
mod reassembly;
mod replay;
mod report;
mod run;
mod sandbox;
mod schedule;
mod sdk_copy;
mod seed;
mod starters;
mod state;
mod stats;
mod table;
mod text;
mod tournament;

pub use cli::main;

/// What the fuzz targets, benchmarks and statistical tests reach directly. The rest is private, so
/// that the compiler finds what is unused.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        coach::position::read as read_position,
        contest::Contest,
        files::file_name,
        games::{GAMES, Mail, Rules, set_up},
        intake::{inspect_bot_toml, inspect_zip},
        journal::{Journal, read_plan},
        os::{cores, script::on_path},
        players::{Lines, check_reply, is_reply},
        replay::replay,
        report::{Format, files::write_all as write_reports, standings},
        schedule::{Design, Schedule},
        sdk_copy::write_rust as write_rust_sdk,
        seed::{Dice, Purpose, Seed},
        stats::{Rating, Results, SequentialTest, Verdict},
        tournament::{Settings, dry_run},
    };
}

/// Locks even after another thread has panicked, so that bots are still cleaned up.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
