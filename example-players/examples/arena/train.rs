//! Fits the weights of the master's features by natural policy gradient: each step plays a batch of
//! games, and regresses their rewards on how unusual the moves were in each feature.
//!
//! Each step also refits the last habit, the master's picture of strong players. With a fixed
//! picture, self-play would only learn to fool it, and be easy to read for anyone else.

use std::{collections::HashMap, sync::Arc};

use dealer_example_players::master::{Gradient, HABITS, Tuning, tally};
use dealer_sdk::Rng;

use crate::{
    Result,
    game::{self, Game, Wanted},
    habits,
    players::Players,
};

const BATCH: usize = 1000;
/// Regularisation that keeps a weight from changing while the games say little about it.
const RIDGE: f64 = 0.002;

#[derive(Clone, Copy)]
pub struct Pace {
    pub steps: usize,
    /// The size of a step.
    pub rate: f64,
    /// A move whose chance of losing is higher by this much is made e times less often. This keeps
    /// the choices mixed wherever that costs little.
    pub temperature: f64,
    /// The result is the mean of this many of the last steps, since bluffing and reading chase each
    /// other in circles.
    pub averaged: usize,
    /// The share of the counts for the last habit that is kept from one step to the next.
    pub memory: f64,
}

/// The players of a training game.
#[derive(Clone, Copy)]
pub struct Lineup<'a> {
    pub rival: &'a str,
    /// How many of the seats learn.
    pub learners: usize,
    /// Whether the rivals' choices are counted towards the last habit. In self-play, the learners'
    /// choices are.
    pub is_studied: bool,
}

/// Of every ten games, `pool` are against the quick rivals, up to five against the mirrors, three
/// against what the searches have found, and the rest are self-play. Against only the latest
/// exploiters, the master would fall for the earlier ones again.
pub fn master<G: Game>(players: &Players<G>, pace: Pace, pool: usize) -> Result<()> {
    let rivals = G::POOL.iter().map(|rival| rival.0).chain(G::HABITS).filter(|&it| it != "expert");
    let (learners, mut lineups) = (players.seats, Vec::new());
    let mut found = players.searched.iter().rev().map(String::as_str).cycle();
    for rival in rivals {
        let mut ten = vec![Lineup { rival, learners: 1, is_studied: false }; pool];
        let mirrors = players.mirrors.iter().take(5).map(|_| "any-mirror");
        let exploiters = mirrors.chain(found.by_ref().take(3));
        ten.extend(exploiters.map(|rival| Lineup {
            rival,
            learners: learners - 1,
            is_studied: rival == "any-mirror",
        }));
        ten.resize(10, Lineup { rival: "master", learners, is_studied: true });
        lineups.extend(ten);
    }
    let tuning = improve(players, &players.master, &lineups, pace)?;
    players.save("master", &tuning.write(G::model()))
}

pub fn improve<G: Game>(
    players: &Players<G>,
    start: &Tuning,
    lineups: &[Lineup],
    pace: Pace,
) -> Result<Tuning> {
    let mut learner = Learner {
        tuning: Arc::new(start.clone()),
        usual: HashMap::new(),
        counts: vec![[0.0; 2]; start.odds.len()],
    };
    let mut mean = Tuning { weights: vec![[0.0; 2]; start.weights.len()], ..start.clone() };
    let mut all_counts = learner.counts.clone();
    // Seeded by the weights, so that a second run plays new deals.
    let purpose = format!("{:?}", start.weights);
    for step in 0..pace.steps {
        let regression = learner.play(players, lineups, &game::rng(&purpose, step))?;
        let tuning = Arc::make_mut(&mut learner.tuning);
        habits::set_odds(tuning, HABITS - 1, &learner.counts);
        let weights = tuning.weights.as_flattened_mut();
        let changes = regression.solve(weights, pace.temperature);
        weights.iter_mut().zip(changes).for_each(|(it, change)| *it += (pace.rate * change) as f32);
        if step + pace.averaged >= pace.steps {
            let sums = mean.weights.as_flattened_mut().iter_mut();
            sums.zip(weights).for_each(|(sum, weight)| *sum += *weight / pace.averaged as f32);
            let sums = all_counts.as_flattened_mut().iter_mut();
            sums.zip(learner.counts.as_flattened()).for_each(|(sum, count)| *sum += count);
        }
        learner.counts.as_flattened_mut().iter_mut().for_each(|count| *count *= pace.memory);
    }
    eprintln!("won among rivals");
    habits::set_odds(&mut mean, HABITS - 1, &all_counts);
    Ok(mean)
}

