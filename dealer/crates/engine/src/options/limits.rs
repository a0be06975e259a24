//! The options for limits on bots, and parsers for times and sizes.

use std::{path::PathBuf, str::FromStr, time::Duration};

use dealer_common::{Monitor, Result, bad_input, files::RealPath};
use dealer_process::LIMITS_UNCONFINED_MEMORY;
use dealer_results::{Limits, SandboxSettings};

pub const DEFAULT_MEMORY: u64 = 1 << 30;

/// `None` and `false` leave the default. The command line's help describes each.
#[derive(Clone, Default)]
pub struct LimitOptions {
    pub timeout: Option<TimeLimit>,
    pub startup_timeout: Option<TimeLimit>,
    pub game_time: Option<TimeLimit>,
    pub increment_ms: Option<u32>,
    pub strikes: Option<u32>,
    pub build_timeout: Option<TimeLimit>,
    pub fresh: bool,
    pub no_bench: bool,
    pub sandbox: Option<bool>,
    pub memory: Option<u64>,
    pub allow_read: Vec<PathBuf>,
}

impl LimitOptions {
    pub fn limits(&self, in_tournament: bool, monitor: &Monitor) -> Result<Limits> {
        let confined = self.sandbox.unwrap_or(in_tournament);
        if !confined && self.memory.is_some() && !LIMITS_UNCONFINED_MEMORY {
            monitor.warn("--memory holds only in the sandbox; add --sandbox");
        }
        let readable = |path: &PathBuf| {
            path.real_path().map_err(|error| bad_input!("--allow-read {}: {error}", path.display()))
        };
        let allow_read = self.allow_read.iter().map(readable).collect::<Result<_>>()?;
        let or = |limit: Option<TimeLimit>, default| limit.map_or(default, |limit| limit.0);
        let (game_time_ms, increment_ms) =
            (or(self.game_time, None), self.increment_ms.unwrap_or(0));
        if game_time_ms.is_none() && increment_ms > 0 {
            return Err(bad_input!(
                "--increment adds to the time for a game; set that with --game-time"
            ));
        }
        Ok(Limits {
            // A bot with a clock decides for itself how to share its time among its moves.
            timeout_ms: or(self.timeout, game_time_ms.is_none().then_some(2_000)),
            startup_timeout_ms: or(self.startup_timeout, Some(10_000)),
            game_time_ms,
            increment_ms,
            strikes: self.strikes.filter(|&strikes| strikes != Limits::DEFAULT_STRIKES),
            build_timeout_ms: or(self.build_timeout, Some(180_000)).unwrap_or(u32::MAX),
            fresh: self.fresh,
            bench: !self.no_bench,
            suspend_burners: in_tournament,
            memory: self.memory.filter(|_| !confined && LIMITS_UNCONFINED_MEMORY),
            sandbox: confined.then(|| SandboxSettings {
                memory: self.memory.unwrap_or(DEFAULT_MEMORY),
                allow_read,
            }),
        })
    }
}

/// A time limit in milliseconds, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit(pub Option<u32>);

impl FromStr for TimeLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self(None));
        }
        let time = parse_time(text).ok_or("write a time such as 500ms, 1.5s or 2, or `none`")?;
        match i32::try_from((time.as_secs_f64() * 1e3).round() as u64) {
            Ok(millis @ 1..) => Ok(Self(Some(millis as u32))),
            _ => Err("a limit is from 1ms to 24 days; write `none` for no limit"),
        }
    }
}

fn parse_time(text: &str) -> Option<Duration> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    }
}

/// An increment in milliseconds. Unlike a limit, it may be zero.
pub fn parse_increment(text: &str) -> Result<u32, &'static str> {
    match parse_time(text.trim()) {
        Some(Duration::ZERO) => Ok(0),
        _ => text.parse().map(|TimeLimit(millis)| millis.unwrap_or(0)),
    }
}

/// A size such as 512MiB.
pub fn parse_memory(text: &str) -> Result<u64, &'static str> {
    match text.parse::<bytesize::ByteSize>() {
        Ok(size) if size.0 >= 1 << 20 => Ok(size.0),
        _ => Err("write a size of at least 1MiB, such as 512MiB or 2GiB"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_write_them() {
        for (text, millis) in
            [("500ms", 500), ("1.5s", 1500), ("2", 2000), ("0.25", 250), ("1m", 60_000)]
        {
            assert_eq!(text.parse(), Ok(TimeLimit(Some(millis))), "{text}");
        }
        assert_eq!("none".parse(), Ok(TimeLimit(None)));
        for text in ["0", "-1", "nan", "inf", "soon", "1e30", "99years", ""] {
            assert!(text.parse::<TimeLimit>().is_err(), "{text}");
        }
    }
}
