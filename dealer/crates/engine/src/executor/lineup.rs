//! The entrants of the run, ready to be seated.

use std::sync::{Arc, OnceLock};

use dealer_common::{Error, Result, bad_input};
use dealer_games::Game;
use dealer_process::{Log, Runtime};
use dealer_results::{
    RunConfig,
    schedule::{Design, ScheduledGame},
};

use super::{Pool, Room, lookahead::Lookahead};
use crate::players::{Builtin, InProcess, Launcher, OneShot, Player, Resident};

/// One entrant of a [`Lineup`].
pub struct Entry {
    pub source: Source,
    pub log: Arc<Log>,
    /// The process that answered the handshake.
    pub warm: Option<Box<Resident>>,
    /// What the host lacks for it.
    pub postponed: Option<String>,
}

/// Where an entrant's players come from.
pub enum Source {
    Builtin(Builtin),
    Human,
    Resident(Arc<Launcher>),
    OneShot(Arc<Launcher>),
    Unavailable,
}

/// Makes the player for a person, given the game, their name and how many people there are.
pub type People = Arc<dyn Fn(&dyn Game, &str, usize) -> Box<dyn Player> + Send + Sync>;

pub struct Lineup {
    pub config: Arc<RunConfig>,
    runtime: Runtime,
    people: Option<People>,
    pub(super) jobs: usize,
    sources: Vec<Source>,
    logs: Vec<Arc<Log>>,
    pub(super) pool: Pool,
    /// By entrant: what the host lacks for it, once that is known.
    postponed: Vec<OnceLock<String>>,
}

/// A player that one worker has for one game.
pub enum Lease {
    Resident(Box<Resident>),
    /// A player that keeps no process between requests, so the worker keeps it instead of the pool.
    Local(Box<dyn Player>),
}

impl Lease {
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Resident(resident) => &mut **resident,
            Self::Local(player) => &mut **player,
        }
    }
}

impl Lineup {
    /// `entries` are the plan's entrants, in its order. `jobs` games are played at once.
    pub fn new(
        config: RunConfig,
        entries: Vec<Entry>,
        runtime: Runtime,
        jobs: usize,
        room: Room,
        people: Option<People>,
    ) -> Self {
        let pool = Pool::new(room);
        let (mut sources, mut logs, mut postponed) = (Vec::new(), Vec::new(), Vec::new());
        for (entrant, entry) in entries.into_iter().enumerate() {
            sources.push(entry.source);
            logs.push(entry.log);
            postponed.push(entry.postponed.map_or_else(OnceLock::new, OnceLock::from));
            entry.warm.into_iter().for_each(|resident| pool.give_back(entrant, 0, None, resident));
        }
        Self { config: Arc::new(config), runtime, people, jobs, sources, logs, pool, postponed }
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Only in a league of processes that is large enough for its tables to avoid each other.
    pub(super) fn lookahead(&self) -> Option<Lookahead> {
        let (plan, entrants) = (&self.config.plan, self.sources.len());
        let seats = plan.cells.iter().map(|cell| cell.seats).max()?;
        let helps = matches!(plan.design, Design::League { .. })
            && (2..=entrants / (2 * seats)).contains(&self.jobs)
            && self.sources.iter().any(|source| matches!(source, Source::Resident(_)));
        helps.then(|| Lookahead::new(entrants))
    }

    pub fn logs(&self) -> Vec<Arc<Log>> {
        self.logs.clone()
    }

    /// `None` unless the entrant is a program.
    pub fn launcher(&self, entrant: usize) -> Option<&Arc<Launcher>> {
        match &self.sources[entrant] {
            Source::Resident(launcher) | Source::OneShot(launcher) => Some(launcher),
            _ => None,
        }
    }

    /// What the host lacks for this entrant, if it is postponed.
    pub fn postponed(&self, entrant: usize) -> Option<&String> {
        self.postponed[entrant].get()
    }

    /// None of its games begins from now on.
    pub(super) fn postpone(&self, entrant: usize, reason: &str) {
        self.postponed[entrant].get_or_init(|| reason.to_owned());
    }

    pub fn lease(&self, entrant: usize, worker: usize, scheduled: &ScheduledGame) -> Result<Lease> {
        let (game, name) = (&*self.config.game, self.config.name(entrant));
        Ok(match &self.sources[entrant] {
            Source::Builtin(bot) => Lease::Local(Box::new(InProcess::new(
                name,
                game.name(),
                *bot,
                self.runtime.monitor(),
            ))),
            Source::OneShot(launcher) => Lease::Local(Box::new(OneShot::new(launcher.clone()))),
            Source::Unavailable => {
                return Err(Error::Host(self.postponed(entrant).cloned().unwrap_or_default()));
            }
            Source::Human => {
                let people = self.sources.iter().filter(|s| matches!(s, Source::Human)).count();
                let seat =
                    self.people.as_ref().ok_or_else(|| bad_input!("no person can play here"))?;
                Lease::Local(seat(game, name, people))
            }
            Source::Resident(launcher) => {
                let unseen = self.config.schedule.shares_deals().then_some(scheduled.deal);
                let idle = self.pool.take(entrant, worker, unseen);
                Lease::Resident(idle.unwrap_or_else(|| Box::new(Resident::new(launcher.clone()))))
            }
        })
    }

    /// Takes back the processes of a game that is over.
    pub(super) fn release(
        &self,
        residents: impl Iterator<Item = (usize, Box<Resident>)>,
        worker: usize,
        deal: u64,
    ) {
        if self.config.plan.limits.fresh {
            return Resident::retire(residents.map(|(_, resident)| *resident).collect());
        }
        for (entrant, resident) in residents {
            self.pool.give_back(entrant, worker, Some(deal), resident);
        }
    }
}