struct Learner<'a> {
    tuning: Arc<Tuning>,
    /// The recent rewards against each rival in each seat, as a sum and a count.
    usual: HashMap<(&'a str, usize), (f64, f64)>,
    counts: Vec<[f64; 2]>,
}

impl<'a> Learner<'a> {
    /// Plays one batch.
    fn play<G: Game>(
        &mut self,
        players: &Players<G>,
        lineups: &[Lineup<'a>],
        seeds: &Rng,
    ) -> Result<Regression> {
        let features = self.tuning.weights.len();
        let mut regression = Regression::new(2 * features);
        let (mut wins, mut contests) = (0.0, 0.0);
        for &Lineup { rival, learners, is_studied } in lineups.iter().cycle().take(BATCH) {
            let rng = Rng::new(seeds.bits());
            let mut gradients = vec![None; players.seats];
            gradients[..learners]
                .fill_with(|| Some(Gradient::new(vec![[0.0; 2]; features].into())));
            gradients.rotate_right(rng.below(players.seats));
            let bots = gradients.iter().map(|gradient| match gradient {
                Some(_) => Ok(Players::<G>::tuned(&self.tuning, gradient.clone())),
                None => players.varied(rival, &rng),
            });
            let wanted = if is_studied { Wanted::Knowledge } else { Wanted::Ranks };
            let outcome = game::play::<G>(bots.collect::<Result<Vec<_>>>()?, &rng, wanted);
            let is_self_play = learners == players.seats;
            for table in
                outcome.knowledge.iter().filter(|it| is_self_play || gradients[it.seat].is_none())
            {
                tally(G::model(), table, &outcome.owners, &mut self.counts);
            }
            for (seat, gradient) in gradients.iter().enumerate() {
                let Some(gradient) = gradient else { continue };
                let (reward, (sum, count)) =
                    (outcome.reward(seat), self.usual.entry((rival, seat)).or_default());
                (*sum, *count) = (0.998 * *sum + reward, 0.998 * *count + 1.0);
                regression.add(gradient.borrow().as_flattened(), reward - *sum / *count);
                if !is_self_play {
                    (wins, contests) = (wins + f64::from(outcome.has_won(seat)), contests + 1.0);
                }
            }
        }
        eprint!("{:.0}% ", 100.0 * wins / f64::max(contests, 1.0));
        Ok(regression)
    }
}

/// The normal equations of a least-squares fit: a row for each input, with the target last.
struct Regression {
    rows: Vec<Vec<f64>>,
    samples: f64,
}

impl Regression {
    fn new(size: usize) -> Self {
        Self { rows: vec![vec![0.0; size + 1]; size], samples: 0.0 }
    }

    fn add(&mut self, inputs: &[f32], target: f64) {
        let all: Vec<_> = inputs.iter().copied().map(f64::from).chain([target]).collect();
        for (row, input) in self.rows.iter_mut().zip(&all) {
            row.iter_mut().zip(&all).for_each(|(sum, other)| *sum += input * other);
        }
        self.samples += 1.0;
    }

    /// The coefficients less `temperature` times the weights, by Gauss-Jordan elimination. The
    /// matrix is positive definite, so it needs no pivoting.
    fn solve(mut self, weights: &[f32], temperature: f64) -> Vec<f64> {
        let size = self.rows.len();
        for (index, row) in self.rows.iter_mut().enumerate() {
            let pull: f64 =
                row.iter().zip(weights).map(|(sum, &weight)| sum * f64::from(weight)).sum();
            row[size] -= temperature * pull;
            row[index] += 0.01 * row[index] + RIDGE * self.samples;
        }
        for index in 0..size {
            let pivot: Vec<_> =
                self.rows[index].iter().map(|it| it / self.rows[index][index]).collect();
            for row in &mut self.rows {
                let times = row[index];
                row.iter_mut().zip(&pivot).for_each(|(it, pivot)| *it -= times * pivot);
            }
            self.rows[index] = pivot;
        }
        self.rows.iter().map(|row| row[size]).collect()
    }
}
