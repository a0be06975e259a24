//! Large and simulated ladders, for tests and benchmarks.

use std::path::Path;

use dealer_engine::ladder::Ladder;
use dealer_games::seed::SeededRng;
use dealer_results::{
    Record,
    schedule::ladder::{Contender, choose_tables},
    stats::{Estimate, Pair, PairTotals, PairwiseFit, Tally},
};

/// Adds so many games, by giving some that have been played to random tables of the bots.
pub fn fill(dir: &Path, games: u32) {
    let ladder = Ladder::open(dir).expect("a ladder");
    let samples = ladder.latest_games(None, 200).expect("games");
    let bots = ladder.bots().expect("bots");
    let mut ids: Vec<usize> = bots.iter().filter_map(|bot| bot.playing).collect();
    let (mut rng, last) = (SeededRng::new([0; 32], 0), samples[0].record.number);
    let mut records = (last + 1..=last + games).map(|number| {
        let sample = samples[rng.below(samples.len())].record.clone();
        for seat in 0..sample.seats.len() {
            let other = seat + rng.below(ids.len() - seat);
            ids.swap(seat, other);
        }
        Record { number, seats: ids[..sample.seats.len()].to_vec(), ..sample }
    });
    for _ in 0..games.div_ceil(50_000) {
        ladder.record(&Vec::from_iter(records.by_ref().take(50_000))).expect("room for games");
    }
    ladder.catch_up().expect("ratings");
}

/// Bots of known strengths. Each finishes after an exponential time, whose rate is e^strength.
#[derive(Clone)]
pub struct Simulation {
    pub strengths: Vec<f64>,
    pub tallies: Vec<Tally>,
    pairs: PairTotals,
    seats: usize,
    /// If not, all but the winner share second place.
    ranks_all: bool,
}

fn uniform(rng: &mut SeededRng) -> f64 {
    (f64::from(rng.word()) + 0.5) / 2f64.powi(31)
}

impl Simulation {
    pub fn new(bots: usize, seats: usize, ranks_all: bool, rng: &mut SeededRng) -> Self {
        let (strengths, tallies, pairs) = Default::default();
        let mut simulation = Self { strengths, tallies, pairs, seats, ranks_all };
        (0..bots).for_each(|_| simulation.add_bot(rng));
        simulation
    }

    /// Its strength is normal, with a standard deviation of 174 rating points.
    pub fn add_bot(&mut self, rng: &mut SeededRng) {
        let radius = (-2.0 * uniform(rng).ln()).sqrt();
        self.strengths.push(radius * (std::f64::consts::TAU * uniform(rng)).cos());
        self.tallies.push(Tally::default());
    }

    fn play(&mut self, seats: Vec<usize>, rng: &mut SeededRng) {
        let time = |&bot: &usize| -uniform(rng).ln() / self.strengths[bot].exp();
        let times: Vec<f64> = seats.iter().map(time).collect();
        let last = if self.ranks_all { u32::MAX } else { 2 };
        let rank = |own: &f64| (1 + times.iter().filter(|it| *it < own).count() as u32).min(last);
        let ranks: Vec<u32> = times.iter().map(rank).collect();
        let winners = (0..seats.len()).filter(|&seat| ranks[seat] == 1).collect();
        let (points, faults, times, play) = Default::default();
        let (number, rounds, cell, deal, edition) = Default::default();
        let record = Record {
            number,
            seats,
            ranks,
            winners,
            rounds,
            points,
            faults,
            cell,
            deal,
            edition,
            times,
            play,
        };
        self.pairs.add(&record);
        record
            .seats
            .iter()
            .enumerate()
            .for_each(|(seat, &bot)| self.tallies[bot].add(&record, seat));
    }

    /// Every table is equally likely.
    pub fn play_uniformly(&mut self, games: usize, rng: &mut SeededRng) {
        for _ in 0..games {
            self.play(rng.permutation(self.strengths.len())[..self.seats].to_vec(), rng);
        }
    }

    /// At the tables that a ladder would choose.
    pub fn play_as_ladder(&mut self, mut games: usize, rng: &mut SeededRng) {
        while games > 0 {
            let PairwiseFit { strengths, precisions, .. } = self.fit();
            let contender = |id: usize| Contender {
                id,
                games: self.tallies[id].games,
                strength: strengths[id],
                variance: 1.0 / precisions[id],
                is_anchor: id == 0,
            };
            let contenders: Vec<_> = (0..strengths.len()).map(contender).collect();
            for table in choose_tables(&contenders, &[(0, self.seats)], games.min(500), rng) {
                (0..table.games).for_each(|game| self.play(table.seats_in(game), rng));
                games -= table.games;
            }
        }
    }

    fn fit(&self) -> PairwiseFit {
        let pairs =
            self.pairs.0.iter().map(|(&(own, other), &met)| (own as u32, other as u32, met));
        PairwiseFit::new(self.strengths.len(), &pairs.collect::<Vec<Pair>>())
    }

    /// Anchored on the first bot.
    pub fn estimates(&self) -> Vec<Estimate> {
        self.fit().estimates(&self.tallies, &[0])
    }

    /// By how many places the ratings misplace the last bot.
    pub fn rank_error(&self) -> f64 {
        let rank = |all: &[f64]| all.iter().filter(|it| Some(*it) > all.last()).count();
        rank(&self.fit().strengths).abs_diff(rank(&self.strengths)) as f64
    }
}

/// The mean rank error of a newcomer among so many `bots` at three seats, each with 200 games. The
/// first list is after each of `chosen` games of the ladder's choice, the second after each of
/// `uniform` games.
pub fn rank_errors(bots: usize, trials: u64, chosen: &[usize], uniform: &[usize]) -> [Vec<f64>; 2] {
    type Play = fn(&mut Simulation, usize, &mut SeededRng);
    let ways: [(Play, _); 2] =
        [(Simulation::play_as_ladder, chosen), (Simulation::play_uniformly, uniform)];
    let mut errors = [chosen, uniform].map(|stops| vec![0.0; stops.len()]);
    for trial in 0..trials {
        let rng = &mut SeededRng::new([1; 32], trial);
        let mut settled = Simulation::new(bots, 3, false, rng);
        settled.play_uniformly(bots * 200 / 3, rng);
        settled.add_bot(rng);
        for ((play, stops), errors) in ways.iter().zip(&mut errors) {
            let (mut simulation, mut played) = (settled.clone(), 0);
            for (&stop, error) in stops.iter().zip(errors) {
                play(&mut simulation, stop - std::mem::replace(&mut played, stop), rng);
                *error += simulation.rank_error() / trials as f64;
            }
        }
    }
    errors
}
