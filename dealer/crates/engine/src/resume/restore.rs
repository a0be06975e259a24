//! Gets the entrants of an earlier run ready again, and deals with those that have changed since.

use dealer_common::{Result, bad_input};
use dealer_games::SharedGame;
use dealer_results::{Entrant, Excluded, Plan, RunFolder, schedule::Design};

use super::differences::{Changes, Differences};
use crate::{
    admission,
    bots::{self, Bot, BotContext, Participant, Quorum, cannot_play, split_host_trouble},
};

pub struct Restorer<'a> {
    pub folder: &'a RunFolder,
    pub context: &'a BotContext,
    pub game: &'a SharedGame,
    pub changes: &'a Changes,
    pub differences: Differences,
}

impl Restorer<'_> {
    /// Starts the plan's entrants, does the handshake with each, and updates the plan to match.
    pub fn gather(self, plan: &mut Plan) -> Result<Vec<Participant>> {
        if self.changes.add_late && !matches!(plan.design, Design::Gauntlet { .. }) {
            return Err(bad_input!(
                "only a gauntlet can take late entrants, since elsewhere all games would change; \
                 play everyone again in a new run"
            ));
        }
        let known = plan.entrants.len();
        let mut new_versions = self.new_versions(plan)?;
        let waiting: Vec<_> =
            self.differences.waiting.iter().map(|(it, revision)| (it, *revision)).collect();
        let (built, mut dropped) = admission::admit(&waiting, self.folder, self.context)?;
        new_versions.extend(built);
        let restore_entrant = |(index, entrant): (usize, &Entrant)| {
            let new = new_versions
                .iter()
                .position(|it| entrant.submitted && it.entrant.bot == entrant.bot);
            match new.map(|place| new_versions.swap_remove(place)) {
                Some(mut participant) => {
                    participant.rename(&entrant.name);
                    Ok(participant)
                }
                None => self.restore_entrant(index, entrant),
            }
        };
        let mut participants: Vec<Participant> =
            plan.entrants.iter().enumerate().map(restore_entrant).collect::<Result<_>>()?;
        let late = self.differences.late.iter().filter(|_| self.changes.add_late);
        let late: Vec<_> = late.map(|submission| (submission, 0)).collect();
        plan.excluded.retain(|one| late.iter().all(|(submission, _)| submission.name != one.name));
        let (admitted, excluded) = admission::admit(&late, self.folder, self.context)?;
        participants.extend(admitted);
        plan.excluded.extend(excluded);
        bots::number_repeats(&mut participants);

        let (_, faults) = bots::handshake_or_postpone(
            &mut participants,
            Some(self.game),
            Quorum::Half,
            self.context,
        )?;
        let mut present = Vec::new();
        for (index, (participant, fault)) in participants.into_iter().zip(faults).enumerate() {
            let entrant = &participant.entrant;
            let is_new =
                entrant.submitted && (index >= known || plan.entrants[index].awaits_admission());
            if is_new && dropped.iter().any(|one| one.name == entrant.bot) {
                continue;
            }
            match fault {
                Some(fault) if is_new => {
                    dropped.push(admission::exclusion(participant, &fault));
                    continue;
                }
                None if is_new && self.changes.exclude_postponed && entrant.postponed.is_some() => {
                    dropped.extend(given_up(participant.entrant));
                    continue;
                }
                // This copy has played before, so treat the fault like any failed restart.
                Some(_)
                    if entrant.submitted && entrant.revision == plan.entrants[index].revision => {}
                Some(_) if entrant.may_fail_hello => {}
                fault => bots::require_all(std::slice::from_ref(&participant), vec![fault])?,
            }
            present.push(participant);
        }
        for one in &dropped {
            admission::announce(self.context.runtime.monitor(), one, "is excluded");
        }
        plan.excluded.extend(dropped);
        for old in &plan.entrants {
            let is_replaced = |new: &Entrant| new.name == old.name && new.revision != old.revision;
            if present.iter().any(|it| is_replaced(&it.entrant)) {
                self.folder.archive_log(&old.name, old.revision)?;
            }
        }
        let unseen = plan.unseen_edition();
        for Participant { entrant, .. } in &mut present {
            let old = plan.entrants.iter().find(|old| old.name == entrant.name);
            // Whoever hands in a bot now may have seen the deals so far, in feedback or a report.
            let unchanged = old.filter(|old| {
                old.revision == entrant.revision
                    && (old.hash == entrant.hash || !old.awaits_admission())
            });
            entrant.edition = unchanged.map_or(unseen, |old| old.edition);
            entrant.late = old.is_none_or(|old| old.late);
        }
        plan.entrants = bots::entrants(&present);
        if let Some(sandbox) = &self.context.sandbox {
            let holding = sandbox.protections();
            plan.protections.retain(|protection| holding.contains(protection));
        }
        Ok(present)
    }

    /// Builds the changed submissions that are to play again. If a new version is broken, the old
    /// one stays and the run goes on.
    fn new_versions(&self, plan: &mut Plan) -> Result<Vec<Participant>> {
        let Differences { changed, replayed, .. } = &self.differences;
        let changed = changed.iter().filter(|(index, _)| replayed.contains(index));
        let with_revision = changed.filter_map(|(index, submission)| {
            Some((submission.as_ref()?, plan.entrants[*index].revision.wrapping_add(1)))
        });
        let (mut built, mut broken) =
            admission::admit(&with_revision.collect::<Vec<_>>(), self.folder, self.context)?;
        let (_, faults) = bots::handshake(&mut built, Some(self.game), Quorum::Half, self.context)?;
        let mut sound = Vec::new();
        for (participant, fault) in built.into_iter().zip(faults) {
            match fault {
                None => sound.push(Participant { warm: None, ..participant }),
                Some(fault) => broken.push(admission::exclusion(participant, &fault)),
            }
        }
        for one in broken {
            admission::announce(
                self.context.runtime.monitor(),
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

    /// Restores an entrant. A submission runs from its saved copy; other bots may have changed.
    fn restore_entrant(&self, index: usize, entrant: &Entrant) -> Result<Participant> {
        let (name, mut entrant) = (&entrant.name, entrant.clone());
        let has_changed =
            !entrant.submitted && self.differences.changed.iter().any(|it| it.0 == index);
        if has_changed {
            let is_replayed = self.differences.replayed.contains(&index);
            if !is_replayed && !self.changes.keep_games {
                return Err(bad_input!(
                    "{name} has changed, and no copy was kept; pass --replay-changed to play its games \
                     again, or --keep-games to let them stand"
                ));
            }
            entrant.revision = entrant.revision.wrapping_add(is_replayed.into());
            entrant.hash =
                bots::content_hash(&entrant.bot, self.game.name(), self.context.runtime.workdir())?;
        }
        let mut participant = Participant::new(name, "", Bot::Unavailable);
        participant.is_admitted = !entrant.awaits_admission();
        if entrant.submitted && !participant.is_admitted {
            // It was not found again among the submissions, or it has just failed to build.
            participant.entrant = entrant;
            participant.postpone(
                "it has yet to be built, and is no longer among the submissions; \
                say where they are now with --submissions"
                    .to_owned(),
            );
            return Ok(participant);
        }
        entrant.postponed = None;
        let bot = if entrant.submitted {
            let home = RunFolder::home(self.folder.dir(), &entrant.bot, entrant.revision);
            match split_host_trouble(self.context.builder().reopen(&home))? {
                Ok(program) => {
                    Bot::Resident(program.map_err(|it| cannot_play(name, &it.reason, &it.output))?)
                }
                Err(reason) => {
                    participant.entrant = entrant;
                    participant.postpone(reason);
                    return Ok(participant);
                }
            }
        } else {
            bots::resolve(&format!("it={}", entrant.bot), self.context)?.bot
        };
        let bot = match bot {
            Bot::Resident(program) if entrant.one_shot && !has_changed => Bot::OneShot(program),
            bot => bot,
        };
        Ok(Participant { entrant, bot, ..participant })
    }
}

/// Turns a postponed submission into an excluded one, because the user will not wait for it any
/// longer.
fn given_up(Entrant { name, origin, hash, postponed, .. }: Entrant) -> Option<Excluded> {
    Some(Excluded { name, origin, reason: postponed?.reason, output: String::new(), hash })
}
