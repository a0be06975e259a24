//! `dealer GAMES BOT…` with bots that behave.

use std::collections::BTreeSet;

use dealer_tests::{Scratch, binary, in_checkout, misfit};
use serde_json::{Value, json};

const SLEUTH: &str = include_str!("../../../example-players/python/sleuth.py");

fn sorted_lines(text: &str) -> BTreeSet<&str> {
    text.lines().filter(|line| line.starts_with("Game ")).collect()
}

fn received(scratch: &Scratch) -> Vec<Vec<Value>> {
    let names = std::fs::read_dir(scratch.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.starts_with("received-"))
        .map(|name| scratch.read_lines(&name))
        .collect()
}

#[test]
fn a_rust_bot_and_a_python_bot_play_a_hundred_games() {
    let sleuth = in_checkout("example-players/python/sleuth.py");
    let run = Scratch::default()
        .dealer(&format!("100 '{}' '{sleuth}' --timeout 30s", binary("naive")))
        .exits(0);
    assert_eq!((sorted_lines(&run.stdout).len(), &*run.stderr), (100, ""));
    assert!(!run.stdout.contains('\x1b'));
    run.prints("sleuth wins in").prints("naive wins in").prints("95% interval").prints("Seed: ");
    assert!(SLEUTH.lines().count() <= 30);
}

#[test]
fn the_plain_python_bots_play_the_other_games() {
    for (game, bot) in [("cluedo", "asker"), ("three-of-a-crime", "witness")] {
        let path = in_checkout(&format!("example-players/python/{bot}.py"));
        let run = Scratch::default().dealer(&format!(
            "40 '{path}' builtin:random --game {game} --seed 1 --timeout 30s --format json"
        ));
        assert_eq!(run.row(bot)["faults"], json!({}));
        assert!(run.row(bot)["wins"].as_u64() > Some(30), "{}", run.stdout);
        Scratch::default()
            .dealer(&format!("1 '{path}'"))
            .exits(2)
            .says(&format!("pass --game {game}"));
    }
}

#[test]
fn a_seed_gives_the_same_games_however_they_are_played() {
    let scratch = Scratch::default();
    let play = |bot: &str, options: &str| {
        scratch
            .dealer(&format!("60 naive={bot} builtin:naive builtin:random --timeout 30s {options}"))
            .exits(0)
            .stdout
    };
    let process = format!("'{}'", binary("naive"));
    let expected = play(&process, "--seed x --jobs 1");
    for (bot, options) in [(&*process, "--jobs 8"), (&process, "--fresh"), ("builtin:naive", "")] {
        assert_eq!(
            sorted_lines(&play(bot, &format!("--seed x {options}"))),
            sorted_lines(&expected)
        );
    }
    assert_ne!(sorted_lines(&play(&process, "--seed y")), sorted_lines(&expected));
    let alone = play(&process, "--seed x --only 41");
    assert_eq!(sorted_lines(&alone), BTreeSet::from([expected.lines().nth(40).unwrap()]));
}

#[test]
fn naive_players_win_by_seat_as_two_independent_simulations_found() {
    const GAMES: f64 = 5000.0;
    let table: [(&[f64], f64); 5] = [
        (&[1.0], 1.0),
        (&[0.576, 0.424], 11.9),
        (&[0.391, 0.324, 0.285], 22.1),
        (&[0.341, 0.296, 0.189, 0.174], 30.9),
        (&[0.193, 0.180, 0.171, 0.160, 0.151, 0.146], 47.3),
    ];
    for (shares, rounds) in table {
        let bots: String =
            (0..shares.len()).map(|seat| format!("s{seat}=builtin:naive ")).collect();
        let run = Scratch::default()
            .dealer(&format!("{GAMES} {bots} --fixed-seats --seed table --format json"));
        for (seat, share) in shares.iter().enumerate() {
            let found = run.row(&format!("s{seat}"))["wins"].as_f64().unwrap() / GAMES;
            assert!((found - share).abs() < 0.021, "seat {seat} of {}: {found}", shares.len());
        }
        assert!((run.json()["mean_rounds"].as_f64().unwrap() / rounds - 1.0).abs() < 0.02);
    }
}

#[test]
fn twins_beside_a_third_bot_win_equally_often() {
    let run = Scratch::default()
        .dealer("6000 builtin:naive builtin:naive builtin:random --seed twins --format json");
    let [first, second] =
        ["naive", "naive#2"].map(|name| run.row(name)["win_rate"].as_f64().unwrap());
    // If the seats were only rotated, their win rates would differ by ten points.
    assert!((first - second).abs() < 0.035, "{first} {second}");
}

#[test]
fn consistent_guessers_need_about_three_rounds() {
    let run = Scratch::default()
        .dealer("3000 builtin:logic builtin:logic --game three-of-a-crime --seed 1 --format json");
    assert!((run.json()["mean_rounds"].as_f64().unwrap() - 3.0).abs() < 0.06, "{}", run.stdout);
    let largest =
        "--game three-of-a-crime --rule suspects=32 --rule match_length=16 --max-rounds 20";
    Scratch::default()
        .dealer(&format!("1 builtin:naive {largest}"))
        .exits(0)
        .prints("nobody wins after 20 rounds");
}

