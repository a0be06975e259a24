//! Each card's chance of being in each place, in a form that can take in soft evidence.

use std::ops::Range;

use super::Sheet;

/// How many times the rows and columns are rescaled in turn. Further rounds would change a chance
/// by less than a hundredth.
const BALANCING_ROUNDS: usize = 6;
/// A card this likely is taken to be in the solution when the chance of a guess is worked out.
const NEARLY_SURE: f64 = 0.99;

/// The chances of every card. A place is the number of a seat, and the place after the last seat is
/// the solution.
#[derive(Clone, Debug)]
pub struct Chances {
    places: usize,
    /// By card, then by place.
    table: Vec<f32>,
    /// Each category's cards, and how many of them are in the solution.
    parts: Vec<(Range<usize>, usize)>,
}

impl Chances {
    /// `categories` are the places in the deck at which a new category begins.
    pub fn new(sheet: &Sheet, categories: &[usize]) -> Self {
        let rows = sheet.seats.iter().zip(&sheet.solution);
        let table = rows.flat_map(|(seats, solution)| seats.iter().chain([solution]));
        let starts = [0].into_iter().chain(categories.iter().copied());
        let ends = categories.iter().copied().chain([sheet.cards.len()]);
        let part = |(start, end)| {
            let hidden: f64 = sheet.solution[start..end].iter().sum();
            (start..end, hidden.round() as usize)
        };
        Self {
            places: sheet.seats.first().map_or(0, Vec::len) + 1,
            table: table.map(|&chance| chance as f32).collect(),
            parts: starts.zip(ends).map(part).collect(),
        }
    }

    /// The chance that `card` is in each place.
    pub fn of(&self, card: usize) -> &[f32] {
        &self.table[card * self.places..][..self.places]
    }

    pub fn in_solution(&self, card: usize) -> f64 {
        self.table[(card + 1) * self.places - 1].into()
    }

    /// Returns the chances after some evidence. `weigh` multiplies each card's row by how well each
    /// place explains the evidence. The result is rescaled until each card's chances add up to 1
    /// and each hand has its size again.
    #[must_use]
    pub fn weighed(&self, mut weigh: impl FnMut(usize, &mut [f32])) -> Self {
        let (mut after, sizes) = (self.clone(), self.column_sums());
        for (card, row) in after.table.chunks_mut(self.places).enumerate() {
            weigh(card, row);
            normalise(row);
        }
        let solution = self.places - 1;
        for _ in 0..BALANCING_ROUNDS {
            let mut scales = after.column_sums();
            for (scale, size) in scales.iter_mut().zip(&sizes) {
                *scale = size / scale.max(1e-9);
            }
            for (part, (cards, _)) in self.parts.iter().enumerate() {
                for card in cards.clone() {
                    let row = &mut after.table[card * self.places..][..self.places];
                    row[..solution].iter_mut().zip(&scales).for_each(|(cell, by)| *cell *= by);
                    row[solution] *= scales[solution + part];
                    normalise(row);
                }
            }
        }
        after
    }

    /// How many cards each seat is expected to hold, and then each category of the solution.
    fn column_sums(&self) -> Vec<f32> {
        let solution = self.places - 1;
        let mut sums = vec![0.0; solution + self.parts.len()];
        for (part, (cards, _)) in self.parts.iter().enumerate() {
            for row in cards.clone().map(|card| self.of(card)) {
                sums[..solution].iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell);
                sums[solution + part] += row[solution];
            }
        }
        sums
    }

    /// The likeliest cards of each category, in deck order.
    pub fn likeliest(&self) -> Vec<usize> {
        let best_of = |(cards, hidden): &(Range<usize>, usize)| {
            let mut cards: Vec<usize> = cards.clone().collect();
            cards.sort_by(|&a, &b| self.in_solution(b).total_cmp(&self.in_solution(a)));
            cards.truncate(*hidden);
            cards
        };
        let mut guess: Vec<usize> = self.parts.iter().flat_map(best_of).collect();
        guess.sort_unstable();
        guess
    }

    /// An estimate of the chance that `guess` is the solution, from the chances of single cards.
    pub fn of_guess(&self, guess: &[usize]) -> f64 {
        let chance: f64 = self.parts.iter().map(|part| self.of_part(part, guess)).product();
        if chance.is_finite() { chance.min(1.0) } else { 0.0 }
    }

    fn of_part(&self, (cards, hidden): &(Range<usize>, usize), guess: &[usize]) -> f64 {
        let (sure, open): (Vec<usize>, Vec<usize>) =
            cards.clone().partition(|&card| self.in_solution(card) > NEARLY_SURE);
        let of_sure = |&card: &usize| match guess.contains(&card) {
            true => self.in_solution(card),
            false => 1.0 - self.in_solution(card),
        };
        let of_sure: f64 = sure.iter().map(of_sure).product();
        let wanted = hidden.saturating_sub(sure.len());
        if wanted == 0 {
            return of_sure;
        }
        // A set's chance is taken to be in proportion to the product of its cards' weights. That is
        // exact for one card, and for cards that are all equally likely.
        let weight = |&card: &usize| {
            let chance = self.in_solution(card);
            chance / (1.0 - chance).powf(1.0 - 1.0 / wanted as f64)
        };
        let mut by_size = vec![0.0; wanted + 1];
        by_size[0] = 1.0;
        for weight in open.iter().map(weight) {
            (1..=wanted).rev().for_each(|size| by_size[size] += by_size[size - 1] * weight);
        }
        let own: f64 = open.iter().filter(|card| guess.contains(card)).map(weight).product();
        of_sure * own / by_size[wanted]
    }
}

fn normalise(row: &mut [f32]) {
    let sum = row.iter().sum::<f32>().max(1e-30);
    row.iter_mut().for_each(|cell| *cell /= sum);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Five cards, of which one seat holds three.
    fn even() -> Chances {
        let (cards, solution) = (vec![String::new(); 5], vec![0.4; 5]);
        Chances::new(&Sheet { cards, solution, seats: vec![vec![0.6]; 5], exact: true }, &[])
    }

    #[test]
    fn equally_likely_guesses_share_the_chance() {
        assert!((even().of_guess(&[1, 3]) - 0.1).abs() < 1e-6);
    }

    #[test]
    fn evidence_about_some_cards_moves_the_others() {
        let read = even().weighed(|card, row| row[0] *= if card >= 3 { 1e-4 } else { 1.0 });
        assert_eq!(read.likeliest(), [3, 4]);
        assert!(read.of_guess(&[3, 4]) > 0.9 && read.in_solution(0) < 0.1, "{read:?}");
    }
}
