//! `--game openspiel:NAME`.

use std::{env, path::Path};

use dealer_tests::{Run, Scratch, in_checkout, skip};

use super::CALM;

fn python_folder() -> Option<String> {
    environment("open-spiel")
}

/// The folder of programs of a virtual environment that `.ci/run` makes.
pub fn environment(name: &str) -> Option<String> {
    let folder = in_checkout(&format!("target/{name}/bin"));
    if !Path::new(&folder).exists() {
        skip(&format!("the virtual environment target/{name} is missing; .ci/run makes it"));
        return None;
    }
    Some(folder)
}

pub fn dealer(scratch: &Scratch, folder: &str, arguments: &str) -> Run {
    let search = format!("{folder}:{}", env::var("PATH").unwrap());
    scratch.command(arguments).env("PATH", search).output().unwrap().into()
}

#[test]
fn random_bots_get_the_points_that_open_spiel_expects() {
    const EXPECTED: &str = "
import sys, pyspiel
game = pyspiel.load_game_as_turn_based(sys.argv[1])
print(pyspiel.expected_returns(game.new_initial_state(), pyspiel.UniformRandomPolicy(game), -1, True)[0])";
    let Some(folder) = python_folder() else { return };
    let scratch = Scratch::default();
    // These games cover chance and hidden cards, three seats, simultaneous moves, and shared
    // points.
    for (game, seats) in
        [("kuhn_poker", 2), ("kuhn_poker(players=3)", 3), ("matrix_pd", 2), ("tiny_hanabi", 2)]
    {
        let computed =
            scratch.program(&format!("{folder}/python3")).args(["-c", EXPECTED, game]).output();
        let expected: f64 = Run::from(computed.unwrap()).exits(0).stdout.trim().parse().unwrap();
        let bots = "builtin:random ".repeat(seats);
        let command = format!(
            "4000 {bots} --game 'openspiel:{game}' --fixed-seats {CALM} --quiet --out '{game}'"
        );
        dealer(&scratch, &folder, &command).exits(0);
        let games = scratch.read_lines(&format!("{game}/games.jsonl"));
        let points: Vec<f64> = games.iter().map(|it| it["points"][0].as_f64().unwrap()).collect();
        let mean = points.iter().sum::<f64>() / 4000.0;
        let error = points.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / 4000.0;
        assert!((mean - expected).abs() < 3.0 * error, "{game}: {mean} ± {error}, not {expected}");
        dealer(&scratch, &folder, &format!("replay '{game}' 4000")).exits(0);
    }
}

#[test]
fn parameters_are_rules_and_a_refusal_gives_its_reason() {
    let Some(folder) = python_folder() else { return };
    let scratch = Scratch::default();
    let play = |game: &str| {
        dealer(
            &scratch,
            &folder,
            &format!("1 builtin:random builtin:random {CALM} --game openspiel:{game}"),
        )
    };
    play("hex --rule board_size=2 --verbose").exits(0).says(r#""legal":[0,1,2,3]"#);
    play("kuhn_pokr").exits(2).says("did you mean kuhn_poker?");
    play("mfg_crowd_modelling").exits(2).says("mean-field");
}

#[test]
fn without_the_wheel_the_install_command_is_given() {
    let scratch = Scratch::default();
    scratch.write("absent/pyspiel.py", "raise ImportError('No module named pyspiel')");
    let mut command = scratch.command("1 builtin:random --game openspiel:catch");
    let output = command.env("PYTHONPATH", scratch.path("absent")).output().unwrap();
    Run::from(output).exits(2).says("pip install open_spiel");
}

#[test]
fn a_game_is_as_long_as_its_rules_make_it() {
    let Some(folder) = python_folder() else { return };
    let (scratch, game) =
        (Scratch::default(), "repeated_game(stage_game=matrix_rps(),num_repetitions=2)");
    let options = format!("--game 'openspiel:{game}' --rule num_repetitions=1100 {CALM} --out run");
    let run = dealer(&scratch, &folder, &format!("1 builtin:random builtin:random {options}"));
    run.exits(0).prints("1100.0 rounds");
    assert!(scratch.read("run/run.json").contains(r#""max_rounds": 1100"#));
}

#[test]
fn a_bot_is_sent_the_board_beside_the_actions_so_far() {
    let Some(folder) = python_folder() else { return };
    let scratch = Scratch::default();
    let game = "--game openspiel:chess --max-rounds 2";
    dealer(&scratch, &folder, &format!("1 builtin:random builtin:random {game} {CALM} --out run"))
        .exits(0);
    let sent = dealer(&scratch, &folder, "replay run 1 --seat 1 --format json").exits(0);
    sent.prints(r#""state":"""#).prints(r#""observation":"rnbqkbnr/"#);
}

#[test]
fn a_policy_gets_the_tensor_and_the_actions_of_the_chosen_rules() {
    const POLICY: &str = "
import pyspiel
from dealer_sdk import run_policy
state = pyspiel.load_game('go(board_size=9,komi=7.5)').new_initial_state()
def choose(observation, actions):
    assert list(observation) == state.observation_tensor(0) and actions == state.legal_actions()
    return actions[-1]
run_policy(choose)";
    let Some(folder) = python_folder() else { return };
    let scratch = Scratch::default();
    scratch.write("policy.py", POLICY);
    let game = "--game openspiel:go --rule board_size=9 --max-rounds 1 --fixed-seats";
    dealer(&scratch, &folder, &format!("1 policy.py builtin:random {game} {CALM} --out run"))
        .exits(0);
    assert!(scratch.read("run/games.jsonl").contains(r#""faults":[]"#));
}
