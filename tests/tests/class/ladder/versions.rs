//! Adding bots, and which version plays.

use std::fs;

use dealer_tests::Scratch;
use serde_json::json;

use super::{CALM, CRASHES, bot, column, play, show, term, versions};

#[test]
fn a_new_version_takes_over_and_the_old_one_keeps_its_results() {
    let scratch = term();
    assert_eq!(play(&scratch, 30).row("ada")["version"], 1);
    scratch.dealer("ladder add term ada.py").exits(0).prints("ada: unchanged since version 1");
    scratch.write("other.py", bot("pass # better")).dealer("ladder add term ada=other.py").exits(0);
    let row = play(&scratch, 12).row("ada");
    assert_eq!([&row["version"], &row["games"]], [2, 12]);

    let all = versions(&scratch, "ada");
    assert_eq!(column(&all, "games"), [30, 12]);
    assert_eq!(column(&all, "playing"), [false, true]);
    assert!(all[0]["rating"].is_f64() && !column(&all[0]["history"], "rating").is_empty());
    scratch.dealer("ladder show term ada").exits(0).prints("retired").prints("plays");
}

#[test]
fn a_broken_version_never_replaces_a_working_one() {
    let scratch = term();
    for (file, text, why) in [
        ("ada.py", "def (".to_owned(), "SyntaxError"),
        ("ada.py", bot(CRASHES), "forfeits in its check"),
        ("ada.c", "int main( {".to_owned(), "error"),
        ("ada.txt", "Dear teacher".to_owned(), "cannot play"),
    ] {
        let run = scratch.write(file, text).dealer(&format!("ladder add term {file}"));
        run.exits(2).says(why).says("so version 1 plays on");
    }
    let row = play(&scratch, 6).row("ada");
    assert_eq!([&row["version"], &row["faults"]], [&json!(1), &json!({})]);
    assert_eq!(column(&versions(&scratch, "ada"), "state")[1..], ["broken"; 4]);
}

#[test]
fn a_faulty_first_version_plays_as_it_would_in_a_tournament_until_it_is_benched() {
    let scratch = term();
    let run = scratch.write("bo.sh", "read hello; echo '{\"id\":1}'; read next; exit 1");
    run.dealer("ladder add term bo.sh").exits(0).says("bo plays, but fails `dealer check`");
    let run = scratch
        .dealer("ladder play term 150 -j1 --format json")
        .exits(0)
        .says("bo (version 1) is benched");
    assert_eq!((&run.row("bo")["rank"], &run.json()["games"]), (&json!(4), &json!(150)));
    assert!(run.row("bo")["games"].as_u64() < Some(90));
}

#[test]
fn a_version_outlasts_its_files_and_its_built_copy() {
    let scratch = term();
    scratch
        .write("code/bo.py", bot("pass"))
        .dealer("ladder add term 'python3 code/bo.py --fast'")
        .exits(0);
    fs::remove_dir_all(scratch.path("code")).unwrap();
    scratch.write("ada.py", "gone").write("term/bots/ada@1/ada.py", bot(CRASHES));
    fs::remove_dir_all(scratch.path("term/bots/bo@1")).unwrap();
    let standings = play(&scratch, 24).json()["standings"].take();
    assert_eq!(column(&standings, "faults"), vec![json!({}); 4]);
    assert!(column(&standings, "games").iter().all(|games| games != 0));
}

#[test]
fn a_class_is_added_again_without_what_has_not_changed() {
    let scratch = Scratch::default();
    let file = |name: &str| format!("class/{name}_bot.py");
    for name in ["leekim_11_501", "leekim_12_502", "naive_13_503"] {
        scratch.write(&file(name), bot("pass"));
    }
    scratch.write("term.toml", "submissions = 'class'\nbots = ['builtin:naive']\nsandbox = false");
    scratch.dealer(&format!("ladder add term --settings term.toml {CALM}")).exits(0);

    // Alone in a download, the second Lee Kim has the name that the first might be taken to have.
    fs::remove_dir_all(scratch.path("class")).unwrap();
    scratch
        .write(&file("leekim_12_504"), bot("pass # new"))
        .write(&file("naive_13_503"), bot("pass"));
    let run = scratch.dealer("ladder add term --submissions class --format json").exits(0);
    let added = run.json()["added"].take();
    assert_eq!(column(&added, "name"), ["leekim_12", "naive#2"]);
    assert_eq!(column(&added, "version"), [2, 1]);
    assert_eq!(show(&scratch).row("naive")["submitted"], false);

    scratch.write("term.toml", scratch.read("term.toml") + "\n[entrants.13]\nexclude = 'copied'");
    scratch.dealer("ladder add term --settings term.toml").exits(0).says("naive#2 is excluded");
    assert_eq!(column(&show(&scratch).json()["standings"], "name").len(), 3);
}

#[test]
fn a_removed_bot_plays_no_more_and_its_games_stay() {
    let scratch = term();
    let before = play(&scratch, 9).row("naive")["games"].take();
    scratch.dealer("ladder remove term adda").exits(2).says("did you mean `ada`?");
    scratch.dealer("ladder remove term ada").exits(0);
    assert_eq!(show(&scratch).row("naive")["games"], before);
    assert_eq!(column(&play(&scratch, 4).json()["standings"], "name"), ["naive", "random"]);
    scratch.dealer("replay term 1").exits(0).prints("ada@1");
    scratch.dealer("ladder add term ada.py").exits(0);
    assert_eq!(show(&scratch).row("ada")["games"], 9);
}

#[test]
fn mistakes_are_refused_and_change_nothing() {
    let scratch = term();
    scratch.dealer("1 builtin:naive builtin:naive --out run").exits(0);
    for (command, why) in [
        ("ladder add new gone.py", "cannot find the bot"),
        ("ladder add new builtin:niave", "did you mean"),
        ("ladder add new builtin:naive --seats 99", "seats"),
        ("ladder add new human", "a person cannot"),
        ("ladder add ada.py builtin:naive", "is a file"),
        ("ladder add run builtin:naive", "holds a run"),
        ("ladder add term", "name a BOT"),
        ("ladder add term builtin:logic --timeout 1s", "another --timeout"),
        ("ladder add term builtin:logic --game cluedo", "another game"),
        ("ladder add term builtin:logic --seats 4", "another set of seats"),
        ("ladder add term builtin:logic --sandbox", "sandbox"),
        ("ladder play term 10m", "pass --for"),
        ("ladder play term", "required"),
        ("ladder show run", "is not a ladder"),
        ("ladder set term --deadline '2030-01-01 12:00'", "with its zone"),
        ("ladder backup term run", "exists already"),
        ("resume term", "is a ladder"),
        ("merge term --out all", "is a ladder"),
        ("1 builtin:naive builtin:naive --out term", "is a ladder"),
        ("replay term 1", "no game 1"),
    ] {
        scratch.dealer(command).exits(2).says(why);
    }
    assert!(!scratch.path("new").exists());
    assert_eq!(column(&show(&scratch).json()["standings"], "name").len(), 3);
    scratch
        .dealer(&format!("ladder add term builtin:logic --seats 3 --no-sandbox {CALM}"))
        .exits(0);
    scratch.dealer("ladder add alone builtin:naive --no-sandbox").exits(0);
    scratch.dealer("ladder play alone 5").exits(2).says("needs 2 bots");
}
