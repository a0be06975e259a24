//! Chooses the suggestion whose answer is expected to tell most about the solution.
//!
//! It uses each card's exact probabilities, and treats the places of the three cards as
//! independent.

use super::setup::Setup;

/// How many of a category's likeliest cards are tried.
const SHORTLIST: usize = 9;
/// The value of learning who holds a card, relative to that of learning whether it is in the
/// solution.
const HOLDER_WORTH: f64 = 0.1;

/// For each card, `chances` has its probability of being in each hand, and then of being in the
/// solution.
pub fn best_suggestion(
    setup: &Setup,
    chances: &[Vec<f64>],
    suggester: usize,
    room: Option<usize>,
) -> [usize; 3] {
    let seats = setup.seats();
    // Reorder each card's probabilities: the other seats in the order in which they are asked, then
    // the suggester's and the face-up cards together, then the solution.
    let asked = |row: &Vec<f64>| -> Vec<f64> {
        let others = (1..seats).map(|step| row[(suggester + step) % seats]);
        others.chain([row[suggester] + row[seats], row[seats + 1]]).collect()
    };
    let rows: Vec<Vec<f64>> = chances.iter().map(asked).collect();
    let [people, weapons, locations] = setup.layout.categories.clone().map(|category| {
        let mut cards: Vec<usize> = category.clone().collect();
        cards.sort_by(|&a, &b| rows[b][seats].total_cmp(&rows[a][seats]));
        cards.truncate(SHORTLIST);
        // Also try a card that no other player can show, since it forces an answer about the other
        // two.
        cards.extend(category.into_iter().find(|&card| rows[card][seats - 1] == 1.0));
        cards
    });
    let locations = room.map_or(locations, |room| vec![room]);
    let mut best = (f64::MIN, [0; 3]);
    for &person in &people {
        for &weapon in &weapons {
            for &location in &locations {
                let cards = [person, weapon, location];
                let value =
                    (0..3).map(|kind| information_about(kind, cards.map(|it| &*rows[it]))).sum();
                // The small margin keeps rounding errors from breaking ties.
                if value > best.0 + 1e-9 {
                    best = (value, cards);
                }
            }
        }
    }
    best.1
}

/// Returns the expected information that the answer gives about the suggestion's card of category
/// `kind`.
fn information_about(kind: usize, rows: [&[f64]; 3]) -> f64 {
    let (own, others) = (rows[kind], [rows[(kind + 1) % 3], rows[(kind + 2) % 3]]);
    let asked = own.len() - 2;
    let after = |row: &[f64], turn: usize| row[turn + 1..].iter().sum::<f64>();
    let mut left = 0.0;
    for turn in 0..asked {
        let [a, b] = others.map(|row| row[turn]);
        let [not_a, not_b] = others.map(|row| after(row, turn));
        // Here the seat shows one of the other two cards. A seat that has a choice is assumed to
        // pick at random.
        for (shown, rival, not_rival) in [(a, b, not_b), (b, a, not_a)] {
            let mut joint: Vec<f64> =
                own[turn..].iter().map(|place| place * shown * (not_rival + rival / 2.0)).collect();
            joint[0] = own[turn] * shown * (not_rival / 2.0 + rival / 3.0);
            left += entropy(&joint);
        }
    }
    let silence: f64 = others.map(|row| after(row, asked - 1)).iter().product();
    entropy(own) - left - silence * entropy(&own[asked..])
}

/// The entropy of a card's place, times the sum of `chances`. The last place is the solution.
fn entropy(chances: &[f64]) -> f64 {
    let total: f64 = chances.iter().sum();
    let bits = |chance: f64| if chance > 0.0 { chance * (total / chance).log2() } else { 0.0 };
    let hidden = chances[chances.len() - 1];
    bits(hidden)
        + bits(total - hidden)
        + HOLDER_WORTH * chances.iter().copied().map(bits).sum::<f64>()
}
