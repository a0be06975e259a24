//! Gets the entrants of an earlier run ready again, and deals with those that have changed since.

mod news;

use anyhow::Result;
pub use news::{Changes, News};

use crate::{
    bots::{self, Bot, Conditions, Contender, Quorum, cannot_play},
    error::usage,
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
        let revive = |(index, entrant)| self.revive(index, entrant);
        let mut contenders: Vec<Contender> =
            plan.entrants.iter().enumerate().map(revive).collect::<Result<_>>()?;
        let late = self.news.late.iter().filter(|_| self.changes.add_late);
        let late: Vec<_> = late.map(|submission| (submission, 0)).collect();
        plan.excluded.retain(|one| late.iter().all(|(submission, _)| submission.name != one.name));
        let (admitted, excluded) = tournament::admit(&late, self.folder, self.builder)?;
        contenders.extend(admitted);
        plan.excluded.extend(excluded);
        bots::number_repeats(&mut contenders);

        let conditions = Conditions { limits: &plan.limits, sandbox: self.builder.sandbox.clone() };
        let (_, faults) = bots::roll_call(
            &mut contenders,
            Some(games::find(&plan.game)?),
            Quorum::Half,
            &conditions,
        )?;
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

    fn revive(&self, index: usize, entrant: &Entrant) -> Result<Contender> {
        let name = &entrant.name;
        let change =
            self.news.changed.iter().find(|(changed, _)| *changed == index).map(|it| &it.1);
        let is_replaced = change.is_some() && self.changes.replay_changed;
        let revision = entrant.revision.wrapping_add(is_replaced.into());
        let mut contender = match change {
            Some(Some(submission)) if is_replaced => {
                let (mut admitted, excluded) =
                    tournament::admit(&[(submission, revision)], self.folder, self.builder)?;
                if let Some(new) = excluded.first() {
                    let reason = format!("in its new version, {}", new.reason);
                    return Err(cannot_play(name, &reason, &new.output));
                }
                admitted.remove(0)
            }
            Some(None) if !is_replaced && !self.changes.keep_games => {
                return Err(usage!(
                    "{name} has changed, and no copy was kept; pass --replay-changed to play its games \
                     again, or --keep-games to let them stand"
                ));
            }
            _ if entrant.submitted => {
                let home = RunFolder::home(self.folder.dir(), &entrant.bot, revision);
                let program = self
                    .builder
                    .reopen(&home)?
                    .map_err(|it| cannot_play(name, &it.reason, &it.output))?;
                Contender::new(name, &entrant.bot, Bot::Resident(program))
            }
            _ => bots::resolve(&format!("it={}", entrant.bot), self.builder)?,
        };
        contender.rename(name);
        let hash = match change {
            Some(None) => bots::content_hash(&entrant.bot)?,
            Some(Some(_)) if is_replaced => contender.entrant.hash.clone(),
            _ => entrant.hash.clone(),
        };
        contender.entrant = Entrant { hash, revision, ..entrant.clone() };
        if let (Bot::Resident(program), true) =
            (&contender.bot, entrant.one_shot && change.is_none())
        {
            contender.bot = Bot::OneShot(program.clone());
        }
        Ok(contender)
    }
}
