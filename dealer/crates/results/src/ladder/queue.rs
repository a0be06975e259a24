//! Adds new versions. Each is stored whole before anything is built, so that a crash cannot lose it.

use std::collections::HashSet;

use bytesize::ByteSize;

use crate::{Entrant, HandIn, MAX_ENTRANTS, Student, claim_name};
use dealer_common::{
    Error, Result, bad_input,
    text::{count, hex, printable},
};
use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::time::{Time, format_time, now};
use super::{
    bots::{
        Files, Outcome, Recipe, State, Version, VersionId, read_bots, stored_version,
        stored_versions,
    },
    class::{apply_roster, bot_of},
    database::{DbResult, execute, raise_revision, rows, to_json, value},
    folder::Ladder,
    settings::read_settings,
};

/// How many uploads of one bot may wait to be built at once.
const MAX_WAITING: u32 = 2;
const MAX_FILE_NAME_LENGTH: usize = 200;
const WAITING: &str = "state IN ('queued', 'building')";

#[derive(Clone, Debug)]
pub struct Added {
    pub version: Version,
    /// False if the files are those of the bot's latest version. `version` is then that one.
    pub is_new: bool,
}

pub enum Owner {
    /// The bot of this name, which is made if need be.
    Named(String),
    /// A new bot, with this name if it is free.
    New(String),
}

pub struct NewVersion {
    pub owner: Owner,
    /// This is used only if the bot is new.
    pub is_staff: bool,
    /// With `None`, a known bot keeps its students, and a new one gets a student of its own name.
    pub hand_in: Option<HandIn>,
    pub origin: String,
    pub file: String,
    pub recipe: Recipe,
    /// An error makes a version that is broken from the start.
    pub files: Result<Files, Outcome>,
}

/// A version that builds and answers `hello`.
pub struct Built {
    pub entrant: Entrant,
    pub built_hash: String,
    /// The first fault in the ordinary games of its check.
    pub forfeit: Option<String>,
}

impl Ladder {
    /// Queues a student's file as the next version of their bot.
    pub fn upload(&self, student: &Student, file: &str, bytes: &[u8]) -> Result<Added> {
        let name =
            printable(file.rsplit(['/', '\\']).next().unwrap_or(file).trim()).replace('\\', "_");
        let name = if name.trim_matches('.').is_empty() { "bot".to_owned() } else { name };
        if name.len() > MAX_FILE_NAME_LENGTH {
            return Err(bad_input!("the file's name is too long; give it a shorter one"));
        }
        if bytes.is_empty() {
            return Err(bad_input!(
                "{name} is empty; choose your bot's file, or a zip of its folder"
            ));
        }
        self.write(|db| {
            let (owner, most) = (self.owner_for(db, student)?, read_settings(db)?.upload_bytes);
            if bytes.len() as u64 > most {
                let most = ByteSize(most);
                Err(bad_input!("{name} is larger than {most}; leave out data and built files"))?;
            }
            let hand_in = HandIn { students: vec![student.clone()], ..HandIn::default() };
            let new = NewVersion {
                hand_in: matches!(owner, Owner::New(_)).then_some(hand_in),
                owner,
                is_staff: false,
                origin: String::new(),
                file: name.clone(),
                recipe: Recipe::Submission(None),
                files: Ok(vec![(name, bytes.to_vec())]),
            };
            add(db, new)
        })
    }

    /// Fails as [`Self::upload`] would, whatever the file.
    pub fn check_may_upload(&self, student: &Student) -> Result<()> {
        self.read(|db| self.owner_for(db, student).map(drop))
    }

