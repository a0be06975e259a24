//! What bots, people and run folders see of a referee's game.

use std::{fs, io::Write, process::Stdio};

use dealer_tests::{Run, has_sandbox};
use serde_json::json;

use super::{CALM, with_referee};

#[test]
fn a_bot_hears_the_usual_protocol_and_a_replay_repeats_it() {
    let scratch = with_referee();
    let bots = "'a=sayer.py 3.0 heard' 'b=sayer.py 1' --fixed-seats";
    let run = scratch.dealer(&format!("1 {bots} --game referee.py {CALM} --out run")).exits(0);
    run.prints("Game 1: a wins in 2 rounds; points: a 6, b 2");
    let heard = scratch.read_lines("heard");
    let secret = &heard[1]["hand"][1];
    assert_eq!(heard[0], json!({"type": "hello", "id": 1, "protocol": 1, "game": "sums"}));
    let state = format!("secret {secret}");
    assert_eq!(
        heard[2],
        json!({"type": "say", "id": 2, "round": 1, "legal": [1, 2, 3], "state": state})
    );
    assert_eq!(heard[3], json!({"type": "said", "moves": [3, 1]}));

    // From here on only the run folder's copy is left.
    fs::remove_file(scratch.path("referee.py")).unwrap();
    let sent = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
    assert!(sent.starts_with(scratch.read("heard").split_once('\n').unwrap().1));
    assert!(sent.ends_with(
        r#"{"type":"game_end","ranks":[1,2],"winners":[0],"rounds":2,"points":[6,2]}
"#
    ));
    scratch.dealer("replay run 1").exits(0).prints("a plays 3").prints("<b>final</b> [6, 2]");
    assert!(!scratch.dealer("replay run 1 --seat 1").exits(0).stdout.contains("final"));
    scratch
        .write("seat", sent)
        .dealer("feed seat 'sayer.py 2'")
        .exits(0)
        .says("answered 2 requests");
    scratch.dealer("report run").exits(0);
    assert!(scratch.read("run/standings.csv").lines().nth(1).unwrap().contains(",6"));
}

#[test]
fn an_illegal_move_forfeits_whoever_checks_it() {
    for (referee, why, points) in [("", "is not a legal move", 2.0), ("free", "say 1, 2 or 3", 0.0)]
    {
        let scratch = with_referee();
        let bots = r#"'a=sayer.py \"x\;y\"' 'b=sayer.py 1' --fixed-seats"#;
        scratch
            .dealer(&format!("1 {bots} --game 'referee.py {referee}' {CALM} --out run"))
            .exits(0)
            .says(why);
        let game = &scratch.read_lines("run/games.jsonl")[0];
        assert_eq!(
            (&game["ranks"], &game["faults"][0]["kind"]),
            (&json!([2, 1]), &json!("illegal"))
        );
        // If the referee lists the legal moves, the dealer plays the rest of the game for the seat.
        assert!(game["points"][0].as_f64() >= Some(points) && game["points"][1] == 2.0, "{game}");
        let sent = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
        assert_eq!(sent.lines().count(), 2, "{sent}");
        assert_eq!(scratch.dealer("report run --format json").exits(0).json()["games"], 1);
    }
}

#[test]
fn one_seat_and_cooperative_games_are_ranked_by_points() {
    for (settings, best) in [("--seats 1", 6.0), ("--seats 2 --rule shared=true", 9.0)] {
        let bots = "--bot 'one=sayer.py 1' --bot 'three=sayer.py 3' --bot 'two=sayer.py 2'";
        let scratch = with_referee();
        scratch.write("cup.toml", "game = \"referee.py\"\n[rules]\nshared = false\n");
        let options = format!("{settings} --games-per-bot 4 --no-sandbox {CALM} --format json");
        let run =
            scratch.dealer(&format!("tournament cup.toml {bots} {options} --out cup")).exits(0);
        let ranks = ["three", "two", "one"].map(|name| run.row(name)["rank"].clone());
        assert_eq!(ranks, [1, 2, 3]);
        assert_eq!(run.row("three")["points"], best);
    }
}

#[test]
fn compare_judges_one_seat_and_cooperative_games_by_points() {
    let scratch = with_referee();
    let compare = |bots: &str, table: &str| {
        scratch.dealer(&format!("compare {bots} --game referee.py {table} {CALM} --format json"))
    };
    let partner = "--rule shared=true --apart --against 'sayer.py 1' --margin 0.3";
    for (bots, table, verdict, difference) in [
        ("'sayer.py 3' 'sayer.py 2'", "--seats 1 --out run", "stronger", 1.0),
        ("'sayer.py 7' 'sayer.py 1'", "--seats 1", "weaker", -1.0),
        ("'sayer.py 2' 'sayer.py 3'", partner, "weaker", -1.0),
        ("'a=sayer.py 2' 'b=sayer.py 2'", partner, "equal", 0.0),
    ] {
        let result = compare(bots, table).exits(0).json();
        assert_eq!(
            (&result["verdict"], &result["difference"]),
            (&json!(verdict), &json!(difference))
        );
    }
    scratch.dealer("report run").exits(0).prints("is stronger").prints("got more points");
    compare("'sayer.py 2' 'sayer.py 3'", "--rule shared=true --margin 0.3").says("pass --apart");
}

