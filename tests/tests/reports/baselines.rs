//! Marks for beating staff bots.

use dealer_tests::Scratch;
use serde_json::{Value, json};

/// Whoever names the higher number wins.
const HIGHER: &str = "from dealer_referee import run
def play(table):
    table.points = [table.ask(seat, 'pick', legal=list(range(10))) for seat in range(2)]
run(play, name='higher', seats=2)";

/// Half of the deals are dear, and the bot is told what each will cost.
const COSTS: &str = "from dealer_referee import run
def play(table):
    cost = table.rng.choice([1, 9])
    table.ask(0, 'pick', legal=[cost])
    table.points = [-cost]
run(play, name='costs', seats=1)";

fn picking(choice: &str) -> String {
    format!(
        "import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if 'id' in message:
        legal = message.get('legal')
        print(json.dumps({{'id': message['id'], 'move': {choice}}} if legal else {{'id': message['id']}}), flush=True)"
    )
}

fn course() -> Scratch {
    let scratch = Scratch::default();
    scratch
        .write("referee.py", HIGHER)
        .write("low.py", picking("2"))
        .write("high.py", picking("6"));
    for (name, number) in [("ada", "9"), ("bo", "6"), ("cy", "0")] {
        scratch.write(&format!("in/{name}.py"), picking(number));
    }
    scratch.write(
        "cup.toml",
        "game = 'referee.py'\nsubmissions = 'in'\nbots = ['low.py', 'high.py']\ngauntlet = true\n\
         games_per_bot = 8\nsandbox = false\ntimeout = 'none'",
    );
    scratch
}

#[test]
fn each_baseline_that_is_reached_adds_its_mark() {
    let scratch = course();
    scratch.dealer("tournament cup.toml --out cup").exits(0);
    let beats = "--beats low:0.7=5 --beats high:50%=3";
    for (scale, marks) in [("", [8, 8, 0]), ("--scale 0=1,0.1=2", [10, 10, 1])] {
        scratch.dealer(&format!("grade cup {beats} {scale}")).exits(0);
        let sheet = scratch.read("cup/marks.csv");
        for (name, mark) in ["ada", "bo", "cy"].into_iter().zip(marks) {
            assert!(sheet.contains(&format!(",{name},{mark},")), "{sheet}");
        }
        assert!(sheet.contains("reached 0.5 against high, but the interval includes it: 0.500"));
    }
    let feedback = scratch.read("cup/feedback/bo.txt");
    assert!(feedback.contains("low: your score is 1.000"), "{feedback}");
    assert!(feedback.contains("high: your score is 0.500") && !feedback.contains("missed"));
    scratch.dealer("grade cup --beats ada:0.5=1").exits(2).says("no staff bot is called `ada`");
    scratch.dealer("grade cup --beats low:70=1").exits(2).says("from 0 to 1");
}

#[test]
fn a_student_who_never_met_the_staff_bot_has_no_mark() {
    let scratch = course();
    scratch.dealer("ladder add l --settings cup.toml").exits(0);
    scratch.dealer("ladder play l 40").exits(0);
    scratch.dealer("ladder add l --bot new=low.py").exits(0);
    scratch.dealer("grade l --partial --beats new:0.5=1").exits(0).says("has not met");
    assert!(scratch.read("l/marks.csv").contains(",ada,,false,"));
}

#[test]
fn a_forgiven_fault_is_noted_but_not_as_a_forfeit() {
    let scratch = course();
    scratch.write("referee.py", HIGHER.replace("'pick',", "'pick', default=3,"));
    scratch.write("in/cy.py", picking("77"));
    scratch.dealer("tournament cup.toml --out cup").exits(0);
    scratch.dealer("grade cup --beats low:1=5").exits(0);
    let (sheet, feedback) = (scratch.read("cup/marks.csv"), scratch.read("cup/feedback/cy.txt"));
    assert!(sheet.contains(",cy,5,") && sheet.contains("a default move forgave"), "{sheet}");
    assert!(feedback.contains("a default move was played"), "{feedback}");
    assert!(!(sheet + &feedback).contains("forfeit"), "{feedback}");
}

fn autograde(scratch: &Scratch, arguments: &str) -> Value {
    scratch.dealer(&format!("autograder cup.toml {arguments} --out results.json")).exits(0);
    serde_json::from_str(&scratch.read("results.json")).unwrap()
}

#[test]
fn in_an_autograder_each_baseline_is_a_test() {
    let results = autograde(&course(), "--beats low:0.7=5 --beats high:0.6=3 --grade in/bo.py");
    let part =
        |place: usize| ["score", "max_score", "status"].map(|it| &results["tests"][place][it]);
    assert_eq!(results["score"], 5.0);
    assert_eq!(json!([part(1), part(2)]), json!([[5.0, 5.0, "passed"], [0.0, 3.0, "failed"]]));
}

#[test]
fn a_student_alone_gains_nothing_by_forfeiting_dear_deals() {
    let scratch = Scratch::default();
    scratch.write("referee.py", COSTS).write("honest.py", picking("legal[0]"));
    scratch.write("picky.py", picking("1")).write("in/never.py", picking("0"));
    scratch.write(
        "cup.toml",
        "game = 'referee.py'\nbots = ['honest.py']\ngames_per_bot = 20\nsandbox = false\n\
         timeout = 'none'\nbench = false\nseed = 'a-seed-that-is-long-enough'",
    );
    let [honest, picky, never] = ["honest.py", "picky.py", "in/never.py"]
        .map(|bot| autograde(&scratch, &format!("--by points --scale -9=2,-1=10 --grade {bot}")));
    assert!(picky["score"].as_f64() <= honest["score"].as_f64(), "{picky} {honest}");
    assert_eq!((&never["score"], &never["leaderboard"]), (&json!(2.0), &json!([])));

    scratch
        .dealer("tournament in --game referee.py --no-sandbox --games-per-bot 4 --out cup")
        .exits(0);
    scratch.dealer("grade cup --by points").exits(0).says("has no points");
    assert!(scratch.read("cup/marks.csv").contains(",never,,false,"));
}
