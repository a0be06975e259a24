//! Bots and their versions.

use std::collections::{BTreeMap, HashMap};

use crate::{
    Entrant, HandIn, Override,
    stats::{Estimate, Rating, Tally, VersionTotals},
};
use dealer_common::{
    Result, bad_input,
    text::{printable, suggestion},
};
use dealer_games::fault::Kind;
use rusqlite::{Connection, Row, ToSql};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::time::Time;
use super::{
    database::{DbResult, execute, json, raise_revision, rows, value},
    folder::Ladder,
    ids::{BotId, VersionId},
    people::{Person, read_people},
    settings::read_settings,
};

/// The paths and contents of the files that were handed in.
pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, Debug)]
pub struct Bot {
    pub id: BotId,
    pub name: String,
    /// The name under which its built copies are kept. It stays the same when the bot is renamed.
    pub folder: String,
    pub alias: String,
    pub is_staff: bool,
    pub is_removed: bool,
    pub owners: Vec<Person>,
    /// What the latest download said of it, with its owners as the students.
    pub hand_in: HandIn,
    /// The version that plays: the latest that works and came in time, unless its authors have gone
    /// back to an earlier one.
    pub playing: Option<VersionId>,
    /// See [`Entrant::origin`].
    pub origin: String,
    pub(super) earlier_rank: Option<i64>,
}

impl Bot {
    /// How the [origin](Entrant::origin) of an entrant begins if a ladder gave it to a final.
    pub const IN_FINAL: &str = "ladder:";

    /// A bot's folder never changes, so by this a final knows it again after it has been renamed.
    pub fn origin_in_final(&self) -> String {
        format!("{}{}", Self::IN_FINAL, self.folder)
    }

    /// Whether a change of the roster has left it without owners. It then plays no more.
    pub fn is_orphaned(&self) -> bool {
        !self.is_staff && self.owners.is_empty()
    }
}

/// An SQL condition on `bots`, which holds unless the bot is removed or orphaned.
pub(super) const IS_ACTIVE: &str =
    "NOT is_removed AND (is_staff OR EXISTS (SELECT 1 FROM students WHERE students.bot = bots.id))";

/// An SQL expression for [`Bot::playing`], whose first parameter is the class's deadline. A version
/// that was taken under an extension stays in time, even if that student leaves the team.
pub(super) const PLAYING: &str = "(SELECT version FROM (
        SELECT id AS version, id AS after, 0 AS turn, time, extension
        FROM versions WHERE bot = bots.id AND state = 'works'
        UNION ALL SELECT version, after, id, time, extension FROM returns WHERE bot = bots.id
    ) WHERE time <= ?1 OR time <= extension
        OR time <= (SELECT max(extension) FROM students WHERE bot = bots.id)
    ORDER BY after DESC, turn DESC LIMIT 1)";

pub(super) fn class_deadline(db: &Connection) -> DbResult<Time> {
    Ok(read_settings(db)?.deadline.unwrap_or(Time::MAX))
}

pub(super) fn playing_version(db: &Connection, bot: BotId) -> DbResult<Option<VersionId>> {
    let sql = format!("SELECT {PLAYING} FROM bots WHERE id = ?2");
    Ok(value(db, &sql, [class_deadline(db)?, bot])?.flatten())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Queued,
    /// It is being built or checked, or a dealer died while doing that.
    Building,
    Works,
    Broken,
}

impl State {
    const ALL: [Self; 4] = [Self::Queued, Self::Building, Self::Works, Self::Broken];

    pub fn name(self) -> &'static str {
        ["queued", "building", "works", "broken"][self as usize]
    }

    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Queued | Self::Building)
    }
}

