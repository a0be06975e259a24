//! The players of rated games: their warm processes, and who is left out for a while.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use dealer_common::{Error, Result, lock};
use dealer_games::fault::Kind;
use dealer_results::{Record, schedule::ScheduledGame};

use super::state::{Arena, Ready};
use crate::{
    bots::Bot,
    executor::{Pool, Room},
    game_loop::GameLoop,
    ladder::store::VersionId,
    players::{OneShot, Resident},
    runner::{ATTEMPTS, FaultCounts, Lease, MAX_IDLE, end_game},
};

/// A benched version gets another chance after so many games of the others.
const BENCH_GAMES: u64 = 5000;
/// How long fewer processes are kept after the host was short of something.
const SHORTAGE: Duration = Duration::from_secs(600);

pub(super) struct Stable<'a> {
    arena: &'a Arena,
    /// How many games the host's limit on open files allows at once.
    pub jobs: usize,
    pool: Pool,
    room: Room,
    /// How long a version waits after the host has failed it.
    retry: Duration,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    games: u64,
    faults: HashMap<VersionId, FaultCounts>,
    /// With the number of games at the time.
    benched: HashMap<VersionId, u64>,
    postponed: HashMap<VersionId, Instant>,
    /// When the pool was last made smaller.
    shrunk: Option<Instant>,
}

impl<'a> Stable<'a> {
    pub fn new(arena: &'a Arena, retry: Duration) -> Result<Self> {
        let seats = arena.config.plan.cells.iter().map(|cell| cell.seats).max().unwrap_or(1);
        let is_confined = arena.context.sandbox.is_some();
        let allowed = dealer_process::process_allowance(MAX_IDLE + arena.jobs * seats, is_confined);
        let jobs = arena.jobs.min(allowed / seats);
        if jobs == 0 {
            return Err(Error::Host(format!(
                "this host allows open files for {allowed} bots at once, not {seats}; raise `ulimit -n`"
            )));
        }
        let memory = arena.context.idle_memory(jobs);
        let room = Room { processes: allowed - jobs * seats, copies: jobs, memory };
        Ok(Self { arena, jobs, pool: Pool::new(room), room, retry, notes: Mutex::default() })
    }

    /// Between rounds: ends the processes of the versions that play no more.
    pub fn keep_only(&mut self, playing: &[VersionId]) -> Result<()> {
        // A term is long, and a host that was short once need not stay so.
        if lock(&self.notes).shrunk.take_if(|since| since.elapsed() > SHORTAGE).is_some() {
            self.pool = Pool::new(self.room);
        }
        let known: Vec<VersionId> = lock(&self.arena.ready).keys().copied().collect();
        let gone: Vec<_> = known.into_iter().filter(|id| !playing.contains(id)).collect();
        if gone.is_empty() {
            return Ok(());
        }
        let pool = &self.pool;
        let idle = gone.iter().flat_map(|&id| std::iter::from_fn(move || pool.take(id, 0, None)));
        Resident::retire(idle.map(|resident| *resident).collect());
        self.arena.save_logs()?;
        // One that is in an unrated game has yet to have its log saved.
        lock(&self.arena.ready)
            .retain(|id, ready| !gone.contains(id) || Arc::strong_count(ready) > 1);
        Ok(())
    }

    pub fn is_benched(&self, id: VersionId) -> bool {
        let notes = lock(&self.notes);
        notes.benched.get(&id).is_some_and(|since| notes.games < since + BENCH_GAMES)
    }

    pub fn is_postponed(&self, id: VersionId) -> bool {
        lock(&self.notes).postponed.get(&id).is_some_and(|since| since.elapsed() < self.retry)
    }

    /// How many versions the host has failed.
    pub fn postponed(&self) -> usize {
        lock(&self.notes).postponed.len()
    }

