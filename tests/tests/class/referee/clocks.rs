//! What bots are told of their time for a game, and what happens when it runs out.

use dealer_tests::{Scratch, in_checkout};
use serde_json::{Value, json};

use super::defaults::{LISTED, column, picking_game, play, write_picker};

fn times_left(lines: &[Value]) -> Vec<u64> {
    lines.iter().filter_map(|line| line["time_left_ms"].as_u64()).collect()
}

#[test]
fn a_bot_is_told_its_clock_and_a_replay_repeats_it() {
    let scratch = picking_game(3, LISTED);
    write_picker(&scratch, "bot.py", "time.sleep(0.2)");
    play(&scratch, 1, "--game-time 10m --increment 1h");
    let heard = scratch.read_lines("bot.py.heard");
    let limits = ["timeout_ms", "game_time_ms", "increment_ms"].map(|key| heard[1][key].clone());
    assert_eq!(limits, [Value::Null, json!(600_000), json!(3_600_000)]);
    let left = times_left(&heard);
    assert_eq!((left.len(), left[0]), (3, 600_000));
    assert!((3_600_000..4_200_000).contains(&left[1]), "{left:?}");
    let replayed = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
    assert!(scratch.read("bot.py.heard").ends_with(&replayed));
}

#[test]
fn without_a_clock_its_fields_are_null_and_a_referees_own_sides_stand() {
    let scratch = picking_game(1, LISTED);
    write_picker(&scratch, "bot.py", "pass");
    play(&scratch, 1, "");
    let heard = scratch.read("bot.py.heard");
    assert!(heard.contains(r#""game_time_ms":null,"increment_ms":null,"sides":6}"#), "{heard}");
    assert!(heard.contains(r#""timeout_ms":2000"#) && !heard.contains("time_left_ms"), "{heard}");
    scratch.dealer("1 bot.py good.py --game game.py --increment 1s").exits(2).says("--game-time");
}

#[test]
fn a_bot_without_time_is_asked_nothing_more_unless_an_increment_revives_it() {
    for (increment, requests, rounds) in [("0", 1, json!([1, 2, 3, 4])), ("1m", 4, json!([1]))] {
        let scratch = picking_game(4, LISTED);
        write_picker(&scratch, "bot.py", "time.sleep(600 * (r == 1))");
        let (_, game) = play(&scratch, 1, &format!("--game-time 1s --increment {increment}"));
        assert_eq!(column(&game["forgiven"], "round"), rounds);
        assert_eq!(times_left(&scratch.read_lines("bot.py.heard")).len(), requests);
        let replayed = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
        assert_eq!(replayed.matches("time_left_ms").count(), requests);
    }
}

#[test]
fn built_in_games_and_one_shot_players_have_clocks_too() {
    let scratch = Scratch::default();
    scratch.write(
        "once.py",
        "import sys\nopen('heard', 'a').write(sys.stdin.read())\nprint('{\"card\": NaN}')",
    );
    let sleuth = in_checkout("example-players/python/sleuth.py");
    let bots = format!("'{sleuth}' oneshot:once.py builtin:naive");
    let run = scratch.dealer(&format!("1 {bots} --game deduction --game-time 1m --fixed-seats -v"));
    run.exits(0).says(r#""round":1,"time_left_ms":60000}"#).says("the reply has NaN");
    let request = &scratch.read_lines("heard")[0];
    assert_eq!([&request["time_left_ms"], &request["state"]["game_time_ms"]], [60_000, 60_000]);
}
