//! Plays the site's finals in the background. Each is an ordinary run folder inside the ladder's.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use dealer_classroom::marks;
use dealer_common::{Context, Event, Result, lock, text::printable_lines};
use dealer_engine::{
    Runtime,
    ladder::{Arena, FinalOptions, final_tournament},
    referee::GameFinder,
    resume::{Changes, Resume},
    runner::{PlayOptions, Run},
};
use dealer_report::{Reports, html};
use dealer_results::{
    PLAN_FILE, Results, RunConfig, RunFolder, RunResults,
    ladder::{FINALS_FOLDER, Ladder},
    read_plan,
    schedule::Design,
    stats::Detail,
};
use serde::Serialize;
use ts_rs::TS;

use crate::refusal::Refusal;

/// A final says at most a few things about each entrant, and the page shows only this many.
const MAX_MESSAGES: usize = 500;

pub enum FinalJob {
    New(FinalOptions),
    /// Goes on with the latest final. Once that is finished, it takes in what the ladder has got since.
    Update,
}

#[derive(Clone, Default, Serialize, TS)]
pub struct FinalState {
    number: u32,
    running: bool,
    /// Whether every game has a result, so that it can be marked.
    finished: bool,
    played: u64,
    planned: u64,
    /// Its notes and warnings since the site started, oldest first.
    messages: Vec<String>,
    /// Why it stopped, if it did.
    failure: Option<String>,
}

impl FinalState {
    pub fn reworded(mut self, reword: impl Fn(&str) -> String) -> Self {
        self.messages.iter_mut().chain(&mut self.failure).for_each(|text| *text = reword(text));
        self
    }
}

/// It outlasts a [`Site`](crate::site::Site), which is opened again for a new referee.
pub struct Finals {
    runtime: Runtime,
    play: PlayOptions,
    /// `None` until the latest final has been read, played or started.
    state: Arc<Mutex<Option<FinalState>>>,
    thread: Mutex<Option<thread::JoinHandle<()>>>,
}

impl Finals {
    pub fn new(runtime: &Runtime, play: &PlayOptions) -> Self {
        Self {
            runtime: runtime.clone(),
            play: play.clone(),
            state: Arc::default(),
            thread: Mutex::default(),
        }
    }

    /// The number and the folder of the latest final that got as far as a plan.
    pub fn latest(&self, ladder: &Ladder) -> Option<(u32, PathBuf)> {
        numbered(ladder).filter(|(_, dir)| dir.join(PLAN_FILE).exists()).max()
    }

    pub fn state(&self, ladder: &Ladder) -> Result<Option<FinalState>> {
        let mut state = lock(&self.state);
        if let Some((number, dir)) = self.latest(ladder).filter(|_| state.is_none()) {
            let results = open(&dir, &self.runtime)?;
            let summary = results.read(Detail::Totals, &mut ())?;
            let (played, planned) =
                (summary.standings.games, results.config().schedule.total().into());
            let finished = results.unfinished(&summary).is_none();
            *state =
                Some(FinalState { number, finished, played, planned, ..FinalState::default() });
        }
        Ok(state.clone())
    }

    pub fn begin(&self, ladder: &Ladder, job: FinalJob) -> Result<(), Refusal> {
        let mut thread = self.idle()?;
        let is_finished =
            matches!(job, FinalJob::Update) && self.state(ladder)?.is_some_and(|it| it.finished);
        let (number, dir) = match job {
            FinalJob::Update => self.require_latest(ladder)?,
            FinalJob::New(_) => {
                let number = numbered(ladder).map(|(number, _)| number).max().unwrap_or(0) + 1;
                (number, ladder.dir().join(FINALS_FOLDER).join(number.to_string()))
            }
        };
        let (ladder, shared, runtime) = (ladder.clone(), self.state.clone(), self.following());
        let options = self.play.clone();
        *lock(&self.state) = Some(FinalState { number, running: true, ..FinalState::default() });
        let work = move || {
            let run = prepare(&ladder, &dir, job, is_finished, &runtime, options);
            let finished = run.and_then(|run| play(run, &dir, &runtime));
            if let Some(state) = &mut *lock(&shared) {
                (state.running, state.finished) = (false, matches!(finished, Ok(true)));
                state.played = if state.finished { state.planned } else { state.played };
                state.failure = finished.err().map(|error| printable_lines(&error.to_string()));
            }
        };
        let started = thread::Builder::new().name("final".into()).spawn(work);
        *thread = Some(
            started.inspect_err(|_| *lock(&self.state) = None).context("cannot start a thread")?,
        );
        Ok(())
    }

