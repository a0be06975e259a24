//! Yields the dealer's core to a bot that has just been sent a request.
//!
//! A quick bot on the same core has then replied by the time that the dealer runs again, so the
//! dealer need not poll, sleep and be woken. But on a busy machine the core may go to another
//! program for a whole time slice, so a thread that was kept waiting stops yielding for a while.

use std::{
    cell::Cell,
    thread,
    time::{Duration, Instant},
};

/// The dealer does not yield under a shorter time limit, since losing a time slice could make it
/// accept a late reply.
const MIN_TIME_LIMIT: Duration = Duration::from_millis(100);
/// A yield that takes this long, about the shortest time slice, means that another program got the
/// core.
const LONG_WAIT: Duration = Duration::from_micros(700);
/// After a slow yield, yielding is paused for this many times as long as it took. That limits the
/// share of time lost.
const PAUSE_FACTOR: u32 = 50;

thread_local! {
    static PAUSED_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Whether to yield for a request with this time `limit` that was sent at `sent`.
pub fn is_allowed(limit: Option<Duration>, sent: Instant) -> bool {
    // macOS lowers the priority of a thread that yields, and on Windows the gain is unknown.
    cfg!(target_os = "linux")
        && limit.is_none_or(|limit| limit >= MIN_TIME_LIMIT)
        && PAUSED_UNTIL.get().is_none_or(|end| sent >= end)
}

pub fn hand_over() {
    let start = Instant::now();
    thread::yield_now();
    note_wait(start, start.elapsed());
}

fn note_wait(start: Instant, wait: Duration) {
    if wait >= LONG_WAIT {
        PAUSED_UNTIL.set(Some(start + wait.min(MIN_TIME_LIMIT) * PAUSE_FACTOR));
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_short_limit_or_a_recent_long_wait_rules_it_out() {
        let (now, millis) = (Instant::now(), Duration::from_millis);
        assert!(is_allowed(None, now) && is_allowed(Some(millis(100)), now));
        assert!(!is_allowed(Some(millis(99)), now));

        note_wait(now, Duration::from_micros(20));
        assert!(is_allowed(None, now));
        note_wait(now, millis(3));
        assert!(!is_allowed(None, now + millis(149)));
        assert!(is_allowed(None, now + millis(150)));
        // A very long wait, as after Ctrl-Z, pauses yielding only for a few seconds.
        note_wait(now, millis(3_600_000));
        assert!(is_allowed(None, now + millis(5000)));
    }
}
