//! A worker's thread for one game at a time.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
};

use dealer_common::{Error, Result, lock};
use dealer_games::seed::SeededRng;
use dealer_results::Lots;

use super::{Output, run::Run, spawn};
use crate::{
    executor::{Entrants, Executor, Slot},
    remote::messages::{FromWorker, Order, Players, Reply, RunId},
};

pub enum Task {
    Play(Arc<Run>, Order),
    LeaveTable,
    LeaveRun(RunId),
}

pub struct SlotThread {
    tasks: Sender<Task>,
    bits: Sender<Vec<u32>>,
    thread: JoinHandle<()>,
}

/// What the thread has of its connection to the dealer.
#[derive(Clone)]
struct Channel {
    index: usize,
    output: Output,
    bits: Arc<Mutex<Receiver<Vec<u32>>>>,
}

impl SlotThread {
    pub fn start(index: usize, output: &Output) -> Result<Self> {
        let ((tasks, given), (bits, sent)) = (mpsc::channel(), mpsc::channel());
        let channel = Channel { index, output: output.clone(), bits: Arc::new(Mutex::new(sent)) };
        let thread = spawn(move || {
            // Without this, the dealer would wait for ever for the game that was in play.
            if panic::catch_unwind(AssertUnwindSafe(|| channel.work(&given))).is_err() {
                channel.output.1.cancel();
            }
        })?;
        Ok(Self { tasks, bits, thread })
    }

    pub fn give(&self, task: Task) {
        // This fails only if the thread has ended, and then the whole worker is ending.
        let _ = self.tasks.send(task);
    }

    /// The words are handed over together. A game that found only some of them would ask again
    /// without waiting for an answer, and the dealer takes one reply at a time.
    pub fn give_bits(&self, bits: Vec<u32>) {
        let _ = self.bits.send(bits);
    }

    pub fn join(self) {
        drop((self.tasks, self.bits));
        let _ = self.thread.join();
    }
}

impl Channel {
    fn work(&self, tasks: &Receiver<Task>) {
        let mut next = tasks.recv().ok();
        while let Some(task) = next {
            next = match task {
                Task::Play(run, order) => self.stay_with(&run, order, tasks),
                Task::LeaveTable | Task::LeaveRun(_) => None,
            };
            next = next.or_else(|| tasks.recv().ok());
        }
    }

    /// Plays `first` and the run's later games. Gives the task that belongs to another run, if one comes.
    fn stay_with(&self, run: &Arc<Run>, first: Order, tasks: &Receiver<Task>) -> Option<Task> {
        let unfit = |why: Error| self.send(&FromWorker::Unfit(why.to_string()));
        let executor = run.executor().map_err(unfit).ok()?;
        let mut slot = Slot::new(self.index, executor, &**run);
        for task in [Task::Play(run.clone(), first)].into_iter().chain(tasks) {
            match task {
                Task::Play(own, order) if own.id == run.id => {
                    order.check(&executor.config).map_err(unfit).ok()?;
                    let seats = order.game.seats.clone();
                    let mut for_trial = (order.players == Players::Trial)
                        .then(|| Slot::new(self.index, executor, &**run));
                    let reply =
                        self.play(run, executor, for_trial.as_mut().unwrap_or(&mut slot), order);
                    drop(for_trial);
                    seats.into_iter().for_each(|entrant| run.send_log(entrant));
                    self.reply(reply);
                }
                Task::Play(..) => return Some(task),
                Task::LeaveTable => slot.leave_table(),
                Task::LeaveRun(id) if id == run.id => break,
                Task::LeaveRun(_) => {}
            }
        }
        None
    }

    fn play(&self, run: &Run, executor: &Executor, slot: &mut Slot, order: Order) -> Reply {
        let Order { game, deal, seeds, benched, players } = order;
        for &entrant in game.seats.iter().filter(|entrant| !benched.contains(entrant)) {
            if let Err(why) = run.entry(entrant) {
                let reason = why.to_string();
                return Reply::Trouble { entrants: vec![entrant], is_lasting: true, reason };
            }
        }
        slot.set_private(players != Players::Shared);
        let lots = Lots { deal, seeds, stand_in: self.stand_in() };
        match slot.play_with(&game, lots, |entrant| benched.contains(&entrant)) {
            Ok(mut record) => {
                let points = record.points.drain(..).map(f64::to_bits).collect();
                Reply::Played { record: Box::new(record), points }
            }
            Err(Error::Game(_)) => Reply::RefereeFailed,
            Err(why) => {
                // The host may be short of processes or memory, which idle bots hold.
                executor.pool.shrink();
                let (entrants, _) = slot.blame(&game);
                Reply::Trouble { entrants, is_lasting: false, reason: why.to_string() }
            }
        }
    }

    /// The stream for the next game. Few games need it, so the dealer sends it only on request.
    fn stand_in(&self) -> SeededRng {
        let (channel, unused) = (self.clone(), Mutex::new(Vec::new().into_iter()));
        SeededRng::relayed(move || {
            let mut unused = lock(&unused);
            if unused.len() == 0 {
                channel.reply(Reply::NeedsBits);
                *unused = lock(&channel.bits).recv().unwrap_or_default().into_iter();
            }
            // If the dealer has gone, the game's result goes nowhere.
            unused.next().unwrap_or(0)
        })
    }

    fn reply(&self, reply: Reply) {
        self.send(&FromWorker::Reply { slot: self.index, reply });
    }

    /// A worker that is being ended says no more, since whatever fails then is nobody's fault.
    fn send(&self, message: &FromWorker) {
        if self.output.1.check_cancelled().is_ok() {
            self.output.send(message);
        }
    }
}
