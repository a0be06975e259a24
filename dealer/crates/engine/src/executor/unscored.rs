//! The games that have no result because their referee failed.

/// With fewer failures than this, a run goes on however few games have finished.
const MIN_FAILURES_TO_STOP: u32 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub struct Unscored {
    pub games: u32,
    /// The number of the first one.
    pub first: Option<u32>,
    /// Why the run was given up, if it was.
    pub gave_up: Option<&'static str>,
}

impl Unscored {
    /// `finished` games have a result, and `workers` play at once.
    pub fn add(&mut self, number: u32, finished: u32, workers: usize) {
        self.games += 1;
        self.first.get_or_insert(number);
        // Until as many have failed as began together, it is only luck that none has finished.
        if finished == 0 && self.games as usize >= workers {
            self.gave_up = Some("before any game had finished");
        } else if self.games >= MIN_FAILURES_TO_STOP && self.games > finished {
            self.gave_up = Some("in most games");
        }
    }
}
