//! Shows a ladder as a run, for reports, replays, reviews and marks.

use std::{collections::HashMap, sync::Arc};

use dealer_common::{Result, bad_input};
use dealer_games::SharedGame;
use dealer_results::{
    Class, Entrant, Excluded, GameStore, Plan, Postponed, Record, RunConfig, Student,
    schedule::Design,
    stats::{LadderTotals, Meetings, Summary},
};
use rusqlite::Connection;

use super::{
    bots::{Bot, Kept, State, VersionId, kept, read_bots},
    class::{is_owner, read_class},
    database::{DbResult, json, meta, rows},
    games::GameId,
    ladder::Ladder,
    ratings::read_pairs,
    standings::Listing,
};

/// Games are read so many at a time, since a long transaction would make the database's log grow.
const PAGE: usize = 2000;

/// The games that a reader of the run is shown one by one. Its totals are of all games anyway.
#[derive(Clone, Copy, Debug)]
pub enum Shown {
    All,
    None,
    /// So many of one version's games.
    LatestOf(VersionId, usize),
}

struct Store {
    ladder: Ladder,
    shown: Shown,
    summary: Summary,
    /// By entrant. 0 for a bot that has no version yet.
    ids: Vec<VersionId>,
    entrants: HashMap<VersionId, usize>,
    cells: usize,
}

impl Ladder {
    /// The first entrants are those of the standings. The other versions that have played follow,
    /// as retired entrants with names like `ada@2`.
    pub fn as_run(&self, game: &SharedGame, shown: Shown) -> Result<RunConfig> {
        let (plan, store) = self.read(|db| self.read_run(db, shown))?;
        Ok(RunConfig { store: Some(Arc::new(store)), ..RunConfig::new(plan, game.clone())? })
    }

    fn read_run(&self, db: &Connection, shown: Shown) -> DbResult<(Plan, Store)> {
        let (mut plan, totals) = (self.plan_with_spare_cell(), meta::<LadderTotals>(db, "totals")?);
        plan.cells.truncate(totals.cells.max(self.plan().cells.len()));
        plan.design = Design::Ladder { games: totals.games as u32 };
        let Listing { listed, mut summary } = Listing::read(db, &plan.cells)?;
        let bots = read_bots(db)?;
        plan.class = class_of(db, &bots)?;

        let mut ids: Vec<VersionId> = listed.iter().map(|(_, it)| it.version.id).collect();
        for (bot, one) in &listed {
            let entrant = entrant_of(db, bot, one, &mut plan.class)?;
            plan.entrants.push(entrant);
        }
        for bot in bots.iter().filter(|bot| bot.playing.is_none()) {
            match absence_of(db, bot)? {
                Ok(excluded) => {
                    plan.excluded.extend((!bot.is_staff || !bot.is_removed).then_some(excluded))
                }
                Err(postponed) => {
                    plan.entrants.push(postponed);
                    ids.push(0);
                }
            }
        }
        let places = ids.len();
        summary.add_entrants_without_games(places, &plan.cells);
        let mut entrants: HashMap<_, _> =
            ids.iter().copied().zip(0..).filter(|it| it.0 > 0).collect();
        summary.head_to_head = vec![vec![Meetings::default(); places]; places];
        for (own, other, met) in read_pairs(db)?.1 {
            if let [Some(&own), Some(&other)] = [own, other].map(|id| entrants.get(&(id as usize)))
            {
                summary.head_to_head[own][other] = met;
                summary.head_to_head[other][own] =
                    Meetings { ahead: met.behind, behind: met.ahead, ..met };
            }
        }
        for Kept { version, entrant, .. } in kept(db, "games > 0", &[])? {
            if *entrants.entry(version.id).or_insert(ids.len()) == ids.len() {
                let name = format!("{}@{}", version.bot, version.number);
                plan.entrants.push(Entrant { bot: name.clone(), name, retired: true, ..entrant });
                ids.push(version.id);
            }
        }
        let cells = plan.cells.len();
        Ok((plan, Store { ladder: self.clone(), shown, summary, ids, entrants, cells }))
    }

    /// Who handed in each bot, and who has none.
    pub(in crate::ladder) fn class(&self) -> Result<Class> {
        self.read(|db| class_of(db, &read_bots(db)?))
    }

    /// Why a bot has no version that plays: its exclusion, or else its entry as a postponed entrant.
    pub(in crate::ladder) fn absence_of(&self, bot: &Bot) -> Result<Result<Excluded, Entrant>> {
        self.read(|db| absence_of(db, bot))
    }

    /// A bot's version as an entrant. What a mark should mention of later versions goes to `class`.
    pub(in crate::ladder) fn entrant_of(
        &self,
        bot: &Bot,
        one: &Kept,
        class: &mut Class,
    ) -> Result<Entrant> {
        self.read(|db| entrant_of(db, bot, one, class))
    }
}

fn class_of(db: &Connection, bots: &[Bot]) -> DbResult<Class> {
    let mut class = read_class(db)?;
    let of_students = || bots.iter().filter(|bot| !bot.is_staff);
    class.hand_ins = of_students().map(|bot| (bot.name.clone(), bot.hand_in.clone())).collect();
    // A student who has another bot is marked on that one alone.
    for removed in of_students().filter(|bot| bot.is_removed) {
        let has_another = |student: &Student| {
            of_students().any(|it| !it.is_removed && is_owner(student, &it.hand_in))
        };
        if let Some(hand_in) = class.hand_ins.get_mut(&removed.name) {
            hand_in.students.retain(|student| !has_another(student));
        }
    }
    class.absent = class.enrolled.clone();
    class.absent.retain(|student| !of_students().any(|bot| is_owner(student, &bot.hand_in)));
    Ok(class)
}

