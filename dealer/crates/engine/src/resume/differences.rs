//! Which bots have changed or arrived since a run began.

use std::{collections::HashSet, path::Path};

use dealer_classroom::{Download, Submission};
use dealer_common::{
    Monitor, Result,
    text::{list, list_names},
};
use dealer_process::Runtime;
use dealer_results::{Entrant, Excluded, Override, Plan, schedule::Design};

use crate::{admission::find_submissions, bots, tournament::class};

const REPLAY: &str = "--replay-changed would play its games again";

/// What the user wants done about changes.
#[derive(Clone, Default)]
pub struct Changes {
    /// Use the new version of each bot that has changed, and play its games again on fresh deals. If
    /// the list is not empty, only the entrants that it names are replaced.
    pub replay_changed: Option<Vec<String>>,
    /// Go on with a changed bot of which no copy was kept, and let its old games stand
    pub keep_games: bool,
    /// In a gauntlet, also play submissions that have arrived or been fixed since
    pub add_late: bool,
    /// Exclude the submissions that the host still cannot build or start
    pub exclude_postponed: bool,
}

impl Changes {
    /// Whether everything that has changed is to be replaced, the referee included.
    pub(super) fn replays_all(&self) -> bool {
        self.replay_changed.as_ref().is_some_and(Vec::is_empty)
    }
}

/// The bots that have changed, arrived or been withdrawn since the run began.
#[derive(Default)]
pub struct Differences {
    /// Each changed entrant's index, with its new version if it is a submission.
    pub(super) changed: Vec<(usize, Option<Submission>)>,
    /// The indices of the changed entrants whose new versions are to play.
    pub(super) replayed: HashSet<usize>,
    pub(super) late: Vec<Submission>,
    /// The submissions that the host could not build or start, each with its revision.
    pub(super) waiting: Vec<(Submission, u32)>,
    has_postponed: bool,
    withdrawn: Vec<String>,
    /// All the submissions as they are now, unless their folder or zip is gone.
    pub(super) download: Option<Download>,
}

impl Differences {
    /// Hashes everything again. A course site's zip is unpacked into `scratch`. With
    /// `has_new_files`, the provided files have changed, and so has every bot that they are added to.
    pub fn gather(
        runtime: &Runtime,
        plan: &Plan,
        scratch: &Path,
        dir: &Path,
        has_new_files: bool,
    ) -> Result<Self> {
        let mut differences = Self { has_postponed: plan.has_postponed(), ..Self::default() };
        for (index, entrant) in plan.entrants.iter().enumerate().filter(|(_, it)| !it.submitted) {
            if bots::has_changed(&entrant.bot, &entrant.hash, &plan.game, runtime.workdir())
                || (has_new_files && !entrant.bot.starts_with("builtin:"))
            {
                differences.changed.push((index, None));
            }
        }
        let Some(source) = plan.submissions.as_ref().filter(|source| source.exists()) else {
            return Ok(differences);
        };
        let mut own_files = [&plan.secrets[..], &[dir.to_owned()]].concat();
        own_files.extend(plan.provided.iter().flat_map(|it| it.originals()).cloned());
        let monitor = runtime.monitor();
        let mut download =
            find_submissions(source, scratch, &own_files, &plan.class.enrolled, monitor)?;
        restore_names(&mut download.submissions, plan);
        class::apply_overrides(&mut download, &plan.class, monitor)?;
        let submissions = download.submissions.clone();
        differences.download = Some(download);
        let is_gone = |entrant: &&Entrant| {
            entrant.submitted
                && !entrant.awaits_admission()
                && submissions.iter().all(|it| it.name != entrant.bot)
        };
        differences.withdrawn =
            plan.entrants.iter().filter(is_gone).map(|it| it.name.clone()).collect();
        for submission in submissions {
            let hash = submission.hash();
            let is_unchanged =
                |one: &Excluded| one.name == submission.name && one.hash == hash && !has_new_files;
            match plan.entrants.iter().position(|it| it.submitted && it.bot == submission.name) {
                Some(index) if plan.entrants[index].awaits_admission() => {
                    let Entrant { name, hash: old, revision, .. } = &plan.entrants[index];
                    if *old != hash {
                        runtime.monitor().warn(&format!(
                            "{name} has changed since it was postponed; the new version plays"
                        ));
                    }
                    differences.waiting.push((submission, *revision));
                }
                // The instructor has excluded it. It keeps its place in the schedule, so that this can
                // be taken back, and the scoring leaves its games out.
                _ if matches!(submission.ruling, Some(Override::Exclude(_))) => {}
                Some(index) if has_new_files || plan.entrants[index].hash != hash => {
                    differences.changed.push((index, Some(submission)))
                }
                None if !plan.excluded.iter().any(is_unchanged) => {
                    differences.late.push(submission)
                }
                _ => {}
            }
        }
        Ok(differences)
    }

