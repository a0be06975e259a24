//! A run that is ready to be played.

use std::sync::Arc;

use crate::executor::{Lineup, Observer, Pace, Scorekeeper, Totals, Unscored, play_all};
use dealer_common::{Error, Result};
use dealer_process::Runtime;
use dealer_results::{
    Journal, RunConfig, RunFolder,
    stats::{Detail, Scorer, Summary},
};

use super::{postponement, rerun::Rerun};

/// Gets the bots ready. It is not called if no game is left to play.
type MakeLineup = Box<dyn FnOnce(Option<&mut RunFolder>) -> Result<Lineup>>;

pub struct Run {
    pub config: Arc<RunConfig>,
    pub runtime: Runtime,
    pub folder: Option<RunFolder>,
    /// The one game to play, if not all.
    pub only: Option<u32>,
    /// What is known of that game.
    pub rerun: Rerun,
    pub lineup: MakeLineup,
}

/// How far a run got.
pub struct Conclusion {
    pub config: Arc<RunConfig>,
    /// It has details and ratings if [`Self::journal`] is there.
    pub summary: Summary,
    /// For the reports, once a tournament has played all its games.
    pub journal: Option<Journal>,
    /// Still locked, so that reports can be written into it.
    pub folder: Option<RunFolder>,
    pub cancelled: bool,
    pub unscored: Unscored,
}

impl Run {
    pub fn new(lineup: Lineup, folder: Option<RunFolder>, only: Option<u32>) -> Self {
        let (config, runtime) = (lineup.config.clone(), lineup.runtime().clone());
        Self {
            config,
            runtime,
            folder,
            only,
            rerun: Rerun::default(),
            lineup: Box::new(|_| Ok(lineup)),
        }
    }

    /// Whether [`Self::play`] ends with a journal, unless it is cancelled.
    pub fn has_reports(&self) -> bool {
        self.config.plan.is_tournament() && self.folder.is_some()
    }

    /// Plays the games that the folder does not hold yet. Its journal is read once.
    pub fn play(self, observer: &mut dyn Observer) -> Result<Conclusion> {
        let has_reports = self.has_reports();
        let Self { mut config, runtime, mut folder, only, rerun, lineup } = self;
        let scorer =
            Scorer::new(&config, if has_reports { Detail::Full } else { Detail::Totals }, observer);
        let mut totals =
            Totals::new(&config, if only.is_some() { scorer.without_test() } else { scorer });
        let mut journal = None;
        if let Some(folder) = &mut folder {
            folder.drop_torn_line()?;
            journal = Some(Journal::read(folder.dir(), &config, runtime.monitor(), &mut totals)?);
        }

        let planned = only.map_or(config.games_in_shard(), |_| 1);
        let mut played = Ok(());
        let mut reasons = Vec::new();
        if only.is_some() || (totals.games < planned && !totals.scorer.is_decided()) {
            let lineup = lineup(folder.as_mut())?;
            config = lineup.config.clone();
            let earlier = journal.clone();
            let unplayed = |&number: &u32| !earlier.as_ref().is_some_and(|it| it.has(number));
            let mut numbers = config.numbers().filter(unplayed);
            let entrants = 0..config.plan.entrants.len();
            let launchers = entrants.clone().map(|entrant| lineup.launcher(entrant).cloned());
            let left = planned.saturating_sub(totals.games);
            let mut keeper = Scorekeeper {
                config: &config,
                monitor: runtime.monitor(),
                totals: &mut totals,
                planned,
                folder: folder.as_mut(),
                // Without reports, memory need not grow with the games.
                journal: journal.as_mut().filter(|_| has_reports),
                logs: lineup.logs(),
                pace: has_reports.then(|| Pace::new(launchers)),
            };
            keeper.start();
            played = match only {
                Some(number) => {
                    rerun.play(&lineup, number).and_then(|it| keeper.record(it)).map(drop)
                }
                None => play_all(&lineup, &mut numbers, left, &mut keeper),
            };
            reasons.extend(entrants.map(|entrant| lineup.postponed(entrant).cloned()));
            // Bots may write to their logs as they exit.
            drop(lineup);
            runtime.end_strays();
            let finished = keeper.finish();
            if matches!(played, Ok(()) | Err(Error::Cancelled | Error::Host(_))) {
                finished?;
            }
        }
        if let Some((folder, journal)) =
            folder.as_ref().zip(journal.as_ref()).filter(|_| has_reports)
        {
            let stopped =
                if let Err(Error::Host(cause)) = &played { Some(cause.as_str()) } else { None };
            config =
                postponement::record(config, reasons, stopped, journal, totals.scorer.standings())?;
            if config.plan.has_postponed() {
                folder.write_plan(&config.plan)?;
                played = if stopped.is_some() { Ok(()) } else { played };
            }
        }
        let cancelled = match played {
            Err(Error::Cancelled) => true,
            other => other.map(|()| false)?,
        };
        let unscored = totals.unscored;
        let mut summary =
            if cancelled { totals.scorer.finish_quickly() } else { totals.scorer.finish() };
        summary.withhold_postponed(&config.plan);
        let journal = journal.filter(|_| has_reports && !cancelled && unscored.gave_up.is_none());
        Ok(Conclusion { config, summary, journal, folder, cancelled, unscored })
    }
}
