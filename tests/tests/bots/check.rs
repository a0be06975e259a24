//! Tests that in `dealer check`, each mistake fails the check that is named after it, and no other.

use dealer_tests::{Run, Scratch, has_sandbox, misfit};
use serde_json::Value;

const PATIENT: &str = "--timeout 60 --startup-timeout 60";

/// Plays Deduction with no SDK. A test puts one statement in place of `pass`.
const PLAIN: &str = r#"
import json, os, random, sys
seen, games = set(), 0
for line in sys.stdin:
    m = json.loads(line)
    kind, reply = m["type"], {}
    if kind == "game_start":
        earlier, seen, deck, games = seen, set(m["hand"]), m["deck"], games + 1
        random.seed(m["seed"])
    elif kind == "refuted":
        seen.add(m["card"])
    elif kind == "check_accusation":
        reply = {"card": (m["options"] or [None])[0]}
    elif kind in ("make_accusation", "forced_guess"):
        reply = {key: random.choice([c for c in deck[key] if c not in seen]) for key in deck}
    pass
    if "id" in m:
        print(json.dumps({"id": m["id"], **reply}))
"#;

fn check(scratch: &Scratch, arguments: &str) -> Run {
    let limits = if arguments.contains("--timeout") { "" } else { PATIENT };
    scratch.dealer(&format!("check {arguments} {limits} --format json"))
}

fn check_plain(statement: &str, options: &str) -> Run {
    let scratch = Scratch::default();
    check(scratch.write("bot.py", PLAIN.replace("pass", statement)), &format!("bot.py {options}"))
}

fn with_status(run: &Run, status: &str) -> Vec<Value> {
    let mut checks = run.json()["checks"].as_array().unwrap().clone();
    checks.retain(|check| check["status"] == status);
    checks
}

