//! Answers questions about some facts, doing each piece of work only when it is first needed.

use std::cell::OnceCell;

use super::{
    count::Count,
    estimate::Estimate,
    facts::{Facts, Stop, narrowed},
    likeliest::likeliest,
    odds::{ALMOST, Odds},
    plan::plan,
    proof::{Proofs, find_deal, prove},
    set::Set,
};
use crate::Rng;

#[derive(Clone, Debug)]
pub struct Engine {
    facts: Facts,
    /// What the budgets for counting are multiplied by.
    effort: usize,
    answers: Answers,
}

#[derive(Clone, Debug, Default)]
struct Answers {
    proofs: OnceCell<Option<Proofs>>,
    count: OnceCell<Result<Count, Stop>>,
    estimate: OnceCell<Option<Estimate>>,
    likeliest: OnceCell<Option<(Set, f64)>>,
}

impl Engine {
    pub fn new(facts: Facts) -> Self {
        Self { facts, effort: 1, answers: Answers::default() }
    }

    pub fn with_effort(self, effort: usize) -> Self {
        Self { effort, ..Self::new(self.facts) }
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn facts_mut(&mut self) -> &mut Facts {
        self.answers = Answers::default();
        &mut self.facts
    }

    fn count(&self) -> Result<&Count, Stop> {
        let count =
            || Count::new(narrowed!(plan, self.facts)?, Odds::new(&self.facts), self.effort);
        self.answers.count.get_or_init(count).as_ref().map_err(|&stop| stop)
    }

    fn proofs(&self) -> Option<&Proofs> {
        let proofs = || {
            let mut proofs = narrowed!(prove, self.facts)?;
            if !proofs.complete {
                // An exact notebook must not miss a proof.
                match self.count() {
                    Ok(count) => {
                        let owners = 0..self.facts.owners();
                        proofs.facts.may = owners.map(|owner| count.odds.possible(owner)).collect();
                    }
                    Err(Stop::Impossible) => return None,
                    Err(Stop::TooHard) => {}
                }
            }
            Some(proofs)
        };
        self.answers.proofs.get_or_init(proofs).as_ref()
    }

    /// Answers from the exact count, or from the estimate if counting is too much work. `None` if
    /// no deal fits.
    fn ask<'a, T>(
        &'a self,
        exact: impl FnOnce(&'a Count) -> T,
        approximate: impl FnOnce(&'a Estimate) -> T,
    ) -> Option<T> {
        match self.count() {
            Ok(count) => Some(exact(count)),
            Err(Stop::Impossible) => None,
            Err(Stop::TooHard) => {
                let estimate = || self.proofs().map(Estimate::new);
                self.answers.estimate.get_or_init(estimate).as_ref().map(approximate)
            }
        }
    }

    pub fn is_exact(&self) -> bool {
        self.count().err() != Some(Stop::TooHard) || self.proofs().is_none()
    }

    /// The cards not proven absent from each owner.
    pub fn possible(&self) -> Option<&[Set]> {
        Some(&self.proofs()?.facts.may)
    }

    pub fn odds(&self) -> Option<&Odds> {
        self.ask(|count| &count.odds, |estimate| &estimate.odds)
    }

    pub fn likeliest(&self) -> Option<(Set, f64)> {
        *self.answers.likeliest.get_or_init(|| {
            let (solution, chance) = self.ask(
                |count| likeliest(count, &self.facts, self.effort),
                |estimate| estimate.likeliest,
            )?;
            let odds = self.odds()?;
            let mut parts = self.facts.seats..self.facts.owners();
            let is_proven = parts.all(|part| odds.possible(part).is_within(solution));
            Some((solution, if is_proven { 1.0 } else { chance.clamp(f64::MIN_POSITIVE, ALMOST) }))
        })
    }

    /// Each card's owner in any one deal that fits the facts.
    pub fn some_deal(&self) -> Option<Vec<usize>> {
        narrowed!(find_deal, self.facts)
    }

    /// Each card's owner in a random deal that fits the facts.
    pub fn sample(&self, rng: &Rng) -> Option<Vec<usize>> {
        self.ask(|count| Some(count.sample(rng)), |estimate| estimate.sample(rng))?
    }
}
