//! Fits the master's model of each habit, by counting which cards players with that habit name.

use dealer_example_players::master::{HABITS, ROLES, Tuning, tally};

use crate::{
    Result,
    game::{self, Game, Wanted},
    players::Players,
};

/// The odds of a habit are kept within this factor of 1.
const SUREST: f64 = 200.0;
/// The odds of a seldom-seen state are pulled towards those of its role over all states, with this
/// weight.
const PRIOR: f64 = 3.0;
/// The expert is slow, so it plays this many times fewer games.
const SLOW: usize = 10;

/// Fits the habits in `names`, or all if there are none.
pub fn fit<G: Game>(players: Players<G>, games: usize, names: &[&str]) -> Result<()> {
    let model = G::model();
    if let Some(name) = names.iter().find(|name| !model.habits.contains(name)) {
        return Err(format!("`{name}` is not one of the habits {}", model.habits.join(", ")));
    }
    let mut tuning = Tuning::clone(&players.master);
    // The first habit is to choose blindly, which needs no fitting.
    for habit in (1..HABITS).filter(|&it| names.is_empty() || names.contains(&model.habits[it])) {
        let player = G::HABITS.get(habit - 1).unwrap_or(&"master");
        let games = if *player == "expert" { games / SLOW } else { games };
        set_odds(&mut tuning, habit, &count(&players, player, games)?);
    }
    players.save("master", &tuning.write(model))
}

/// Turns what [`tally`] counted into the odds of a habit.
pub fn set_odds(tuning: &mut Tuning, habit: usize, counts: &[[f64; 2]]) {
    for role in 0..ROLES.len() {
        let cells = || counts.iter().enumerate().skip(role).step_by(ROLES.len());
        let total = |side: usize| 0.5 + cells().map(|(_, pair)| pair[side]).sum::<f64>();
        let (all_named, all_passed) = (total(0), total(1));
        let lean = PRIOR / (all_named + all_passed);
        for (index, [named, passed]) in cells() {
            let odds = (named + lean * all_named) / (passed + lean * all_passed);
            tuning.odds[index][habit] = odds.clamp(1.0 / SUREST, SUREST) as f32;
        }
    }
}

fn count<G: Game>(players: &Players<G>, player: &str, games: usize) -> Result<Vec<[f64; 2]>> {
    let mut counts = vec![[0.0; 2]; players.master.odds.len()];
    for number in 0..games {
        let rng = game::rng("habits", number);
        // A master ends games early, so half of them are played without one.
        let (seat, odd_one) = (rng.below(players.seats), [player, "master"][number % 2]);
        let outcome =
            game::play::<G>(players.table(seat, odd_one, player, &rng)?, &rng, Wanted::Knowledge);
        for table in
            outcome.knowledge.iter().filter(|table| table.seat != seat || odd_one == player)
        {
            tally(G::model(), table, &outcome.owners, &mut counts);
        }
    }
    Ok(counts)
}