#[derive(Clone, Debug)]
pub struct Version {
    pub id: VersionId,
    pub bot: String,
    /// Each bot numbers its versions from 1.
    pub number: u32,
    pub time: Time,
    pub state: State,
    /// The name of the file or command that was handed in.
    pub file: String,
    /// The name of the student who uploaded it, if one did.
    pub uploader: Option<String>,
    /// What the host lacks to build it.
    pub trouble: Option<String>,
    pub tally: Tally,
    /// How many more games it has played, which do not count since a staff bot forfeited.
    pub left_out: u64,
    pub faults: BTreeMap<Kind, u64>,
    /// The faults after which a default move was played, and the game went on.
    pub forgiven: BTreeMap<Kind, u64>,
    /// `None` before its first game. Only the standings set the tier.
    pub rating: Option<Rating>,
}

/// What building and checking a version found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// Why it is broken, or else empty.
    pub reason: String,
    /// What its compiler or the bot itself said.
    pub output: String,
    /// See [`HandIn::choices`].
    pub choices: Vec<String>,
    /// As `dealer check --format json` prints it, but with each fault only in its `detail`.
    pub check: Option<Value>,
}

/// How a version's files become a player.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Recipe {
    Submission(Option<Override>),
    /// A BOT, whose paths are relative to the files.
    Command(String),
}

/// All that is stored of a version, except for its files, its log and its outcome.
pub struct StoredVersion {
    pub version: Version,
    /// See [`Bot::folder`].
    pub folder: String,
    pub recipe: Recipe,
    /// What the handshake told of it, with its name, revision and hash.
    pub entrant: Entrant,
    pub built_hash: String,
    pub totals: VersionTotals,
    pub estimate: Estimate,
}

/// The versions that meet an SQL `condition`, oldest first.
pub(super) fn stored_versions(
    db: &Connection,
    condition: &str,
    parameters: &[&dyn ToSql],
) -> DbResult<Vec<StoredVersion>> {
    let sql = format!(
        "SELECT versions.id, name, number, time, state, file, trouble, totals, rating, error,
            own_error, recipe, entrant, built_hash, hash, folder,
                (SELECT listed ->> 'name' FROM students WHERE students.id = uploader)
         FROM versions JOIN bots ON bots.id = bot WHERE {condition} ORDER BY versions.id"
    );
    rows(db, &sql, parameters, version_of_row)
}

fn version_of_row(row: &Row) -> rusqlite::Result<StoredVersion> {
    let (state, totals): (String, VersionTotals) = (row.get(4)?, json(row, 7)?);
    let estimate = match row.get(8)? {
        Some(rating) => Some(Estimate { rating, error: row.get(9)?, own_error: row.get(10)? }),
        None => None,
    };
    let version = Version {
        id: row.get(0)?,
        bot: printable(&row.get::<_, String>(1)?),
        number: row.get(2)?,
        time: row.get(3)?,
        state: State::ALL.into_iter().find(|it| it.name() == state).unwrap_or(State::Broken),
        file: row.get(5)?,
        uploader: row.get(16)?,
        trouble: row.get(6)?,
        tally: totals.tally,
        left_out: totals.left_out,
        faults: totals.faults.clone(),
        forgiven: totals.forgiven.clone(),
        rating: estimate.map(|estimate| estimate.with_tier(0)),
    };
    let entrant = Entrant {
        name: version.bot.clone(),
        bot: version.bot.clone(),
        revision: version.number,
        hash: row.get(14)?,
        ..json::<Option<Entrant>>(row, 12)?.unwrap_or_default()
    };
    let (recipe, built_hash, estimate) =
        (json(row, 11)?, row.get(13)?, estimate.unwrap_or_default());
    Ok(StoredVersion {
        version,
        folder: row.get(15)?,
        recipe,
        entrant,
        built_hash,
        totals,
        estimate,
    })
}

pub(super) fn stored_version(db: &Connection, id: VersionId) -> DbResult<StoredVersion> {
    let found = stored_versions(db, "versions.id = ?", &[&i64::try_from(id).unwrap_or(0)])?.pop();
    Ok(found.ok_or_else(|| bad_input!("this ladder has no version {id}"))?)
}

