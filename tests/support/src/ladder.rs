//! Large and simulated ladders, for tests and benchmarks.

use std::path::Path;

use dealer_games::seed::SeededRng;
use dealer_results::{
    Record,
    ladder::Ladder,
    schedule::ladder::{Contender, choose_pairings},
    stats::{Estimate, Place, Rankings},
};

/// Adds `games` games to a ladder. They are copies of played ones, with random bots in the seats.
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

/// How a simulated game ends.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// Every seat has a rank of its own.
    AllRanked,
    /// All but the winner share second place.
    OneWinner,
    /// Nine games in ten are draws.
    MostlyDraws,
    /// The last bot wins four games in five, but loses nine in ten to those of negative strength.
    Cycle,
}

/// Bots of known strengths. Each finishes after an exponential time, whose rate is e^strength.
#[derive(Clone)]
pub struct Simulation {
    pub strengths: Vec<f64>,
    contenders: Vec<Contender>,
    games: Vec<Vec<Place>>,
    seats: usize,
    ending: Ending,
}

fn uniform(rng: &mut SeededRng) -> f64 {
    (f64::from(rng.word()) + 0.5) / 2f64.powi(31)
}

impl Simulation {
    pub fn new(bots: usize, seats: usize, ending: Ending, rng: &mut SeededRng) -> Self {
        let (strengths, contenders, games) = Default::default();
        let mut simulation = Self { strengths, contenders, games, seats, ending };
        (0..bots).for_each(|_| simulation.add_bot(rng));
        simulation
    }

    /// The new bot's strength is normal, with a standard deviation of 174 rating points.
    pub fn add_bot(&mut self, rng: &mut SeededRng) {
        let (id, radius) = (self.strengths.len(), (-2.0 * uniform(rng).ln()).sqrt());
        self.strengths.push(radius * (std::f64::consts::TAU * uniform(rng)).cos());
        self.contenders.push(Contender { id, games: 0, cost: 1, meetings: Vec::new() });
        self.contenders.iter_mut().for_each(|one| one.meetings.resize(id + 1, 0));
    }

    fn strength_at(&self, bot: usize, seats: &[usize]) -> f64 {
        let opponent = seats.iter().find(|&&it| it != bot).map_or(0.0, |&it| self.strengths[it]);
        match self.ending {
            Ending::Cycle if bot + 1 == self.strengths.len() => {
                opponent + if opponent < 0.0 { -(9f64.ln()) } else { 4f64.ln() }
            }
            _ => self.strengths[bot],
        }
    }

    fn play(&mut self, seats: &[usize], rng: &mut SeededRng) {
        let time = |&bot: &usize| -uniform(rng).ln() / self.strength_at(bot, seats).exp();
        let times: Vec<f64> = seats.iter().map(time).collect();
        let last_rank = match self.ending {
            Ending::OneWinner => 2,
            Ending::MostlyDraws if uniform(rng) < 0.9 => 1,
            _ => u32::MAX,
        };
        let place = |(&bot, own): (&usize, &f64)| {
            let rank = 1 + times.iter().filter(|time| *time < own).count() as u32;
            Place { rank: rank.min(last_rank), bot: bot as u32 }
        };
        self.games.push(seats.iter().zip(&times).map(place).collect());
        for &own in seats {
            let contender = &mut self.contenders[own];
            contender.games += 1;
            seats.iter().filter(|&&it| it != own).for_each(|&it| contender.meetings[it] += 1);
        }
    }

    /// Plays at random tables, as a round robin does in the long run.
    pub fn play_uniformly(&mut self, games: usize, rng: &mut SeededRng) {
        for _ in 0..games {
            self.play(&rng.permutation(self.strengths.len())[..self.seats], rng);
        }
    }

    /// Plays at the tables that a ladder would choose.
    pub fn play_as_ladder(&mut self, mut games: usize, rng: &mut SeededRng) {
        while games > 0 {
            for pairing in
                choose_pairings(self.contenders.clone(), &[(0, self.seats)], games, 0, rng)
            {
                (0..pairing.games).for_each(|game| self.play(&pairing.seats_in(game), rng));
                games -= pairing.games;
            }
        }
    }

    /// The ratings, with the first bot as the anchor.
    pub fn estimates(&self) -> Vec<Estimate> {
        let mut rankings = Rankings::default();
        self.games.iter().for_each(|places| rankings.add_independent(places.iter().copied(), 1));
        rankings.rate_against(self.strengths.len(), &[0])
    }

    /// By how many places the ratings misplace the last bot.
    pub fn rank_error(&self) -> f64 {
        let rank = |all: &[f64]| all.iter().filter(|it| Some(*it) > all.last()).count();
        let ratings: Vec<f64> = self.estimates().iter().map(|it| it.rating).collect();
        rank(&ratings).abs_diff(rank(&self.strengths)) as f64
    }
}

/// The mean rank error of a newcomer among `bots` others at three seats, each with 200 games. The
/// first list is after each of `chosen` games of the ladder's choice, the second after each of
/// `uniform` games.
pub fn rank_errors(bots: usize, trials: u64, chosen: &[usize], uniform: &[usize]) -> [Vec<f64>; 2] {
    type Play = fn(&mut Simulation, usize, &mut SeededRng);
    let ways: [(Play, _); 2] =
        [(Simulation::play_as_ladder, chosen), (Simulation::play_uniformly, uniform)];
    let mut errors = [chosen, uniform].map(|stops| vec![0.0; stops.len()]);
    for trial in 0..trials {
        let rng = &mut SeededRng::new([1; 32], trial);
        let mut settled = Simulation::new(bots, 3, Ending::OneWinner, rng);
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
