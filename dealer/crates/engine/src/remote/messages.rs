//! What the dealer and a worker say to each other, one message a line.

use std::{path::PathBuf, sync::Arc, time::Duration};

use dealer_common::{Result, bad_input, json::write_line};
use dealer_results::{Cell, KeptReferee, Limits, Record, RunConfig, schedule::ScheduledGame};
use serde::{Deserialize, Serialize};

use crate::executor::Demand;

/// The dealer's version, and a number that rises when these messages change between releases.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");
/// How often each side says that it is still there.
pub const HEARTBEAT: Duration = Duration::from_secs(1);

/// Tells apart the runs that share the workers, such as a site's ladder and its final.
pub type RunId = u64;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToWorker {
    Alive,
    /// Each file's path, and its contents in Base64. Later messages name them by `hash`.
    Files {
        hash: String,
        files: Vec<(String, String)>,
    },
    Open {
        run: RunId,
        settings: Box<RunSettings>,
    },
    /// It replaces any earlier bot of that entrant.
    Bot {
        run: RunId,
        entrant: usize,
        name: String,
        bot: BotSource,
    },
    Play {
        run: RunId,
        slot: usize,
        order: Order,
    },
    /// The answer to [`Reply::NeedsBits`].
    Bits {
        slot: usize,
        bits: Vec<u32>,
    },
    /// The slot's private table is over.
    Leave {
        slot: usize,
    },
    Close {
        run: RunId,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RunSettings {
    pub game: String,
    pub referee: Option<RefereeSource>,
    pub cells: Vec<Cell>,
    pub limits: Limits,
    pub forbid_notebook: bool,
    pub demand: Demand,
    /// The dealer's own folder and secrets, which a worker that shares its files must hide as well.
    pub workdir: PathBuf,
    pub secrets: Vec<PathBuf>,
}

impl RunSettings {
    /// Fails if its demand has a size that no dealer would send.
    pub fn check(&self) -> Result<()> {
        let Demand { jobs, seats, largest_side, .. } = self.demand;
        let is_sound =
            [jobs.unwrap_or(1), seats, largest_side].iter().all(|it| (1..1 << 20).contains(it));
        if is_sound { Ok(()) } else { Err(bad_input!("the settings of a run came damaged")) }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RefereeSource {
    pub kept: KeptReferee,
    pub files: String,
    /// `None` if the user has named it. Otherwise it is the copy in a folder, and this says whether
    /// that folder is the user's own.
    pub is_in_own_folder: Option<bool>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BotSource {
    Builtin(String),
    Program { files: String, start: Start, is_one_shot: bool },
}

/// How a program is made from its files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// It is built like a submission, and started with these additions.
    Built { arguments: Vec<String>, env: Vec<(String, String)>, takes_port: bool },
    /// This BOT is run among the files.
    Command(String),
}

/// One game, with what the seed has decided about it and nothing more.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub game: ScheduledGame,
    pub deal: Vec<u32>,
    pub seeds: Vec<u32>,
    /// The entrants that forfeit without playing.
    pub benched: Vec<usize>,
    pub players: Players,
}

impl Order {
    /// Fails unless it has a bot and a seed for each seat of one of the run's cells. The referee
    /// checks the deal.
    pub fn check(&self, config: &RunConfig) -> Result<()> {
        let seats = config.plan.cells.get(self.game.cell).map(|cell| cell.seats);
        if seats == Some(self.game.seats.len()) && seats == Some(self.seeds.len()) {
            return Ok(());
        }
        Err(bad_input!("the order for game {} came damaged", self.game.number))
    }
}

/// Which processes play a game.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Players {
    /// Any that are idle.
    Shared,
    /// Those of the slot's [private table](crate::executor::Table::is_private).
    Private,
    /// Some that end with the game. It will not count, so no bot may remember it.
    Trial,
}

/// None of this is trusted.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromWorker {
    Hello(Hello),
    Alive,
    Reply {
        slot: usize,
        reply: Reply,
    },
    /// What an entrant has written to stderr.
    Log {
        run: RunId,
        entrant: usize,
        text: String,
    },
    Warning(String),
    /// The worker cannot play this run at all.
    Unfit(String),
    /// The run's bots have ended, and all their logs have been sent.
    Closed {
        run: RunId,
    },
}

/// Every field has a default, so that a worker of any version can be told that it has another.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: String,
    pub host: String,
    pub cores: usize,
    /// See [`speed::measure`](super::speed::measure).
    pub nanoseconds: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// `points` has the bits of the record's points, since reading a number from JSON may change its
    /// last digit.
    Played {
        record: Box<Record>,
        points: Vec<u64>,
    },
    /// The game needs more of its [stand-in stream](dealer_results::Lots::stand_in).
    NeedsBits,
    RefereeFailed,
    /// The worker cannot run these entrants. It `is_lasting` if they cannot be built or greeted.
    Trouble {
        entrants: Vec<usize>,
        is_lasting: bool,
        reason: String,
    },
}

pub fn line(message: &impl Serialize) -> Arc<[u8]> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    line.into()
}
