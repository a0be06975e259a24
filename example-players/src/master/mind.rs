//! The master's state in one game, and how it draws a move from its candidates.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use dealer_sdk::Rng;

use super::{Belief, Knowledge, Model, Tuning, habits::Reading};

/// For fitting: how the logarithm of the chance of the moves made changes with each weight.
pub type Gradient = Rc<RefCell<Vec<[f32; 2]>>>;

pub struct Mind {
    pub knowledge: Knowledge,
    model: &'static Model,
    tuning: Arc<Tuning>,
    /// Whether to keep the tuning, whatever the number of seats.
    is_custom: bool,
    gradient: Option<Gradient>,
    readings: Vec<Reading>,
    rounds_read: usize,
}

impl Mind {
    pub fn new(model: &'static Model) -> Self {
        Self { is_custom: false, ..Self::custom(model, model.tuning(2), None) }
    }

    /// Makes a mind that plays with `tuning` instead of the built-in numbers, and adds to
    /// `gradient` as it plays.
    pub fn custom(model: &'static Model, tuning: Arc<Tuning>, gradient: Option<Gradient>) -> Self {
        let (knowledge, readings) = Default::default();
        Self { knowledge, model, tuning, is_custom: true, gradient, readings, rounds_read: 0 }
    }

    /// Forgets the last game.
    pub fn start(&mut self, knowledge: Knowledge) {
        if !self.is_custom {
            self.tuning = self.model.tuning(knowledge.seats());
        }
        (self.knowledge, self.readings, self.rounds_read) = (knowledge, Vec::new(), 0);
    }

    /// The current belief. The known facts must not contradict each other.
    pub fn belief(&mut self) -> Belief {
        let Self { knowledge, readings, .. } = self;
        for (index, round) in knowledge.rounds.iter().enumerate().skip(self.rounds_read) {
            if round.asker == knowledge.seat {
                continue;
            }
            let place =
                readings.iter().position(|it| it.seat == round.asker).unwrap_or_else(|| {
                    readings.push(Reading::new(knowledge, round.asker));
                    readings.len() - 1
                });
            readings[place].read(
                knowledge,
                round,
                &(self.model.cues)(knowledge, index),
                &self.tuning,
            );
        }
        self.rounds_read = knowledge.rounds.len();
        Belief::new(knowledge, readings, &self.tuning)
    }

    /// Draws one of `candidates`, which must not be empty, and returns its index. A candidate is
    /// its features for this `decision` of the model, and its chance grows exponentially with their
    /// weighted sum. `stage` runs from 0 at the start of a game to 1 at the end.
    pub fn choose<const N: usize>(
        &self,
        decision: usize,
        stage: f32,
        candidates: &[[f32; N]],
        rng: &Rng,
    ) -> usize {
        debug_assert_eq!(self.model.decisions[decision].len(), N);
        let first: usize = self.model.decisions[..decision].iter().map(|names| names.len()).sum();
        let weights: [f32; N] = std::array::from_fn(|feature| {
            let [start, change] = self.tuning.weights[first + feature];
            start + stage * change
        });
        let score = |features: &[f32; N]| features.iter().zip(weights).map(|(a, b)| a * b).sum();
        let mut chances: Vec<f32> = candidates.iter().map(score).collect();
        debug_assert!(chances.iter().all(|score| score.is_finite()), "{candidates:?}");
        let best = chances.iter().copied().fold(f32::MIN, f32::max);
        chances.iter_mut().for_each(|chance| *chance = (*chance - best).max(-30.0).exp());
        let total: f32 = chances.iter().sum();
        let mut left = rng.fraction() as f32 * total;
        let is_drawn = |chance: &f32| {
            left -= chance;
            left <= 0.0
        };
        let drawn = chances.iter().position(is_drawn).unwrap_or(0);

        if let Some(gradient) = &self.gradient {
            let mut surprise = candidates[drawn];
            for (features, chance) in candidates.iter().zip(chances) {
                let share = chance / total;
                surprise
                    .iter_mut()
                    .zip(features)
                    .for_each(|(sum, feature)| *sum -= share * feature);
            }
            for (sum, surprise) in gradient.borrow_mut()[first..].iter_mut().zip(surprise) {
                *sum = [sum[0] + surprise, sum[1] + stage * surprise];
            }
        }
        drawn
    }

    /// Which of `options` to show to `asker`. A card that it has seen tells it nothing; among others
    /// the choice is a `decision` of the model, by these `features`.
    pub fn show<const N: usize>(
        &self,
        decision: usize,
        asker: usize,
        options: &[usize],
        features: impl Fn(usize) -> [f32; N],
        rng: &Rng,
    ) -> usize {
        options.iter().position(|&card| self.knowledge.has_seen(asker, card)).unwrap_or_else(|| {
            let candidates: Vec<_> = options.iter().map(|&card| features(card)).collect();
            self.choose(decision, 0.0, &candidates, rng)
        })
    }
}