#[test]
fn the_classic_format_is_that_of_the_original_dealer() {
    let run = Scratch::default().dealer("30 builtin:random builtin:logic builtin:random --game three-of-a-crime --max-rounds 2 --seed 3 --jobs 1 --format classic");
    let lines: Vec<&str> = run.stdout.lines().collect();
    let (games, totals) = lines.split_at(90);
    for (game, number) in games.chunks(3).zip(1..) {
        assert_eq!(game[0], format!("Game #{number}"));
        assert!(["  Winner: P1", "  Winner: P2", "  Winner: None"].contains(&game[1]), "{game:?}");
        assert!(["  Rounds: 1", "  Rounds: 2"].contains(&game[2]) || game[1].ends_with("P3"));
    }
    let wins = games.iter().filter(|line| **line == "  Winner: P2").count();
    assert_eq!(totals[0], format!("P2 Wins: {wins}"));
    assert!(totals.iter().all(|line| !line.ends_with(" 0")));
}

#[test]
fn json_and_quiet_print_no_line_per_game() {
    let scratch = Scratch::default();
    let document = scratch.dealer("10 builtin:random builtin:naive --seed q --format json").json();
    assert_eq!(
        [&document["format"], &document["game"], &document["seed"]],
        [&json!(1), &json!("deduction"), &json!("q")]
    );
    assert_eq!(document["standings"][0]["name"], "naive");
    let scores = [0, 1].map(|row| document["standings"][row]["score"].as_f64().unwrap());
    assert_eq!(scores[0] + scores[1], 1.0);
    assert!(sorted_lines(&scratch.dealer("--quiet 10 builtin:naive").exits(0).stdout).is_empty());
}

#[test]
fn every_form_of_naming_a_bot_works() {
    let scratch = Scratch::default();
    let windows = SLEUTH.replace('\n', "\r\n");
    scratch.write("my dir/crlf.py", &windows).write("bare.py", SLEUTH.split_once('\n').unwrap().1);
    scratch.write("elsewhere", SLEUTH.replace("/usr/bin/env python3", "/opt/theirs/bin/python3"));
    scratch.write("wrap.sh", "#!/bin/sh\r\ncd \"$(dirname \"$0\")\"\r\nexec python3 bare.py\r\n");
    let bots = "'my dir/crlf.py' bare.py ./elsewhere wrap.sh 'env A=1 python3 -u bare.py' v1.2=builtin:naive";
    let document = scratch.dealer(&format!("2 {bots} --timeout 30s --format json")).exits(0).json();
    let rows = document["standings"].as_array().unwrap();
    assert!(rows.iter().all(|row| row["faults"] == json!({})));
    let names: BTreeSet<&str> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert_eq!(names, BTreeSet::from(["crlf", "bare", "elsewhere", "wrap", "bare A=1", "v1.2"]));
}

#[test]
fn a_custom_deck_ends_in_a_forced_guess() {
    let scratch = Scratch::default();
    scratch.write(
        "deck.toml",
        "\u{feff}person = ['Zoë', 'Al']\r\nweapon = ['Pen']\r\nlocation = ['Hall', 'Loft', 'Yard']",
    );
    let command = format!(
        "20 {} builtin:random --rule deck=deck.toml --max-rounds 1 --seed d --jobs 1 --timeout 30s",
        misfit("records")
    );
    scratch.dealer(&command).exits(0).prints("nobody wins after 1 round");
    let messages = received(&scratch).concat();
    let start = messages.iter().find(|message| message["type"] == "game_start").unwrap();
    assert_eq!(
        (&start["deck"]["person"], &start["hand_sizes"]),
        (&json!(["Zoë", "Al"]), &json!([2, 1]))
    );
    assert!(
        messages.iter().any(|message| message["type"] == "forced_guess" && message["round"] == 1)
    );
    assert_eq!(messages.last().unwrap()["type"], "game_end");
}

#[test]
fn a_process_is_kept_for_all_games_unless_fresh_ones_are_wanted() {
    for (option, starts) in [("", 1), ("--fresh", 4)] {
        let scratch = Scratch::default();
        scratch
            .dealer(&format!(
                "4 {} --game deduction --jobs 1 --timeout 30s {option}",
                misfit("records")
            ))
            .exits(0);
        let processes = received(&scratch);
        assert_eq!(processes.len(), starts);
        for messages in processes {
            let ids: Vec<u64> =
                messages.iter().filter_map(|message| message["id"].as_u64()).collect();
            assert!(ids.iter().copied().eq(1..=ids.len() as u64));
            assert_eq!(messages.last().unwrap()["type"], "game_end");
        }
    }
}