    /// Decides which of the changed entrants play again.
    pub fn choose_replayed(
        &mut self,
        plan: &Plan,
        changes: &Changes,
        monitor: &Monitor,
    ) -> Result<()> {
        let changed: HashSet<usize> = self.changed.iter().map(|(index, _)| *index).collect();
        if changes.replays_all() {
            self.replayed.extend(&changed);
        }
        for key in changes.replay_changed.iter().flatten() {
            let index = class::find_entrant(plan, key)?;
            if changed.contains(&index) {
                self.replayed.insert(index);
            } else {
                let name = &plan.entrants[index].name;
                monitor.warn(&format!("{name} has not changed, so its games stand"));
            }
        }
        Ok(())
    }

    pub fn calls_for_play(&self, changes: &Changes) -> bool {
        self.has_postponed
            || !self.replayed.is_empty()
            || (changes.add_late && !self.late.is_empty())
    }

    pub fn tell(&self, monitor: &Monitor, plan: &Plan, changes: &Changes) {
        if !self.withdrawn.is_empty() {
            let names = list(&self.withdrawn);
            monitor.warn(&format!("no longer among the submissions, but still ranked: {names}"));
        }
        if changes.replays_all() && self.changed.is_empty() && self.late.is_empty() {
            monitor.note("No bot has changed since the run began.");
        }
        if changes.add_late && self.late.is_empty() {
            monitor.note("No submission has arrived or been fixed since the run began.");
        }
        let if_merged = if plan.is_split() { "after `dealer merge`, " } else { "" };
        for (index, submission) in &self.changed {
            let consequence = match (self.replayed.contains(index), submission) {
                (true, _) => "the new version is to play its games again, on fresh deals",
                (false, Some(_)) => &format!(
                    "the copy in the run folder still counts; {if_merged}{REPLAY} with the new version"
                ),
                (false, None) => {
                    &format!("its games so far were played by the old version; {if_merged}{REPLAY}")
                }
            };
            monitor.warn(&format!(
                "{} has changed since the run began: {consequence}",
                plan.entrants[*index].name
            ));
        }
        let names = list_names(&Vec::from_iter(self.late.iter().map(|it| &it.name)));
        if !self.late.is_empty() && changes.add_late {
            monitor.note(&format!("Taking in {names}."));
        } else if !self.late.is_empty() {
            let advice = match plan.design {
                Design::Gauntlet { .. } => &format!("{if_merged}--add-late would let them play"),
                _ => "only a gauntlet can take late entrants, so play everyone again in a new run",
            };
            monitor.warn(&format!(
                "new or changed since the run began, and not playing: {names}; {advice}"
            ));
        }
    }
}

/// Gives each submission the name that it had before, since names depend on who else has handed in.
/// A submission in another form, such as `ada.zip` for `ada.py`, counts as a new version.
fn restore_names(submissions: &mut [Submission], plan: &Plan) {
    let entrants = plan.entrants.iter().filter(|it| it.submitted).map(|it| (&it.bot, &it.origin));
    let known: Vec<_> =
        entrants.chain(plan.excluded.iter().map(|it| (&it.name, &it.origin))).collect();
    let present: HashSet<String> = submissions.iter().map(|it| it.origin.clone()).collect();
    let names = known.iter().map(|(name, _)| *name).chain(submissions.iter().map(|it| &it.name));
    let mut taken = names.map(|name| name.to_lowercase()).collect();
    for submission in submissions {
        let same_origin = known.iter().find(|(_, origin)| **origin == submission.origin);
        let lower = submission.name.to_lowercase();
        let same_name = known.iter().find(|(name, _)| name.to_lowercase() == lower);
        submission.name = match (same_origin, same_name) {
            (None, None) => continue,
            (None, Some((_, origin)))
                if present.contains(*origin) || submission.is_surely_not(origin) =>
            {
                dealer_results::claim_name(submission.longer_name(), &mut taken)
            }
            (Some((name, _)), _) | (None, Some((name, _))) => (*name).clone(),
        };
    }
}
