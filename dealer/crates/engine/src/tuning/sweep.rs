//! A sweep: every combination of the listed values takes part in one race.

use std::path::Path;

use dealer_common::Result;
use dealer_results::tuning::{Tuning, Variant};

use super::{
    Settings, method::Method, race::Race, results::Results, round::Round, template::Candidate,
    values,
};

pub struct Sweep {
    candidates: Vec<Candidate>,
    /// By candidate, over all rounds.
    results: Vec<Results>,
    race: Race,
    confirmation_games: u32,
}

impl Sweep {
    pub fn new(settings: &Settings, workdir: &Path) -> Result<Self> {
        let candidates = values::candidates(&settings.command, &settings.values, workdir)?;
        Ok(Self {
            results: vec![Results::default(); candidates.len()],
            race: Race::new(candidates.len(), settings.games),
            confirmation_games: settings.confirm.unwrap_or(settings.games),
            candidates,
        })
    }
}

impl Method for Sweep {
    fn next_round(&self) -> Result<Option<Round>> {
        let variants = self.race.survivors().into_iter().map(|it| self.candidates[it].clone());
        let round = |(number, deals)| Round::numbered(number, variants.collect(), deals);
        Ok(self.race.next_round().map(round))
    }

    fn add_round(&mut self, results: &[Results]) -> Result<()> {
        for (index, new) in self.race.survivors().into_iter().zip(results) {
            let all = &mut self.results[index];
            all.add(new);
            // Without chance, each round has the same few games as the rounds before it.
            if new.repeats > 0 {
                all.repeats = all.scores.len() as u64 - new.distinct_games();
            }
        }
        self.race.add_round(results.iter().map(|it| it.scores.clone()).collect());
        Ok(())
    }

    fn confirmation(&self) -> Result<Round> {
        let order = self.race.order();
        let finalists = [0, 1].map(|place| self.candidates[order[place]].clone());
        Ok(Round::confirmation(finalists, self.confirmation_games))
    }

    fn describe(&self, tuning: &mut Tuning) -> Result<()> {
        let row = |(index, candidate): (usize, &Candidate)| {
            let results = &self.results[index];
            let score =
                if results.repeats > 0 { results.estimate() } else { self.race.score(index) };
            Variant {
                dropped_in_round: self.race.dropped_in_round(index),
                ..results.row(candidate.clone(), score)
            }
        };
        tuning.variants = self.candidates.iter().enumerate().map(row).collect();
        Ok(())
    }
}
