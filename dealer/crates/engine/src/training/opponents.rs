//! The bots that a learner meets, and their idle players.

use dealer_common::{Result, bad_input};
use dealer_results::RunConfig;

use crate::{
    bots::{self, Bot, BotContext, Quorum},
    executor::{Entry, Lease},
    runner::People,
};

pub struct Opponents {
    entries: Vec<Entry>,
    /// For each entry, the players that are at no table.
    idle: Vec<Vec<Lease>>,
}

impl Opponents {
    /// Builds and greets the bots.
    pub fn new(
        specs: &[String],
        people: Option<&People>,
        config: &RunConfig,
        context: &BotContext,
    ) -> Result<Self> {
        let (game, cell) = (&config.game, &config.plan.cells[0]);
        if specs.is_empty() && cell.side_count() > 1 {
            return Err(bad_input!("`against` is empty; name a bot, such as builtin:random"));
        }
        let mut all = bots::resolve_all(specs, &**game, context)?;

        let (_, faults) = bots::handshake(&mut all, Some(game), Quorum::One, context)?;
        bots::check_tables(&all, &**game, std::slice::from_ref(cell), context.runtime.monitor())?;
        bots::require_all(&all, faults)?;
        let entries = all.iter().map(|it| match (&it.bot, people) {
            (Bot::Human, Some(people)) => {
                Ok(Entry::of_person(people, &it.log, &it.entrant.name, game, 1))
            }
            (bot, _) => Entry::of_bot(bot, &it.log, game, context),
        });
        let entries = entries.collect::<Result<_>>()?;
        let idle = all.into_iter().map(|it| Vec::from_iter(it.warm.map(Lease::Resident)));
        Ok(Self { entries, idle: idle.collect() })
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn label(&self, bot: usize) -> &str {
        &self.entries[bot].label
    }

    pub fn lease(&mut self, bot: usize) -> Result<Lease> {
        self.idle[bot].pop().map_or_else(|| self.entries[bot].lease(), Ok)
    }

    pub fn give_back(&mut self, bot: usize, lease: Lease) {
        self.idle[bot].push(lease);
    }
}