    /// Marks the latest final. Gives its folder, the marks as a table, and what else was said.
    pub fn grade(
        &self,
        ladder: &Ladder,
        options: &marks::Options,
    ) -> Result<(PathBuf, String, Vec<String>), Refusal> {
        let (_idle, (_, dir)) = (self.idle()?, self.require_latest(ladder)?);
        let messages = Arc::new(Mutex::new(Vec::new()));
        let (heard, folder) =
            (messages.clone(), format!("{}{}", dir.display(), std::path::MAIN_SEPARATOR));
        let monitor = self.runtime.monitor().with_sink(move |event| {
            if let Event::Note(text) | Event::Warning(text) = event {
                lock(&heard).push(text.replace(&folder, ""));
            }
        });
        let table = dealer_report::grade(
            &open(&dir, &self.runtime.with_monitor(monitor.clone()))?,
            options,
            &monitor,
        )?;
        Ok((dir, table, lock(&messages).clone()))
    }

    /// Waits for a final that has been cancelled to save its games.
    pub fn join(&self) {
        // A panic in that thread has been printed already.
        let _ = lock(&self.thread).take().map(thread::JoinHandle::join);
    }

    /// Keeps any other final from starting, and fails if one is being played.
    fn idle(&self) -> Result<std::sync::MutexGuard<'_, Option<thread::JoinHandle<()>>>, Refusal> {
        let thread = lock(&self.thread);
        match lock(&self.state).as_ref().is_some_and(|state| state.running) {
            true => Err(Refusal::conflict("A final is being played. Wait for it to end.")),
            false => Ok(thread),
        }
    }

    fn require_latest(&self, ladder: &Ladder) -> Result<(u32, PathBuf), Refusal> {
        self.latest(ladder)
            .ok_or_else(|| Refusal::conflict("Marks come from a final. Start one first."))
    }

    /// A runtime whose progress and messages go into the state.
    fn following(&self) -> Runtime {
        let shared = self.state.clone();
        self.runtime.with_monitor(self.runtime.monitor().with_sink(move |event| {
            let Some(state) = &mut *lock(&shared) else { return };
            match event {
                Event::Progress { done, total, .. } => {
                    (state.played, state.planned) = (done, total)
                }
                Event::Note(text) | Event::Warning(text) if state.messages.len() < MAX_MESSAGES => {
                    state.messages.push(printable_lines(text));
                }
                _ => {}
            }
        }))
    }
}

fn numbered(ladder: &Ladder) -> impl Iterator<Item = (u32, PathBuf)> {
    let entries = fs::read_dir(ladder.dir().join(FINALS_FOLDER)).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path())))
}

fn read_config(dir: &Path, runtime: &Runtime) -> Result<RunConfig> {
    let plan = read_plan(dir)?;
    let game = GameFinder::new(runtime).of_run(dir, &plan)?;
    RunConfig::new(plan, game)
}

fn open(dir: &Path, runtime: &Runtime) -> Result<RunResults> {
    Ok(RunResults::new(dir, Arc::new(read_config(dir, runtime)?), runtime.monitor()))
}

fn prepare(
    ladder: &Ladder,
    dir: &Path,
    job: FinalJob,
    is_finished: bool,
    runtime: &Runtime,
    play: PlayOptions,
) -> Result<Run> {
    if let FinalJob::New(options) = job {
        return final_tournament(ladder, runtime, dir, &FinalOptions { play, ..options });
    }
    Arena::new(ladder, runtime, play.jobs)?.with_workers(play.workers.clone()).build_queued()?;
    let (folder, mut config) = (RunFolder::claim(dir)?, read_config(dir, runtime)?);
    // The ladder may have been moved or restored from a backup since the final began.
    config.plan.submissions = Some(ladder.dir().to_owned());
    let add_late = is_finished && matches!(config.plan.design, Design::Gauntlet { .. });
    let replay_changed = is_finished.then(Vec::new);
    let changes = Changes { add_late, replay_changed, ..Changes::default() };
    Resume { folder, config, changes, only: None }.prepare(runtime, play)
}

/// Plays the run and writes its reports. Says whether every game now has a result.
fn play(run: Run, dir: &Path, runtime: &Runtime) -> Result<bool> {
    let monitor = runtime.monitor();
    monitor.send(Event::Progress {
        done: 0,
        total: run.config.schedule.total().into(),
        message: "",
    });
    let conclusion = run.play(&mut ())?;
    let Some(results) = &conclusion.results else { return Ok(false) };
    let summary = Reports::write_for(results, &html::Options::for_refreshing(dir), monitor)?;
    Ok(results.unfinished(&summary).is_none())
}
