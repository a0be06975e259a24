//! Fits `builtin:master`, tunes players to beat it, and measures it. Games are played in this
//! process, on one thread and from fixed seeds, so each command gives the same result every time.
//! `refit.sh` beside this file runs them in order.

mod clue;
mod cluedo;
mod deduction;
mod exploit;
mod game;
mod habits;
mod measure;
mod players;
mod style;
mod train;

use std::process::ExitCode;

use dealer_sdk::Session;

use self::{
    clue::Clue, cluedo::Cluedo, deduction::Deduction, game::Game, players::Players, train::Pace,
};

type Result<T> = std::result::Result<T, String>;

const USAGE: &str = "\
usage: arena measure [WORD...] [GAMES]          the benchmark's rows that have every WORD
       arena bot GAME PLAYER                    be PLAYER, as a program for the dealer
       arena match GAME SEATS GAMES PLAYER RIVAL  one PLAYER among copies of RIVAL
       arena habits GAME SEATS GAMES [HABIT...] fit how the master reads each habit
       arena train GAME SEATS STEPS RATE TEMPERATURE POOL  fit how it chooses
       arena mirror GAME SEATS STEPS            train its own code to beat it
       arena search GAME SEATS STEPS            tune a scripted rival to beat it
       arena harden GAME SEATS ROUNDS           train it and both of those in turns
A player is a built-in bot, a rival of the pool, `mirror`, `searched`, or a style such as decoy=0.5,watch=1.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["measure", ref words @ ..] => measure::run(words),
        [command, Deduction::NAME, ref rest @ ..] => run::<Deduction>(command, rest).map(|()| true),
        [command, Clue::NAME, ref rest @ ..] => run::<Clue>(command, rest).map(|()| true),
        [command, Cluedo::NAME, ref rest @ ..] => run::<Cluedo>(command, rest).map(|()| true),
        _ => Err(USAGE.to_owned()),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn run<G: Game>(command: &str, arguments: &[&str]) -> Result<()> {
    if let ("bot", [name]) = (command, arguments) {
        return bot::<G>(name).map(Session::run);
    }
    let [seats, count, rest @ ..] = arguments else { return Err(USAGE.to_owned()) };
    let seats = seats.parse().ok().filter(|seats| (2..=8).contains(seats));
    let count = count.parse().ok().filter(|&count| count > 0);
    let players = Players::<G>::load(seats.ok_or("SEATS must be from 2 to 8")?)?;
    let count = count.ok_or("GAMES and STEPS must be positive whole numbers")?;
    match (command, rest) {
        ("match", [player, rival]) => {
            println!("{}", measure::share(&players, count, player, rival)?);
            Ok(())
        }
        ("habits", names) => habits::fit(players, count, names),
        ("train", [rate, temperature, pool]) => {
            let number = |text: &str| text.parse().ok().filter(|it| (0.0..=100.0).contains(it));
            let ((rate, temperature), pool) = (number(rate).zip(number(temperature)))
                .zip(pool.parse().ok().filter(|&pool| pool <= 10))
                .ok_or("RATE and TEMPERATURE must be from 0 to 100, and POOL from 0 to 10")?;
            let pace =
                Pace { steps: count, rate, temperature, averaged: count.div_ceil(2), memory: 0.5 };
            train::master(&players, pace, pool)
        }
        ("mirror", []) => exploit::mirror(&players, count),
        ("search", []) => exploit::search(&players, count),
        ("harden", []) => exploit::harden(players, count),
        _ => Err(USAGE.to_owned()),
    }
}

/// A program does not know the number of seats when it starts, so it has a player for each.
fn bot<G: Game>(name: &str) -> Result<Session> {
    let bots = (2..=4).map(|seats| Players::<G>::load(seats)?.named(name));
    Ok(G::session(bots.collect::<Result<_>>()?))
}
