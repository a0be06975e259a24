//! The threads that play games. They share nothing during a game, and meet between games.

use std::{
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

use dealer_common::{Error, Result, lock};

use super::{
    Lineup,
    queue::{Batch, Queue},
    scorekeeper::Scorekeeper,
    worker::Worker,
};

/// How often results are flushed.
const TICK: Duration = Duration::from_millis(50);

struct Shared<'a, 'k, 't, 'o> {
    queue: Queue<'a>,
    keeper: &'a mut Scorekeeper<'k, 't, 'o>,
    /// Why no more games are to begin.
    verdict: Option<Result<()>>,
}

impl Shared<'_, '_, '_, '_> {
    fn stop_if(&mut self, result: Result<bool>) {
        if !matches!(result, Ok(false)) && !matches!(self.verdict, Some(Err(_))) {
            self.verdict = Some(result.map(drop));
        }
    }
}

/// Plays the `left` games of `numbers`, until the keeper has seen enough or something goes wrong.
pub fn play_all(
    lineup: &Lineup,
    numbers: &mut (dyn Iterator<Item = u32> + Send),
    left: u32,
    keeper: &mut Scorekeeper,
) -> Result<()> {
    let bench = &*keeper.totals.bench.clone();
    let queue = Queue::new(&lineup.config.schedule, numbers, lineup.lookahead());
    let shared = Mutex::new(Shared { queue, keeper, verdict: None });
    let (alive, all_done) = mpsc::channel::<()>();
    let workers = lineup.jobs.min(left.max(1) as usize);
    thread::scope(|scope| {
        for index in 0..workers {
            let (alive, shared) = (alive.clone(), &shared);
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                let _alive = alive;
                let worked = work(Worker::new(index, lineup, bench), workers, shared);
                lock(shared).stop_if(worked.map(|()| false));
            });
            // Fewer workers play the same games, so only the first is needed.
            if let Some(error) = started.err().filter(|_| index == 0) {
                let cause = dealer_process::why_not_started(&error);
                lock(shared).stop_if(Err(Error::Host(format!("cannot start a thread: {cause}"))));
                break;
            }
        }
        drop(alive);
        while all_done.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            let mut shared = lock(&shared);
            let flushed = shared.keeper.tick();
            shared.stop_if(flushed.map(|()| false));
        }
    });
    let verdict = lock(&shared).verdict.take();
    verdict.unwrap_or(Ok(()))
}

fn work(mut worker: Worker, workers: usize, shared: &Mutex<Shared>) -> Result<()> {
    let (mut batch, mut finished) = (Batch::default(), None);
    let mut failure: Option<(u32, String)> = None;
    loop {
        let mut shared = lock(shared);
        if let Some(record) = finished.take().filter(|_| shared.verdict.is_none()) {
            let enough = shared.keeper.record(record);
            shared.stop_if(enough);
        }
        if let Some((number, why)) = failure.take().filter(|_| shared.verdict.is_none()) {
            let is_hopeless = shared.keeper.leave_unscored(number, &why, workers);
            shared.stop_if(Ok(is_hopeless));
        }
        if batch.numbers.is_empty() {
            shared.queue.refill(&mut batch);
        }
        let Some(number) = batch.numbers.pop().filter(|_| shared.verdict.is_none()) else {
            return Ok(());
        };
        drop(shared);
        match worker.play_or_postpone(number) {
            Err(Error::Game(why)) => failure = Some((number, why)),
            played => finished = played?,
        }
        if batch.numbers.is_empty() {
            worker.end_batch();
        }
    }
}
