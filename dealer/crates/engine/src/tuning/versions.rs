//! Notices that a bot has changed since it played an earlier round.

use std::{collections::BTreeSet, path::Path};

use dealer_results::Plan;

use crate::bots;

/// Each BOT of the rounds that have been added, with its game and the hash that it had then.
#[derive(Default)]
pub struct Versions(BTreeSet<[String; 3]>);

impl Versions {
    pub fn add(&mut self, plan: &Plan) {
        self.0.extend(
            plan.entrants.iter().map(|it| [&it.bot, &plan.game, &it.hash].map(String::clone)),
        );
    }

    /// A bot that has changed, if there is one. All are then forgotten, so that each is hashed only
    /// once.
    pub fn take_changed(&mut self, workdir: &Path) -> Option<String> {
        let has_changed =
            |[bot, game, hash]: &[String; 3]| bots::has_changed(bot, hash, game, workdir);
        std::mem::take(&mut self.0).into_iter().find(has_changed).map(|[bot, ..]| bot)
    }
}
