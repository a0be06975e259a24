//! The executor's rules, with players that need no process.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use dealer_common::{Error, Monitor, Result};
use dealer_games::fault::{Fault, Kind};
use dealer_process::{Clock, Log};
use dealer_results::{
    Record,
    schedule::{Design, ScheduledGame},
};

use super::{pool::IdleLimits, *};
use crate::{
    bots::BotContext,
    players::{Player, PlayerError, Preferences, Request},
    testing::config,
};

const LEAGUE: Design = Design::League { games_per_bot: 1 };
const LADDER: Design = Design::Ladder { games: 0 };

/// A player that fails at the start of every game.
struct Failing(fn() -> PlayerError);

impl Player for Failing {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        Err(self.0())
    }

    fn tell(&mut self, _notice: &[u8]) {}

    fn ask(&mut self, _request: Request, _clock: &mut Clock) -> Result<&str, PlayerError> {
        Err(self.0())
    }

    fn last_id(&self) -> u32 {
        0
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        fault
    }
}

#[derive(Default)]
struct Collected {
    records: Vec<Record>,
    unscored: Vec<u32>,
    warnings: Vec<String>,
    /// The run is stopped once it has this many records.
    enough: Option<usize>,
}

impl Sink for Mutex<Collected> {
    fn played(&self, record: Record) -> Result<Flow> {
        let mut collected = lock(self);
        collected.records.push(record);
        Ok(Flow::stop_if(collected.enough == Some(collected.records.len())))
    }

    fn unscored(&self, game: &ScheduledGame) {
        lock(self).unscored.push(game.number);
    }

    fn warn(&self, text: &str) {
        lock(self).warnings.push(text.to_owned());
    }
}

/// Entrants by number, of which those beyond the list cannot be loaded.
struct Field(Vec<Arc<Entry>>);

impl Entrants for Field {
    fn entry(&self, entrant: usize) -> Result<Arc<Entry>> {
        self.0.get(entrant).cloned().ok_or_else(|| Error::Host("no Python".into()))
    }
}

fn executor(design: Design, policy: OnHostTrouble) -> Executor {
    let runtime = Runtime::new(Monitor::default(), ".".into(), None);
    let capacity = Capacity { jobs: 1, idle: IdleLimits { processes: 0, copies: 1, memory: None } };
    Executor::new(Arc::new(config(design, 2)), &runtime, capacity, policy)
}

/// A sound entrant, and a count of the players that it has made.
fn sound(executor: &Executor) -> (Arc<Entry>, Arc<AtomicUsize>) {
    let (game, made) = (executor.config.game.clone(), Arc::new(AtomicUsize::new(0)));
    let context = BotContext::new(&executor.runtime, executor.config.plan.limits.clone(), &[]);
    let (context, counter) = (context.unwrap(), made.clone());
    let entry = Entry::in_dealer(&Log::new("sound"), move || {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(Box::new(context.builtin(&*game, "naive", "sound")?))
    });
    (Arc::new(entry), made)
}

fn failing(is_staff: bool, error: fn() -> PlayerError) -> Arc<Entry> {
    let mut entry = Entry::in_dealer(&Log::new("failing"), move || Ok(Box::new(Failing(error))));
    entry.is_staff = is_staff;
    Arc::new(entry)
}

fn timeout() -> PlayerError {
    Fault::new(Kind::Timeout, "silent", "no reply").into()
}

/// One table for each seating, with one game each.
fn tables(seatings: &[[usize; 2]]) -> Vec<Table> {
    let table = |(seats, number): (&[usize; 2], u32)| {
        let game = ScheduledGame { number, cell: 0, deal: 0, edition: 0, seats: seats.to_vec() };
        Table { games: vec![game], ..Table::default() }
    };
    seatings.iter().zip(1..).map(table).collect()
}

fn play(executor: &Executor, field: Vec<Arc<Entry>>, tables: Vec<Table>) -> Result<Collected> {
    let sink = Mutex::new(Collected::default());
    executor.run(&Field(field), &Mutex::new(tables.into_iter()), &sink, 1)?;
    Ok(sink.into_inner().unwrap())
}

fn kinds_of_fault(collected: &Collected) -> Vec<Kind> {
    collected.records.iter().map(|record| record.faults[0].fault.kind).collect()
}

