//! The verdict of `dealer compare`.

use serde_json::json;

use super::{
    Format,
    json::{self, rounded},
};
use crate::{
    contest::Contest,
    stats::{Comparison, Summary, Verdict},
    text::count,
};

/// The standings, and what they say of the first two entrants.
pub fn comparison(contest: &Contest, comparison: &Comparison, format: Format) -> String {
    let (test, summary) = (&comparison.test, Summary::of_totals(comparison.standings.clone()));
    let (difference, (low, high), margin) = (test.mean(), test.interval(), test.margin);
    if format == Format::Json {
        let mut document = json::standings(contest, &summary);
        document.comparison = Some(json!({
            "verdict": test.verdict(), "margin": margin, "difference": rounded(difference),
            "difference_low": rounded(low), "difference_high": rounded(high),
        }));
        return format!("{document}\n");
    }
    let (new, old) = (contest.name(0), contest.name(1));
    let verdict = match test.verdict() {
        Verdict::Stronger => format!("{new} is stronger than {old}"),
        Verdict::Weaker => format!("{new} is weaker than {old}"),
        Verdict::Equal => {
            format!("{new} and {old} are equal: their scores differ by less than {margin}")
        }
        Verdict::Undecided => format!("It is undecided whether {new} is stronger than {old}"),
    };
    let is_open = matches!(test.verdict(), Verdict::Equal | Verdict::Undecided);
    let hint = if is_open && contest.plan.entrants.len() == 2 {
        "Learning from others' turns shows only at larger tables: try --seats 3 --against builtin:naive.\n"
    } else {
        ""
    };
    format!(
        "{}\n{verdict}.\nAfter {}, the difference in score is {difference:+.3} (95% interval {low:+.3} to {high:+.3}).\n{hint}",
        super::standings(format, contest, &summary),
        count(summary.standings.games, "game"),
    )
}
