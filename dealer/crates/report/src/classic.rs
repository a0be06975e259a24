//! What the original Three of a Crime dealer prints. Bots are P1, P2… in the order given.

use std::fmt::Write;

use dealer_common::text::list;
use dealer_results::{Record, stats::Standings};

pub fn game(out: &mut String, record: &Record) {
    let winners = list(record.winners.iter().map(|&seat| format!("P{}", record.seats[seat] + 1)));
    let winners = if winners.is_empty() { "None" } else { &winners };
    let _ =
        writeln!(out, "Game #{}\n  Winner: {winners}\n  Rounds: {}", record.number, record.rounds);
}

pub fn standings(standings: &Standings) -> String {
    let wins = standings
        .by_wins()
        .into_iter()
        .map(|entrant| (entrant + 1, standings.tallies[entrant].wins));
    wins.filter(|(_, wins)| *wins > 0).map(|(bot, wins)| format!("P{bot} Wins: {wins}\n")).collect()
}
