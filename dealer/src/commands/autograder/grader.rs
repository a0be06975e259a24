//! Plays one submission's gauntlet within the autograder's time.

use std::{
    fs,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Instant,
};

use anyhow::Result;
use dealer_classroom::{autograder, marks::Marking};
use dealer_common::{bad_input, files::copy_folder};
use dealer_engine::{
    Runtime,
    tournament::{DEFAULT_GAMES_PER_BOT, Settings},
};
use dealer_report::feedback::Collector;
use dealer_results::{Results, RunResults, stats::Detail};
use serde_json::Value;

use super::{
    known_bots,
    rehearsal::{prepare, rehearse},
};
use crate::outcome;

/// The submission's name in its feedback.
const STUDENT: &str = "student";
/// Games are planned for this share of the time that is left, since later ones may be slower.
const SHARE_PLANNED: f64 = 2.0 / 3.0;

pub struct Grader<'a> {
    pub scratch: &'a Path,
    pub marking: &'a Marking,
    pub deadline: Option<Instant>,
    pub runtime: &'a Runtime,
}

impl Grader<'_> {
    /// The contents of `results.json`. They have no score if the deadline came first.
    pub fn grade(&self, mut settings: Settings, submission: &Path) -> Result<Value> {
        let handed_in = self.scratch.join("handed-in");
        let copy = handed_in.join(STUDENT);
        fs::create_dir_all(&copy)?;
        let copied = match submission.file_name().filter(|_| submission.is_file()) {
            Some(name) => fs::copy(submission, copy.join(name)).map(drop),
            None => copy_folder(submission, &copy),
        };
        copied.map_err(|error| bad_input!("cannot read {}: {error}", submission.display()))?;
        settings.submissions = Some(handed_in);

        let Some(deadline) = self.deadline else { return self.mark(&settings) };
        let (done, is_done) = mpsc::channel::<()>();
        let monitor = self.runtime.monitor().clone();
        thread::Builder::new().spawn(move || {
            let left = deadline.saturating_duration_since(Instant::now());
            if is_done.recv_timeout(left) == Err(RecvTimeoutError::Timeout) {
                monitor.cancel();
            }
        })?;
        let results = self.mark(&settings);
        drop(done);
        match results {
            Err(_) if Instant::now() >= deadline => Ok(autograder::results_out_of_time()),
            results => results,
        }
    }

    fn mark(&self, settings: &Settings) -> Result<Value> {
        let plan = rehearse(settings, &self.scratch.join("rehearsal"), self.runtime)?;
        if let Some(excluded) = plan.excluded.first() {
            return Ok(autograder::results_of_excluded(excluded, self.marking));
        }
        let (run, is_shortened) = self.play_what_fits(settings)?;
        let mut collector = Collector::new(run.config());
        let summary = run.read(Detail::Full, &mut collector)?;
        let feedback = collector.finish(&run, &summary, self.runtime.monitor())?;
        Ok(autograder::results(&run, &summary, &feedback, self.marking, is_shortened)?)
    }

    /// Plays the largest gauntlet that fits before the deadline, and says whether that is smaller than
    /// the settings ask for.
    ///
    /// Smaller gauntlets come first, to measure the bot's pace. Only a whole one is marked, and its
    /// size is fixed before it begins. So every seat and setting counts equally, and a bot gains
    /// nothing by stalling after a lucky start.
    fn play_what_fits(&self, settings: &Settings) -> Result<(RunResults, bool)> {
        let wanted = settings.games_per_bot.unwrap_or(DEFAULT_GAMES_PER_BOT);
        let mut games_per_bot = if self.deadline.is_some() { 1 } else { wanted };
        loop {
            let mut smaller = Settings { games_per_bot: Some(games_per_bot), ..settings.clone() };
            // The bot must not meet a deal twice, so each smaller gauntlet has a seed of its own.
            if games_per_bot < wanted {
                smaller.game.seed = smaller.game.seed.map(|seed| format!("{seed}/{games_per_bot}"));
            }
            let dir = self.scratch.join(format!("run-{games_per_bot}"));
            let run = prepare(smaller, &dir, self.runtime)?;
            let began = Instant::now();
            let conclusion = run.play(&mut ())?;
            outcome::status(&conclusion)?;

            let config = &conclusion.config;
            let played = f64::from(config.games_in_shard()) / config.plan.cells.len() as f64;
            let fitting = self.deadline.map_or(wanted, |deadline| {
                let left = deadline.saturating_duration_since(Instant::now());
                (played * SHARE_PLANNED * left.div_duration_f64(began.elapsed())) as u32
            });
            let next = fitting.min(wanted);
            let is_worth_playing = next == wanted || f64::from(next) >= 2.0 * played;
            if games_per_bot == wanted || !is_worth_playing {
                let Self { marking, runtime, .. } = self;
                let run = known_bots::results_for(marking, conclusion, settings, &dir, runtime)?;
                return Ok((run, played < f64::from(wanted)));
            }
            games_per_bot = next;
        }
    }
}
