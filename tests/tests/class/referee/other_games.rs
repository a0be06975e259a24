//! `--game pettingzoo:NAME`, `--game kaggle:NAME`, and Kaggle's agents.

use dealer_tests::Scratch;
use serde_json::{Value, json};

use super::{
    CALM,
    open_spiel::{dealer, environment},
};

const RANDOM: &str = "builtin:random builtin:random";

/// Plays `arguments` into the folder `run`, and gives what seat 0 was sent in the first game.
fn sent_to_first_seat(scratch: &Scratch, folder: &str, arguments: &str) -> Vec<Value> {
    let options = format!("{CALM} --referee-timeout 2m --fixed-seats --jobs 1 --out run");
    dealer(scratch, folder, &format!("{arguments} {options}")).exits(0);
    let sent = dealer(scratch, folder, "replay run 1 --seat 0 --format json").exits(0).stdout;
    sent.lines().map(|line| line.parse().unwrap()).collect()
}

fn always(scratch: &Scratch, name: &str, action: &str) {
    let bot =
        format!("from dealer_sdk import run_policy\nrun_policy(lambda seen, actions: {action})");
    scratch.write(name, bot);
}

#[test]
fn a_policy_plays_a_pettingzoo_game_and_gets_its_rewards() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    always(&scratch, "left.py", "actions[0] if len(seen) == 84 else None");
    always(&scratch, "right.py", "6");
    let sent = sent_to_first_seat(
        &scratch,
        &folder,
        "1 left.py right.py --game pettingzoo:connect_four_v3",
    );
    let end = sent.last().unwrap();
    assert_eq!((&end["points"], &end["rounds"]), (&json!([1, -1]), &json!(7)));
}

#[test]
fn a_pettingzoo_seat_does_not_see_a_move_that_is_made_at_the_same_time() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    always(&scratch, "rock.py", "0");
    always(&scratch, "spock.py", "3");
    let game = "--game pettingzoo:rps_v2 --rule num_actions=5 --rule max_cycles=2";
    let sent = sent_to_first_seat(&scratch, &folder, &format!("1 rock.py spock.py {game}"));
    assert_eq!(sent[0]["actions"], json!([0, 1, 2, 3, 4]));
    // The number 5 stands for no move yet.
    assert_eq!((&sent[1]["observation"], &sent[2]["observation"]), (&json!([5]), &json!([3])));
    assert_eq!((&sent[3]["points"], &sent[3]["rounds"]), (&json!([-2, 2]), &json!(2)));
}

#[test]
fn a_poker_seat_sees_only_its_own_cards() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    always(&scratch, "caller.py", "0 if 0 in actions else 3");
    let sent = sent_to_first_seat(
        &scratch,
        &folder,
        "1 caller.py caller.py --game pettingzoo:texas_holdem_v4",
    );
    let request = sent[1].as_object().unwrap();
    let cards = request["observation"].as_array().unwrap()[..52].iter().filter(|it| **it == 1.0);
    assert_eq!(cards.count(), 2);
    let known = ["type", "id", "round", "agent", "observation", "legal"];
    assert!(request.keys().all(|key| known.contains(&key.as_str())), "{request:?}");
}

#[test]
fn a_kaggle_seat_gets_the_shared_fields_and_neither_the_hidden_ones_nor_the_seed() {
    let Some(folder) = environment("other-games") else { return };
    // Kaggle keeps the bandits' secret thresholds in the first seat's own state.
    let game = format!("1 {RANDOM} --game kaggle:mab --rule episodeSteps=4");
    let sent = sent_to_first_seat(&Scratch::default(), &folder, &game);
    assert_eq!(sent[2]["observation"]["lastActions"].as_array().unwrap().len(), 2);
    assert!(!json!(sent).to_string().contains("thresholds"));

    // The seed of this game gives away who owns each word, and Kaggle leaves it in the configuration.
    let scratch = Scratch::default();
    scratch.write("idle.py", "def agent(): return 'word'");
    let game =
        format!("1 {} --game kaggle:word_association --max-rounds 1", "kaggle:idle.py ".repeat(4));
    let sent = sent_to_first_seat(&scratch, &folder, &game);
    assert_eq!(sent[0]["configuration"].get("seed"), Some(&Value::Null));
}

#[test]
fn kaggle_agents_play_unchanged_and_start_each_game_afresh() {
    const COUNTER: &str = "
print('loading')
turns = 0
def helper(): pass
def agent(observation, configuration):
    global turns
    turns += 1
    assert observation.board.count(observation['mark']) == turns - 1 and configuration.actTimeout == 60
    return configuration.columns - 1";
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    scratch.write("counter.py", COUNTER).write("my left.py", "act = lambda observation: 0");
    let game = "3 kaggle:counter.py 'kaggle:my left.py' --game kaggle:connectx --rule columns=9";
    sent_to_first_seat(&scratch, &folder, game);
    let games = scratch.read_lines("run/games.jsonl");
    assert_eq!(games.len(), 3);
    for game in games {
        assert_eq!(
            (game["points"][0].as_f64(), &game["faults"]),
            (Some(1.0), &json!([])),
            "{game}"
        );
    }
}

#[test]
fn a_move_that_crashes_a_kaggle_game_loses_it() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    scratch
        .write("junk.py", "def agent(): return {'0-2': 'SPAWN_many'}")
        .write("idle.py", "def agent(): pass");
    let game = "1 kaggle:idle.py kaggle:junk.py --game kaggle:kore_fleets --rule episodeSteps=4";
    let sent = sent_to_first_seat(&scratch, &folder, game);
    assert_eq!(sent.last().unwrap()["winners"], json!([0]));
}

#[test]
fn a_refusal_gives_its_reason() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    for (arguments, reason) in [
        ("--game pettingzoo:connect_four", "did you mean connect_four_v3?"),
        ("--game kaggle:conectx", "did you mean connectx?"),
        ("--game kaggle:connectx --rule columns=0", "refuses these settings"),
        ("builtin:random --game kaggle:halite", "not a valid number"),
        ("kaggle:negamax --game kaggle:mab", "name one Python file"),
    ] {
        let command = format!("1 {RANDOM} {arguments} --referee-timeout 2m");
        dealer(&scratch, &folder, &command).exits(2).says(reason);
    }
}

#[test]
fn a_kaggle_game_without_listed_moves_can_be_checked_and_played_at_random() {
    let Some(folder) = environment("other-games") else { return };
    let (scratch, game) = (Scratch::default(), "kaggle:halite --rule episodeSteps=3 --rule size=5");
    let options = format!("{CALM} --referee-timeout 2m --format json");
    let run = dealer(&scratch, &folder, &format!("1 {RANDOM} --game {game} {options}")).exits(0);
    assert_eq!(run.json()["standings"][0]["faults"], json!({}));
    dealer(&scratch, &folder, &format!("check-referee {game} --games 1 {options}")).exits(0);
}

#[test]
fn kaggle_agents_that_are_handed_in_without_the_driver_get_that_advice() {
    let Some(folder) = environment("other-games") else { return };
    let scratch = Scratch::default();
    scratch.write("class/ada.py", "def agent(seen, settings): return 0");
    let options = format!("--game kaggle:connectx --bot builtin:random --no-sandbox {CALM}");
    dealer(&scratch, &folder, &format!("tournament class {options} --out run")).says("--driver");
}
