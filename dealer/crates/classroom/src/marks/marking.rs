//! How one student's results become a mark, in `dealer grade` and in an autograder alike.

use dealer_common::{Result, bad_input, json::rounded};
use dealer_results::{Entrant, Plan, stats::Summary};

use super::{
    baselines::{Baseline, HeadToHead, staff_names},
    scale::{Measure, Scale, ScaleSpec, has_only_unmeasured_forfeits, round_mark},
};

/// The options `--by`, `--scale` and `--beats`.
pub struct Marking {
    pub by: Measure,
    pub scale: Option<ScaleSpec>,
    pub beats: Vec<Baseline>,
}

impl Marking {
    pub fn top_mark(&self) -> f64 {
        let of_scale = self.scale.as_ref().map_or(0.0, ScaleSpec::top_mark);
        round_mark(of_scale + self.beats.iter().map(|it| it.mark).sum::<f64>())
    }

    /// Whether it tells nothing in a game in which nobody beats anybody.
    pub fn needs_rivals(&self) -> bool {
        self.by != Measure::Points || !self.beats.is_empty()
    }

    /// Looks up the entrants that it names. Fails if it cannot be applied to these results.
    pub fn resolve<'a>(&'a self, plan: &'a Plan, summary: &'a Summary) -> Result<Marker<'a>> {
        let (by, standings) = (self.by, &summary.standings);
        let result = |index: usize| (&*plan.entrants[index].name, by.of(summary, index));
        let results: Vec<_> = (0..plan.listed()).map(result).collect();
        let is_lacking = match by {
            Measure::Points => !standings.has_points(),
            _ => results.iter().all(|(_, result)| result.is_none()),
        };
        if standings.games > 0 && is_lacking {
            return Err(bad_input!("this run has no {}; choose another --by", by.name()));
        }
        if standings.is_ranked_by_points() && !self.beats.is_empty() {
            return Err(bad_input!(
                "in this game nobody beats anybody, so --beats tells nothing; pass --by points and a --scale"
            ));
        }
        if standings.is_ranked_by_points() && by == Measure::Score {
            return Err(bad_input!(
                "in this game nobody beats anybody, so the score tells nothing; pass --by points"
            ));
        }
        Baseline::check_names(&self.beats, &staff_names(plan))?;
        let scale = self.scale.as_ref().map(|spec| spec.resolve(&results)).transpose()?;
        Ok(Marker { marking: self, scale, plan, summary })
    }
}

/// A [`Marking`] together with the results that it is applied to.
pub struct Marker<'a> {
    pub marking: &'a Marking,
    pub scale: Option<Scale>,
    plan: &'a Plan,
    summary: &'a Summary,
}

/// One student's mark, and its parts.
pub struct Assessment<'a> {
    /// The result by `--by`. A bot that has only forfeited may have none.
    pub value: Option<f64>,
    pub of_scale: Option<f64>,
    /// Whether forfeited games have lowered `of_scale` below what `value` would give.
    pub is_lowered: bool,
    pub baselines: Vec<(&'a Baseline, HeadToHead)>,
    pub mark: f64,
}

/// Why an entrant's results give no mark.
pub enum Unmarked<'a> {
    NotPlayed,
    /// It has no points, and there is no scale whose lowest mark it could get.
    OnlyForfeits,
    NeverMet(&'a str),
}

impl<'a> Marker<'a> {
    pub fn assess(&self, entrant: usize) -> Result<Assessment<'a>, Unmarked<'a>> {
        let Marking { by, beats, .. } = self.marking;
        let value = by.of(self.summary, entrant);
        if value.is_none() && !has_only_unmeasured_forfeits(self.summary, entrant) {
            return Err(Unmarked::NotPlayed);
        }
        let meet = |baseline: &'a Baseline| {
            let result = HeadToHead::of(self.plan, self.summary, entrant, &baseline.bot);
            Ok((baseline, result.ok_or(Unmarked::NeverMet(&baseline.bot))?))
        };
        let baselines: Vec<_> = beats.iter().map(meet).collect::<Result<_, _>>()?;

        let (mut of_scale, mut is_lowered) = (None, false);
        if let Some(scale) = &self.scale {
            let lowest = scale.lowest_mark();
            let whole = value.map_or(lowest, |value| scale.mark(value));
            let mark = round_mark(whole - self.share_at_lowest_mark(entrant) * (whole - lowest));
            (of_scale, is_lowered) = (Some(mark), mark < whole);
        }
        let mark = if of_scale.is_none() && baselines.is_empty() {
            rounded(value.ok_or(Unmarked::OnlyForfeits)?)
        } else {
            let earned = baselines.iter().map(|(baseline, result)| baseline.mark_for(result));
            round_mark(earned.chain(of_scale).sum())
        };
        Ok(Assessment { value, of_scale, is_lowered, baselines, mark })
    }

    /// The share of an entrant's games that get the scale's lowest mark.
    ///
    /// A forfeit counts as the fewest points that anyone got, apart from late and excluded entrants. A
    /// student without other classmates decides what those are, and could raise them by forfeiting
    /// the worst deals.
    fn share_at_lowest_mark(&self, entrant: usize) -> f64 {
        let is_classmate = |(index, other): (usize, &Entrant)| {
            index != entrant && other.submitted && !other.late && !self.plan.is_withheld(index)
        };
        let has_classmate = self.plan.entrants.iter().enumerate().any(is_classmate);
        if self.marking.by != Measure::Points || has_classmate {
            return 0.0;
        }
        let standings = &self.summary.standings;
        (standings.forfeits(entrant) as f64 / standings.tallies[entrant].games as f64).min(1.0)
    }
}
