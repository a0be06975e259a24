//! Warns of the entrants that make a tournament slow.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dealer_common::text::{count, duration, percent};
use dealer_results::{Record, RunConfig};

use crate::players::Launcher;

/// A slow entrant takes at least this many times as long for a game as the median entrant.
const SLOW_FACTOR: u32 = 5;
/// An entrant is named only once it has taken this long, and this share of all the bots' time.
const MIN_TIME: Duration = Duration::from_secs(3);
const MIN_SHARE: f64 = 0.1;
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// Counts only the games that are played now, not those of an earlier `resume`.
pub struct Pace {
    began: Instant,
    last_check: Instant,
    games: u32,
    /// By entrant.
    uses: Vec<TimeUse>,
}

#[derive(Default)]
struct TimeUse {
    launcher: Option<Arc<Launcher>>,
    games: u32,
    replies: Duration,
    is_named: bool,
}

impl TimeUse {
    /// How often it was started, and how long that took in all.
    fn starts(&self) -> (u32, Duration) {
        self.launcher.as_ref().map(|launcher| launcher.log.starts()).unwrap_or_default()
    }

    fn total(&self) -> Duration {
        self.replies + self.starts().1
    }

    fn describe(&self, name: &str, all: Duration) -> String {
        let (starts, starting) = self.starts();
        let mut text = format!(
            "{name} has taken {} of the bots' time: {} for replies in {}",
            percent(self.total().div_duration_f64(all)),
            duration(self.replies),
            count(self.games, "game"),
        );
        if starts > 0 {
            text += &format!(", and {} for {}", duration(starting), count(starts, "start-up"));
        }
        text
    }
}

impl Pace {
    /// `launchers` are by entrant.
    pub fn new(launchers: impl Iterator<Item = Option<Arc<Launcher>>>) -> Self {
        let uses = launchers.map(|launcher| TimeUse { launcher, ..TimeUse::default() }).collect();
        Self { began: Instant::now(), last_check: Instant::now(), games: 0, uses }
    }

    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        for (seat, &entrant) in record.seats.iter().enumerate() {
            self.uses[entrant].games += 1;
            self.uses[entrant].replies += Duration::from_micros(record.timing(seat).total.into());
        }
    }

    /// A warning for each entrant that has newly turned out to be slow, with `left` games to go.
    pub fn warnings(&mut self, config: &RunConfig, left: u32) -> Vec<String> {
        if self.last_check.elapsed() < CHECK_INTERVAL && left > 0 {
            return Vec::new();
        }
        self.last_check = Instant::now();
        let (all, mut warnings) = (self.total(), Vec::new());
        let time_left = (self.began.elapsed() / self.games.max(1)).saturating_mul(left);
        for entrant in self.slow_ones() {
            let one = &mut self.uses[entrant];
            if std::mem::replace(&mut one.is_named, true) {
                continue;
            }
            let advice = match one.starts().1 > one.replies {
                true => {
                    "--startup-timeout limits each start-up, and a bot that neither exits nor faults needs few"
                }
                false => "--game-time would limit its replies",
            };
            let taken = one.describe(config.name(entrant), all);
            let time_left = humantime::format_duration(Duration::from_secs(time_left.as_secs()));
            warnings.push(format!("{taken}; {advice}. Time left: about {time_left}"));
        }
        warnings
    }

    /// What each entrant that was warned of has taken in the end.
    pub fn summary(&self, config: &RunConfig) -> Option<String> {
        let named = self.uses.iter().enumerate().filter(|(_, one)| one.is_named);
        let lines = named.map(|(entrant, one)| one.describe(config.name(entrant), self.total()));
        let lines: String = lines.map(|line| format!("\n  {line}")).collect();
        (!lines.is_empty()).then(|| format!("Time:{lines}"))
    }

    fn total(&self) -> Duration {
        self.uses.iter().map(TimeUse::total).sum()
    }

    fn slow_ones(&self) -> Vec<usize> {
        let for_a_game = |one: &TimeUse| one.total().checked_div(one.games);
        // Built-in bots are so quick that any program would seem slow beside them.
        let programs = self.uses.iter().filter(|one| one.launcher.is_some());
        let mut times: Vec<Duration> = programs.filter_map(for_a_game).collect();
        times.sort_unstable();
        let usual = if times.len() > 1 { times[(times.len() - 1) / 2] } else { Duration::ZERO };
        let least = MIN_TIME.max(self.total().mul_f64(MIN_SHARE));
        let is_slow =
            |one: &TimeUse| one.total() >= least && for_a_game(one) > Some(usual * SLOW_FACTOR);
        (0..self.uses.len()).filter(|&entrant| is_slow(&self.uses[entrant])).collect()
    }
}
