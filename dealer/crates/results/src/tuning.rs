//! What came of a sweep or a search of a bot's parameters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Number;

/// `tuning.json`, and what `--format json` prints. Scripts depend on every field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub format: u32,
    pub game: String,
    pub seed: String,
    /// The bot's command, with its placeholders.
    pub command: String,
    pub against: Vec<String>,
    /// The games of all rounds and of the confirmation.
    pub games: u64,
    /// How many of those games an opponent forfeited.
    pub opponent_forfeits: u64,
    /// In the order in which the values were given. A search has one for each round, and then its
    /// two finalists.
    pub variants: Vec<Variant>,
    /// Only a search has these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<SearchedRange>,
    /// `None` if the sweep was interrupted.
    pub confirmation: Option<Confirmation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    /// Its values: "0.3", or "depth=2 greed=0.3".
    pub name: String,
    pub command: String,
    pub games: u64,
    pub wins: u64,
    /// The games that it forfeited, by kind of fault.
    pub faults: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub score: Score,
    /// The round after which it was shown to be worse than the leader, if it was.
    pub dropped_in_round: Option<u32>,
    /// The round of a search that had its centre here. The games are those of all its variants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
}

/// One parameter of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchedRange {
    /// The name of its placeholder.
    pub name: String,
    pub low: Number,
    pub high: Number,
    /// Its value at the start, and after each round.
    pub path: Vec<Number>,
    /// Its value in the confirmation's best, or `None` if the search was interrupted.
    pub best: Option<Number>,
}

/// A mean score with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Score {
    pub score: f64,
    pub score_low: f64,
    pub score_high: f64,
}

/// The two best variants of the search, on deals that took no part in choosing them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confirmation {
    pub verdict: Verdict,
    /// How many games each of the two played.
    pub games: u64,
    /// How many of those games were distinct, if the rest only repeated them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct_games: Option<u64>,
    pub best: Finalist,
    pub runner_up: Finalist,
    /// The best's score less the runner-up's, with its 95% interval.
    pub difference: f64,
    pub difference_low: f64,
    pub difference_high: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finalist {
    pub name: String,
    pub command: String,
    #[serde(flatten)]
    pub score: Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The search's leader beat its runner-up again.
    Confirmed,
    /// The runner-up beat the leader, and is now called the best.
    Overturned,
    Undecided,
}