fn newest(db: &Connection, bot: &Bot) -> DbResult<Kept> {
    let condition = "name = ? AND number = (SELECT max(number) FROM versions WHERE bot = bots.id)";
    let found = kept(db, condition, &[&bot.name])?.pop();
    Ok(found.ok_or_else(|| bad_input!("the ladder is damaged: {} has no version", bot.name))?)
}

fn exclusion(db: &Connection, Kept { version, entrant, .. }: &Kept) -> DbResult<Excluded> {
    let sql = "SELECT outcome ->> 'reason', outcome ->> 'output' FROM outcomes WHERE version = ?";
    let (reason, output) =
        rows(db, sql, [version.id], |row| row.try_into())?.pop().unwrap_or_default();
    let (name, hash) = (version.bot.clone(), entrant.hash.clone());
    Ok(Excluded { name, origin: String::new(), reason, output, hash })
}

fn entrant_of(db: &Connection, bot: &Bot, one: &Kept, class: &mut Class) -> DbResult<Entrant> {
    let mut entrant =
        Entrant { submitted: !bot.is_staff, origin: bot.origin.clone(), ..one.entrant.clone() };
    let newest = newest(db, bot)?;
    let (own, later) = (one.version.number, &newest.version);
    let fact = match (later.state, &later.trouble) {
        _ if later.number == own => return Ok(entrant),
        (State::Broken, _) => {
            entrant.broken_version = Some(exclusion(db, &newest)?);
            return Ok(entrant);
        }
        (State::Works, _) if bot.playing == Some(later.id) => "has had no games".to_owned(),
        (State::Works, _) => "came after the deadline".to_owned(),
        (_, Some(trouble)) => format!("waits because of the host: {trouble}"),
        (_, None) => "has not been built yet".to_owned(),
    };
    if let Some(hand_in) = class.hand_ins.get_mut(&bot.name) {
        hand_in.flags.push(format!("this is version {own}; version {} {fact}", later.number));
    }
    Ok(entrant)
}

fn absence_of(db: &Connection, bot: &Bot) -> DbResult<Result<Excluded, Entrant>> {
    let newest = newest(db, bot)?;
    let mut excluded = exclusion(db, &newest)?;
    excluded.reason = match newest.version.state {
        _ if bot.is_removed => "removed from the ladder".to_owned(),
        State::Works => "it came after the deadline".to_owned(),
        State::Broken => return Ok(Ok(excluded)),
        State::Queued | State::Building => {
            let reason = newest.version.trouble.unwrap_or("it has not been built yet".into());
            let postponed = Some(Postponed { reason, is_admitted: false });
            return Ok(Err(Entrant { postponed, submitted: !bot.is_staff, ..newest.entrant }));
        }
    };
    Ok(Ok(Excluded { output: String::new(), ..excluded }))
}

impl Store {
    /// `None` for a game of a version or a cell that has begun to play since this was read.
    fn with_entrants(&self, record: Record) -> Option<Record> {
        let seats = record.seats.iter().map(|id| self.entrants.get(id).copied());
        let seats = seats.collect::<Option<_>>().filter(|_| record.cell < self.cells)?;
        Some(record.with_seats(seats))
    }

    fn visit_all(&self, visit: &mut dyn FnMut(u32, Option<Record>) -> Result<()>) -> Result<()> {
        let sql = "SELECT number, record FROM games WHERE number > ? ORDER BY number LIMIT ?";
        // While others play on, there would be no last game.
        let (mut last, mut left) = (0, self.summary.standings.games as usize);
        while left > 0 {
            let page: Vec<(u32, Option<Record>)> = self.ladder.read(|db| {
                rows(db, sql, (last, left.min(PAGE)), |row| Ok((row.get(0)?, json(row, 1).ok())))
            })?;
            left = if page.is_empty() { 0 } else { left - page.len() };
            for (number, record) in page {
                last = number;
                let record = record.filter(|it| it.number == number && self.ladder.fits(it));
                match record.map(|record| self.with_entrants(record)) {
                    Some(None) => {}
                    record => visit(number, record.flatten())?,
                }
            }
        }
        Ok(())
    }
}

impl GameStore for Store {
    fn visit(&self, visit: &mut dyn FnMut(u32, Option<Record>) -> Result<()>) -> Result<()> {
        match self.shown {
            Shown::All => self.visit_all(visit),
            Shown::None => Ok(()),
            Shown::LatestOf(id, most) => {
                let games = self.ladder.recent_games(id, false, None, most)?.into_iter().rev();
                let mut records = games.filter_map(|game| self.with_entrants(game.record));
                records.try_for_each(|record| visit(record.number, Some(record)))
            }
        }
    }

    fn get(&self, number: u32) -> Result<Record> {
        let record = self.with_entrants(self.ladder.played(GameId::Rated(number))?.record);
        record.ok_or_else(|| bad_input!("game {number} has only just been played; try again"))
    }

    fn summary(&self) -> Summary {
        self.summary.clone()
    }

    fn log(&self, entrant: usize) -> Vec<u8> {
        self.ladder.log(self.ids[entrant]).unwrap_or_default().into_bytes()
    }
}
