//! Gets the entrants of an earlier run ready again, and deals with those that have changed since.

mod news;

use anyhow::Result;
pub use news::{Changes, News};

use crate::{
    bots::{self, Bot, Conditions, Contender, Quorum, cannot_play},
    error::usage,
    fault::Fault,
    games,
    intake::Builder,
    journal::{Entrant, Plan, RunFolder},
    schedule::Design,
    tournament,
};

pub struct Reassembly<'a> {
    pub folder: &'a RunFolder,
    pub builder: &'a Builder,
    pub changes: &'a Changes,
    pub news: News,
}

impl Reassembly<'_> {
    /// The plan's entrants, greeted. The plan is brought up to date with them.
    pub fn gather(self, plan: &mut Plan) -> Result<Vec<Contender>> {
        if self.changes.add_late && !matches!(plan.design, Design::Gauntlet { .. }) {
            return Err(usage!(
                "only a gauntlet can take late entrants, since elsewhere all games would change"
            ));
        }
        let known = plan.entrants.len();
        let mut new_versions = self.new_versions(plan)?;
        let revive = |(index, entrant): (usize, &Entrant)| {
            let new = new_versions
                .iter()
                .position(|it| entrant.submitted && it.entrant.bot == entrant.bot);
            match new.map(|place| new_versions.swap_remove(place)) {
                Some(mut contender) => {
                    contender.rename(&entrant.name);
                    Ok(contender)
                }
                None => self.revive(index, entrant),
            }
        };
        let mut contenders: Vec<Contender> =
            plan.entrants.iter().enumerate().map(revive).collect::<Result<_>>()?;
        let late = self.news.late.iter().filter(|_| self.changes.add_late);
        let late: Vec<_> = late.map(|submission| (submission, 0)).collect();
        plan.excluded.retain(|one| late.iter().all(|(submission, _)| submission.name != one.name));
        let (admitted, excluded) = tournament::admit(&late, self.folder, self.builder)?;
        contenders.extend(admitted);
        plan.excluded.extend(excluded);
        bots::number_repeats(&mut contenders);

        let faults = self.roll_call(&mut contenders, plan)?;
        let mut present = Vec::new();
        for (index, (contender, fault)) in contenders.into_iter().zip(faults).enumerate() {
            let entrant = &contender.entrant;
            match fault {
                Some(fault) if index >= known => {
                    plan.excluded.push(tournament::exclusion(contender, &fault));
                    continue;
                }
                // The same copy played before, so this is a failed later start like any other.
                Some(_)
                    if entrant.submitted && entrant.revision == plan.entrants[index].revision => {}
                fault => bots::require_all(std::slice::from_ref(&contender), vec![fault])?,
            }
            present.push(contender);
        }
        for (old, new) in plan.entrants.iter().zip(&present) {
            if old.revision != new.entrant.revision {
                self.folder.shelve_log(&old.name, old.revision)?;
            }
        }
        plan.entrants = bots::entrants(&present);
        if let Some(sandbox) = &self.builder.sandbox {
            let holding = sandbox.protections();
            plan.protections.retain(|protection| holding.contains(protection));
        }
        Ok(present)
    }

    fn roll_call(&self, contenders: &mut [Contender], plan: &Plan) -> Result<Vec<Option<Fault>>> {
        let conditions = Conditions { limits: &plan.limits, sandbox: self.builder.sandbox.clone() };
        let game = Some(games::find(&plan.game)?);
        Ok(bots::roll_call(contenders, game, Quorum::Half, &conditions)?.1)
    }

    /// The changed submissions that are to play again. One that is now broken holds up nobody else.
    fn new_versions(&self, plan: &mut Plan) -> Result<Vec<Contender>> {
        let changed = self.news.changed.iter().filter(|_| self.changes.replay_changed);
        let with_revision = changed.filter_map(|(index, submission)| {
            Some((submission.as_ref()?, plan.entrants[*index].revision.wrapping_add(1)))
        });
        let (mut built, mut broken) =
            tournament::admit(&with_revision.collect::<Vec<_>>(), self.folder, self.builder)?;
        let faults = self.roll_call(&mut built, plan)?;
        let mut sound = Vec::new();
        for (contender, fault) in built.into_iter().zip(faults) {
            match fault {
                None => sound.push(Contender { warm: None, ..contender }),
                Some(fault) => broken.push(tournament::exclusion(contender, &fault)),
            }
        }
        for one in broken {
            tournament::announce(
                &one,
                "keeps its earlier version and games, as the new one cannot play",
            );
            if let Some(old) =
                plan.entrants.iter_mut().find(|it| it.submitted && it.bot == one.name)
            {
                old.broken_version = Some(one);
            }
        }
        Ok(sound)
    }

    /// An entrant as it was, or a changed one of which no copy was kept.
    fn revive(&self, index: usize, entrant: &Entrant) -> Result<Contender> {
        let (name, mut entrant) = (&entrant.name, entrant.clone());
        let has_changed = !entrant.submitted && self.news.changed.iter().any(|it| it.0 == index);
        if has_changed {
            if !self.changes.replay_changed && !self.changes.keep_games {
                return Err(usage!(
                    "{name} has changed, and no copy was kept; pass --replay-changed to play its games \
                     again, or --keep-games to let them stand"
                ));
            }
            entrant.revision = entrant.revision.wrapping_add(self.changes.replay_changed.into());
            entrant.hash = bots::content_hash(&entrant.bot)?;
        }
        let bot = if entrant.submitted {
            let home = RunFolder::home(self.folder.dir(), &entrant.bot, entrant.revision);
            let program = self.builder.reopen(&home)?;
            Bot::Resident(program.map_err(|it| cannot_play(name, &it.reason, &it.output))?)
        } else {
            bots::resolve(&format!("it={}", entrant.bot), self.builder)?.bot
        };
        let bot = match bot {
            Bot::Resident(program) if entrant.one_shot && !has_changed => Bot::OneShot(program),
            bot => bot,
        };
        Ok(Contender { entrant, ..Contender::new(name, "", bot) })
    }
}