    fn owner_for(&self, db: &Connection, student: &Student) -> DbResult<Owner> {
        let refuse = |why: String| Err(Error::Input(why).into());
        if self.plan().limits.sandbox.is_none() {
            return refuse(
                "this ladder has no sandbox, so it takes no uploads; tell the organiser".into(),
            );
        }
        let settings = read_settings(db)?;
        if let Some(deadline) = settings.passed_deadline() {
            return refuse(format!("the deadline passed at {}", format_time(deadline)));
        }
        let sql = format!("SELECT count(*) FROM versions WHERE {WAITING} AND trouble IS NULL");
        if value(db, &sql, [])? >= Some(settings.queue_length) {
            return refuse("the queue of uploads is full; try again in a few minutes".into());
        }
        let bots = read_bots(db)?;
        let Some(bot) = bot_of(student, &bots) else {
            let names = [&student.team, &student.name, &student.id];
            let name = names.into_iter().find(|it| !it.trim().is_empty());
            return Ok(Owner::New(printable(name.map_or("unnamed", |it| it.trim()))));
        };
        if bot.is_removed {
            return refuse(
                "the organiser has removed your bot from the ladder; ask them why".into(),
            );
        }
        let own = "FROM versions JOIN bots ON bots.id = bot WHERE name = ?";
        let sql = format!("SELECT count(*) {own} AND {WAITING} AND trouble IS NULL");
        if value(db, &sql, [&bot.name])? >= Some(MAX_WAITING) {
            return refuse(
                "your earlier uploads are still being built; wait for their results".into(),
            );
        }
        let sql = format!("SELECT time {own} AND time > ? ORDER BY time DESC");
        let times: Vec<Time> = rows(db, &sql, (&bot.name, now() - 3600), |row| row.get(0))?;
        let most = settings.uploads_per_hour;
        if let Some(oldest) = times.get((most as usize).saturating_sub(1)) {
            let wait = count((oldest + 3600 - now()) / 60 + 1, "minute");
            return refuse(format!(
                "the limit is {} an hour; try again in {wait}",
                count(most, "upload")
            ));
        }
        Ok(Owner::Named(bot.name.clone()))
    }

    /// Adds a version for the organiser, to whom the limits on uploads do not apply. This also
    /// brings a removed bot back.
    pub fn add(&self, new: NewVersion) -> Result<Added> {
        self.write(|db| add(db, new))
    }

    /// The versions that wait to be built, oldest first.
    pub fn queue(&self) -> Result<Vec<Version>> {
        let waiting =
            self.read(|db| stored_versions(db, &format!("{WAITING} AND NOT is_removed"), &[]))?;
        Ok(waiting.into_iter().map(|it| it.version).collect())
    }

    /// Sets the state of a version that waits, with what the host lacks for it.
    pub fn set_waiting(&self, id: VersionId, state: State, trouble: Option<&str>) -> Result<()> {
        let sql = format!("UPDATE versions SET state = ?, trouble = ? WHERE id = ? AND {WAITING}");
        self.write(|db| {
            execute(db, &sql, &[&state.name(), &trouble, &id]).and_then(|_| raise_revision(db))
        })
    }

    /// Records whether a version works. A version that forfeits in its check may play, as it would
    /// in a tournament, unless the bot has an earlier version that did not forfeit.
    pub fn settle(
        &self,
        id: VersionId,
        built: Option<Built>,
        mut outcome: Outcome,
    ) -> Result<Version> {
        self.write(|db| {
            let mut state = State::Broken;
            if let Some(Built { entrant, built_hash, forfeit }) = built {
                let sql =
                    "UPDATE versions SET entrant = ?, built_hash = ?, is_sound = ? WHERE id = ?";
                execute(db, sql, &[&to_json(&entrant)?, &built_hash, &forfeit.is_none(), &id])?;
                let sql = "SELECT 1 FROM versions WHERE is_sound AND id < ?1
                    AND bot = (SELECT bot FROM versions WHERE id = ?1)";
                match forfeit.zip(value::<bool>(db, sql, [id])?) {
                    Some((fault, _)) => {
                        outcome.reason = format!("it forfeits in its check ({fault})")
                    }
                    None => state = State::Works,
                }
            }
            conclude(db, id, state, &outcome)?;
            Ok(stored_version(db, id)?.version)
        })
    }

    pub fn set_built_hash(&self, id: VersionId, hash: &str) -> Result<()> {
        let sql = "UPDATE versions SET built_hash = ? WHERE id = ?";
        self.write(|db| execute(db, sql, &[&hash, &id]).map(drop))
    }
}

fn conclude(db: &Connection, id: VersionId, state: State, outcome: &Outcome) -> DbResult<()> {
    execute(
        db,
        "UPDATE versions SET state = ?, trouble = NULL WHERE id = ?",
        &[&state.name(), &id],
    )?;
    execute(db, "REPLACE INTO outcomes VALUES (?, ?)", &[&id, &to_json(outcome)?])?;
    raise_revision(db)
}