/// All bots, in the order in which they were added.
pub(super) fn read_bots(db: &Connection) -> DbResult<Vec<Bot>> {
    let sql = format!(
        "SELECT id, name, folder, alias, is_staff, is_removed, hand_in, origin, earlier_rank,
                iif({IS_ACTIVE}, {PLAYING}, NULL)
         FROM bots ORDER BY id"
    );
    let mut bots = rows(db, &sql, [class_deadline(db)?], |row| {
        Ok(Bot {
            id: row.get(0)?,
            name: row.get(1)?,
            folder: row.get(2)?,
            alias: row.get(3)?,
            is_staff: row.get(4)?,
            is_removed: row.get(5)?,
            owners: Vec::new(),
            hand_in: json(row, 6)?,
            origin: row.get(7)?,
            earlier_rank: row.get(8)?,
            playing: row.get(9)?,
        })
    })?;
    let mut owners: HashMap<Option<BotId>, Vec<Person>> = HashMap::new();
    for person in read_people(db, "bot NOT NULL", &[])? {
        owners.entry(person.bot).or_default().push(person);
    }
    for bot in &mut bots {
        bot.owners = owners.remove(&Some(bot.id)).unwrap_or_default();
        bot.hand_in.students = bot.owners.iter().map(Person::details).collect();
        if let Some(listed) = bot.owners.iter().find(|owner| owner.listed.is_some())
            && (bot.owners.len() == 1 || !listed.team().is_empty())
        {
            bot.hand_in.team = listed.team().to_owned();
        }
    }
    Ok(bots)
}

fn find_bot(db: &Connection, name: &str) -> DbResult<Bot> {
    let mut bots = read_bots(db)?;
    let place = bots.iter().position(|bot| bot.name == name).ok_or_else(|| {
        let advice = suggestion(name, bots.iter().map(|bot| bot.name.as_str()));
        bad_input!("this ladder has no bot `{}`; {advice}", printable(name))
    })?;
    Ok(bots.swap_remove(place))
}

impl Ladder {
    pub fn bots(&self) -> Result<Vec<Bot>> {
        self.read(read_bots)
    }

    pub fn bot(&self, name: &str) -> Result<Bot> {
        self.read(|db| find_bot(db, name))
    }

    pub fn is_staff(&self, bot: &str) -> Result<bool> {
        let sql = "SELECT is_staff FROM bots WHERE name = ?";
        Ok(self.read(|db| value(db, sql, [bot]))? == Some(true))
    }

    /// Stops a bot from playing. Its games stay.
    pub fn remove(&self, bot: &str) -> Result<()> {
        self.set_removed(bot, true)
    }

    pub fn restore(&self, bot: &str) -> Result<()> {
        self.set_removed(bot, false)
    }

    fn set_removed(&self, bot: &str, is_removed: bool) -> Result<()> {
        self.write(|db| {
            find_bot(db, bot)?;
            execute(db, "UPDATE bots SET is_removed = ? WHERE name = ?", &[&is_removed, &bot])?;
            raise_revision(db)
        })
    }

    pub fn version(&self, id: VersionId) -> Result<Version> {
        Ok(self.stored_version(id)?.version)
    }

    pub fn stored_version(&self, id: VersionId) -> Result<StoredVersion> {
        self.read(|db| stored_version(db, id))
    }

    pub fn outcome(&self, id: VersionId) -> Result<Outcome> {
        let sql = "SELECT outcome FROM outcomes WHERE version = ?";
        Ok(self.read(|db| rows(db, sql, [id], |row| json(row, 0)))?.pop().unwrap_or_default())
    }

    /// The files that were handed in.
    pub fn source(&self, id: VersionId) -> Result<Files> {
        let sql = "SELECT path, bytes FROM files WHERE version = ? ORDER BY path";
        self.read(|db| rows(db, sql, [id], |row| Ok((row.get(0)?, row.get(1)?))))
    }
}
