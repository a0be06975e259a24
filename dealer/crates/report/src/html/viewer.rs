//! The data of the replay viewer and the notebook, for pages other than `report.html`.

use dealer_common::{Result, bad_input};
use dealer_games::analysis::Sheet;
use dealer_results::{Record, RunConfig, replay::replay};
use serde_json::{Value, json};

use super::{
    embedded::MAX_ROUNDS,
    notebooks::{Cost, Notebooks},
    scene::Scene,
    story::Story,
};

/// What the notebooks of one game may take.
const BUDGET: Cost = Cost { bytes: 1e6, microseconds: 5e5 };

/// One game as `replayViewer` takes it, but for its `players`. It has no evidence of faults.
pub fn game_json(config: &RunConfig, record: &Record) -> Result<Value> {
    if record.rounds > MAX_ROUNDS {
        return Err(bad_input!("a game of over {MAX_ROUNDS} rounds is too long to show here"));
    }
    let replay = replay(config, record, false)?;
    let mut story = Story::new(record, &replay);
    if config.plan.referee.is_some() {
        story.scene = Some(Scene::new(record, &replay, record.number.into()));
    }
    let notebooks = Cost::of_frame(&*config.game, &replay).map(|frame| {
        let frames = (BUDGET.bytes / frame.bytes).min(BUDGET.microseconds / frame.microseconds);
        Notebooks::new(&*config.game, &replay, &story, &[], frames as usize)
    });
    let mut game = json!(story);
    game["notebooks"] = json!(notebooks);
    game["ranks"] = json!(record.ranks);
    game["winners"] = json!(record.winners);
    game["rounds"] = json!(record.rounds);
    game["faults"] = record.faults.iter().map(|one| json!([one.seat, one.fault.kind])).collect();
    Ok(game)
}

/// One sheet as `Notebook` takes it, with a single frame that stands as that of seat 0.
pub fn notebook_json(sheet: &Sheet) -> Value {
    json!(Notebooks::of_sheet(sheet))
}
