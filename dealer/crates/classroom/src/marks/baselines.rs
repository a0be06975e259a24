//! How a student fared against each staff bot, and the marks that `--beats` gives for it.

use std::{fmt, str::FromStr};

use dealer_common::{
    Result, bad_input,
    text::{count, printable, suggestion},
};
use dealer_results::{
    Entrant, Plan,
    stats::{Meetings, Summary, mean_interval},
};

use super::scale::{number, number_or_percentage};

/// A score that is this close below a threshold differs from it only by rounding.
const ROUNDING: f64 = 1e-9;

/// One value of `--beats`.
#[derive(Clone, Debug)]
pub struct Baseline {
    pub bot: String,
    pub threshold: f64,
    pub mark: f64,
}

impl FromStr for Baseline {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = || {
            let (goal, mark) = text.rsplit_once('=')?;
            let (bot, threshold) = goal.rsplit_once(':')?;
            Some((bot.trim().to_owned(), number_or_percentage(threshold)?, number(mark)?))
        };
        let (bot, threshold, mark) = parts().ok_or("write BOT:SCORE=MARK, as in greedy:0.7=5")?;
        if !(0.0..=1.0).contains(&threshold) {
            return Err("a score is from 0 to 1; write 0.7 or 70%");
        }
        if mark < 0.0 {
            return Err("the mark for beating a bot cannot be negative");
        }
        Ok(Self { bot, threshold, mark })
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}={}", self.bot, self.threshold, self.mark)
    }
}

impl Baseline {
    /// Fails unless each of `all` names one of the `staff`.
    pub fn check_names(all: &[Self], staff: &[&str]) -> Result<()> {
        let Some(unknown) = all.iter().find(|it| !staff.contains(&&*it.bot)) else { return Ok(()) };
        let advice = match staff {
            [] => "there are no staff bots, which --bot adds".to_owned(),
            _ => suggestion(&unknown.bot, staff.iter().copied()),
        };
        Err(bad_input!("--beats: no staff bot is called `{}`; {advice}", printable(&unknown.bot)))
    }

    pub fn is_reached(&self, result: &HeadToHead) -> bool {
        result.score >= self.threshold - ROUNDING
    }

    pub fn mark_for(&self, result: &HeadToHead) -> f64 {
        if self.is_reached(result) { self.mark } else { 0.0 }
    }

    /// A note for the instructor, if other deals could well have given the other mark.
    pub fn doubt(&self, result: &HeadToHead) -> Option<String> {
        let Self { bot, threshold, .. } = self;
        let verb = if self.is_reached(result) { "reached" } else { "missed" };
        (result.low..=result.high).contains(threshold).then(|| {
            format!("{verb} {threshold} against {bot}, but the interval includes it: {result}")
        })
    }
}

/// An entrant's result in the games that it shared with one staff bot.
pub struct HeadToHead {
    games: u64,
    /// The share of those games in which it ranked ahead, a tie counting half.
    pub score: f64,
    low: f64,
    high: f64,
}

impl HeadToHead {
    /// `None` if the two never met.
    pub fn of(plan: &Plan, summary: &Summary, entrant: usize, staff_bot: &str) -> Option<Self> {
        let (mut total, mut substitutes) = (Meetings::default(), Vec::<(f64, f64)>::new());
        for (other, met) in summary.head_to_head.get(entrant)?.iter().enumerate() {
            if plan.entrants.get(other).and_then(|it| staff_name(plan, it)) == Some(staff_bot) {
                substitutes.extend(summary.substitutes.get(&(entrant, other)));
                total.ahead += met.ahead;
                total.level += met.level;
                total.behind += met.behind;
            }
        }
        let (played, tally) = (total.share()?, &summary.standings.tallies[entrant]);
        let change: f64 = substitutes.iter().map(|&(games, ahead)| ahead - games * played).sum();
        let left_out: f64 = substitutes.iter().map(|&(games, _)| games).sum();
        let score = played + change / (f64::from(total.games()) + left_out);
        // Copies of a staff bot may sit at one table, and that is still one game.
        let games = u64::from(total.games()).min(tally.games);
        // A game that only repeats another is no further evidence.
        let distinct = (games * tally.distinct_games()).checked_div(tally.games)?.max(1);
        let mean_square = (f64::from(total.ahead) + f64::from(total.level) / 4.0)
            / f64::from(total.games())
            + (score - played);
        let (low, high) = mean_interval(distinct, score, mean_square * distinct as f64);
        Some(Self { games, score, low, high })
    }
}

impl fmt::Display for HeadToHead {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { games, score, low, high } = self;
        let games = count(*games, "game");
        write!(formatter, "{score:.3} in {games} (95% interval {low:.3} to {high:.3})")
    }
}

/// The name of each staff bot, once.
pub fn staff_names(plan: &Plan) -> Vec<&str> {
    let first_copies = plan.entrants.iter().filter(|it| staff_name(plan, it) == Some(&it.name));
    first_copies.map(|it| &*it.name).collect()
}

/// A gauntlet fills large tables with copies such as `greedy#2`, which count as `greedy`.
fn staff_name<'a>(plan: &'a Plan, entrant: &'a Entrant) -> Option<&'a str> {
    if entrant.submitted || entrant.retired {
        return None;
    }
    let first = entrant.name.rsplit_once('#').and_then(|(name, _)| {
        plan.entrants.iter().find(|it| !it.submitted && it.name == name && it.bot == entrant.bot)
    });
    Some(&first.unwrap_or(entrant).name)
}
