//! Says why a rating and a score disagree.

use dealer_common::text::{count, percent, some_of};
use dealer_results::stats::{Disagreement, Reason, Summary};

const MAX_NAMED: usize = 10;

/// For the organiser: a sentence for each of the first entrants that are concerned.
pub fn notes<'a>(summary: &Summary, name: impl Fn(usize) -> &'a str) -> Vec<String> {
    let all = summary.disagreements();
    let note = |one: &Disagreement| {
        let others: Vec<&str> = one.rated_higher.iter().map(|&it| name(it)).collect();
        sentence(name(one.entrant), &some_of(&others), one.reason)
    };
    let mut notes: Vec<String> = all.iter().take(MAX_NAMED).map(note).collect();
    if all.len() > MAX_NAMED {
        let more = count(all.len() - MAX_NAMED, "more bot");
        notes.push(format!("Rating and score disagree for {more}; the feedback files say why."));
    }
    notes
}

/// For a student, to whom no other is named.
pub fn for_student(one: &Disagreement) -> String {
    sentence("Your bot", &count(one.rated_higher.len(), "other bot"), one.reason)
}

fn sentence(name: &str, others: &str, reason: Reason) -> String {
    let why = match reason {
        Reason::Forfeits(share) => format!(
            "it forfeited {} of its games, and the rating counts a last place far more heavily \
             than the score does",
            percent(share)
        ),
        Reason::Opponents { own, theirs } => format!(
            "it met weaker opponents (rated {own:.0} on average, against {theirs:.0}), for which \
             only the rating allows"
        ),
        Reason::Places => "the rating counts last places more heavily, and first places less, \
                           than the score does"
            .to_owned(),
    };
    format!("{name} scores above {others} but is rated lower: {why}. The rank follows the score.")
}
