//! What each hand-written fast path gains: `cargo bench --bench fast_paths`. One that gains less
//! than a tenth should go. It times the work with warm caches, so it understates a process's gain.

use std::{hint::black_box, time::Instant};

use dealer_common::json::write_line;
use dealer_example_players::{Builtin, deduction, three_of_a_crime::BUILTINS as CRIME_BOTS};
use dealer_games::CrimeRequest;
use dealer_protocol::three_of_a_crime;
use dealer_tests::{
    Scratch, binary,
    measure::{measure, repeated},
};

const ROUNDS: usize = 9;
const GAMES: u32 = 100;
const NAIVES: &str = "builtin:naive builtin:naive --seed fast --jobs 1 -q";

fn seconds(mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..50).for_each(|_| work());
    start.elapsed().as_secs_f64() / 50.0
}

/// What each seat was sent in each of some games between naive bots.
fn transcripts(game: &str) -> Vec<Vec<String>> {
    let scratch = Scratch::default();
    scratch.dealer(&format!("{GAMES} {NAIVES} --game {game} --out run")).exits(0);
    let replay = |(number, seat)| {
        let run = scratch.dealer(&format!("replay run {number} --seat {seat} --format json"));
        run.exits(0).stdout.lines().map(str::to_owned).collect()
    };
    (1..=GAMES).flat_map(|number| [(number, 0), (number, 1)]).map(replay).collect()
}

/// `fast` and `plain` do the same part of the work of [`GAMES`] games between two of `bot`, each in
/// its own way.
fn report(name: &str, game: &str, bot: &str, mut fast: impl FnMut(), mut plain: impl FnMut()) {
    let scratch = Scratch::default();
    let round = || {
        let bots = format!("'{bot}' '{bot}' --seed fast --jobs 2 -q");
        let games = scratch.command(&format!("{} {bots} --game {game}", 100 * GAMES));
        [measure(&scratch, games).seconds / 50.0, seconds(&mut plain), seconds(&mut fast)]
    };
    // The least, since a run that keeps waking an idle core takes several times as long.
    let [whole, plain, fast] =
        repeated(ROUNDS, round).map(|values| values.into_iter().fold(f64::INFINITY, f64::min));
    let gain = (plain - fast) / whole;
    println!("{name:<48} games would take {:>3.0}% longer without it", gain * 100.0);
}

fn reading(game: &str, bots: &[Builtin], transcripts: &[Vec<String>]) {
    let read = |transcripts: &[Vec<String>]| {
        let naive = bots.iter().find(|it| it.name == "naive");
        let (mut bot, mut output) = ((naive.expect("a naive bot").start)(), Vec::new());
        for line in transcripts.iter().flatten() {
            bot.receive(line, &mut output).expect("a message");
            output.clear();
        }
    };
    // The SDK leaves any other spelling to serde.
    let respell = |lines: &Vec<String>| lines.iter().map(|line| format!(" {line}")).collect();
    let respelt: Vec<Vec<String>> = transcripts.iter().map(respell).collect();
    let name = format!("the SDK reading {game}, as a process");
    report(&name, game, binary("naive"), || read(transcripts), || read(&respelt));
}

fn writing_three_of_a_crime(transcripts: &[Vec<String>]) {
    let parse = |line: &String| match serde_json::from_str(line).expect("a message") {
        three_of_a_crime::Message::MakeGuess(request) => Some(request),
        _ => None,
    };
    let seats: Vec<Vec<_>> =
        transcripts.iter().map(|it| it.iter().filter_map(parse).collect()).collect();
    let messages: Vec<_> =
        seats.iter().flatten().cloned().map(three_of_a_crime::Message::MakeGuess).collect();
    let (mut by_hand, mut by_serde) = (Vec::new(), Vec::new());
    let fast = || {
        for game in seats.chunks(2) {
            let longest = game.iter().filter_map(|seat| seat.last()).max_by_key(|it| it.round);
            let Some(last) = longest else { continue };
            let mut request = CrimeRequest::new(&last.base_suspects, last.match_length);
            for (round, card) in last.cards.iter().enumerate() {
                request.add_card(card);
                by_hand.clear();
                request.write(2, round as u32, black_box(&mut by_hand));
                last.previous_guesses.get(round).inspect(|guess| request.add_guess(guess));
            }
        }
    };
    let plain = || {
        for message in &messages {
            by_serde.clear();
            write_line(black_box(&mut by_serde), message);
        }
    };
    let name = "writing three-of-a-crime for built-in bots";
    report(name, "three-of-a-crime", "builtin:naive", fast, plain);
}

fn main() {
    reading("deduction", deduction::BUILTINS, &transcripts("deduction"));
    let crime = transcripts("three-of-a-crime");
    reading("three-of-a-crime", CRIME_BOTS, &crime);
    writing_three_of_a_crime(&crime);
}
