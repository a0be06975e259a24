//! The entrants of the run, ready to be seated.

use std::sync::{Arc, OnceLock};

use dealer_common::{Error, Result, bad_input, parallel::cores};
use dealer_games::Game;
use dealer_process::{Log, Runtime};
use dealer_results::{
    RunConfig,
    schedule::{Design, ScheduledGame},
};

use super::lookahead::Lookahead;
use crate::{
    bots::{Bot, BotContext, Participant},
    players::{Launcher, OneShot, Player, Pool, Resident, Room},
};

/// The most processes that are kept between games, unless the games in progress need more.
pub const MOST_IDLE: usize = 160;

enum Source {
    Builtin(String),
    Human,
    Resident(Arc<Launcher>),
    OneShot(Arc<Launcher>),
    Unavailable,
}

/// Makes the player for a person, given the game, their name and how many people there are.
pub type People = Arc<dyn Fn(&dyn Game, &str, usize) -> Box<dyn Player> + Send + Sync>;

/// How a run is played. None of this changes its results.
#[derive(Clone, Default)]
pub struct PlayOptions {
    /// How many games are played at once. The default is the number of cores.
    pub jobs: Option<usize>,
    pub people: Option<People>,
}

pub struct Lineup {
    pub(super) config: Arc<RunConfig>,
    context: BotContext,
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
    /// `participants` are the plan's entrants, in its order.
    pub fn new(
        config: RunConfig,
        participants: Vec<Participant>,
        context: BotContext,
        PlayOptions { jobs, people }: PlayOptions,
    ) -> Result<Self> {
        let has_people = participants.iter().any(|participant| participant.bot == Bot::Human);
        let seats = config.plan.cells.iter().map(|cell| cell.seats).max().unwrap_or(1);
        let wanted = jobs.unwrap_or_else(cores).min(config.games_in_shard().max(1) as usize);
        let wanted = match config.plan.design {
            _ if has_people => 1,
            // A candidate plays one game at a time.
            Design::Gauntlet { staff, .. } => wanted.min(participants.len() - staff),
            _ => wanted,
        };
        let copies = wanted * if config.schedule.shares_deals() { 2 } else { 1 };
        let in_all =
            (copies * participants.len()).min(MOST_IDLE.max(copies * seats) + wanted * seats);
        let allowed = dealer_process::process_allowance(in_all, context.sandbox.is_some());
        if allowed < jobs.map_or(1, |_| wanted) * seats {
            return Err(Error::Host(format!(
                "this host allows open files for {allowed} bots at once, not {}; \
                 lower --jobs or raise `ulimit -n`",
                wanted * seats
            )));
        }
        let jobs = wanted.min(allowed / seats);
        let all_fit = allowed >= copies * participants.len();
        let processes = if all_fit { allowed } else { allowed - jobs * seats };
        // Where everyone sits at every table, no bot is idle for long.
        let is_one_table = config.plan.cells.iter().all(|cell| cell.seats == participants.len());
        let memory = context.idle_memory(jobs).filter(|_| !is_one_table);
        let pool = Pool::new(Room { processes, copies, memory });
        let reasons = participants.iter().map(|it| it.entrant.postponed.clone());
        let postponed =
            reasons.map(|it| it.map_or_else(OnceLock::new, |it| it.reason.into())).collect();

        let (mut sources, mut logs) = (Vec::new(), Vec::new());
        for (entrant, Participant { bot, log, warm, .. }) in participants.into_iter().enumerate() {
            let launcher = |program| context.launcher(&program, &log, &config.game);
            sources.push(match bot {
                Bot::Builtin(name) => Source::Builtin(name),
                Bot::Human => Source::Human,
                Bot::Unavailable => Source::Unavailable,
                Bot::Resident(program) => Source::Resident(launcher(program)),
                Bot::OneShot(program) => Source::OneShot(launcher(program)),
            });
            logs.push(log);
            warm.into_iter().for_each(|resident| pool.give_back(entrant, 0, None, resident));
        }
        Ok(Self { config: Arc::new(config), context, people, jobs, sources, logs, pool, postponed })
    }

    pub(super) fn runtime(&self) -> &Runtime {
        &self.context.runtime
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

    pub(super) fn logs(&self) -> Vec<Arc<Log>> {
        self.logs.clone()
    }

    /// `None` unless the entrant is a program.
    pub(super) fn launcher(&self, entrant: usize) -> Option<&Arc<Launcher>> {
        match &self.sources[entrant] {
            Source::Resident(launcher) | Source::OneShot(launcher) => Some(launcher),
            _ => None,
        }
    }

    /// What the host lacks for this entrant, if it is postponed.
    pub(super) fn postponed(&self, entrant: usize) -> Option<&String> {
        self.postponed[entrant].get()
    }

    /// None of its games begins from now on.
    pub(super) fn postpone(&self, entrant: usize, reason: &str) {
        self.postponed[entrant].get_or_init(|| reason.to_owned());
    }

    pub(super) fn lease(
        &self,
        entrant: usize,
        worker: usize,
        scheduled: &ScheduledGame,
    ) -> Result<Lease> {
        let (game, name) = (&*self.config.game, self.config.name(entrant));
        Ok(match &self.sources[entrant] {
            Source::Builtin(bot) => Lease::Local(Box::new(self.context.builtin(game, bot, name)?)),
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
