//! One thread's players, and how it gets a game played.

use dealer_common::{Error, Result};
use dealer_results::{Record, schedule::ScheduledGame};

use super::{Lineup, bench::Bench, lineup::Lease};
use crate::{game_loop::GameLoop, players::Resident};

/// How often a game is begun before the host's trouble with it is taken to last.
pub const ATTEMPTS: usize = 3;

pub struct Worker<'a> {
    index: usize,
    lineup: &'a Lineup,
    bench: &'a Bench,
    game_loop: GameLoop,
    /// By entrant: the players that stay with this worker. In a gauntlet all do, for one sitting.
    kept: Vec<Option<Lease>>,
    is_gauntlet: bool,
}

impl<'a> Worker<'a> {
    pub fn new(index: usize, lineup: &'a Lineup, bench: &'a Bench) -> Self {
        let kept = lineup.config.plan.entrants.iter().map(|_| None).collect();
        let is_gauntlet = lineup.config.schedule.sitting(1).is_some();
        Self { index, lineup, bench, game_loop: GameLoop::default(), kept, is_gauntlet }
    }

    /// Ends a gauntlet's players, so that nothing they remember reaches the next candidate, and so
    /// that what a bot remembers does not depend on which worker it has.
    pub fn end_batch(&mut self) {
        if self.is_gauntlet {
            let residents = self.kept.iter_mut().filter_map(|lease| match lease.take()? {
                Lease::Resident(resident) => Some(*resident),
                Lease::Local(_) => None,
            });
            Resident::retire(residents.collect());
        }
    }

    /// `None` if the game is left for `resume`, because the host cannot run one of its bots.
    pub fn play_or_postpone(&mut self, number: u32) -> Result<Option<Record>> {
        let (lineup, mut attempts) = (self.lineup, 0);
        let may_postpone = lineup.config.plan.is_tournament();
        loop {
            let scheduled = lineup.config.scheduled(number);
            if may_postpone && scheduled.seats.iter().any(|&it| lineup.postponed(it).is_some()) {
                return Ok(None);
            }
            let reason = match self.play(scheduled) {
                Err(Error::Host(reason)) if may_postpone => reason,
                played => return played.map(Some),
            };
            let mut failed = lineup.config.scheduled(number).seats;
            let candidate = lineup.config.schedule.sitting(number).map(|sitting| sitting.candidate);
            failed.retain(|&it| lineup.launcher(it).is_some_and(|it| it.take_host_trouble()));
            attempts += 1;
            if attempts < ATTEMPTS {
                lineup.pool.shrink();
            } else if let Some(candidate) = candidate {
                lineup.postpone(candidate, &reason);
            } else if failed.is_empty() {
                return Err(Error::Host(reason));
            } else {
                failed.iter().for_each(|&entrant| lineup.postpone(entrant, &reason));
            }
        }
    }

    fn play(&mut self, scheduled: ScheduledGame) -> Result<Record> {
        let (config, monitor) = (&self.lineup.config, self.lineup.runtime().monitor());
        monitor.check_cancelled()?;
        let mut leases = Vec::with_capacity(scheduled.seats.len());
        for &entrant in &scheduled.seats {
            leases.push(if self.bench.holds(&scheduled, entrant) {
                None
            } else if let Some(lease) = self.kept[entrant].take() {
                Some(lease)
            } else {
                Some(self.lineup.lease(entrant, self.index, &scheduled)?)
            });
        }
        let players = leases.iter_mut().map(|lease| lease.as_mut().map(Lease::player));
        let mut record = self.game_loop.play(config, monitor, scheduled, players)?;
        end_game(&mut record, &mut leases);
        let fresh = config.plan.limits.fresh;
        let residents =
            record.seats.iter().zip(leases).filter_map(|(&entrant, lease)| match lease? {
                Lease::Resident(resident) if fresh || !self.is_gauntlet => {
                    Some((entrant, resident))
                }
                lease => {
                    self.kept[entrant] = Some(lease).filter(|_| !fresh);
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
pub fn end_game(record: &mut Record, leases: &mut [Option<Lease>]) {
    for (seat, lease) in leases.iter_mut().enumerate() {
        if let Some(Lease::Resident(resident)) = lease {
            let fault = record.faults.iter_mut().find(|fault| fault.seat == seat);
            resident.end_game(record.number, fault.map(|it| &mut it.fault));
        }
    }
}
