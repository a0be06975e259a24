//! What the fuzz targets do with their input. Each must return, whatever the bytes.
//!
//! They live here so that they are linted, and so that the tests run their seeds and findings.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_common::Monitor;
use dealer_engine::{
    options::read_rule_files,
    players::{check_reply, is_reply},
    tournament::{DryRun, Settings},
};
use dealer_games::{
    Match, Rules, Seat, position,
    seed::{Purpose, Seed},
    set_up,
};
use dealer_process::Lines;
use dealer_protocol::Seating;
use dealer_report::{Format, Reports, standings};
use dealer_results::{Journal, RunConfig, read_plan, replay::replay};
use dealer_submissions::{inspect_bot_toml, inspect_zip};
use tempfile::TempDir;

/// Gives whether the input was accepted.
pub type Target = fn(&[u8]) -> bool;

pub const TARGETS: [(&str, Target); 7] = [
    ("replies", replies),
    ("run_folder", run_folder),
    ("solve", solve),
    ("deck", deck),
    ("tournament_file", tournament_file),
    ("zip", zip),
    ("bot_toml", bot_toml),
];

/// A bot's output, played in every game. Each reply has the id 2.
pub fn replies(output: &[u8]) -> bool {
    let mut accepted = false;
    for game in dealer_games::all() {
        let setup = set_up(&*game, 3, &Rules::new(), Some(6)).expect("default rules");
        let mut rng = Seed::new("").rng(Purpose::Deal, 0);
        let deal = setup.deal(&mut rng);
        let seatings = (0..3).map(|seat| Seating::new(1, seat, 3, 6, None, 0));
        let seats = seatings.map(|seating| Seat {
            seating,
            auto_reveal: false,
            full_state: false,
            absent: None,
        });
        let mut game = Match::new(setup.referee(&deal).expect("its own deal"), &deal, seats, rng);
        let mut lines = Lines::default();
        lines.refill().extend(output);
        while let Some(line) = lines.next_line()
            && let Some(&turn) = game.poll(&mut |_, _| {}).expect("sound rules").first()
        {
            let line = lines.get(line);
            if !is_reply(line) {
                continue;
            }
            match check_reply(line, 2).and_then(|reply| game.reply(turn.seat, reply)) {
                Ok(()) => accepted = true,
                Err(fault) => {
                    let text = fault.replied(line).to_string();
                    assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'));
                }
            }
        }
    }
    accepted
}

fn saved(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let dir = TempDir::new().expect("a temporary folder");
    let path = dir.path().join(name);
    fs::write(&path, bytes).expect("a writable file");
    (dir, path)
}

/// `run.json`, a form feed, and `games.jsonl`.
pub fn run_folder(input: &[u8]) -> bool {
    let mut parts = input.splitn(2, |&byte| byte == 0x0c);
    let (dir, _) = saved("run.json", parts.next().unwrap_or_default());
    fs::write(dir.path().join("games.jsonl"), parts.next().unwrap_or_default()).expect("a file");
    let Ok(plan) = read_plan(dir.path()) else { return false };
    let config = dealer_games::find(&plan.game).and_then(|game| RunConfig::new(plan, game));
    let (Ok(config), monitor) = (config.map(Arc::new), &Monitor::default()) else { return false };
    config.games_in_shard();
    config.scheduled(config.schedule.number_at(config.schedule.total() - 1));
    let replayed = Journal::index(dir.path(), &config, monitor).and_then(|journal| {
        journal.visit(monitor, &mut |record| {
            let _ = replay(&config, &record, true);
            Ok(())
        })
    });
    let Ok(summary) = Reports::write_for(dir.path(), &config, &Default::default(), monitor) else {
        return false;
    };
    for format in [Format::Text, Format::Json, Format::Classic] {
        standings(format, &config, &summary);
    }
    replayed.is_ok() && summary.standings.games > 0
}

pub fn solve(input: &[u8]) -> bool {
    let Ok(position) = position::read(&String::from_utf8_lossy(input)) else { return false };
    assert!(position.tracker.sheet().solution.iter().all(|chance| (0.0..=1.0).contains(chance)));
    position.tracker.outlook().is_some()
}

pub fn deck(input: &[u8]) -> bool {
    let (_dir, path) = saved("deck.toml", input);
    let rules = Rules::from([("deck".to_owned(), path.to_string_lossy().into())]);
    let game = &*dealer_games::default_game();
    let setup = read_rule_files(game, rules).and_then(|rules| set_up(game, 2, &rules, None));
    let Ok(setup) = setup else { return false };
    let deal = setup.deal(&mut Seed::new("").rng(Purpose::Deal, 0));
    assert!(setup.referee(&deal).is_ok());
    true
}

pub fn tournament_file(input: &[u8]) -> bool {
    let (_dir, path) = saved("cup.toml", input);
    let planned = Settings::read(&path).and_then(|settings| {
        settings.limits.limits(true, &Monitor::default())?;
        DryRun::new(&settings, &[], Path::new("/")).map(|plan| plan.text())
    });
    planned.is_ok()
}

pub fn zip(input: &[u8]) -> bool {
    matches!(inspect_zip(input), Ok(Ok(_)))
}

pub fn bot_toml(input: &[u8]) -> bool {
    matches!(inspect_bot_toml(input), Ok(Ok(_)))
}
