//! Chooses a ladder's next games.
//!
//! The ladder is a round robin that never ends: the next table seats the versions that have met
//! least. A new version has met nobody, so it plays until it has caught up with the rest. Opponents
//! are never chosen by strength, because a bot that loses only to the weakest would then be ranked
//! too high.
//!
//! A slow bot's meetings count for more, so that the cores are shared by time and it cannot starve
//! the quick ones. It catches up once they have had their games.

use std::time::Duration;

use dealer_games::seed::SeededRng;

/// With fewer games than this, a version's rating is shown as provisional.
pub const PROVISIONAL_GAMES: u64 = 30;
/// All bots that think for less than this in a game count as equally quick. So their tables do not
/// depend on the clock, and a seed gives the same ladder.
const QUICK_GAME: Duration = Duration::from_millis(250);

/// A version that can be seated.
#[derive(Clone, Debug)]
pub struct Contender {
    pub id: usize,
    pub games: u64,
    /// How many quick games take as long as one of its own. It is at least 1.
    pub cost: u64,
    /// How many games it has shared with each of the contenders, in their order.
    pub meetings: Vec<u32>,
}

impl Contender {
    pub fn cost_of(time_per_game: Duration) -> u64 {
        1 + time_per_game.div_duration_f64(QUICK_GAME) as u64
    }
}

/// Versions that play some games in a row.
#[derive(Debug)]
pub struct Pairing {
    pub cell: usize,
    /// The versions in the first game. They move one seat along with each game.
    pub seats: Vec<usize>,
    pub games: usize,
}

impl Pairing {
    pub fn seats_in(&self, game: usize) -> Vec<usize> {
        let mut seats = self.seats.clone();
        seats.rotate_right(game % self.seats.len());
        seats
    }
}

/// Plans up to `games` games. `cells` has the index and the number of seats of each cell, and none
/// of them has more seats than there are contenders.
///
/// The plan ends early once a version's games have grown by half. A new version may turn out to be
/// faulty, and it can be left out only from the next plan on. It also ends once the last version has
/// reached `games_per_bot`.
pub fn choose_pairings(
    mut contenders: Vec<Contender>,
    cells: &[(usize, usize)],
    mut games: usize,
    games_per_bot: u64,
    rng: &mut SeededRng,
) -> Vec<Pairing> {
    let total = |one: &Contender| one.meetings.iter().map(|&it| u64::from(it)).sum();
    let mut totals: Vec<u64> = contenders.iter().map(total).collect();
    let limits: Vec<u64> = contenders.iter().map(|one| one.games * 3 / 2 + 6).collect();
    let is_done = |all: &[Contender]| all.iter().all(|one| one.games >= games_per_bot);
    let (mut pairings, was_done) = (Vec::new(), is_done(&contenders));
    while games > 0 && (was_done || !is_done(&contenders)) {
        let (cell, size) = cells[rng.below(cells.len())];
        // Among equals the first is taken, so the order is random.
        let mut unseated = rng.permutation(contenders.len());
        let mut seated: Vec<usize> = Vec::with_capacity(size);
        while seated.len() < size {
            let priority = |&place: &usize| {
                let (one, total) = (&contenders[unseated[place]], totals[unseated[place]]);
                let met: u64 = seated.iter().map(|&it| u64::from(one.meetings[it])).sum();
                // The table is made for the first version that is seated, and the rest are its opponents.
                let first = if seated.is_empty() {
                    (one.games >= games_per_bot).into()
                } else {
                    (met + 1) * one.cost
                };
                (first, total * one.cost, one.games * one.cost)
            };
            let Some(place) = (0..unseated.len()).min_by_key(priority) else { return pairings };
            seated.push(unseated.swap_remove(place));
        }
        if contenders[seated[0]].games >= limits[seated[0]] {
            break;
        }
        // Starting a process can cost more than a game, so versions with many games sit for longer.
        let is_quick = seated.iter().all(|&it| contenders[it].cost == 1);
        let rotations =
            if is_quick { (1 + contenders[seated[0]].games as usize / 300).min(4) } else { 1 };
        let length = (size * rotations).min(games);
        for &own in &seated {
            contenders[own].games += length as u64;
            totals[own] += (length * (size - 1)) as u64;
            for &other in seated.iter().filter(|&&other| other != own) {
                let met = &mut contenders[own].meetings[other];
                *met = met.saturating_add(length as u32);
            }
        }
        games -= length;
        rng.shuffle(&mut seated);
        let seats = seated.into_iter().map(|it| contenders[it].id).collect();
        pairings.push(Pairing { cell, seats, games: length });
    }
    pairings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(size: usize, games: u64, meetings: u32) -> Vec<Contender> {
        let meetings = |id| (0..size).map(|other| meetings * u32::from(other != id)).collect();
        (0..size).map(|id| Contender { id, games, cost: 1, meetings: meetings(id) }).collect()
    }

    #[test]
    fn a_new_version_sits_at_every_table_and_in_every_seat() {
        let mut all = field(20, 1000, 100);
        all.iter_mut().for_each(|one| one.meetings[7] = 0);
        all[7] = Contender { id: 7, games: 0, cost: 1, meetings: vec![0; 20] };
        let pairings = choose_pairings(all, &[(0, 3)], 300, 0, &mut SeededRng::new([0; 32], 0));
        assert_eq!(pairings.iter().map(|pairing| pairing.games).sum::<usize>(), 6);
        for pairing in pairings {
            assert!(
                (0..3).all(|seat| (0..pairing.games).any(|it| pairing.seats_in(it)[seat] == 7))
            );
        }
    }

    #[test]
    fn all_pairs_meet_about_equally_often() {
        for seats in [2, 3, 5] {
            let rng = &mut SeededRng::new([0; 32], 0);
            let mut met = [[0; 12]; 12];
            for pairing in choose_pairings(field(12, 10_000, 0), &[(0, seats)], 9000, 0, rng) {
                for &own in &pairing.seats {
                    pairing.seats.iter().for_each(|&other| met[own][other] += pairing.games);
                }
            }
            let even = 9000 * seats * (seats - 1) / (12 * 11);
            for (own, other) in (0..12).flat_map(|own| (0..own).map(move |other| (own, other))) {
                assert!(met[own][other].abs_diff(even) <= even / 5, "{seats} seats: {met:?}");
            }
        }
    }

    #[test]
    fn a_slow_version_gets_its_share_of_the_time_and_the_rest_of_its_games_last() {
        let mut all = field(6, 1000, 0);
        all[0].cost = 100;
        let pairings = choose_pairings(all, &[(0, 2)], 9000, 1400, &mut SeededRng::new([0; 32], 0));
        let games_of_slow = |some: &[Pairing]| -> usize {
            some.iter().filter(|it| it.seats.contains(&0)).map(|it| it.games).sum()
        };
        assert!((1..20).contains(&games_of_slow(&pairings[..100])));
        assert!((400..410).contains(&games_of_slow(&pairings)));
    }

    #[test]
    fn in_a_game_for_one_the_version_with_the_fewest_games_plays() {
        let mut all = field(3, 100, 0);
        all[1].games = 90;
        let pairings = choose_pairings(all, &[(0, 1)], 10, 0, &mut SeededRng::new([0; 32], 0));
        assert!(pairings.iter().all(|pairing| pairing.seats == [1]));
    }
}
