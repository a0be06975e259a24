//! The data that the replay viewer takes, both in `report.html` and on the site.

use dealer_common::{Result, bad_input};
use dealer_results::{Cell, Record, RunConfig, replay::replay};
use serde::Serialize;
use ts_rs::TS;

use super::{
    embedded::MAX_ROUNDS,
    notebooks::{Cost, Notebooks},
    scene::Scene,
    story::Story,
};

/// The most that the notebooks of one game may cost.
const BUDGET: Cost = Cost { bytes: 1e6, microseconds: 5e5 };

/// How a game ended. Anyone may see this, since it has no evidence of faults.
#[derive(Serialize, TS)]
pub struct GameResult {
    ranks: Vec<u32>,
    winners: Vec<usize>,
    rounds: u32,
    /// Each seat that forfeited, with the kind of its fault.
    faults: Vec<(usize, String)>,
}

impl GameResult {
    /// Each seat has the result of its side.
    pub fn of(record: &Record, cell: &Cell) -> Self {
        let record = cell.with_shared_results(record);
        Self {
            ranks: record.ranks.clone(),
            winners: record.winners.clone(),
            rounds: record.rounds,
            faults: record.faults.iter().map(|it| (it.seat, it.fault.kind.to_string())).collect(),
        }
    }
}

/// All that the replay viewer shows of one game, apart from who played it.
#[derive(Serialize, TS)]
pub struct ReplayData {
    #[serde(flatten)]
    story: Story,
    #[serde(flatten)]
    result: GameResult,
    notebooks: Option<Notebooks>,
}

impl ReplayData {
    pub fn new(config: &RunConfig, record: &Record) -> Result<Self> {
        if record.rounds > MAX_ROUNDS {
            return Err(bad_input!("a game of over {MAX_ROUNDS} rounds is too long to show here"));
        }
        let replay = replay(config, record, false)?;
        let mut story = Story::new(record, &replay);
        if config.plan.referee.is_some() {
            story.scene = Some(Scene::new(record, &replay));
        }
        let notebooks = Cost::of_frame(&*config.game, &replay).map(|frame| {
            let frames = (BUDGET.bytes / frame.bytes).min(BUDGET.microseconds / frame.microseconds);
            Notebooks::new(&*config.game, &replay, &story, &[], frames as usize)
        });
        Ok(Self {
            story,
            result: GameResult::of(record, &config.plan.cells[record.cell]),
            notebooks,
        })
    }
}