#[test]
fn no_game_begins_once_the_sink_has_seen_enough() {
    let executor = executor(LEAGUE, OnHostTrouble::Stop);
    let sink = Mutex::new(Collected { enough: Some(3), ..Collected::default() });
    let scheduler = Mutex::new(tables(&[[0, 0]; 9]).into_iter());
    executor.run(&Field(vec![sound(&executor).0]), &scheduler, &sink, 1).unwrap();
    assert_eq!(lock(&sink).records.len(), 3);
}

#[test]
fn players_are_reused_unless_their_table_is_private() {
    for (is_private, expected) in [(false, 2), (true, 6)] {
        let executor = executor(LEAGUE, OnHostTrouble::Stop);
        let (entry, made) = sound(&executor);
        let tables = tables(&[[0, 0]; 3]).into_iter().map(|it| Table { is_private, ..it });
        play(&executor, vec![entry], tables.collect()).unwrap();
        assert_eq!(made.load(Ordering::Relaxed), expected);
    }
}

#[test]
fn a_bot_that_keeps_timing_out_is_benched_in_a_league_and_on_a_ladder() {
    for (design, warning) in [(LEAGUE, "its remaining games"), (LADDER, "for 5000 games")] {
        let executor = executor(design, OnHostTrouble::Stop);
        let field = vec![sound(&executor).0, failing(false, timeout)];
        let collected = play(&executor, field, tables(&[[0, 1]; 7])).unwrap();
        assert_eq!(kinds_of_fault(&collected)[4..], [Kind::Timeout, Kind::Benched, Kind::Benched]);
        assert!(matches!(&collected.warnings[..], [only] if only.contains(warning)));
    }
}

#[test]
fn a_ladder_gives_a_benched_bot_another_chance_and_never_benches_its_staff() {
    let executor = executor(LADDER, OnHostTrouble::Stop);
    let field = vec![failing(true, timeout), failing(false, timeout)];
    let collected = play(&executor, field, tables(&[[0, 1]; 5006])).unwrap();
    let kind = |game: usize, seat| collected.records[game].fault(seat).unwrap().fault.kind;
    assert!((0..5006).all(|game| kind(game, 0) == Kind::Timeout));
    assert_eq!([kind(5004, 1), kind(5005, 1)], [Kind::Benched, Kind::Timeout]);
}

#[test]
fn the_hosts_trouble_postpones_one_entrant_and_is_nobodys_fault() {
    let executor = executor(LEAGUE, OnHostTrouble::POSTPONE_FOR_GOOD);
    let seatings = [[0, 9], [0, 0], [9, 0]];
    let collected = play(&executor, vec![sound(&executor).0], tables(&seatings)).unwrap();
    assert!(matches!(&collected.records[..], [only] if only.number == 2 && only.faults.is_empty()));
    assert_eq!(executor.postponed.reason(9).as_deref(), Some("no Python"));
    assert_eq!(executor.postponed.count(), 1);
}

#[test]
fn a_postponement_can_end_and_a_plain_match_stops_instead() {
    let brief = executor(LADDER, OnHostTrouble::Postpone(Duration::ZERO));
    play(&brief, vec![sound(&brief).0], tables(&[[0, 1]])).unwrap();
    let again = play(&brief, vec![sound(&brief).0, sound(&brief).0], tables(&[[0, 1]])).unwrap();
    assert_eq!(again.records.len(), 1);

    let plain = executor(LEAGUE, OnHostTrouble::Stop);
    assert!(matches!(play(&plain, vec![sound(&plain).0], tables(&[[0, 1]])), Err(Error::Host(_))));
}

#[test]
fn a_game_whose_rules_fail_is_left_unscored_and_the_rest_go_on() {
    let executor = executor(LEAGUE, OnHostTrouble::Stop);
    let field = vec![sound(&executor).0, failing(false, || Error::Game("a bug".into()).into())];
    let collected = play(&executor, field, tables(&[[0, 0], [0, 1], [0, 0]])).unwrap();
    assert_eq!((collected.records.len(), &collected.unscored[..]), (2, &[2][..]));
    assert_eq!(collected.warnings, ["game 2 is not scored: a bug"]);
    assert_eq!(executor.unscored().first, Some(2));
}
