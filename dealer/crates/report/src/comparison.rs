//! The verdict of `dealer compare`.

use dealer_common::{json::rounded, text::count};
use dealer_results::{
    RunConfig,
    schedule::Design,
    stats::{SequentialTest, Standings, Verdict},
};
use serde_json::{Value, json};

/// What follows the standings, whose first two entrants were compared.
pub fn text(config: &RunConfig, test: &SequentialTest, standings: &Standings) -> String {
    let (difference, (low, high), margin) = (test.mean(), interval(test, standings), test.margin);
    let (new, old) = (config.name(0), config.name(1));
    let verdict = match test.verdict() {
        Verdict::Stronger => format!("{new} is stronger than {old}"),
        Verdict::Weaker => format!("{new} is weaker than {old}"),
        Verdict::Equal => {
            format!("{new} and {old} are equal: their scores differ by less than {margin}")
        }
        Verdict::Undecided => format!("It is undecided whether {new} is stronger than {old}"),
    };
    let [difference, low, high] = [difference, low, high].map(signed);
    let advice = match test.verdict() {
        _ if standings.distinct_games() < standings.games => {
            &(few_distinct_games(standings.distinct_games()) + "\n")
        }
        Verdict::Undecided => {
            "That interval is wider than those of the table, since it must hold \
                               whenever the test stops. More games would narrow it.\n"
        }
        _ => "",
    };
    let is_apart = matches!(config.plan.design, Design::Paired { apart: true, .. });
    let meaning = if is_apart && standings.has_points() {
        "Here a bot's score is the share of deals on which it got more points than the other.\n"
    } else {
        ""
    };
    format!(
        "\n{verdict}.\nAfter {}, the difference in score is {difference} (95% interval {low} to {high}).\n{meaning}{advice}",
        count(standings.games, "game"),
    )
}

/// What to add to a verdict from games that mostly repeat each other.
pub(crate) fn few_distinct_games(distinct: u64) -> String {
    format!(
        "That rests on only {}, so it may not hold from any other position. For more, let the \
         referee draw an opening by chance.",
        count(distinct, "distinct game")
    )
}

/// The test's interval, widened to that of the distinct games.
fn interval(test: &SequentialTest, standings: &Standings) -> (f64, f64) {
    let ((low, high), mean) = (test.interval(), test.mean());
    // Where the results do not vary, the test's interval shrinks in proportion to the games.
    let factor = standings.games.max(1) as f64 / standings.distinct_games().max(1) as f64;
    let widen = |end: f64| (end + (end - mean) * (factor - 1.0)).clamp(-1.0, 1.0);
    (widen(low), widen(high))
}

/// Three decimals, with a sign unless they are all zero.
fn signed(number: f64) -> String {
    let text = format!("{number:+.3}");
    if &text[1..] == "0.000" { text[1..].to_owned() } else { text }
}

/// The fields that the JSON document gains.
pub fn fields(test: &SequentialTest, standings: &Standings) -> Value {
    let (low, high) = interval(test, standings);
    json!({
        "verdict": test.verdict(), "margin": test.margin, "difference": rounded(test.mean()),
        "difference_low": rounded(low), "difference_high": rounded(high),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_has_no_sign() {
        let texts = [-0.0, -0.0004, 0.0004, -0.0006, 0.25].map(signed);
        assert_eq!(texts, ["0.000", "0.000", "0.000", "-0.001", "+0.250"]);
        assert_eq!(json!(rounded(-1e-9)).to_string(), "0.0");
    }
}
