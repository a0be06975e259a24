//! What the fuzz targets do with their input. Each must return, whatever the bytes.
//!
//! They live here so that they are linted, and so that the tests run their seeds and findings.

use std::{fs, path::PathBuf};

use dealer::internals::{
    Contest, Format, GAMES, Journal, Lines, Mail, Purpose, Rules, Seed, Settings, check_reply,
    dry_run, inspect_bot_toml, inspect_zip, is_reply, read_plan, read_position, replay, set_up,
    standings, write_reports,
};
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
    for &game in GAMES {
        let setup = set_up(game, 3, &Rules::new(), Some(6)).expect("default rules");
        let deal = setup.deal(&mut Seed::new("").dice(Purpose::Deal, 0));
        let mut referee = setup.referee(&deal).expect("its own deal");
        let (mut scratch, mut discard) = (Vec::new(), |_, _: &[u8]| {});
        let mail = &mut Mail::new(&mut scratch, &mut discard);
        let mut lines = Lines::default();
        lines.refill().extend(output);
        while let Some(line) = lines.next_line().filter(|_| referee.next_turn().is_some()) {
            let (line, mut numbers) = (lines.get(line), Vec::new());
            if !is_reply(line) {
                continue;
            }
            let read = check_reply(line, 2).and_then(|reply| referee.read(reply, &mut numbers));
            match read.and_then(|()| referee.play(&numbers, mail)) {
                Ok(()) => accepted = true,
                Err(fault) => {
                    let lesson = fault.replied(line).to_string();
                    assert!(!lesson.contains(|letter: char| letter.is_control() && letter != '\n'));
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
    let Ok(contest) = read_plan(dir.path()).and_then(Contest::new) else { return false };
    contest.games_in_shard();
    contest.fixture(contest.schedule.number_at(contest.schedule.total() - 1));
    let replayed = Journal::read(dir.path(), &contest, |record| {
        let _ = replay(&contest, &record, true);
        Ok(())
    });
    let Ok(summary) = write_reports(dir.path(), &contest, &Default::default()) else {
        return false;
    };
    for format in [Format::Text, Format::Json, Format::Classic] {
        standings(format, &contest, &summary);
    }
    replayed.is_ok() && summary.standings.games > 0
}

pub fn solve(input: &[u8]) -> bool {
    let Ok(position) = read_position(&String::from_utf8_lossy(input)) else { return false };
    assert!(position.follower.sheet().solution.iter().all(|chance| (0.0..=1.0).contains(chance)));
    position.follower.outlook().is_some()
}

pub fn deck(input: &[u8]) -> bool {
    let (_dir, path) = saved("deck.toml", input);
    let rules = Rules::from([("deck".to_owned(), path.to_string_lossy().into())]);
    let Ok(setup) = set_up(GAMES[0], 2, &rules, None) else { return false };
    assert!(setup.referee(&setup.deal(&mut Seed::new("").dice(Purpose::Deal, 0))).is_some());
    true
}

pub fn tournament_file(input: &[u8]) -> bool {
    let (_dir, path) = saved("cup.toml", input);
    let planned = Settings::read(&path).and_then(|settings| {
        settings.limits.limits(true)?;
        dry_run(&settings, &[], Format::Text)
    });
    planned.is_ok()
}

pub fn zip(input: &[u8]) -> bool {
    matches!(inspect_zip(input), Ok(Ok(_)))
}

pub fn bot_toml(input: &[u8]) -> bool {
    matches!(inspect_bot_toml(input), Ok(Ok(_)))
}