#[test]
fn a_gauntlet_gives_every_student_the_referees_same_deals() {
    let scratch = with_referee();
    for (name, number) in [("ada", 3), ("bo", 1)] {
        let says = format!("import sys\nsys.argv.append('{number}')\n");
        scratch.write(
            &format!("class/{name}.py"),
            scratch.read("sayer.py").replace("import sys\n", &says),
        );
    }
    let staff = "--gauntlet --bot 'staff=sayer.py 2' --games-per-bot 4 --no-sandbox";
    let run = format!("tournament class --game referee.py {staff} {CALM} --out run --format json");
    let run = scratch.dealer(&run).exits(0);
    assert_eq!(["ada", "bo"].map(|name| run.row(name)["score"].clone()), [1.0, 0.0]);
    let sent =
        |number| scratch.dealer(&format!("replay run {number} --seat 0 --format json")).stdout;
    let hand =
        |number| sent(number).split_once("\"hand\"").unwrap().1.lines().next().map(str::to_owned);
    assert_eq!(hand(1), hand(5));
    assert_ne!(hand(1), hand(3));
}

#[test]
fn a_one_shot_player_gets_the_requests_own_state_inside_the_full_one() {
    let scratch = with_referee();
    scratch.write("once.sh", "cat >>heard; echo '{\"move\":2}'");
    let run = scratch.dealer(&format!("1 oneshot:once.sh --game referee.py {CALM} --format json"));
    assert_eq!(run.exits(0).row("once")["points"], 4.0);
    let state = &scratch.read_lines("heard")[1]["state"];
    assert_eq!(state["state"], format!("secret {}", state["hand"][1]));
    assert_eq!(state["history"], json!([{"type": "said", "moves": [2]}]));
}

#[test]
fn a_person_may_try_again_after_the_referee_objects() {
    let scratch = with_referee();
    let mut command = scratch.command(&format!(
        "play 'sayer.py 1' --game 'referee.py free' --fixed-seats {CALM} --out run"
    ));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"7\n3\n2\n").unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(0).prints("say 1, 2 or 3").prints("human 5");
    scratch.dealer("replay run 1").exits(0);
}

#[test]
fn a_person_sees_the_observation_unless_the_referee_draws_a_board() {
    let ask = "t.points = [t.ask(0, 'go', legal=[1, 2], observation=[[3, 4], [5, 6]])]";
    for (drawing, is_shown) in [("", true), ("t.show_to(0, 'a board')\n", false)] {
        let scratch = super::with_game("seats=1", &format!("{drawing}{ask}"), &[]);
        let keys = fs::File::open(scratch.write("keys", "1\n").path("keys")).unwrap();
        let run = scratch.command("1 human --game game.py").stdin(keys).output().unwrap();
        assert_eq!(Run::from(run).exits(0).stdout.contains("[3,4]\n[5,6]"), is_shown);
    }
}

#[test]
fn shards_merge_and_keep_what_the_referee_imports() {
    let scratch = with_referee();
    scratch.write("game/main.py", "import rules\n").write("game/rules.py", super::REFEREE);
    let run = format!("40 builtin:random 'sayer.py 2' --game game/main.py {CALM} --format json");
    for shard in 1..=2 {
        scratch.dealer(&format!("{run} --shard {shard}/2 --out part{shard}")).exits(0);
    }
    let whole = scratch.dealer(&run).exits(0).json();
    fs::remove_dir_all(scratch.path("game")).unwrap();
    let merged = scratch.dealer("merge part1 part2 --out all --format json").exits(0).json();
    assert_eq!(merged["standings"], whole["standings"]);
    scratch.dealer("replay all 40").exits(0);
}

#[test]
fn wrong_settings_are_refused_before_any_game() {
    let scratch = with_referee();
    scratch.dealer("new referee nim").exits(0);
    for (options, why) in [
        ("--game nim --rule most=0", "`most` must be at least 1"),
        ("--game nim --rule most=many", "must be a whole number"),
        ("--game nim --rule mots=2", "did you mean `most`?"),
        ("builtin:random --game nim", "too many seats"),
        ("--game ./gone.py", "cannot find the referee"),
    ] {
        scratch.dealer(&format!("1 builtin:random builtin:random {options}")).exits(2).says(why);
    }
}

#[test]
fn confined_bots_cannot_read_the_referee() {
    if !has_sandbox() {
        return;
    }
    let scratch = with_referee();
    scratch.write("lib/referee.py", super::REFEREE).write("lib/open.txt", "");
    let [hidden, open] = ["lib/referee.py", "lib/open.txt"].map(|name| scratch.path(name));
    let tries = format!(
        "open({open:?})\ntry:\n    open({hidden:?})\nexcept OSError:\n    sys.argv.append('3')\n"
    );
    scratch.write(
        "class/spy.py",
        scratch.read("sayer.py").replace("import sys\n", &format!("import sys\n{tries}")),
    );
    let options = format!("--game lib/referee.py --allow-read lib {CALM} --format json");
    for command in
        ["1 class/spy.py --sandbox", "tournament class --seats 1 --games-per-bot 1 --out cup"]
    {
        assert_eq!(
            scratch.dealer(&format!("{command} {options}")).exits(0).row("spy")["points"],
            6.0
        );
    }
}

#[test]
fn a_position_sends_a_bot_only_what_its_class_gives_out() {
    const GAME: &str = "from dealer_referee import Position, run
class Guess(Position):
    def start(self, table): self.answer, self.tries = 'the-secret', 1
    def legal(self): return [1] * self.tries
    def play(self, move): self.tries = 0
    def points(self): return [0]
    #
run(Guess, name='guess', seats=1)
";
    let open = GAME.replace('#', "def seen_by(self, seat): return {'tries': self.tries}");
    for (game, position) in [(GAME, r#"{"seat":0}"#), (&open, r#"{"tries":1,"seat":0}"#)] {
        let scratch = dealer_tests::Scratch::default();
        scratch.write("game.py", game);
        scratch.dealer(&format!("1 builtin:random --game game.py --out run {CALM}")).exits(0);
        let sent = scratch.dealer("replay run 1 --seat 0 --format json").exits(0).stdout;
        assert!(sent.contains(position) && !sent.contains("the-secret"), "{sent}");
    }
}
