//! Chooses a ladder's next games, where they tell most.
//!
//! A table is made for the version whose rank a game would settle most. It gets opponents of about
//! its own strength, since a foregone result tells nothing.

use dealer_games::seed::SeededRng;

/// A version with fewer games goes before all others.
pub const PROVISIONAL_GAMES: u64 = 30;
/// Every opponent keeps this much weight, which ties the ends of the scale together.
const MIN_CLOSENESS: f64 = 0.03;

/// A version that can be seated.
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    pub id: usize,
    pub games: u64,
    /// In log-odds.
    pub strength: f64,
    pub variance: f64,
    pub is_anchor: bool,
}

/// Games that one worker plays in a row with the same processes.
#[derive(Debug)]
pub struct Table {
    pub cell: usize,
    /// The versions in the first game. They move one seat along with each game.
    pub seats: Vec<usize>,
    pub games: usize,
}

impl Table {
    pub fn seats_in(&self, game: usize) -> Vec<usize> {
        let mut seats = self.seats.clone();
        seats.rotate_right(game % self.seats.len());
        seats
    }
}

/// Up to `most` games: fewer, if the ratings ought to be fitted again before then. `cells` has the
/// index and the seats of each cell, none with more seats than there are contenders.
pub fn choose_tables(
    contenders: &[Contender],
    cells: &[(usize, usize)],
    mut most: usize,
    rng: &mut SeededRng,
) -> Vec<Table> {
    let stakes: Vec<f64> = contenders.iter().map(|one| stake(one, contenders)).collect();
    let mut games: Vec<u64> = contenders.iter().map(|one| one.games).collect();
    let mut tables = Vec::new();
    while most > 0 {
        let need = |it: usize| stakes[it] / (games[it] + 1) as f64;
        let urgency = |it: usize| (games[it] < PROVISIONAL_GAMES, need(it));
        let neediest = (0..games.len()).reduce(|a, b| if urgency(b) > urgency(a) { b } else { a });
        let has_outgrown_its_rating = |it: usize| games[it] >= contenders[it].games * 3 / 2 + 6;
        let Some(focus) = neediest.filter(|&it| !has_outgrown_its_rating(it)) else { break };

        let (cell, size) = cells[rng.below(cells.len())];
        let weight = |it: usize| closeness(&contenders[focus], &contenders[it]) * need(it);
        let mut weights: Vec<f64> = (0..games.len()).map(weight).collect();
        let mut seated = vec![focus];
        while seated.len() < size {
            weights[seated[seated.len() - 1]] = 0.0;
            seated.push(draw(&weights, rng));
        }
        rng.shuffle(&mut seated);
        // Starting a process can cost more than a game, so settled versions sit for longer.
        let length = (size * (1 + games[focus] as usize / 300).min(4)).min(most);
        seated.iter().for_each(|&it| games[it] += length as u64);
        most -= length;
        let seats = seated.into_iter().map(|it| contenders[it].id).collect();
        tables.push(Table { cell, seats, games: length });
    }
    tables
}

/// Grows with the number of others from which a version cannot yet be told. An anchor's rating
/// matters to everyone.
fn stake(own: &Contender, all: &[Contender]) -> f64 {
    let doubt = |other: &Contender| {
        (-0.5 * (own.strength - other.strength).powi(2) / (own.variance + other.variance)).exp()
    };
    all.iter().map(doubt).sum::<f64>().sqrt() * if own.is_anchor { 1.5 } else { 1.0 }
}

/// 1 for an even match, and nearly 0 for a foregone one. A gap counts for less while it is unsure.
fn closeness(own: &Contender, other: &Contender) -> f64 {
    let gap = (own.strength - other.strength) / (1.0 + own.variance + other.variance).sqrt();
    (gap / 2.0).cosh().powi(-4).max(MIN_CLOSENESS)
}

/// An index, with a chance in proportion to its weight.
fn draw(weights: &[f64], rng: &mut SeededRng) -> usize {
    let mut left = weights.iter().sum::<f64>() * f64::from(rng.word()) / 2f64.powi(31);
    let mut chosen = 0;
    for (index, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        (chosen, left) = (index, left - weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settled(id: usize, strength: f64) -> Contender {
        Contender { id, games: 1000, strength, variance: 0.004, is_anchor: false }
    }

    #[test]
    fn a_new_version_sits_at_every_table_and_in_every_seat() {
        let mut all: Vec<_> = (0..20).map(|id| settled(id, 0.0)).collect();
        all[7] = Contender { games: 0, variance: 4.0, ..all[7] };
        let tables = choose_tables(&all, &[(0, 3)], 1000, &mut SeededRng::new([0; 32], 0));
        assert_eq!(tables.len(), 2);
        for table in tables {
            assert!((0..3).all(|seat| (0..table.games).any(|it| table.seats_in(it)[seat] == 7)));
        }
    }

    #[test]
    fn opponents_are_mostly_of_like_strength() {
        let all: Vec<_> = (0..20).map(|id| settled(id, if id < 10 { 0.0 } else { 4.0 })).collect();
        let tables = choose_tables(&all, &[(0, 2)], 3001, &mut SeededRng::new([0; 32], 0));
        assert_eq!(tables.iter().map(|table| table.games).sum::<usize>(), 3001);
        assert!(tables.iter().all(|table| table.seats[0] != table.seats[1]));
        let uneven = tables.iter().filter(|it| (it.seats[0] < 10) != (it.seats[1] < 10)).count();
        assert!((1..tables.len() / 10).contains(&uneven), "{uneven} of {}", tables.len());
    }
}
