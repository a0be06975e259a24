//! Every kind of run, bot and game gives on workers what it gives on one machine.

use dealer_tests::{has_sandbox, require};

use super::*;

const TWO: &str = "--launch env --workers 2 --jobs 2";

#[test]
fn a_match_needs_no_shared_files_and_tells_no_worker_its_seed() {
    let scratch = scratch();
    let bot = "import sys, runpy, helper\nassert open('weights.txt').read() == open(sys.argv[1][7:]).read()\n\
               print('helped', file=sys.stderr)\nsys.argv[1:] = []\nrunpy.run_path('misfit.py')\n";
    scratch.write("bots/main.py", bot).write("bots/helper.py", "");
    scratch.write("weights.txt", "1").write("data/book", "1").write("unrelated.txt", "private");
    let workers = format!("{} --jobs 3", relay("taps"));
    // With the game named, no further process is started to try the bot as a one-shot player.
    let command = "30 'bots/main.py --book=data/book' builtin:logic --game deduction";
    let run = assert_same_games(&scratch, command, &workers);
    assert_all_on_workers(&scratch, &run);
    assert!(scratch.read("there/logs/main.log").matches("helped").count() > 1);

    let tapped = scratch.read("tapped");
    assert!(!tapped.contains(SEED) && !tapped.contains("unrelated.txt"));
    assert_eq!(tapped.matches(r#"{"files":{"#).count(), 1, "the bot is sent once");
    // The bot notes each start in its working directory, which on a worker is a copy.
    let starts = scratch.read("starts").lines().count();
    assert!(starts <= 1 + std::thread::available_parallelism().unwrap().get(), "{starts}");
}

#[test]
fn a_tournament_is_built_and_confined_on_the_workers() {
    if !has_sandbox() || require("cc", "apt-get install build-essential").is_none() {
        return;
    }
    let scratch = scratch();
    scratch.dealer("new c handed-in/cy").exits(0);
    copy(&scratch, "example-players/python/sleuth.py", "handed-in/ada.py");
    let secret = scratch.path("there/run.json");
    let spy =
        format!("try:\n    open({secret:?}).read()\n    exit(3)\nexcept OSError:\n    pass\n");
    scratch.write("handed-in/bo.py", spy + &scratch.read("misfit.py"));
    let cache = scratch.path("cache-of-worker");
    let workers = format!("--launch 'env XDG_CACHE_HOME={}' --workers 2", cache.display());
    let command = "tournament handed-in --bot builtin:logic --games-per-bot 12 --allow-read .";
    assert_all_on_workers(&scratch, &assert_same_games(&scratch, command, &workers));
    assert!(cache.join("dealer/builds").read_dir().unwrap().count() > 0);
}

/// The source of a bot that answers `hello`, and gives every later reply the wrong id.
fn always_faulting(scratch: &Scratch) -> String {
    scratch.read("misfit.py").replace("honest(message)}", "honest(message), 'id': 1}")
}

#[test]
fn a_gauntlet_benches_at_the_same_game_and_stands_in_with_the_same_cards() {
    let scratch = scratch();
    scratch.write("handed-in/ada.py", scratch.read("misfit.py"));
    scratch.write("handed-in/bo.py", always_faulting(&scratch));
    let command = "tournament handed-in --gauntlet --bot builtin:logic --bot builtin:naive \
                   --games-per-bot 60 --no-sandbox";
    assert_same_games(&scratch, command, TWO);
    assert!(scratch.read("there/games.jsonl").contains(r#""kind":"benched""#));
    assert_eq!(workers_of(&scratch, "there").len(), 119, "only the first fault is tried again");
}

#[test]
fn a_worker_asks_for_a_stand_ins_bits_only_when_it_has_none_left() {
    let scratch = scratch();
    scratch.write("bot.py", always_faulting(&scratch));
    assert_same_games(&scratch, "2000 bot.py builtin:logic --jobs 1", &relay("taps"));
    let tapped = scratch.read("tapped");
    let count = |kind: &str| tapped.lines().filter(|line| line.starts_with(kind)).count();
    // A stand-in of these short games needs less than one batch.
    let (batches, orders) = (count(r#"{"bits""#), count(r#"{"play""#));
    assert!((1000..=orders).contains(&batches), "{batches} batches for {orders} games");
}

#[test]
fn a_referee_runs_on_the_workers() {
    let scratch = scratch();
    for name in ["referee.py", "weak.py"] {
        copy(&scratch, &format!("example-games/liars-dice/{name}"), name);
    }
    let run = assert_same_games(&scratch, "12 weak.py weak.py --game referee.py", TWO);
    assert_all_on_workers(&scratch, &run);

    // Without the original, `resume` sends the run folder's copy.
    let journal = scratch.read("there/games.jsonl");
    scratch.write("there/games.jsonl", String::from_iter(journal.split_inclusive('\n').take(3)));
    std::fs::remove_file(scratch.path("referee.py")).unwrap();
    let run = scratch.dealer(&format!("resume there {TWO}")).exits(0);
    assert_all_on_workers(&scratch, &run);
    assert_eq!(games(&scratch, "here"), games(&scratch, "there"));
}

#[test]
fn a_comparison_and_a_sweep_come_to_the_same_end() {
    let scratch = scratch();
    let both = |command: &str, workers: &str| {
        ["", workers].map(|workers| {
            let options = format!("--seed {SEED} {CALM} --format json {workers}");
            scratch.dealer(&format!("{command} {options}")).exits(0).json()
        })
    };
    let [here, there] = both("compare builtin:logic builtin:random", TWO);
    for field in ["verdict", "games"] {
        assert!(!here[field].is_null() && here[field] == there[field], "{here}\n{there}");
    }
    copy(&scratch, "example-players/python/sleuth.py", "sleuth.py");
    let sweep = "tune 'sleuth.py {}' --values a,b,c --against builtin:naive --games 20";
    let [here, there] = both(sweep, &relay("taps"));
    assert_eq!(here, there);
    assert_eq!(scratch.read("launchers").lines().count(), 1, "one worker serves every round");
    assert_eq!(scratch.read("tapped").matches(r#"{"files":{"#).count(), 1);
}

#[test]
fn a_ladder_and_its_final_are_played_on_workers() {
    let scratch = scratch();
    let standings = [("one", ""), ("two", TWO)].map(|(dir, workers)| {
        let add = format!("ladder add {dir} builtin:naive builtin:random misfit.py --no-sandbox");
        scratch.dealer(&format!("{add} --seed {SEED} {CALM}")).exits(0);
        let run = scratch.dealer(&format!("ladder play {dir} 30 --format json {workers}")).exits(0);
        ["naive", "random", "misfit"].map(|name| run.row(name)["wins"].as_u64().unwrap())
    });
    assert_eq!(standings[0], standings[1]);
    let database = rusqlite::Connection::open(scratch.path("two/ladder.sqlite")).unwrap();
    let sql = r#"SELECT count(*) FROM games WHERE instr(record, '"worker":')"#;
    assert_eq!(database.query_row(sql, [], |row| row.get(0)), Ok(30));
    let run = scratch.dealer(&format!("ladder final two --out there --games-per-bot 6 {TWO}"));
    assert_all_on_workers(&scratch, &run.exits(0));
}
