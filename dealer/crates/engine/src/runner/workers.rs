//! The threads that play games. They share nothing during a game, and meet between games.

use std::{
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use dealer_common::{Context, Result, lock};
use dealer_results::Record;

use super::{Lineup, bench::Bench, lineup::Lease, scorekeeper::Scorekeeper};
use crate::{game_loop::GameLoop, players::Player};

/// How often results are flushed.
const TICK: Duration = Duration::from_millis(50);

struct Shared<'a, 'k, 't, 'o> {
    numbers: &'a mut (dyn Iterator<Item = u32> + Send),
    keeper: &'a mut Scorekeeper<'k, 't, 'o>,
    /// Why no more games are to begin.
    verdict: Option<Result<()>>,
}

impl Shared<'_, '_, '_, '_> {
    fn stop_if(&mut self, result: Result<bool>) {
        if !matches!(result, Ok(false)) && !matches!(self.verdict, Some(Err(_))) {
            self.verdict = Some(result.map(drop));
        }
    }
}

/// Plays the `left` games of `numbers`, until the keeper has seen enough or something goes wrong.
pub fn play(
    lineup: &Lineup,
    numbers: &mut (dyn Iterator<Item = u32> + Send),
    left: u32,
    keeper: &mut Scorekeeper,
) -> Result<()> {
    let bench = &*keeper.totals.bench.clone();
    let shared = Mutex::new(Shared { numbers, keeper, verdict: None });
    let (alive, all_done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        for index in 0..lineup.jobs.min(left.max(1) as usize) {
            let (alive, shared) = (alive.clone(), &shared);
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                let _alive = alive;
                let locals = lineup.config.plan.entrants.iter().map(|_| None).collect();
                let worked =
                    Worker { index, lineup, bench, game_loop: GameLoop::default(), locals }
                        .work(shared);
                lock(shared).stop_if(worked.map(|()| false));
            });
            lock(shared)
                .stop_if(started.map(|_| false).context("cannot start a thread; lower --jobs"));
        }
        drop(alive);
        while all_done.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            let mut shared = lock(&shared);
            let flushed = shared.keeper.tick();
            shared.stop_if(flushed.map(|()| false));
        }
    });
    let verdict = lock(&shared).verdict.take();
    verdict.unwrap_or(Ok(()))
}

struct Worker<'a> {
    index: usize,
    lineup: &'a Lineup,
    bench: &'a Bench,
    game_loop: GameLoop,
    /// By entrant.
    locals: Vec<Option<Box<dyn Player>>>,
}

impl Worker<'_> {
    fn work(mut self, shared: &Mutex<Shared>) -> Result<()> {
        let batch_size = self.lineup.config.schedule.batch();
        let mut batch = Vec::new();
        let mut finished = None;
        loop {
            let mut shared = lock(shared);
            if let Some(record) = finished.take().filter(|_| shared.verdict.is_none()) {
                let enough = shared.keeper.record(record);
                shared.stop_if(enough);
            }
            if batch.is_empty() {
                batch.extend((&mut shared.numbers).take(batch_size));
                batch.reverse();
            }
            let Some(number) = batch.pop().filter(|_| shared.verdict.is_none()) else {
                return Ok(());
            };
            drop(shared);
            finished = Some(self.play(number)?);
        }
    }

    fn play(&mut self, number: u32) -> Result<Record> {
        let monitor = self.lineup.runtime().monitor();
        monitor.check_cancelled()?;
        let scheduled = self.lineup.config.scheduled(number);
        let mut leases = Vec::with_capacity(scheduled.seats.len());
        for &entrant in &scheduled.seats {
            leases.push(if self.bench.holds(scheduled.cell, entrant) {
                None
            } else if let Some(player) = self.locals[entrant].take() {
                Some(Lease::Local(player))
            } else {
                Some(self.lineup.lease(entrant, self.index, &scheduled)?)
            });
        }
        let players = leases.iter_mut().map(|lease| lease.as_mut().map(Lease::player));
        let mut record = self.game_loop.play(&self.lineup.config, monitor, scheduled, players)?;
        end_game(&mut record, &mut leases);
        let residents =
            record.seats.iter().zip(leases).filter_map(|(&entrant, lease)| match lease? {
                Lease::Resident(resident) => Some((entrant, resident)),
                Lease::Local(player) => {
                    self.locals[entrant] =
                        Some(player).filter(|_| !self.lineup.config.plan.limits.fresh);
                    None
                }
            });
        self.lineup.release(residents, self.index, record.deal);
        // A fault at the moment of an interrupt may be its doing.
        if !record.faults.is_empty() {
            monitor.check_cancelled()?;
        }
        Ok(record)
    }
}

/// Adds a game to the history of each process that played it, and their histories to its faults.
pub(super) fn end_game(record: &mut Record, leases: &mut [Option<Lease>]) {
    for (seat, lease) in leases.iter_mut().enumerate() {
        if let Some(Lease::Resident(resident)) = lease {
            let fault = record.faults.iter_mut().find(|fault| fault.seat == seat);
            resident.end_game(record.number, fault.map(|it| &mut it.fault));
        }
    }
}
