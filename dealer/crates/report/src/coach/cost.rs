//! Estimates what a mistake cost, in games.

/// Estimates the chance that a lost game would have been won if this `share` of the bot's turns had
/// not been wasted. Games are usually close, so even a few wasted turns often put the result in
/// doubt. The bot is assumed to win one in `seats` of those games.
pub fn of_wasted_turns(share: f64, seats: usize) -> f64 {
    (1.0 - (1.0 - share.min(1.0)).powi(3)) / seats as f64
}

/// The sentence that ends a finding.
pub fn in_words(cost: f64, reviewed: usize) -> String {
    match cost.round() {
        _ if cost == 0.0 => "That cost you no game.".to_owned(),
        0.0 => "That cost you less than one game.".to_owned(),
        games => format!(
            "That cost you about {games} of {}.",
            dealer_common::text::count(reviewed, "game")
        ),
    }
}
