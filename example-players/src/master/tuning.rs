//! The master's fitted numbers, and the text files that hold them.

use std::{fmt::Write, slice, sync::Arc};

use super::Knowledge;

pub const HABITS: usize = 8;
pub type PerHabit = [f32; HABITS];

/// What a card is to the seat that may name it: its own, in the solution, with a seat that has not
/// shown it, with a seat that has, or with the very seat that it asks, which has shown it.
pub const ROLES: [&str; 5] = ["own", "hidden", "unseen", "seen", "repeat"];

/// What everyone knows about a card when a seat chooses.
#[derive(Clone, Copy)]
pub struct Cue {
    /// A number for the card's public past; the game defines it.
    pub state: usize,
    /// The chance that a blind choice of as many cards includes this one; neither 0 nor 1.
    pub blind: f32,
}

/// What a game tells the master about itself.
pub struct Model {
    /// The kinds of player that the master tells apart. The first chooses at random, and the last
    /// is the master itself.
    pub habits: [&'static str; HABITS],
    /// The number of states that a [`Cue`] can have.
    pub states: usize,
    /// The cue of each card at the round with this index. A card without one tells nothing.
    pub cues: fn(&Knowledge, usize) -> Vec<Option<Cue>>,
    /// For each kind of decision, the names of its features.
    pub decisions: &'static [&'static [&'static str]],
    /// The numbers for two seats, for three, and for more.
    pub fitted: fn() -> &'static [Arc<Tuning>; 3],
}

impl Model {
    pub fn tuning(&self, seats: usize) -> Arc<Tuning> {
        Arc::clone(&(self.fitted)()[seats.clamp(2, 4) - 2])
    }

    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.decisions.iter().copied().flatten().copied()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// How common each habit is taken to be.
    pub priors: PerHabit,
    /// The evidence for a habit is raised to this power, since no real player fits one exactly.
    pub trust: f32,
    /// The weight of the possibility that a seat's choices mean nothing, beside the habits. It
    /// limits how far a bluff can mislead.
    pub doubt: f32,
    /// Each feature's weight at the start of a game, and what is added to it by the end.
    pub weights: Vec<[f32; 2]>,
    /// By state and then by role: the odds that a seat names a card, relative to a blind choice.
    pub odds: Vec<PerHabit>,
}

impl Tuning {
    /// Reads what [`write`](Self::write) wrote. Whatever the text leaves out is neutral, so that a
    /// new feature needs no change to the files before it is fitted.
    pub fn parse(model: &Model, text: &str) -> Result<Self, String> {
        let mut tuning = Self {
            priors: [1.0; HABITS],
            trust: 1.0,
            doubt: 0.01,
            weights: vec![[0.0; 2]; model.features().count()],
            odds: vec![[1.0; HABITS]; model.states * ROLES.len()],
        };
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            tuning.take(model, line).ok_or_else(|| format!("cannot read the line `{line}`"))?;
        }
        Ok(tuning)
    }

    fn take(&mut self, model: &Model, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        let numbers: &mut [f32] = match words.next()? {
            "priors" => &mut self.priors,
            "trust" => slice::from_mut(&mut self.trust),
            "doubt" => slice::from_mut(&mut self.doubt),
            "odds" => {
                let (state, role): (usize, _) = (words.next()?.parse().ok()?, words.next()?);
                let role = ROLES.iter().position(|&name| name == role)?;
                self.odds.chunks_mut(ROLES.len()).nth(state)?.get_mut(role)?
            }
            feature => &mut self.weights[model.features().position(|name| name == feature)?],
        };
        for number in numbers {
            *number = words.next()?.parse().ok().filter(|number: &f32| number.is_finite())?;
        }
        words.next().is_none().then_some(())
    }

    pub fn write(&self, model: &Model) -> String {
        let mut text = "# Written by the arena example.\n".to_owned();
        for (name, [start, change]) in model.features().zip(&self.weights) {
            _ = writeln!(text, "{name} {start:.2} {change:.2}");
        }
        _ = writeln!(text, "trust {}\ndoubt {}", self.trust, self.doubt);
        let row =
            |numbers: &PerHabit| numbers.map(|n| ((n * 1e3).round() / 1e3).to_string()).join(" ");
        _ = writeln!(text, "# Columns: {}\npriors {}", model.habits.join(" "), row(&self.priors));
        for (index, odds) in self.odds.iter().enumerate() {
            let (state, role) = (index / ROLES.len(), ROLES[index % ROLES.len()]);
            if *odds != [1.0; HABITS] {
                _ = writeln!(text, "odds {state} {role} {}", row(odds));
            }
        }
        text
    }

    /// Parses the files that are compiled in.
    pub(crate) fn built_in(model: &Model, texts: [&str; 3]) -> [Arc<Self>; 3] {
        texts.map(|text| Arc::new(Self::parse(model, text).expect("the arena wrote these files")))
    }
}
