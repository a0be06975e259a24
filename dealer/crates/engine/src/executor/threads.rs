//! The threads that play games. They share nothing during a game, and meet only between games.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use dealer_common::{Error, Result, lock};
use dealer_results::{Record, schedule::ScheduledGame};

use super::{Entrants, Executor, Flow, Scheduler, Sink, Table, Worker};

/// The time between two calls of [`Sink::tick`].
const TICK: Duration = Duration::from_millis(50);
/// How many of a referee's failures are shown in full.
const MAX_SHOWN_FAILURES: u32 = 3;

/// One call of [`Executor::run`].
struct Shift<'a> {
    executor: &'a Executor,
    entrants: &'a dyn Entrants,
    scheduler: &'a dyn Scheduler,
    sink: &'a dyn Sink,
    workers: usize,
    is_stopped: AtomicBool,
    first_error: Mutex<Option<Error>>,
}

impl Executor {
    /// Plays the scheduler's tables until there are none left, the sink has seen enough, or
    /// something goes wrong. No more than `max_workers` threads are started for them.
    pub fn run(
        &self,
        entrants: &dyn Entrants,
        scheduler: &dyn Scheduler,
        sink: &dyn Sink,
        max_workers: usize,
    ) -> Result<()> {
        let (is_stopped, first_error) = Default::default();
        let workers = self.jobs.min(max_workers).max(1);
        let shift =
            Shift { executor: self, entrants, scheduler, sink, workers, is_stopped, first_error };
        // Nothing is sent on this channel. It closes when the last worker ends.
        let (alive, all_done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for index in 0..workers {
                let (alive, shift) = (alive.clone(), &shift);
                let started = thread::Builder::new().spawn_scoped(scope, move || {
                    let _alive = alive;
                    shift.work(index);
                });
                // Fewer workers play the same games, so only the first one is essential.
                if let Some(error) = started.err().filter(|_| index == 0) {
                    let cause = dealer_process::why_not_started(&error);
                    shift.obey(Err(Error::Host(format!("cannot start a thread: {cause}"))));
                    break;
                }
            }
            drop(alive);
            while all_done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                shift.obey(sink.tick());
            }
        });
        lock(&shift.first_error).take().map_or(Ok(()), Err)
    }
}

impl Shift<'_> {
    /// Stops the run unless `flow` says to go on.
    fn obey(&self, flow: Result<Flow>) {
        match flow {
            Ok(Flow::Continue) => return,
            Ok(Flow::Stop) => {}
            Err(error) => drop(lock(&self.first_error).get_or_insert(error)),
        }
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    fn work(&self, index: usize) {
        let mut worker = Worker::new(index, self.executor, self.entrants);
        let mut finished = None;
        while let Some(table) = self.scheduler.next(finished.as_ref()) {
            worker.set_private(table.is_private);
            for game in &table.games {
                if self.is_stopped.load(Ordering::Relaxed) {
                    return;
                }
                self.obey(self.play(&mut worker, &table, game));
            }
            worker.leave_table();
            finished = Some(table);
        }
    }

    fn play(&self, worker: &mut Worker, table: &Table, game: &ScheduledGame) -> Result<Flow> {
        match worker.play_or_postpone(game, table.candidate, self.sink) {
            Ok(Some(record)) => self.score(record),
            Ok(None) => Ok(Flow::Continue),
            Err(Error::Game(why)) => Ok(self.leave_unscored(game, &why)),
            Err(error) => Err(error),
        }
    }

    fn score(&self, record: Record) -> Result<Flow> {
        lock(&self.executor.failures).finished += 1;
        let entry = |entrant| self.entrants.entry(entrant).ok();
        let is_staff = |entrant| entry(entrant).is_some_and(|entry| entry.is_staff);
        let label = |entrant| entry(entrant).map(|entry| entry.label.clone()).unwrap_or_default();
        for benching in self.executor.bench.note(&self.executor.config.by_side(&record), &is_staff)
        {
            self.sink.warn(&benching.describe(&label));
        }
        self.sink.played(record)
    }

    fn leave_unscored(&self, game: &ScheduledGame, why: &str) -> Flow {
        let unscored = lock(&self.executor.failures).add(game.number, self.workers);
        if unscored.games <= MAX_SHOWN_FAILURES {
            self.sink.warn(&format!("game {} is not scored: {why}", game.number));
        }
        self.sink.unscored(game);
        Flow::stop_if(unscored.gave_up.is_some())
    }
}
