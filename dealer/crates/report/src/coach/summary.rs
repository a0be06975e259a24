//! Sums up one entrant's games in plain sentences.

use std::collections::BTreeMap;

use dealer_common::text::count;

use super::{
    Finding, Proof, Review, Strategy, cost,
    game::Notes,
    sample::Sample,
    strategy::{Example, Weakness},
};

/// `games` are in the order of their numbers.
pub fn sum_up(games: &[Notes], sample: &Sample, strategy: Strategy) -> Review {
    let mut findings: Vec<Finding> =
        [false, true].into_iter().filter_map(|won| overlooked_proof(games, won)).collect();
    findings.extend(habits(games));
    findings.extend(forfeits(games));
    // Weaknesses that the rivals share come last, since they do not explain the bot's losses.
    let mut shared = Vec::new();
    let forfeited = games.iter().filter(|notes| notes.fault.is_some()).count();
    let scale = (games.len() - forfeited) as f64 / strategy.studied.max(1) as f64;
    for weakness in strategy.weaknesses {
        let list = if weakness.is_shared { &mut shared } else { &mut findings };
        list.push(of_strategy(weakness, strategy.lost, scale));
    }
    findings.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    shared.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    findings.extend(shared);
    for finding in &mut findings {
        finding.sentence += &format!(" {}", cost::in_words(finding.cost, games.len()));
        finding.cost = (finding.cost * 10.0).round() / 10.0;
    }
    let proofs = games.iter().map(|notes| Proof {
        game: notes.game,
        seat: notes.seat,
        won: notes.won,
        provable_round: notes.provable,
        named_round: notes.named,
    });
    Review {
        scope: scope(games.len() as u64, sample) + &ending(games, findings.is_empty()),
        games: sample.offered,
        reviewed: games.len() as u64,
        findings,
        proofs: proofs.collect(),
    }
}

fn scope(reviewed: u64, sample: &Sample) -> String {
    let (all, chosen) = (count(sample.offered, "game"), sample.numbers().count() as u64);
    let mut text = match reviewed {
        _ if sample.offered == 0 => return "You played no game that could be reviewed".into(),
        0 => format!("Reviewed none of your {all}"),
        1 if sample.offered == 1 => "Reviewed your one game".to_owned(),
        _ if reviewed == sample.offered => format!("Reviewed all of your {all}"),
        _ if chosen + sample.too_long == sample.offered => {
            format!("Reviewed {reviewed} of your {all}")
        }
        _ => format!("Reviewed a sample of {reviewed} of your {all}"),
    };
    let damaged = chosen - reviewed;
    for (left_out, why) in
        [(sample.too_long, "would take too long"), (damaged, "cannot be replayed")]
    {
        if left_out > 0 {
            text += &format!(" ({left_out} {why})");
        }
    }
    text
}

/// Ends the sentence on which games were reviewed. If nothing was found but the bot loses more
/// often than luck explains, it says so.
fn ending(games: &[Notes], is_clean: bool) -> String {
    let even_share: f64 = games.iter().map(|notes| 1.0 / notes.seats as f64).sum();
    let wins = games.iter().filter(|notes| notes.won).count();
    if games.is_empty() || !is_clean {
        ".".to_owned()
    } else if (wins as f64) < even_share - 2.0 * even_share.sqrt() {
        format!(
            ". You won {wins}, where an even share is {even_share:.0}, but no one habit explains \
             it; more games may show one."
        )
    } else {
        ", and found nothing to blame.".to_owned()
    }
}

/// Turns a weakness into a finding. `scale` converts a count of the games studied into a count of
/// the games reviewed.
fn of_strategy(weakness: Weakness, lost: usize, scale: f64) -> Finding {
    let Weakness { key, games, cost, is_shared, phrase, example } = weakness;
    let aside = if is_shared { " Your rivals did no better." } else { "" };
    let Example { game, seat, round, detail } = example;
    let which =
        if scale > 1.0 { "a sample of the games that you lost" } else { "the games that you lost" };
    Finding {
        key,
        is_logic: false,
        games,
        out_of: lost,
        cost: cost * scale,
        sentence: format!("In {}, {phrase}.{aside}", share(games, lost.max(1), which)),
        game,
        seat,
        round,
        detail,
    }
}

