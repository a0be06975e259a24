//! Measures what each hand-written fast path gains: `cargo bench --bench fast_paths`. A path stays
//! only if its gain is worth its lines.

use std::{
    hint::black_box,
    io::{self, BufRead, Write},
    sync::Arc,
    time::Instant,
};

use dealer_common::{Monitor, json::write_line};
use dealer_engine::{
    Runtime, options::GameOptions, runner::PlayOptions, single_table::SingleTable,
};
use dealer_games::{CrimeRequest, Match, Seat, SharedGame};
use dealer_protocol::{GameEnd, cluedo, three_of_a_crime};
use dealer_results::{GameSink, Journal, Record, RunConfig, read_plan, schedule::Design};
use dealer_tests::{
    Scratch, binary,
    measure::{keep_to_one_core, measure, median, repeated},
};
use serde::Deserialize;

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
    println!("{name:<48} {:>4.0}% longer without it", gain * 100.0);
}

/// The seconds that 5,000 games take at one table.
fn play(arguments: &str) -> f64 {
    let scratch = Scratch::default();
    measure(&scratch, scratch.command(&format!("5000 {arguments} --seed fast --jobs 1 -q"))).seconds
}

/// The seconds that [`GAMES`] games of `game` take between naive bots that are processes. Built-in
/// bots would not do, since they are sent no JSON.
fn play_processes(game: &str) -> f64 {
    play(&format!("'{0}' '{0}' --game {game}", binary("naive"))) * f64::from(GAMES) / 5000.0
}

/// Plays the same games with a fast path and without, in turns.
fn compare(name: &str, fast: &str, plain: &str) {
    let [ratio] = repeated(ROUNDS, || [play(plain) / play(fast)]).map(median);
    report(name, ratio - 1.0);
}

/// Plays as the naive bot. `slow` names the fast path to avoid. An extra space in a message is
/// enough to avoid one.
fn be_a_bot(game: &str, slow: &str) -> io::Result<()> {
    let bots = dealer_example_players::builtins(game);
    let mut bot = (bots.iter().find(|bot| bot.name == "naive").expect("a naive bot").start)();
    let prefix = if slow == "reader" { " " } else { "" };
    let (mut input, mut line, mut output) = (io::stdin().lock(), prefix.to_owned(), Vec::new());
    let is_spaced = slow == "id";
    while input.read_line(&mut line)? > 0 {
        bot.receive(&line, &mut output).expect("a message");
        line.truncate(prefix.len());
        if !output.is_empty() {
            if is_spaced {
                output.insert(1, b' ');
            }
            io::stdout().write_all(&output)?;
            output.clear();
        }
    }
    Ok(())
}

fn compare_spellings(name: &str, game: &str, path: &str) {
    let this = std::env::current_exe().expect("an executable");
    let bots = |slow| {
        format!(r#""'{}' --bot {game} {slow}" "#, this.display()).repeat(2) + "--game " + game
    };
    compare(name, &bots("none"), &bots(path));
}

fn handing_over() {
    let bots = |limit| format!("'{0}' '{0}' --timeout {limit}", binary("naive"));
    // The dealer does not hand over the core when the time limit is below 100 ms.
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
        let whole = play_processes("three-of-a-crime");
        [(seconds(&mut plain) - seconds(&mut fast)) / whole]
    };
    let [gain] = repeated(ROUNDS, round).map(median);
    report("the dealer writing three-of-a-crime", gain);
}

/// This path has no switch, so it is timed alone and compared with the reader that serde derives.
fn reading_the_type_first(transcripts: &[Vec<String>]) {
    #[derive(Deserialize)]
    #[serde(tag = "type", rename_all = "snake_case")]
    #[allow(dead_code, reason = "only reading is timed")]
    enum Derived {
        GameStart(cluedo::GameStart),
        MakeMove(cluedo::MakeMove),
        Question(cluedo::Question),
        Answer(cluedo::Answer),
        OtherQuestion(cluedo::OtherQuestion),
        GameEnd(GameEnd<Vec<cluedo::Card>>),
        #[serde(other)]
        Other,
    }

    fn reading<T: for<'a> Deserialize<'a>>(transcripts: &[Vec<String>]) -> f64 {
        let read = |line: &String| drop(black_box(serde_json::from_str::<T>(line).expect("JSON")));
        seconds(|| transcripts.iter().flatten().for_each(read))
    }

    let round = || {
        let whole = play_processes("cluedo");
        [(reading::<Derived>(transcripts) - reading::<cluedo::Message>(transcripts)) / whole]
    };
    let [gain] = repeated(ROUNDS, round).map(median);
    report("reading a message in place, after its type", gain);
}

