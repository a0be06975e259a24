//! Whether the bot's turns narrow the solution down as fast as its rivals' do.

use dealer_games::analysis::Choice;

use super::{Example, Weakness, chance, evidence::Evidence, mean, positions::StudiedGame};
use crate::coach::cost::of_wasted_turns;

/// Returns what `seat` learnt from each turn to its next, as the logarithm of the factor by which
/// the true solution's probability grew. Turns with an error of logic are left out.
fn steps(game: &StudiedGame, seat: usize) -> impl Iterator<Item = f64> {
    // Stop at the first guess. It makes a hand public, so what is learnt next is not due to
    // anyone's questions.
    let first_guess = game.positions.iter().find(|it| matches!(it.choice, Choice::Guess { .. }));
    let last_round = first_guess.map_or(u32::MAX, |position| position.round);
    let turns = game.turns_of(seat).filter(move |position| position.round <= last_round);
    let pairs = turns.clone().zip(turns.skip(1)).filter(|(first, _)| !first.is_lapse);
    pairs.filter(|(first, _)| !first.was_provable).map(|(first, next)| {
        let [before, after] = [first, next].map(|it| it.facts.of_guess(&game.solution).max(1e-300));
        (after / before).ln()
    })
}

/// Returns how much the bot learnt in an average turn, and how much its rivals did.
fn paces(game: &StudiedGame) -> Option<(f64, f64)> {
    let mean = |steps: Vec<f64>| (!steps.is_empty()).then(|| mean(steps.into_iter()));
    let rivals = (0..game.seats).filter(|&seat| seat != game.seat);
    let rivals = mean(rivals.flat_map(|seat| steps(game, seat)).collect())?;
    Some((mean(steps(game, game.seat).collect())?, rivals))
}

pub fn weak_questions(games: &[StudiedGame]) -> Option<Weakness> {
    let paced: Vec<_> = games.iter().filter_map(|game| Some((game, paces(game)?))).collect();
    let gap = Evidence::of(paced.iter().map(|(_, (own, rivals))| rivals - own));
    let fair_share: f64 = games.iter().map(|game| 1.0 / game.seats as f64).sum();
    let shortfall = fair_share - games.iter().filter(|game| game.won).count() as f64;
    if !gap.is_clear() || shortfall <= 0.0 {
        return None;
    }
    let wasted = (gap.total / paced.iter().map(|(_, (_, rivals))| rivals).sum::<f64>()).min(1.0);
    let lost = || paced.iter().filter(|(game, _)| game.winner.is_some());
    let slow = || lost().filter(|(_, (own, rivals))| own < rivals);
    let (game, _) = slow().max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
    let winner = game.turns_of(game.winner?).next_back()?;
    let own = game.turns_of(game.seat).rfind(|position| position.round < winner.round)?;
    let [own_chance, winners] = [own, winner].map(|it| chance(it.facts.of_guess(&game.solution)));
    let detail = format!(
        "Your facts gave the solution a chance of {own_chance}; by round {}, seat {}'s gave it {winners}.",
        winner.round, winner.seat,
    );
    let cost: f64 = lost().map(|(game, _)| of_wasted_turns(wasted, game.seats)).sum();
    Some(Weakness {
        key: "weak_questions",
        games: slow().count(),
        cost: cost.min(shortfall),
        is_shared: false,
        phrase: format!("you learnt {} less from each turn than the others did", chance(wasted)),
        example: Example { game: game.number, seat: game.seat, round: own.round, detail },
    })
}