    /// `None` if the host cannot run one of the bots. That costs nobody a game.
    pub fn play(
        &self,
        game: &ScheduledGame,
        worker: usize,
        game_loop: &mut GameLoop,
    ) -> Result<Option<Record>> {
        if game.seats.iter().any(|&id| self.is_postponed(id)) {
            return Ok(None);
        }
        let mut seated = Vec::new();
        for &id in &game.seats {
            match self.arena.ready(id) {
                Err(Error::Host(reason)) => return Ok(self.postpone(&[id], &reason)),
                ready => seated.push(ready?),
            }
        }
        let mut attempts = 0;
        loop {
            let reason = match self.play_once(game, &seated, worker, game_loop) {
                Err(Error::Host(reason)) => reason,
                played => return played.map(Some),
            };
            let has_failed =
                |ready: &Ready| ready.launcher.as_ref().is_some_and(|it| it.take_host_trouble());
            let failed = game.seats.iter().zip(&seated).filter(|(_, ready)| has_failed(ready));
            let failed: Vec<VersionId> = failed.map(|(&id, _)| id).collect();
            attempts += 1;
            if attempts < ATTEMPTS {
                self.pool.shrink();
                lock(&self.notes).shrunk = Some(Instant::now());
            } else if failed.is_empty() {
                return Err(Error::Host(reason));
            } else {
                return Ok(self.postpone(&failed, &reason));
            }
        }
    }

    fn postpone(&self, versions: &[VersionId], reason: &str) -> Option<Record> {
        self.arena.note_trouble(&format!("{reason}; it gets no games meanwhile, and loses none"));
        // Its folder is looked at again before the next try.
        lock(&self.arena.ready).retain(|id, _| !versions.contains(id));
        lock(&self.notes).postponed.extend(versions.iter().map(|&id| (id, Instant::now())));
        None
    }

    fn play_once(
        &self,
        game: &ScheduledGame,
        seated: &[Arc<Ready>],
        worker: usize,
        game_loop: &mut GameLoop,
    ) -> Result<Record> {
        let (arena, mut leases) = (self.arena, Vec::new());
        for (&id, ready) in game.seats.iter().zip(seated) {
            let idle = || self.pool.take(id, worker, None).map(Lease::Resident);
            let lease = || idle().map_or_else(|| arena.lease(ready), Ok);
            leases.push((!self.is_benched(id)).then(lease).transpose()?);
        }
        let players = leases.iter_mut().map(|lease| lease.as_mut().map(Lease::player));
        let mut record = game_loop.play(&arena.config, arena.monitor(), game.clone(), players)?;
        end_game(&mut record, &mut leases);
        let mut spent = Vec::new();
        for (&id, lease) in game.seats.iter().zip(leases) {
            match lease {
                Some(Lease::Resident(resident)) if arena.config.plan.limits.fresh => {
                    spent.push(*resident)
                }
                Some(Lease::Resident(resident)) => self.pool.give_back(id, worker, None, resident),
                _ => {}
            }
        }
        Resident::retire(spent);
        // A fault at the moment of an interrupt may be its doing.
        if !record.faults.is_empty() {
            arena.monitor().check_cancelled()?;
        }
        self.count_faults(&record, seated);
        Ok(record)
    }

    /// A staff bot is never benched, since one student's moves must not cost it games with others.
    fn count_faults(&self, record: &Record, seated: &[Arc<Ready>]) {
        let mut notes = lock(&self.notes);
        let Notes { games, faults, benched, .. } = &mut *notes;
        *games += 1;
        for (seat, (&id, Ready { label, is_staff, .. })) in
            record.seats.iter().zip(seated.iter().map(|it| &**it)).enumerate()
        {
            let kind = record.fault(seat).map(|it| it.fault.kind);
            if *is_staff {
                kind.inspect(|kind| {
                    let text = format!(
                        "the staff bot {label} forfeits games ({kind}), which lifts its opponents"
                    );
                    self.arena.note_trouble(&text);
                });
            } else if self.arena.config.plan.limits.bench
                && kind != Some(Kind::Benched)
                && (kind.is_some() || record.timing(seat).requests > 0)
                && let Some(why) = faults.entry(id).or_default().add(kind)
            {
                faults.remove(&id);
                benched.insert(id, *games);
                self.arena
                    .note_trouble(&format!("{label} is benched for {BENCH_GAMES} games, as {why}"));
            }
        }
    }
}

impl Arena {
    /// A player whose process has yet to start.
    pub(super) fn lease(&self, ready: &Ready) -> Result<Lease> {
        Ok(match (&ready.bot, ready.launcher.clone()) {
            (Bot::Builtin(name), _) => Lease::Local(Box::new(self.context.builtin(
                &*self.config.game,
                name,
                &ready.label,
            )?)),
            (Bot::OneShot(_), Some(launcher)) => Lease::Local(Box::new(OneShot::new(launcher))),
            (_, Some(launcher)) => Lease::Resident(Box::new(Resident::new(launcher))),
            (_, None) => return Err(Error::Host(format!("cannot run {}", ready.label))),
        })
    }
}
