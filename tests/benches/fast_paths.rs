//! What each hand-written fast path gains: `cargo bench --bench fast_paths`. One that gains less
//! than a tenth should go.

use std::{
    hint::black_box,
    io::{self, BufRead, Write},
    time::Instant,
};

use dealer_common::json::write_line;
use dealer_example_players::three_of_a_crime::BUILTINS;
use dealer_games::CrimeRequest;
use dealer_protocol::three_of_a_crime;
use dealer_tests::{
    Scratch, binary,
    measure::{keep_to_one_core, measure, median, repeated},
};

const ROUNDS: usize = 21;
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

fn report(name: &str, gain: f64) {
    println!("{name:<48} games would take {:>3.0}% longer without it", gain * 100.0);
}

/// The seconds that 5,000 games take at one table.
fn play(arguments: &str) -> f64 {
    let scratch = Scratch::default();
    measure(&scratch, scratch.command(&format!("5000 {arguments} --seed fast --jobs 1 -q"))).seconds
}

/// Plays the same games with a fast path and without, in turns.
fn compare(name: &str, fast: &str, plain: &str) {
    let [ratio] = repeated(ROUNDS, || [play(plain) / play(fast)]).map(median);
    report(name, ratio - 1.0);
}

/// Plays as the naive bot, with `prefix` before each line that the SDK is given.
fn be_a_bot(prefix: &str) -> io::Result<()> {
    let naive = BUILTINS.iter().find(|bot| bot.name == "naive");
    let mut bot = (naive.expect("a naive bot").start)();
    let (mut input, mut line, mut output) = (io::stdin().lock(), prefix.to_owned(), Vec::new());
    while input.read_line(&mut line)? > 0 {
        bot.receive(&line, &mut output).expect("a message");
        line.truncate(prefix.len());
        if !output.is_empty() {
            io::stdout().write_all(&output)?;
            output.clear();
        }
    }
    Ok(())
}

fn reading_three_of_a_crime() {
    let this = std::env::current_exe().expect("an executable");
    let bots =
        |flag| format!(r#""'{0}' {flag}" "'{0}' {flag}" --game three-of-a-crime"#, this.display());
    compare("the SDK reading three-of-a-crime", &bots("--bot"), &bots("--slow-bot"));
}

fn handing_over() {
    let bots = |limit| format!("'{0}' '{0}' --timeout {limit}", binary("naive"));
    // Under a limit of 100 ms, the dealer does not do it.
    compare("handing the core to the bot", &bots("100ms"), &bots("99ms"));
}

/// The dealer has no switch for this path, so it is timed alone, with warm caches.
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
    let mut fast = || {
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
    let mut plain = || {
        for message in &messages {
            by_serde.clear();
            write_line(black_box(&mut by_serde), message);
        }
    };
    let round = || {
        let whole = play("builtin:naive builtin:naive --game three-of-a-crime") / 50.0;
        [(seconds(&mut plain) - seconds(&mut fast)) / whole]
    };
    let [gain] = repeated(ROUNDS, round).map(median);
    report("writing three-of-a-crime for built-in bots", gain);
}

fn main() -> io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("--bot") => return be_a_bot(""),
        // The SDK leaves any other spelling to serde.
        Some("--slow-bot") => return be_a_bot(" "),
        _ => {}
    }
    binary("dealer");
    // On several cores, a run that keeps waking an idle one takes several times as long.
    keep_to_one_core();
    handing_over();
    reading_three_of_a_crime();
    writing_three_of_a_crime(&transcripts("three-of-a-crime"));
    Ok(())
}