#[derive(Default)]
struct Records(Vec<Record>);

impl GameSink for Records {
    fn add(&mut self, record: &Record) {
        self.0.push(record.clone());
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// Built-in bots are sent lines when a monitor wants the traffic. Passing the lines to the monitor
/// takes time too, so this overstates the gain.
fn passing_values(game: SharedGame) {
    let play = |with_lines| {
        let monitor = Monitor::default().with_traffic(with_lines);
        let table = SingleTable {
            bots: vec!["builtin:naive".to_owned(); 2],
            design: Design::OneTable { games: 5000, fixed_seats: false },
            game: GameOptions {
                game: Some(game.clone()),
                seed: Some("fast".to_owned()),
                ..GameOptions::default()
            },
            limits: Default::default(),
            provided: Default::default(),
            folder: Default::default(),
            only: None,
        };
        let runtime = Runtime::new(monitor, std::env::temp_dir(), None);
        let run = table.prepare(&runtime, PlayOptions::default()).expect("a run");
        let start = Instant::now();
        run.play(&mut ()).expect("results");
        start.elapsed().as_secs_f64()
    };
    let [ratio] = repeated(ROUNDS, || [play(true) / play(false)]).map(median);
    report(&format!("values for built-in bots in {}", game.name()), ratio - 1.0);
}

fn finding_a_game() {
    let scratch = Scratch::default();
    for folder in ["fast", "plain"] {
        scratch.dealer(&format!("50000 {NAIVES} --out {folder}")).exits(0);
    }
    let spaced = scratch.read("plain/games.jsonl").replace(r#"{"number""#, r#"{ "number""#);
    scratch.write("plain/games.jsonl", spaced);
    let replay = |folder| measure(&scratch, scratch.command(&format!("replay {folder} 1"))).seconds;
    let [ratio] = repeated(ROUNDS, || [replay("plain") / replay("fast")]).map(median);
    report("reading only the number of a journal's line", ratio - 1.0);
}

/// Timed alone, and divided by the time that reading the journal takes.
fn checking_without_notices() {
    let (scratch, monitor) = (Scratch::default(), Monitor::default());
    scratch.dealer(&format!("{GAMES} {NAIVES} --out run")).exits(0);
    let (folder, game) = (scratch.path("run"), dealer_games::default_game());
    let config =
        Arc::new(RunConfig::new(read_plan(&folder).expect("a plan"), game).expect("a run"));
    let read = || {
        let mut records = Records::default();
        Journal::read(&folder, &config, &monitor, &mut records).expect("a journal");
        records.0
    };
    let check = |record: &Record, with_notices: bool| {
        let deal = record.play.deal().expect("a deal");
        let referee = config.setups[0].clone().referee(&deal).expect("a referee");
        let seats = config.seatings(&config.scheduled(record.number)).map(|seating| Seat {
            seating,
            sides: None,
            auto_reveal: false,
            full_state: false,
            takes_values: false,
            absent: None,
        });
        let start = if with_notices { Match::for_replay } else { Match::for_outcome };
        let (mut game, mut steps) = (start(referee, &deal, seats), record.play.steps().flatten());
        while !game.poll(&mut |_, _| {}).expect("turns").is_empty() {
            game.replay_step(&steps.next().expect("a step"), None).expect("a legal step");
        }
    };
    let records = read();
    let checking = |with_notices| seconds(|| records.iter().for_each(|it| check(it, with_notices)));
    let round = || [(checking(true) - checking(false)) / seconds(|| drop(read()))];
    let [gain] = repeated(ROUNDS, round).map(median);
    report("checking a journal's games without notices", gain);
}

fn main() -> io::Result<()> {
    if let [_, flag, game, slow] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--bot"
    {
        return be_a_bot(game, slow);
    }
    binary("dealer");
    // On several cores, a run that keeps waking an idle one takes several times as long.
    keep_to_one_core();
    handing_over();
    compare_spellings("the dealer finding a reply's id at its start", "deduction", "id");
    compare_spellings("the SDK reading three-of-a-crime", "three-of-a-crime", "reader");
    reading_the_type_first(&transcripts("cluedo"));
    writing_three_of_a_crime(&transcripts("three-of-a-crime"));
    dealer_games::all().into_iter().for_each(passing_values);
    finding_a_game();
    checking_without_notices();
    Ok(())
}
