//! Turns the value of `--game`, or a run's plan, into a game.

use std::{path::Path, sync::Arc};

use dealer_common::{Error, Result, bad_input};
use dealer_games::SharedGame;
use dealer_process::Runtime;
use dealer_results::Plan;

use super::{
    game::{Pool, RefereeGame},
    kept,
    source::Source,
};
use crate::{bots, options::TimeLimit, trust};

const DEFAULT_TIMEOUT_MS: u32 = 10_000;

#[derive(Clone, Copy)]
pub struct GameFinder<'a> {
    pub runtime: &'a Runtime,
    /// The time for each of a referee's answers, if not the default.
    pub timeout: Option<TimeLimit>,
}

impl<'a> GameFinder<'a> {
    pub fn new(runtime: &'a Runtime) -> Self {
        Self { runtime, timeout: None }
    }

    /// A built-in game, or else a referee, which is started and greeted.
    pub fn find(&self, name: &str) -> Result<SharedGame> {
        dealer_games::find(name).or_else(|error| {
            let looks_like_a_name = !name.contains(['/', '\\', '.']);
            match self.pool(name)? {
                Some(pool) => Ok(Arc::new(RefereeGame::greet(Arc::new(pool))?)),
                None if looks_like_a_name => Err(bad_input!(
                    "{error} (a library's game begins with openspiel:, pettingzoo: or kaggle:)"
                )),
                None => Err(not_found(name)),
            }
        })
    }

    /// A pool of processes for the referee called `name`, or `None` if there is no such referee. No
    /// process is started yet.
    pub fn pool(&self, name: &str) -> Result<Option<Pool>> {
        let timeout_ms = self.timeout.map_or(Some(DEFAULT_TIMEOUT_MS), |limit| limit.0);
        let source = Source::find(name, self.runtime, self.runtime.workdir())?;
        Ok(source.map(|source| Pool::new(self.runtime, source, timeout_ms)))
    }

    /// Records in `plan` that the user's own copy of the referee is now at `name`.
    pub fn relocate(&self, plan: &mut Plan, name: &str) -> Result<()> {
        let game = self.find(name)?;
        match plan.referee.as_mut().filter(|_| game.name() == plan.game) {
            Some(referee) => referee.given = bots::rebase(name, self.runtime.workdir()),
            None => {
                return Err(bad_input!(
                    "`{name}` is not a referee of this run's game, {}",
                    plan.game
                ));
            }
        }
        trust::adopt_referee(plan)
    }

    /// The game of the run in `dir`. Its referee is not started until a game is played or replayed.
    pub fn of_run(&self, dir: &Path, plan: &Plan) -> Result<SharedGame> {
        trust::refuse_links(dir, plan)?;
        match &plan.referee {
            None => dealer_games::find(&plan.game),
            Some(referee) => Ok(Arc::new(kept::reopen(self.runtime, dir, plan, referee)?)),
        }
    }
}

pub fn not_found(name: &str) -> Error {
    bad_input!("cannot find the referee `{name}`: there is no such file")
}
