//! Judges the two finalists by their games on fresh deals.

use dealer_results::tuning::{Confirmation, Finalist, Verdict};

use super::{race::difference, results::Results, template::Candidate};

/// The first of the two `finalists` is the one that was expected to win. As in a comparison, games that
/// only repeat each other still give a verdict on those games, but they do not narrow an interval.
pub fn judge(finalists: &[Candidate], results: &[Results]) -> Confirmation {
    let (verdict, order) = match difference(&results[0].scores, &results[1].scores, 1.0) {
        [_, low, _] if low > 0.0 => (Verdict::Confirmed, [0, 1]),
        [.., high] if high < 0.0 => (Verdict::Overturned, [1, 0]),
        _ => (Verdict::Undecided, [0, 1]),
    };
    let [best, runner_up] = order.map(|index| {
        let Candidate { name, command } = finalists[index].clone();
        Finalist { name, command, score: results[index].estimate() }
    });
    let [first, second] = order.map(|index| &results[index].scores);
    let games = first.len() as u64;
    let distinct = results[0].distinct_games().max(results[1].distinct_games());
    let [difference, difference_low, difference_high] =
        difference(first, second, distinct as f64 / games as f64);
    let distinct_games = (distinct < games).then_some(distinct);
    Confirmation {
        verdict,
        games,
        distinct_games,
        best,
        runner_up,
        difference,
        difference_low,
        difference_high,
    }
}
