//! The time that a bot is charged for one request.
//!
//! The dealer waits in short slices and caps the charge for each one. A longer gap means that the
//! dealer itself was stopped (Ctrl-Z, a laptop's sleep), which is not the bot's fault. Nor is a
//! busy machine: once a request is slow enough to matter, an [`Audit`] measures how long the bot
//! has waited for a core, and that time is not charged.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::{audit::Audit, platform::Pid};

/// The longest single wait. It bounds how long it takes to notice an interrupt, or an exit that
/// leaves the pipe open.
pub const SLICE: Duration = Duration::from_millis(10);
const SHORT_SLICE: Duration = Duration::from_millis(1);
const MAX_CHARGE: Duration = Duration::from_millis(50);
/// A thread's wait statistics vanish when it exits, so they are read at least this often.
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Clock {
    limit: Option<Duration>,
    elapsed: Duration,
    /// The part of `elapsed` that is not charged.
    credit: Duration,
    last_tick: Instant,
    cancelled: Option<Arc<AtomicBool>>,
    /// The elapsed time at which the scheduler's statistics are next read, or `None` if they never
    /// are.
    next_check: Option<Duration>,
    running: Option<Box<RunningAudit>>,
}

/// An audit, with the clock's `elapsed` and `credit` at the moment when it began.
struct RunningAudit {
    audit: Audit,
    elapsed: Duration,
    credit: Duration,
    /// When the limit appeared to be reached. It stays set while a wait for a core that was in
    /// progress then could still earn the bot more time.
    seemed_expired_at: Option<Duration>,
}

/// The longest that the dealer waits, even if the bot is starved of CPU or starves itself.
fn ceiling(limit: Duration) -> Duration {
    limit * 4 + Duration::from_secs(1)
}

impl Clock {
    pub fn start(limit: Option<Duration>) -> Self {
        Self {
            limit,
            elapsed: Duration::ZERO,
            credit: Duration::ZERO,
            last_tick: Instant::now(),
            cancelled: None,
            next_check: limit.map(|limit| (limit / 16).max(SHORT_SLICE)),
            running: None,
        }
    }

    /// A clock that gives no credit for a busy machine. Use it where no result depends on the wait.
    pub fn strict(limit: Duration) -> Self {
        Self { next_check: None, ..Self::start(Some(limit)) }
    }

    /// Makes the clock also expire as soon as `flag` is set.
    #[must_use]
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    pub fn limit(&self) -> Option<Duration> {
        self.limit
    }

    pub fn charged(&self) -> Duration {
        self.elapsed.saturating_sub(self.credit)
    }

    /// Whether the limit is used up, as opposed to the clock being cancelled.
    pub fn has_run_out(&self) -> bool {
        self.limit.is_some_and(|limit| self.charged() >= limit)
    }

    /// Whether the dealer stopped waiting for a bot that still had time left, because the bot got
    /// too little of a core to use it.
    pub fn is_starved(&self) -> bool {
        !self.has_run_out() && self.limit.is_some_and(|limit| self.elapsed >= ceiling(limit))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.elapsed
    }

    pub(crate) fn last_tick(&self) -> Instant {
        self.last_tick
    }

    /// How long to wait next; zero once the time is up.
    pub fn slice(&self) -> Duration {
        if self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Duration::ZERO;
        }
        let Some(limit) = self.limit else { return SLICE };
        let left = limit.saturating_sub(self.charged()).min(SLICE);
        match &self.running {
            None => self.next_check.map_or(left, |first_check| left.min(first_check)),
            Some(running) => {
                let left = if running.seemed_expired_at.is_some() { SHORT_SLICE } else { left };
                left.min(ceiling(limit).saturating_sub(self.elapsed))
            }
        }
    }

    /// Charges for a slice of waiting.
    pub fn tick(&mut self) {
        let gap = self.lap();
        self.elapsed += gap.min(MAX_CHARGE);
    }

    /// Charges all the time since the last tick, without the usual cap. This is for bots that run
    /// inside the dealer.
    pub fn charge_in_full(&mut self) {
        let gap = self.lap();
        self.elapsed += gap;
    }

    /// Charges nothing for the time since the last tick.
    pub fn skip(&mut self) {
        self.lap();
    }

    /// Credits the process group `group` for its waits for a core, if a check is due. Call it
    /// before each slice of waiting. A quick bot replies before the first check.
    pub(crate) fn review(&mut self, group: Pid) {
        let (Some(limit), Some(next_check)) = (self.limit, self.next_check) else { return };
        if self.elapsed >= next_check || self.charged() >= limit {
            self.sample(group, limit, next_check);
        }
    }

    #[cold]
    fn sample(&mut self, group: Pid, limit: Duration, due: Duration) {
        match &mut self.running {
            Some(running) if running.audit.group() == group => {
                running.audit.update();
                running.check_expiry(self.elapsed, limit);
                self.credit = running.credit_at(self.elapsed);
            }
            _ => {
                // If this check is late, the bot may have been kept waiting too, so the delay is
                // not charged.
                self.begin_audit(group, self.elapsed.saturating_sub(due));
                if self.running.is_none() {
                    self.next_check = None;
                    return;
                }
            }
        }
        self.next_check = Some(self.elapsed + (limit / 16).clamp(SLICE, MAX_POLL_INTERVAL));
    }

    /// Starts counting waits for a core, if the system reports them, and credits `forgiven`.
    pub(crate) fn begin_audit(&mut self, group: Pid, forgiven: Duration) {
        let Some(audit) = Audit::begin(group) else { return };
        self.credit += forgiven;
        let (elapsed, credit) = (self.elapsed, self.credit);
        self.running =
            Some(Box::new(RunningAudit { audit, elapsed, credit, seemed_expired_at: None }));
        self.skip();
    }

    /// Call this after the reply. It credits all of the bot's waits for a core, and the dealer's
    /// own waits while fetching the reply.
    pub(crate) fn settle(&mut self) {
        if let Some(mut running) = self.running.take() {
            running.audit.update();
            running.audit.count_the_dealers_waits();
            self.credit = running.credit_at(self.elapsed);
        }
    }

    fn lap(&mut self) -> Duration {
        let now = Instant::now();
        now - std::mem::replace(&mut self.last_tick, now)
    }
}

impl RunningAudit {
    /// Decides whether the time is really up. That is unknown while a thread is waiting for a core,
    /// since a wait is reported only when it ends. The thread may be waiting again by the next
    /// check, so the decision is about the moment when the time first seemed to be up.
    fn check_expiry(&mut self, now: Duration, limit: Duration) {
        let was_up =
            |running: &Self, at: Duration| at.saturating_sub(running.credit_at(at)) >= limit;
        let seemed_expired_at = self.seemed_expired_at.take().filter(|&then| was_up(self, then));
        if was_up(self, now) {
            if seemed_expired_at.is_none() {
                self.audit.snapshot_threads();
            }
            self.seemed_expired_at =
                self.audit.has_open_waits().then(|| seemed_expired_at.unwrap_or(now));
        }
    }

    fn credit_at(&self, elapsed: Duration) -> Duration {
        self.credit + self.audit.credit(elapsed - self.elapsed)
    }
}
