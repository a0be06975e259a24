//! The targets for a ladder's database, and for the rosters that are loaded into it.

use std::{fs, sync::LazyLock};

use dealer_classroom::read_roster;
use dealer_common::{Monitor, Result, files::Sheet};
use dealer_results::{
    LADDER_FILE,
    ladder::{Answers, GameFilter, Ladder},
};

use super::{parts, runs::publish, saved};
use crate::in_checkout;

/// The databases of the formats 1 and 2.
pub(super) static STORED: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let path =
        |format| in_checkout(&format!("tests/fixtures/{format}-ladder/ladder/{LADDER_FILE}"));
    [1, 2].map(|format| fs::read(path(format)).expect("a fixture"))
});

/// Changes a stored ladder, and reads all of it. The first line is its format, and each further one
/// is `TABLE COLUMN ROW VALUE`. Changing the file's bytes would only test SQLite.
pub fn ladder(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let stored = match lines.next() {
        Some("1") => &STORED[0],
        Some("2") => &STORED[1],
        _ => return false,
    };
    let (dir, path) = saved(LADDER_FILE, stored);
    let database = rusqlite::Connection::open(path).expect("a database");
    for line in lines.take(8) {
        let [table, column, row, value] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return false;
        };
        let is_name = |name: &str| name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        let key = match table {
            "meta" => "key",
            "seats" | "head_to_head" | "history" => "version",
            "rankings" => "games",
            _ => "rowid",
        };
        let update = format!("UPDATE {table} SET {column} = ? WHERE {key} = ?");
        if !is_name(table) || !is_name(column) || database.execute(&update, [value, row]).is_err() {
            return false;
        }
    }
    drop(database);
    Ladder::open(dir.path()).and_then(|ladder| read_all(&ladder)).unwrap_or(false)
}

fn read_all(ladder: &Ladder) -> Result<bool> {
    ladder.catch_up()?;
    ladder.rate()?;
    ladder.settings()?.changes_since(&Default::default());
    ladder.class_settings()?;
    ladder.standings()?;
    ladder.owed()?;
    ladder.contenders(&ladder.playing()?)?;
    ladder.latest_games(None, 20)?;
    for bot in ladder.bots()? {
        ladder.history(&bot.name)?;
        ladder.versions(&bot.name)?;
    }
    let game = dealer_games::find(&ladder.plan().game)?;
    let has_games = publish(&ladder.results(&game, GameFilter::All, &Monitor::default())?);
    if ladder.can_undo_roster()? {
        ladder.undo_roster()?;
    }
    Ok(has_games)
}

/// Loads each of the [`parts`] into a ladder as its roster, giving every question its first answer.
/// Undoing the last one must bring back the students and bots that there were before it.
pub fn rosters(input: &[u8]) -> bool {
    let read = |part| Ok(read_roster(&Sheet::parse(part, "it")?)?.students);
    let Ok(rosters) = parts(input).take(3).map(read).collect::<Result<Vec<_>>>() else {
        return false;
    };
    let (dir, _) = saved(LADDER_FILE, &STORED[1]);
    let ladder = Ladder::open(dir.path()).expect("a ladder");
    let members = || {
        let people = ladder.enrolled().expect("people").into_iter();
        Vec::from_iter(people.map(|it| (it.details(), ladder.bot_of(it.id).expect("a person"))))
    };
    let mut before = members();
    for roster in rosters {
        before = members();
        let mut answers = Answers::new();
        loop {
            let Ok(change) = ladder.load_roster(&roster, &answers) else { return false };
            if change.questions.is_empty() {
                break;
            }
            for question in change.questions {
                let earlier = answers.insert(question.key, question.options[0].0.clone());
                assert!(earlier.is_none(), "it asks again: {}", question.text);
            }
        }
        assert_eq!(members().len(), roster.len());
    }
    if members() != before {
        ladder.undo_roster().expect("an earlier roster");
        assert_eq!(members(), before);
    }
    true
}
