//! The run folder: `run.json` says what is to be played, and `games.jsonl` what has been.

mod folder;
mod merge;
mod plan;
mod reader;
mod record;

pub use folder::RunFolder;
pub use merge::merge;
pub use plan::{Cell, Entrant, Excluded, Limits, Plan, Shard, read_plan};
pub use reader::Journal;
pub use record::{Play, Record, SeatFault, Step, Timing};

pub const BOTS_FOLDER: &str = "bots";
/// The most bytes that are kept of one entrant's log.
pub const LOG_LIMIT: usize = 256 * 1024;
const PLAN_FILE: &str = "run.json";
const GAMES_FILE: &str = "games.jsonl";