fn names(run: &Run, status: &str) -> Vec<String> {
    with_status(run, status).iter().map(|check| check["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sound_bot_meets_every_situation_of_every_game() {
    for game in ["deduction", "cluedo", "three-of-a-crime", "clue"] {
        let run = check(&Scratch::default(), &format!("{} --game {game}", misfit(""))).exits(0);
        assert_eq!(run.json()["passed"], true);
        for check in run.json()["checks"].as_array().unwrap() {
            assert!(check["status"] == "passed" && check["passed"] == true, "{game}: {check}");
            assert!(!check["detail"].as_str().unwrap().contains("auto_reveal"), "{check}");
        }
    }
}

#[test]
fn a_bot_that_sleeps_on_its_first_turn_fails_that_check() {
    let statement = "if kind == 'make_accusation': __import__('time').sleep(60)";
    let run = check_plain(statement, "--timeout 500ms --startup-timeout 60").exits(1);
    assert!(names(&run, "failed").contains(&"its turn".to_owned()), "{}", run.stdout);
}

#[test]
fn a_missing_module_is_explained() {
    check_plain("import my_helper", "").exits(1).prints("handed in, as their folder");
}

#[test]
fn a_bot_that_trips_over_one_rare_message_fails_that_check() {
    for (statement, name) in [
        ("assert kind != 'forced_guess'", "forced guess"),
        ("assert m.get('options') != []", "nothing to show"),
        (
            "if kind == 'game_start': seen = set()\n    \
             assert kind != 'refuted' or m['card'] or m['correct']",
            "an empty-handed answer",
        ),
        ("if kind == 'other_accusation': m['refuter'] + 1", "another's turn, unrefuted"),
        ("assert kind != 'player_exit'", "an opponent's exit"),
        ("if kind == 'game_start': seen |= earlier", "a second game"),
        ("if 'person' in reply: reply['weapon'] = 'Laptop'", "a custom deck"),
        ("assert kind != 'make_accusation' or len(m) == 3", "an unknown field"),
        ("assert 'id' in m or 'round' in m or kind.startswith('game_')", "an unknown notice"),
    ] {
        let run = check_plain(statement, "").exits(1);
        assert_eq!(run.json()["passed"], false);
        assert_eq!(names(&run, "failed"), [name], "{statement}");
    }
}

#[test]
fn the_usual_mistakes_are_named() {
    for (quirk, options, name, cause) in [
        ("no_hello", "", "hello", "exit status"),
        ("glued", "", "its turn", "glued"),
        ("several_lines", "", "its turn", "several lines"),
        ("wrong_category", "", "its turn", "wrong category"),
        ("twice", "", "one reply to each request", "second reply"),
        ("answers_notices", "", "one reply to each request", "reply to a notice"),
        ("asks_itself", "--game cluedo", "its turn", "asked itself"),
        ("python_dict", "--timeout 1 --startup-timeout 60", "its turn", "python dict"),
    ] {
        let run = check(&Scratch::default(), &format!("{} {options}", misfit(quirk))).exits(1);
        let failed = with_status(&run, "failed");
        let is_it = |check: &Value| check["name"] == name && check["fault"]["cause"] == cause;
        assert!(failed.iter().any(is_it), "{quirk}: {failed:?}");
        assert!(with_status(&run, "skipped").iter().all(|check| check["passed"] == false));
    }
}

#[test]
fn what_forfeits_nothing_is_only_a_warning() {
    for (statement, name, words) in [
        ("random.seed()", "the same game twice", "seed random choices"),
        ("if kind == 'game_start': random.seed(games)", "the same game twice", "after other games"),
        ("print('hmm')", "a clean stdout", "stderr"),
        ("if kind == 'game_end': break", "a second game", "started again"),
        ("assert games < 5, 'worn out'", "a second game", "AssertionError: worn out"),
        (
            "pass\n    if kind == 'hello': __import__('atexit').register(os._exit, 3)",
            "end of input",
            "status 3",
        ),
    ] {
        let run = check_plain(statement, "").exits(0).prints(words);
        assert_eq!(names(&run, "warning"), [name], "{statement}");
    }
}

#[test]
fn a_lesson_is_readable_and_a_bot_cannot_steer_the_terminal() {
    let run = Scratch::default().dealer(&format!("check {} {PATIENT}", misfit("unknown_card")));
    let run = run.exits(1).prints("✓ hello").prints("✗ its turn");
    run.prints("did you mean `Dean's Office`?").prints("misfit failed 1 check.");
    let scratch = Scratch::default();
    let mut command = scratch.command(&format!("check {} {PATIENT}", misfit("escape_card")));
    Run::from(command.env("CLICOLOR_FORCE", "1").output().unwrap()).exits(1).prints("\\u{1b}[2J");
}

#[test]
fn a_bot_is_checked_in_the_games_that_it_names() {
    let scratch = Scratch::default();
    scratch.dealer("new python both --game cluedo").exits(0);
    let second = "\nimport dealer_sdk\nclass Other(dealer_sdk.ThreeOfACrimeBot):\n    \
                  guess = lambda self, view: view.notebook.sample(view.rng)\nrun(MyBot(), Other())";
    scratch.write("both/bot.py", scratch.read("both/bot.py").replace("__main__", "") + second);
    let hellos = |options: &str| {
        let mut passed = names(&check(&scratch, &format!("./both {options}")).exits(0), "passed");
        passed.retain(|name| name.ends_with("hello"));
        passed
    };
    assert_eq!(hellos(""), ["cluedo: hello", "three-of-a-crime: hello"]);
    assert_eq!(hellos("--rule hidden=2"), ["hello"]);
    check(&scratch, "./both --game deduction").exits(1).prints("pass --game cluedo");
    check(&scratch, "./both --rule hidden=2 --seats 40").exits(2);
}

#[test]
fn a_tournament_file_gives_the_settings_but_not_its_seed() {
    let scratch = Scratch::default();
    let file = "game = 'cluedo'\nsubmissions = 'elsewhere'\nseats = [2, 4]\ntimeout = '59s'\n\
                seed = 'secret'\nsandbox = false\n[rules]\nhidden = [2, 6]";
    scratch.write("class.toml", file);
    let command = format!("check {} --tournament class.toml", misfit("records"));
    scratch.dealer(&command).exits(0).prints("2, 4 seats; 4 of 4 settings").prints("limit of 59 s");
    let starts = || {
        let mut starts = Vec::new();
        for pid in scratch.read("starts").lines() {
            let file = format!("received-{pid}.jsonl");
            starts.extend(scratch.path(&file).exists().then(|| scratch.read_lines(&file)));
        }
        let mut starts = starts.concat();
        starts.retain(|message| message["type"] == "game_start");
        starts
    };
    let first = starts();
    for (players, hidden) in [(2, 2), (2, 6), (4, 2), (4, 6)] {
        assert!(first.iter().any(|start| start["players"] == players && start["hidden"] == hidden));
    }
    scratch.write("starts", "").write("class.toml", file.replace("secret", "another"));
    scratch.dealer(&command).exits(0);
    assert_eq!(starts(), first);
}

#[test]
fn a_tournament_files_deck_is_the_only_one_that_is_tried() {
    let scratch = Scratch::default();
    let fixed_card = "if 'person' in reply: reply['weapon'] = 'Laptop'";
    scratch.write("bot.py", PLAIN.replace("pass", fixed_card));
    let file = "submissions = 'in'\nsandbox = false\n";
    check(scratch.write("class.toml", file), "bot.py --tournament class.toml").exits(0);
    let deck = "person = ['A', 'B', 'C']\nweapon = ['D', 'E', 'F']\nlocation = ['G', 'H', 'I']";
    scratch
        .write("deck.toml", deck)
        .write("class.toml", format!("{file}[rules]\ndeck = 'deck.toml'"));
    check(&scratch, "bot.py --tournament class.toml").exits(1);
}

#[test]
fn one_shot_players_are_checked_too() {
    let scratch = Scratch::default();
    let original = "import json, sys\ndef guess(base_suspects, match_length, cards, previous_guesses):\n    \
                    return base_suspects[:match_length]\nprint(json.dumps(guess(**json.load(sys.stdin))))";
    scratch.write("old.py", original).write("three.py", original.replace(":match_length", ":3"));
    let run = check(&scratch, "old.py --max-rounds 3").exits(0).prints("three-of-a-crime");
    assert!(names(&run, "passed").contains(&"a later guess".to_owned()));
    assert_eq!(
        names(&check(&scratch, "three.py --max-rounds 3").exits(1), "failed"),
        ["a custom deck"]
    );

    let stateful = r#"import json, sys
m = json.load(sys.stdin)
first = {key: cards[0] for key, cards in m["state"]["deck"].items()}
print(json.dumps({"card": m["options"][0]} if "options" in m else first))"#;
    let run = check(scratch.write("shot.py", stateful), "oneshot:shot.py --max-rounds 4");
    assert_eq!(names(&run.exits(1), "failed"), ["nothing to show"]);
}

#[test]
fn the_sandbox_shows_what_it_would_break() {
    let scratch = Scratch::default();
    if !has_sandbox() {
        return;
    }
    let statement = format!("open({:?}, 'a').close()", scratch.path("notes.txt"));
    scratch.write("diarist.py", PLAIN.replace("pass", &statement)).write("bot.py", PLAIN);
    check(&scratch, "diarist.py").exits(0);
    check(&scratch, "diarist.py --sandbox").exits(1).prints("PermissionError");
    check(&scratch, "bot.py --sandbox").exits(0);
}

#[test]
fn a_fault_can_be_saved_and_fed_again() {
    let scratch = Scratch::default();
    scratch.write(
        "bot.py",
        PLAIN.replace("pass", "assert games < 2 or m.get('round', 0) < 5, 'worn out'"),
    );
    check(&scratch, "bot.py --save fault.jsonl").exits(1).says("dealer feed fault.jsonl bot.py");
    scratch.dealer("feed fault.jsonl bot.py").exits(1).prints("! AssertionError: worn out");
    check(&scratch, "bot.py --save bot.py").exits(2).says("already exists");
}

#[test]
fn wrong_usage_is_not_a_fault() {
    let scratch = Scratch::default();
    check(&scratch, "./missing.py").exits(2).says("cannot find the bot");
    check(&scratch, "human").exits(2).says("only a program");
    check(&scratch, "builtin:naive --seats 99").exits(2).says("too many seats");
    check(&scratch, "builtin:naive --tournament none.toml").exits(2).says("none.toml");
    check(&scratch, "builtin:naive --seats 1").exits(0);
}
