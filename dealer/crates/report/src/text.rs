//! Results for people.

use std::{collections::BTreeMap, fmt::Write};

use anstyle::Style;
use dealer_common::text::{count, duration, list, percent, printable, table};
use dealer_games::fault::Kind;
use dealer_results::{Record, RunConfig, stats::Summary};

/// Adds the line for one game.
pub fn game(out: &mut String, config: &RunConfig, record: &Record) {
    let name = |seat: usize| config.name(record.seats[seat]);
    let (number, rounds) = (record.number, count(record.rounds, "round"));
    let _ = match record.winners[..] {
        [] => write!(out, "Game {number}: nobody wins after {rounds}"),
        [winner] => write!(out, "Game {number}: {} wins in {rounds}", name(winner)),
        ref tied => {
            write!(out, "Game {number}: {} win in {rounds}", list(tied.iter().map(|&s| name(s))))
        }
    };
    if !record.faults.is_empty() {
        let faults =
            record.faults.iter().map(|one| format!("{}: {}", name(one.seat), one.fault.kind));
        let _ = write!(out, " ({})", list(faults));
    }
    out.push('\n');
}

/// "2 timeout, 1 crash".
pub fn faults(faults: &BTreeMap<Kind, u64>) -> String {
    list(faults.iter().map(|(kind, times)| format!("{times} {kind}")))
}

pub fn standings(config: &RunConfig, summary: &Summary) -> String {
    let standings = &summary.standings;
    let mut headers = vec![">#", "Bot"];
    if summary.ratings.is_some() {
        headers.extend([">Tier", ">Rating", ">95% interval", ">Games", ">Wins", ">Win rate"]);
    } else {
        headers.extend([">Games", ">Wins", ">Win rate", ">95% interval"]);
    }
    headers.extend([">Score", ">Median reply", ">Slowest", "Faults"]);
    // After `resume --only`, most of a class has not played.
    let is_shown = |&(entrant, _): &(usize, usize)| {
        standings.games != 1 || standings.tallies[entrant].games > 0
    };
    let rows =
        summary.order().into_iter().zip(summary.ranks()).filter(is_shown).map(|(entrant, rank)| {
            let (tally, thinking) = (&standings.tallies[entrant], &standings.thinking[entrant]);
            let mut row = vec![rank.to_string(), config.name(entrant).to_owned()];
            let wins = [tally.games.to_string(), tally.wins.to_string(), percent(tally.win_rate())];
            if let Some(rating) = summary.ratings.as_ref().map(|all| all[entrant]) {
                let interval = format!("{:.0} to {:.0}", rating.low, rating.high);
                row.extend([rating.tier.to_string(), format!("{:.0}", rating.value), interval]);
                row.extend(wins);
            } else {
                let (low, high) = tally.win_interval();
                row.extend(wins);
                row.push(format!("{} to {}", percent(low), percent(high)));
            }
            row.extend([
                format!("{:.3}", tally.score()),
                duration(thinking.median()),
                duration(thinking.slowest()),
            ]);
            row.push(
                Some(faults(&standings.faults[entrant]))
                    .filter(|f| !f.is_empty())
                    .unwrap_or("-".into()),
            );
            row
        });

    let table = table(&headers, rows);
    let (header, body) = table.split_once('\n').unwrap_or_default();
    let bold = Style::new().bold();
    let mut text = format!("\n{bold}{header}{bold:#}\n{body}");
    if !config.plan.excluded.is_empty() {
        text += "\nExcluded:\n";
    }
    for excluded in &config.plan.excluded {
        text += &format!("  {}: {}\n", printable(&excluded.name), printable(&excluded.reason));
    }
    let (games, game) = (count(standings.games, "game"), &config.plan.game);
    let seed = printable(&config.plan.seed);
    text + &format!(
        "\n{games} of {game}, {:.1} rounds on average. Seed: {seed}\n",
        standings.mean_rounds()
    )
}