fn add(db: &Connection, new: NewVersion) -> DbResult<Added> {
    let bot = bot_for(db, &new)?;
    raise_revision(db)?;
    let (recipe, mut hasher) = (to_json(&new.recipe)?, Sha256::new());
    hasher.update(&recipe);
    for (path, bytes) in new.files.iter().flatten() {
        hasher.update(format!("\0{path}\0{}\0", bytes.len()));
        hasher.update(bytes);
    }
    new.files.as_ref().err().inspect(|outcome| hasher.update(&outcome.reason));
    let hash = hex(&hasher.finalize());
    let sql = "SELECT id, number, hash FROM versions WHERE bot = ? ORDER BY number DESC LIMIT 1";
    let latest = rows(db, sql, [bot], |row| <(VersionId, u32, String)>::try_from(row))?.pop();
    if let Some((id, ..)) = latest.as_ref().filter(|latest| latest.2 == hash) {
        return Ok(Added { version: stored_version(db, *id)?.version, is_new: false });
    }
    if let Some(deadline) = read_settings(db)?.passed_deadline() {
        Err(bad_input!(
            "the deadline passed at {}, so {} is too late; `dealer ladder set DIR --deadline` moves it",
            format_time(deadline),
            new.file
        ))?;
    }

    let number = latest.map_or(1, |(_, number, _)| number + 1);
    let sql = "INSERT INTO versions (bot, number, time, file, recipe, hash, state)
        VALUES (?, ?, ?, ?, ?, ?, 'queued')";
    execute(db, sql, &[&bot, &number, &now(), &new.file, &recipe, &hash])?;
    let id = db.last_insert_rowid() as VersionId;
    for (path, bytes) in new.files.iter().flatten() {
        execute(db, "INSERT INTO files VALUES (?, ?, ?)", &[&id, path, bytes])?;
    }
    if let Err(outcome) = &new.files {
        conclude(db, id, State::Broken, outcome)?;
    }
    Ok(Added { version: stored_version(db, id)?.version, is_new: true })
}

/// Makes or updates the row of the version's bot, and gives its id.
fn bot_for(db: &Connection, new: &NewVersion) -> DbResult<i64> {
    let find = |name: &str| value(db, "SELECT id FROM bots WHERE name = ?", [name]);
    let hand_in = new.hand_in.as_ref().map(to_json).transpose()?;
    if let Owner::Named(name) = &new.owner
        && let Some(bot) = find(name)?
    {
        let sql = "UPDATE bots SET is_removed = 0, hand_in = coalesce(?1, hand_in),
            origin = iif(?1 IS NULL, origin, ?2) WHERE id = ?3";
        execute(db, sql, &[&hand_in, &new.origin, &bot])?;
        return Ok(bot);
    }
    let names: Vec<String> = rows(db, "SELECT name FROM bots", [], |row| row.get(0))?;
    if names.len() >= MAX_ENTRANTS {
        Err(bad_input!("a ladder has at most {MAX_ENTRANTS} bots"))?;
    }
    let name = match &new.owner {
        Owner::Named(name) => name.clone(),
        Owner::New(name) => {
            claim_name(name.clone(), &mut names.iter().map(|it| it.to_lowercase()).collect())
        }
    };
    let alone = HandIn { students: vec![Student::new(&name, "")], ..HandIn::default() };
    let sql = "INSERT INTO bots (name, alias, origin, hand_in, is_staff) VALUES (?, ?, ?, ?, ?)";
    let hand_in = hand_in.map_or_else(|| to_json(&alone), Ok)?;
    execute(db, sql, &[&name, &new_alias(db)?, &new.origin, &hand_in, &new.is_staff])?;
    let bot = db.last_insert_rowid();
    // A download has been matched to the roster already.
    if new.origin.is_empty() {
        apply_roster(db)?;
    }
    Ok(bot)
}

/// An alias is random, so that it reveals neither a name nor who came first.
fn new_alias(db: &Connection) -> DbResult<String> {
    let taken = rows(db, "SELECT alias FROM bots", [], |row| row.get(0))?;
    let taken: HashSet<String> = taken.into_iter().collect();
    let (first, choices) = if taken.len() < 700 { (100, 900) } else { (1000, 9000) };
    loop {
        let drawn: u32 = value(db, "SELECT abs(random() % ?)", [choices])?.unwrap_or(0);
        let alias = format!("Bot {}", first + drawn);
        if !taken.contains(&alias) {
            return Ok(alias);
        }
    }
}
