//! The verdict of `dealer compare`.

use dealer_common::{json::rounded, text::count};
use dealer_results::{
    RunConfig,
    stats::{SequentialTest, Verdict},
};
use serde_json::{Value, json};

/// What follows the standings, whose first two entrants were compared.
pub fn text(config: &RunConfig, test: &SequentialTest, games: u64) -> String {
    let (difference, (low, high), margin) = (test.mean(), test.interval(), test.margin);
    let (new, old) = (config.name(0), config.name(1));
    let verdict = match test.verdict() {
        Verdict::Stronger => format!("{new} is stronger than {old}"),
        Verdict::Weaker => format!("{new} is weaker than {old}"),
        Verdict::Equal => {
            format!("{new} and {old} are equal: their scores differ by less than {margin}")
        }
        Verdict::Undecided => format!("It is undecided whether {new} is stronger than {old}"),
    };
    let is_open = matches!(test.verdict(), Verdict::Equal | Verdict::Undecided);
    let hint = if is_open && config.plan.entrants.len() == 2 {
        "Learning from others' turns shows only at larger tables: try --seats 3 --against builtin:naive.\n"
    } else {
        ""
    };
    format!(
        "\n{verdict}.\nAfter {}, the difference in score is {difference:+.3} (95% interval {low:+.3} to {high:+.3}).\n{hint}",
        count(games, "game"),
    )
}

/// The fields that the JSON document gains.
pub fn fields(test: &SequentialTest) -> Value {
    let (low, high) = test.interval();
    json!({
        "verdict": test.verdict(), "margin": test.margin, "difference": rounded(test.mean()),
        "difference_low": rounded(low), "difference_high": rounded(high),
    })
}