#[test]
fn full_state_repeats_the_start_and_every_notice_since() {
    let scratch = Scratch::default();
    scratch
        .dealer(&format!(
            "3 {} builtin:naive --game deduction --jobs 1 --timeout 30s",
            misfit("full_state")
        ))
        .exits(0);
    let (mut expected, mut checked) = (Value::Null, 0);
    for mut message in received(&scratch).concat().into_iter().skip(1) {
        if message["type"] == "game_start" {
            message.as_object_mut().unwrap().remove("type");
            message["history"] = json!([]);
            expected = message;
        } else if message["id"].is_null() {
            expected["history"].as_array_mut().unwrap().push(message);
        } else {
            assert_eq!(message["state"], expected);
            checked += 1;
        }
    }
    assert!(checked >= 3);
}

#[test]
fn wrong_usage_gets_one_sentence_and_exit_2() {
    let scratch = Scratch::default();
    scratch
        .write("twice.toml", "person=['A']\nweapon=['A']\nlocation=['B','C']")
        .write("bot.xyz", "?");
    scratch
        .write("typo.toml", "person=['A']\nweapons=['B']")
        .write("lost", "#!/bin/no-such-language\n");
    let numbers: Vec<String> = (0..255).map(|number| number.to_string()).collect();
    scratch.write("many.toml", format!("person={numbers:?}\nweapon=['A']\nlocation=['B']"));
    scratch.write(
        "long.toml",
        format!("person=['{}']\nweapon=['A']\nlocation=['B','C']", "x".repeat(65)),
    );
    scratch
        .write("huge.toml", "#".repeat(2 << 20))
        .write("deep.toml", format!("person={}", "[".repeat(9000)));
    scratch.write("grid.toml", format!("game='cluedo'\nbots='builtin:naive'\nrules={{hidden={numbers:?}, cards_per_player={numbers:?}}}"));
    for (arguments, cause) in [
        ("1 builtin:naive --rule deck=many.toml", "257 cards, but at most 256"),
        ("1 builtin:naive --rule deck=long.toml", "at most 64 bytes"),
        ("1 builtin:naive --rule deck=huge.toml", "larger than 1.0 MiB"),
        ("1 builtin:naive --rule deck=deep.toml", "deep.toml, line 1"),
        ("1 builtin:naive --game three-of-a-crime --rule suspects=33", "2 to 32 suspects"),
        ("tournament grid.toml --dry-run", "more than 1000 cells"),
        ("3000000000 builtin:naive", "from 1 to 2147483647"),
        ("10", "no bots"),
        ("0 builtin:naive", "number of games"),
        ("-5 builtin:naive", "number of games"),
        ("./a ./b", "number of games comes first"),
        ("10 ./nowhere.py", "`./nowhere.py`: there is no such file"),
        ("10 naive", "did you mean builtin:naive?"),
        ("10 builtin:niave", "did you mean `naive`?"),
        ("10 bot.xyz", "no interpreter"),
        ("10 lost", "`/bin/no-such-language`, is not installed"),
        ("10 builtin:naive --game cluedoo", "did you mean `cluedo`?"),
        ("10 builtin:naive --rule dek=x", "did you mean `deck`?"),
        ("10 builtin:naive --game clue --rule strict=yes", "must be `true` or `false`, not `yes`"),
        ("10 builtin:naive --rule strict=true", "a rule of `--game clue`"),
        ("10 builtin:naive --rule hidden=2", "--game cluedo"),
        ("10 builtin:naive --rule suspects=5", "--game three-of-a-crime"),
        ("10 builtin:naive --rule deck=none.toml", "cannot read none.toml"),
        ("10 builtin:naive --rule deck=twice.toml", "`A` twice"),
        (
            "10 builtin:naive --rule deck=typo.toml",
            "line 2: unknown key `weapons`; did you mean `weapon`?",
        ),
        ("10 builtin:naive --game cluedo", "too few seats"),
        ("10 builtin:naive builtin:naive --game cluedo --rule hidden=2000", "at most 1024"),
        (
            "10 builtin:naive --game three-of-a-crime --rule match_length=7",
            "below the number of suspects",
        ),
        (&format!("10 {}", "builtin:naive ".repeat(19)), "too many seats"),
        ("10 builtin:naive --timeout soon", "500ms"),
        ("10 builtin:naive --only 11", "games 1 to 10"),
        ("10 builtin:naive --jobs 0", "--jobs"),
        ("10 builtin:naive --sed 1", "--seed"),
        ("10 builtin:naive --shard 1/2", "--out"),
        ("10 builtin:naive --shard 1/2 --out x", "--seed"),
        ("tournamnet x", "tournament"),
    ] {
        let run = scratch.dealer(arguments).exits(2).says(cause);
        assert_eq!((run.stderr.lines().count(), &*run.stdout), (1, ""), "{}", run.stderr);
    }
}

#[test]
fn games_lists_rules_and_built_ins() {
    Scratch::default()
        .dealer("games")
        .exits(0)
        .prints("cluedo")
        .prints("match_length")
        .prints("builtin:naive");
}