fn forfeits(games: &[Notes]) -> Option<Finding> {
    let forfeited = || games.iter().filter_map(|notes| Some((notes, notes.fault.as_ref()?)));
    let ((example, fault), times) = (forfeited().next()?, forfeited().count());
    Some(Finding {
        key: "forfeit",
        is_logic: false,
        games: times,
        out_of: games.len(),
        cost: forfeited().map(|(notes, _)| cost::of_wasted_turns(1.0, notes.seats)).sum(),
        sentence: format!("In {}, you forfeited.", share(times, games.len(), "your games")),
        game: example.game,
        seat: example.seat,
        round: fault.round,
        detail: format!("The fault was `{}`.", fault.fault.kind),
    })
}

/// Formats a share as in "31% of the games that you lost (12 of 39)". It is never rounded to 0% or
/// 100%.
fn share(some: usize, all: usize, games: &str) -> String {
    let percent = match (200 * some + all) / (2 * all) {
        0 => "under 1".to_owned(),
        100 if some < all => "over 99".to_owned(),
        percent => percent.to_string(),
    };
    format!("{percent}% of {games} ({some} of {all})")
}

fn overlooked_proof(games: &[Notes], won: bool) -> Option<Finding> {
    let alike = games.iter().filter(|notes| notes.won == won);
    let late: Vec<&Notes> = alike.clone().filter(|notes| notes.turns_lost > 0).collect();
    let (example, out_of) = (late.first()?, alike.count());
    let (key, sentence) = if won {
        let turns: f64 = late.iter().map(|notes| f64::from(notes.turns_lost)).sum();
        let (share, mean) =
            (share(late.len(), out_of, "the games that you won"), turns / late.len() as f64);
        (
            "late_win",
            format!(
                "In {share}, you could have proved the solution sooner, by {mean:.1} turns on average."
            ),
        )
    } else {
        let share = share(late.len(), out_of, "the games that you lost");
        (
            "missed_proof",
            format!("In {share}, you could have proved the solution on an earlier turn."),
        )
    };
    let round = example.provable?;
    let named = match example.named {
        Some(round) => format!("named it in round {round}"),
        None => "never named it".to_owned(),
    };
    Some(Finding {
        key,
        is_logic: true,
        games: late.len(),
        out_of,
        cost: late.iter().filter(|notes| !won && notes.was_in_time).count() as f64,
        sentence,
        game: example.game,
        seat: example.seat,
        round,
        detail: format!("You could prove the solution in round {round}, and {named}."),
    })
}

/// Returns a finding for each kind of lapse. Errors of logic come first, and then the most common,
/// which breaks ties when the findings are sorted by cost.
fn habits(games: &[Notes]) -> Vec<Finding> {
    let mut instances = BTreeMap::new();
    for notes in games {
        for lapses in &notes.lapses {
            let first = (0, 0.0, notes, lapses.round, &lapses.first);
            let (times, cost, ..) = instances.entry(lapses.first.habit.key).or_insert(first);
            *times += 1;
            *cost += notes.cost_of(lapses);
        }
    }
    let mut findings: Vec<Finding> = (instances.into_values())
        .map(|(times, cost, notes, round, lapse)| Finding {
            key: lapse.habit.key,
            is_logic: lapse.habit.is_logic,
            games: times,
            out_of: games.len(),
            cost,
            sentence: format!(
                "In {}, you {}.",
                share(times, games.len(), "your games"),
                lapse.habit.phrase
            ),
            game: notes.game,
            seat: notes.seat,
            round,
            detail: format!("You {}.", lapse.detail),
        })
        .collect();
    findings.sort_by_key(|finding| std::cmp::Reverse((finding.is_logic, finding.games)));
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        assert_eq!(share(12, 39, "them"), "31% of them (12 of 39)");
        assert_eq!(share(1, 500, "them"), "under 1% of them (1 of 500)");
        assert_eq!(share(499, 500, "them"), "over 99% of them (499 of 500)");
        assert_eq!(share(5, 5, "them"), "100% of them (5 of 5)");
    }
}
