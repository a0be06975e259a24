//! Finds weaknesses of strategy, which decide games between bots that make no error of logic.
//!
//! No single move shows such a weakness, so each is looked for over many games. It is reported only
//! if it is unlikely to be chance and costs enough games to matter.

mod evidence;
mod gambles;
mod habits;
mod leaks;
mod pace;
mod positions;
mod signs;

use evidence::Evidence;
use positions::Position;

pub use positions::StudiedGame;

/// A weakness that costs a smaller share of the games is not reported.
const MIN_COST_SHARE: f64 = 0.03;
/// The rivals count as sharing a weakness if theirs is at least this fraction of the bot's.
const SHARED_WEAKNESS_RATIO: f64 = 0.7;

/// A weakness of strategy. Its counts refer to the games studied, which may be a sample.
pub struct Weakness {
    pub key: &'static str,
    /// In how many lost games it showed.
    pub games: usize,
    /// How many more games the bot might have won without it.
    pub cost: f64,
    /// Whether the rivals have it too. Fixing it would then gain games, but it is not why the bot
    /// loses.
    pub is_shared: bool,
    /// Completes the sentence "In 20% of the games that you lost, …".
    pub phrase: String,
    pub example: Example,
}

pub struct Example {
    pub game: u32,
    pub seat: usize,
    pub round: u32,
    pub detail: String,
}

pub fn weaknesses(games: &[StudiedGame]) -> Vec<Weakness> {
    let foresight = |of_own: bool| {
        Evidence::of(
            games
                .iter()
                .map(|game| game.turns_by(of_own).map(|position| foresight(game, position)).sum()),
        )
    };
    let (reads, rivals_read) = (foresight(true).is_clear(), foresight(false).is_likely());
    let mut found = gambles::missed(games, reads, rivals_read);
    found.extend(gambles::rash(games));
    if rivals_read {
        found.extend(leaks::find(games, reads));
    }
    let matters = |weakness: &Weakness| weakness.cost >= MIN_COST_SHARE * games.len() as f64;
    found.retain(matters);
    // Rivals that draw conclusions from choices also learn faster. If that has been reported, the
    // bot's slower pace is not a separate weakness.
    if !rivals_read || found.is_empty() {
        found.extend(pace::weak_questions(games).filter(matters));
    }
    found
}

/// Returns how many more of the named cards were in the solution than the seat's facts predict. It
/// averages zero for a bot that uses only the facts.
fn foresight(game: &StudiedGame, position: &Position) -> f64 {
    let surprise = |&card: &usize| {
        f64::from(u8::from(game.solution.contains(&card))) - position.facts.in_solution(card)
    };
    position.named().iter().map(surprise).sum()
}

/// Returns the mean, or zero if there are no figures.
fn mean(figures: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = figures.fold((0.0, 0.0), |(sum, count), figure| (sum + figure, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// Formats a probability as a percentage. It is never rounded to 0% or 100%.
fn chance(chance: f64) -> String {
    match (chance * 100.0).round() {
        ..1.0 => "under 1%".to_owned(),
        100.0.. => "over 99%".to_owned(),
        percent => format!("{percent}%"),
    }
}
