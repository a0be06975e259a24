//! Finds the entrants whose rating and score tell different stories, and why.

use super::{Rating, Summary, tiers::threshold_for_all_pairs};

/// Below these differences, forfeits and opponents do not explain a disagreement.
const FORFEIT_SHARE: f64 = 0.02;
const RATING_POINTS: f64 = 30.0;

/// An entrant that scores above others, but is rated below them by more than chance explains.
pub struct Disagreement {
    pub entrant: usize,
    /// Those others, best score first.
    pub rated_higher: Vec<usize>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// It forfeited this share of its games, which is more than they did.
    Forfeits(f64),
    /// The mean rating of its opponents, and the higher one of theirs.
    Opponents { own: f64, theirs: f64 },
    /// Neither: the rating weighs the places in a game otherwise than the score does.
    Places,
}

impl Summary {
    /// Best score first.
    pub fn disagreements(&self) -> Vec<Disagreement> {
        // Scores against different opponents are expected to disagree with the ratings.
        let Some(ratings) = self.ratings.as_ref().filter(|_| !self.has_uneven_opponents) else {
            return Vec::new();
        };
        let tallies = &self.standings.tallies;
        let mut order = self.order();
        order.retain(|&entrant| tallies[entrant].games > 0);
        let threshold = threshold_for_all_pairs(order.len());
        let figures: Vec<_> = order
            .iter()
            .map(|&it| [tallies[it].score(), tallies[it].score_variance()])
            .zip(order.iter().map(|&it| [ratings[it].value, ratings[it].variance()]))
            .collect();
        let mut found = Vec::new();
        for (place, &(score, rating)) in figures.iter().enumerate() {
            // Both gaps are in standard errors. If score and rating agreed, they would have the
            // same sign.
            let lead = |[a, a_variance]: [f64; 2], [b, b_variance]: [f64; 2]| {
                (a - b) / (a_variance + b_variance).sqrt()
            };
            let mut rated_higher = Vec::new();
            for (&other, &(its_score, its_rating)) in order[place..].iter().zip(&figures[place..]) {
                if its_rating[0] > rating[0]
                    && lead(score, its_score) + lead(its_rating, rating) > threshold
                {
                    rated_higher.push(other);
                }
            }
            if !rated_higher.is_empty() {
                let reason = self.reason(order[place], &rated_higher, ratings);
                found.push(Disagreement { entrant: order[place], rated_higher, reason });
            }
        }
        found
    }

    fn reason(&self, entrant: usize, others: &[usize], ratings: &[Rating]) -> Reason {
        // Only a few of the others are looked at, since a large field has thousands.
        let others = &others[..others.len().min(10)];
        let compare = |figure: &dyn Fn(usize) -> f64| {
            let sum: f64 = others.iter().map(|&other| figure(other)).sum();
            (figure(entrant), sum / others.len() as f64)
        };
        let (own, theirs) = compare(&|bot| {
            let forfeits = self.standings.forfeits(bot);
            forfeits as f64 / self.standings.tallies[bot].games as f64
        });
        if own > theirs + FORFEIT_SHARE {
            return Reason::Forfeits(own);
        }
        let (own, theirs) = compare(&|bot| {
            let met = self.head_to_head[bot].iter().map(|meetings| f64::from(meetings.games()));
            let sum: f64 = met.clone().zip(ratings).map(|(games, it)| games * it.value).sum();
            sum / met.sum::<f64>().max(1.0)
        });
        if theirs > own + RATING_POINTS {
            Reason::Opponents { own, theirs }
        } else {
            Reason::Places
        }
    }
}
