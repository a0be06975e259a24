//! Compares a worker's speed with that of the dealer's machine, for which the time limits were chosen.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// A worker that takes up to this many times as long keeps the clocks as they are, since two
/// measurements of one machine can differ by nearly as much.
const TOLERANCE: f64 = 1.25;
/// Beyond this factor, one benchmark says too little about how a bot would fare.
const MAX_FACTOR: f64 = 3.0;
const DURATION: Duration = Duration::from_millis(100);
const MIN_SAMPLES: usize = 10;

/// The nanoseconds that one core needs for a fixed piece of work. This is the best of many short
/// samples, so other work on the machine hardly changes it.
pub fn measure() -> u64 {
    let (began, mut times) = (Instant::now(), Vec::new());
    let mut keys = (1..).map(dealer_results::schedule::sample_key);
    while times.len() < MIN_SAMPLES || began.elapsed() < DURATION {
        let (mut numbers, start) = (Vec::from_iter(keys.by_ref().take(2048)), Instant::now());
        numbers.sort_unstable();
        black_box(numbers);
        times.push(start.elapsed().as_nanos() as u64);
    }
    times.into_iter().min().unwrap_or(0).max(1)
}

/// The speed of a worker that has measured `there`, and the factor for its time limits. Limits are
/// never shortened, since a bot may count on the time that the rules have promised.
pub fn compare(here: u64, there: u64) -> Result<(f64, f64), String> {
    let slowness = there.max(1) as f64 / here as f64;
    if !(1.0 / MAX_FACTOR..=MAX_FACTOR).contains(&slowness) {
        let (factor, way) =
            if slowness > 1.0 { (slowness, "slow") } else { (1.0 / slowness, "fast") };
        return Err(format!(
            "it is {factor:.1} times as {way} as this machine, so its games would not be comparable; \
             run the dealer on a machine like the workers"
        ));
    }
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    Ok((rounded(1.0 / slowness), if slowness > TOLERANCE { rounded(slowness) } else { 1.0 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_only_ever_lengthened_and_a_worker_far_off_is_refused() {
        assert_eq!(compare(1000, 1200), Ok((0.83, 1.0)));
        assert_eq!(compare(1000, 2000), Ok((0.5, 2.0)));
        assert_eq!(compare(1000, 500), Ok((2.0, 1.0)));
        assert!(compare(1000, 3100).unwrap_err().contains("3.1 times as slow"));
        assert!(compare(1000, 250).unwrap_err().contains("4.0 times as fast"));
        assert!(compare(1000, 0).is_err() && compare(1, u64::MAX).is_err());
    }
}
