//! In a gauntlet, a student's result does not depend on their classmates.

use dealer_games::seed::{Purpose, Seed};
use dealer_tests::{Run, Scratch};
use serde_json::{Value, json};

use super::{options, small_bot::bot};

/// A staff bot whose moves depend on all that its process has seen. It crashes when it hears the
/// same accusation three times in a row.
const STAFF: &str = r#"if kind == "hello": heard = []
if kind == "other_accusation":
    heard.append(message["accusation"])
    assert heard[-3:] != heard[-1:] * 3
if kind == "game_start": chance.seed(len(heard))"#;
const REPEATER: &str =
    r#"if kind == "make_accusation": reply = {k: start["deck"][k][0] for k in KINDS}"#;
/// Deterministic students: one that is plain, one that learns, and one that gets itself benched.
const STUDENTS: [&str; 3] = [
    "pass",
    r#"if kind == "game_start": chance.seed(games)"#,
    r#"if kind == "make_accusation": reply = dict.fromkeys(KINDS, "Rope")"#,
];

fn gauntlet(scratch: &Scratch, more: &str) -> Run {
    scratch.write("staff.py", bot(STAFF));
    let staff = "--gauntlet --game deduction --bot staff.py --games-per-bot 60";
    scratch.dealer(&format!("tournament in {staff} --out run {} {more}", options())).exits(0)
}

/// Returns a row of the standings without the fields that depend on the rest of the class.
fn own_row(run: &Run, name: &str) -> Value {
    let mut row = run.row(name);
    for key in ["name", "rank", "tier"] {
        row.as_object_mut().unwrap().remove(key);
    }
    row
}

#[test]
fn no_choice_of_classmates_order_or_jobs_changes_a_students_row() {
    let alone = STUDENTS.map(|hook| {
        let scratch = Scratch::default();
        own_row(&gauntlet(scratch.write("in/ada.py", bot(hook)), "--jobs 1"), "ada")
    });
    assert_eq!(alone[2]["faults"], json!({"illegal": 50, "benched": 9}));
    for case in 0..4 {
        let mut rng = Seed::new("classmates").rng(Purpose::Seating, case);
        let mut class = STUDENTS.to_vec();
        let classmates = [REPEATER, "sys.exit(1)", "assert games < 3", STUDENTS[1]];
        class.extend((0..=rng.below(3)).map(|_| classmates[rng.below(classmates.len())]));
        class.push(REPEATER);
        let (scratch, order) = (Scratch::default(), rng.permutation(class.len()));
        for (hook, place) in class.iter().zip(&order) {
            scratch.write(&format!("in/s{place}.py"), bot(hook));
        }
        let run = gauntlet(&scratch, &format!("--jobs {}", 1 + case * 2));
        for (expected, place) in alone.iter().zip(&order) {
            assert_eq!(&own_row(&run, &format!("s{place}")), expected, "case {case}: {class:?}");
        }
    }
}

#[test]
fn a_staff_bot_is_benched_at_one_table_only_and_each_of_its_faults_is_listed() {
    let scratch = Scratch::default();
    let provoked = r#"if kind == "other_accusation": assert list(message["accusation"].values()) != [start["deck"][k][0] for k in message["accusation"]] or message["round"] > 2"#;
    scratch.write("in/abe.py", bot(REPEATER)).write("staff.py", bot(provoked));
    let wary = r#"if kind == "make_accusation": reply["person"] = start["deck"]["person"][1]"#;
    scratch.write("in/bea.py", bot(wary));
    let staff = "--gauntlet --game deduction --bot staff.py --games-per-bot 100 --jobs 1";
    let run = scratch.dealer(&format!("tournament in {staff} --out run {}", options())).exits(0);
    let run = run.says("staff is benched against abe").says("staff against abe: ");
    assert!(!run.stderr.contains("against bea"), "{}", run.stderr);

    let listed = scratch.read("run/staff-faults.csv");
    let games = scratch.read_lines("run/games.jsonl");
    let faults = games.iter().filter(|game| game["faults"] != json!([])).count();
    assert_eq!(
        (listed.lines().count(), listed.matches(",abe,staff,").count()),
        (faults + 1, faults)
    );
    scratch.dealer("report run").exits(0).says("staff-faults.csv");
}

#[test]
fn each_process_writes_beside_itself_in_a_copy_of_its_own() {
    let writer = r#"if kind == "hello":
    assert not os.path.exists("bot.log") and open("table.txt").read() == "handed in"
    open("bot.log", "w").write("started")
    open(os.path.join(os.path.dirname(__file__), "table.txt"), "a").write(", and changed")"#;
    for sandbox in ["", "--no-sandbox"] {
        let scratch = Scratch::default();
        scratch.write("in/ada/bot.py", bot(writer)).write("in/ada/table.txt", "handed in");
        let run = gauntlet(&scratch, sandbox);
        assert_eq!((&run.row("ada")["games"], &run.row("ada")["faults"]), (&json!(60), &json!({})));
        assert_eq!(scratch.read("run/bots/ada/table.txt"), "handed in");
        assert!(!scratch.path("run/bots/ada/bot.log").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn check_under_a_tournaments_settings_predicts_the_tournament() {
    let scratch = Scratch::default();
    let cup = "submissions = 'in'\ngame = 'deduction'\nbots = ['builtin:naive']\ngauntlet = true\n\
               games_per_bot = 2\ntimeout = '30s'\n";
    scratch.write("cup.toml", cup).write("notes.txt", "");
    let bots = [
        ("logs", "open('bot.log', 'w')", None),
        ("peeks", "open('notes.txt')", Some("No such file")),
        (
            "hoards",
            "os.ftruncate(os.open('big', os.O_CREAT | os.O_RDWR), 1 << 30)",
            Some("too large"),
        ),
    ];
    for (name, deed, _) in bots {
        scratch.write(&format!("in/{name}.py"), bot(&format!("if kind == 'hello': {deed}")));
    }
    scratch.dealer("tournament cup.toml --out run").exits(0);
    for (name, _, complaint) in bots {
        let check = scratch.dealer(&format!("check in/{name}.py --tournament cup.toml"));
        check.exits(complaint.is_some().into()).prints(complaint.unwrap_or(""));
        let feedback = scratch.read(&format!("run/feedback/{name}.txt"));
        assert!(feedback.contains(complaint.unwrap_or("Games:    2")), "{feedback}");
    }
}
