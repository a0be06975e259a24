//! The time, memory and CPU that the course site gives an autograder.

use std::time::{Duration, Instant};

use dealer_common::{Monitor, Result, bad_input};
use dealer_engine::options::{LimitOptions, TimeLimit, parse_memory};
use dealer_results::Limits;

/// Play ends after this share of the time limit. The rest is for starting, and for the feedback.
const SHARE_FOR_PLAY: f64 = 0.9;

/// The defaults are Gradescope's.
#[derive(clap::Args)]
pub struct Container {
    /// The autograder's time limit. A slow bot plays fewer games, so that they fit in it
    #[arg(long, value_name = "TIME", default_value = "10m")]
    time_limit: TimeLimit,
    /// The autograder's memory, of which a bot may use two thirds
    #[arg(long, value_name = "SIZE", default_value = "768MiB", value_parser = parse_memory)]
    container_memory: u64,
    /// The autograder's CPUs
    #[arg(long, value_name = "N", default_value = "0.5", value_parser = parse_cpus)]
    cpus: f64,
}

fn parse_cpus(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|cpus| *cpus >= 0.01).ok_or("write a number such as 0.5 or 2")
}

impl Container {
    /// The options that give these values.
    pub fn options(&self) -> [String; 3] {
        let time = self.time_limit.0.map_or("none".to_owned(), |millis| format!("{millis}ms"));
        [
            format!("--time-limit={time}"),
            format!("--container-memory={}", self.container_memory),
            format!("--cpus={}", self.cpus),
        ]
    }

    /// When play must end, in an autograder that began at `started`.
    pub fn deadline(&self, started: Instant) -> Option<Instant> {
        let limit = Duration::from_millis(self.time_limit.0?.into());
        Some(started + limit.mul_f64(SHARE_FOR_PLAY))
    }

    /// Sets the bots' limits, so that a bot neither brings the container down nor is charged for its
    /// small share of a CPU.
    pub fn fit(&self, limits: &mut LimitOptions, monitor: &Monitor) -> Result<()> {
        let most = self.container_memory / 3 * 2;
        if limits.memory.is_some_and(|memory| memory > most) {
            return Err(bad_input!(
                "the tournament's `memory` is over two thirds of the autograder's; lower it, or give \
                 the autograder more and say so with --container-memory"
            ));
        }
        if limits.sandbox != Some(false) {
            limits.memory.get_or_insert(most);
        }
        if self.cpus < 1.0 && !dealer_process::credits_waits_for_a_core() {
            let given = limits.limits(true, monitor)?;
            stretch(limits, &given, self.cpus);
        }
        Ok(())
    }
}

/// Sets each of a bot's clocks to what is `given`, divided by `cpus`.
fn stretch(limits: &mut LimitOptions, given: &Limits, cpus: f64) {
    let longer = given.stretched(1.0 / cpus);
    limits.timeout = Some(TimeLimit(longer.timeout_ms));
    limits.startup_timeout = Some(TimeLimit(longer.startup_timeout_ms));
    limits.game_time = Some(TimeLimit(longer.game_time_ms));
    limits.increment_ms = Some(longer.increment_ms);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_cpu_doubles_every_clock() {
        let [timeout, startup_timeout, game_time] = [1, 2, 3].map(|it| Some(TimeLimit(Some(it))));
        let increment_ms = Some(4);
        let mut limits = LimitOptions {
            timeout,
            startup_timeout,
            game_time,
            increment_ms,
            ..Default::default()
        };
        let checked = |limits: &LimitOptions| limits.limits(true, &Monitor::default()).unwrap();
        let given = checked(&limits);
        stretch(&mut limits, &given, 0.5);
        let Limits { timeout_ms, startup_timeout_ms, game_time_ms, increment_ms, .. } =
            checked(&limits);
        let clocks = [timeout_ms, startup_timeout_ms, game_time_ms, Some(increment_ms)];
        assert_eq!(clocks, [2, 4, 6, 8].map(Some));
    }
}
