//! What became of each submission: its mark, or why it has none.

use std::collections::HashSet;

use dealer_common::text::count;
use dealer_results::{
    HandIn, Plan, Student,
    stats::{Summary, describe_faults},
};

use super::{Assessment, Marker, Unmarked};

#[derive(Default)]
pub struct Outcome {
    pub entrant: String,
    pub hand_in: HandIn,
    pub value: Option<f64>,
    pub mark: Option<f64>,
    pub lack: Option<Lack>,
    /// For the instructor.
    pub notes: Vec<String>,
}

/// Why there is no mark.
#[derive(Clone, Copy)]
pub enum Lack {
    Absent,
    Unmatched,
    Excluded,
    Host,
    NotPlayed,
    Incomplete,
    Superseded,
    OnlyForfeits,
    NeverMet,
}

impl Lack {
    pub fn warning(self) -> &'static str {
        match self {
            Self::Absent => "no mark, since they handed in nothing",
            Self::Unmatched => "no mark, since they are on the sheet but in no submission",
            Self::Excluded => "no mark, since the submission is excluded",
            Self::Host => "no mark because of this host, which is not the student's fault",
            Self::NotPlayed => "no mark, since the bot has no result yet",
            Self::OnlyForfeits => {
                "no mark, since the bot has no points; a --scale gives its lowest"
            }
            Self::NeverMet => "no mark, since the bot has not met every staff bot of --beats",
            Self::Superseded => {
                "no mark, since a version that came under an extension has not played; take it in \
                 with `dealer resume --replay-changed=NAME`, or on the site with the link beside the final"
            }
            Self::Incomplete => {
                "no mark, since the version has not had all its games; play on, or pass --partial"
            }
        }
    }
}

impl Outcome {
    pub fn absent(student: &Student) -> Self {
        let hand_in = HandIn { students: vec![student.clone()], ..HandIn::default() };
        Self { hand_in, ..Self::lacking(Lack::Absent, "handed in nothing".into()) }
    }

    pub fn unmatched() -> Self {
        Self::lacking(Lack::Unmatched, "on the sheet, but no submission was found".into())
    }

    fn lacking(lack: Lack, note: String) -> Self {
        Self { lack: Some(lack), notes: vec![note], ..Self::default() }
    }

    fn assessed(assessment: Result<Assessment, Unmarked>) -> Self {
        match assessment {
            Err(Unmarked::NotPlayed) => Self::lacking(Lack::NotPlayed, "has no result yet".into()),
            Err(Unmarked::OnlyForfeits) => Self::lacking(
                Lack::OnlyForfeits,
                "forfeited every game, so it has no points".into(),
            ),
            Err(Unmarked::NeverMet(bot)) => {
                Self::lacking(Lack::NeverMet, format!("has had no game against {bot}"))
            }
            Ok(Assessment { value, is_lowered, baselines, mark, .. }) => {
                let doubts = baselines.iter().filter_map(|(it, result)| it.doubt(result));
                let lowered = is_lowered.then(|| "each forfeit got the scale's lowest mark".into());
                let notes = doubts.chain(lowered).collect();
                Self { value, mark: Some(mark), notes, ..Self::default() }
            }
        }
    }

    fn of_submission(mut self, entrant: &str, hand_in: HandIn) -> Self {
        self.notes.splice(..0, hand_in.version.map(|number| format!("version {number}")));
        self.notes.extend_from_slice(&hand_in.flags);
        Self { entrant: entrant.to_owned(), hand_in, ..self }
    }
}

/// One for each submission, and none for staff bots. `is_partial` lets a version be marked before it
/// has had all its games.
pub fn of_run(plan: &Plan, summary: &Summary, marker: &Marker, is_partial: bool) -> Vec<Outcome> {
    let submitted = plan.entrants.iter().enumerate().filter(|(_, entrant)| entrant.submitted);
    let played = submitted.map(|(index, entrant)| {
        let hand_in = plan.hand_in(&entrant.bot);
        let mut outcome = match (&entrant.postponed, marker.marking.by.of(summary, index)) {
            // The reason is already among the hand-in's flags.
            (_, value) if hand_in.withheld => {
                Outcome { value, lack: Some(Lack::Excluded), ..Outcome::default() }
            }
            (Some(postponed), _) => Outcome::lacking(
                Lack::Host,
                format!("no result because of the host: {}", postponed.reason),
            ),
            _ if entrant.incomplete.is_some() && !is_partial => {
                Outcome { lack: Some(Lack::Incomplete), ..Outcome::default() }
            }
            (None, _) => Outcome::assessed(marker.assess(index)),
        };
        outcome.notes.extend(entrant.incomplete.clone());
        let (tally, faults) = (&summary.standings.tallies[index], &summary.standings.faults[index]);
        if !faults.is_empty() && outcome.mark.is_some() {
            let (forfeits, games) = (faults.values().sum::<u64>(), count(tally.games, "game"));
            outcome
                .notes
                .push(format!("forfeited {forfeits} of {games} ({})", describe_faults(faults)));
        }
        let forgiven = &summary.standings.forgiven[index];
        if !forgiven.is_empty() && outcome.mark.is_some() {
            let faults = count(forgiven.values().sum::<u64>(), "fault");
            outcome
                .notes
                .push(format!("a default move forgave {faults} ({})", describe_faults(forgiven)));
        }
        if let Some(newest) = &entrant.broken_version {
            let why = &newest.reason;
            outcome
                .notes
                .push(format!("marked on an earlier version; the newest cannot play: {why}"));
        }
        outcome.of_submission(&entrant.name, hand_in)
    });
    let excluded = plan.excluded.iter().map(|one| {
        let outcome = Outcome::lacking(Lack::Excluded, format!("excluded: {}", one.reason));
        outcome.of_submission(&one.name, plan.hand_in(&one.name))
    });
    let submitted = plan.entrants.iter().filter(|it| it.submitted).map(|it| &it.bot);
    let known: HashSet<&String> =
        submitted.chain(plan.excluded.iter().map(|it| &it.name)).collect();
    let late = plan.class.hand_ins.iter().filter(|(name, _)| !known.contains(name));
    let late = late.map(|(name, hand_in)| {
        let lack = Some(if hand_in.withheld { Lack::Excluded } else { Lack::NotPlayed });
        Outcome { lack, ..Outcome::default() }.of_submission(name, hand_in.clone())
    });
    played.chain(excluded).chain(late).collect()
}
