//! A new student's mistakes, in each starter's language.

use dealer_tests::{Run, Scratch, require};
use serde_json::json;

const CALM: &str = "--seed 1 -j1 --timeout 60 --startup-timeout 60";

/// Writes a starter into `mine`, with each of `edits` made in `file`.
fn starter(language: &str, game: &str, file: &str, edits: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::default();
    scratch.dealer(&format!("new {language} mine --game {game}")).exits(0);
    let path = format!("mine/{file}");
    for (old, new) in edits {
        let source = scratch.read(&path);
        assert!(source.contains(old), "{file} lacks `{old}`");
        scratch.write(&path, source.replacen(old, new, 1));
    }
    scratch
}

fn play(scratch: &Scratch, game: &str) -> Run {
    scratch.dealer(&format!("3 ./mine builtin:naive --game {game} {CALM} --format json")).exits(0)
}

#[track_caller]
fn warns_once(scratch: &Scratch, warning: &str) {
    let run = scratch.dealer(&format!("2 ./mine builtin:naive --fresh {CALM} --format json"));
    assert_eq!(run.stderr.matches(warning).count(), 1, "{}", run.stderr);
    assert_eq!(run.row("mine")["faults"], json!({}));
}

#[test]
fn python_names_a_misspelt_hook_and_a_wrong_result() {
    let class = "class MyBot(DeductionBot):";
    let edited = |old, new: &str| starter("python", "deduction", "bot.py", &[(old, new)]);
    let scratch = edited(class, &format!("{class}\n    def shwo(self, view, request): pass"));
    warns_once(&scratch, "mine: MyBot.shwo() is never called; did you mean show()?");
    scratch.dealer("check ./mine").says("did you mean show()?");
    play(&edited("def accuse", "async def accuse"), "deduction")
        .says("accuse() must return Accusation(person, weapon, location), not a coroutine");
    let scratch = starter("python", "cluedo", "bot.py", &[("s), view.unseen)", "s), None)")]);
    play(&scratch, "cluedo").says("make_move() must return Ask(seat, cards) or Guess(cards), not");
}

#[test]
fn javascript_names_a_misspelt_hook_and_a_wrong_result() {
    if require("node", "apt install nodejs").is_none() {
        return;
    }
    let hooks = "extends Bot {\n round_end() {}\n shown() {}\n other() { this.shown(); }";
    let scratch = starter("javascript", "deduction", "bot.js", &[("extends Bot {", hooks)]);
    warns_once(&scratch, "is never called");
    play(&scratch, "deduction").says("MyBot.round_end() is never called; did you mean roundEnd()?");
    let set = "return { ask: view.opponents[0], cards: new Set([1]) }; ask(";
    for (game, edit, said) in [
        ("deduction", ("return {", "const named = {"), "location}, not undefined; does every path"),
        ("deduction", ("accuse(", "async accuse("), "not a Promise; remove `async`"),
        ("cluedo", ("return ask(", set), "guess(cards), not { ask: "),
        ("three-of-a-crime", ("return suspects", "return"), "guess() must return a list of"),
    ] {
        play(&starter("javascript", game, "bot.js", &[edit]), game).says(said);
    }
}

#[test]
fn java_names_a_misspelt_hook_and_a_wrong_result() {
    if require("javac", "apt install default-jdk-headless").is_some() {
        let hooks = "extends Player {\n public void gamestart() {}\n public void gameEnd() {}";
        let edits = [("extends Player {", hooks), ("return new", "return seat >= 0 ? null : new")];
        play(&starter("java", "deduction", "Bot.java", &edits), "deduction")
            .says("Bot.gamestart() overrides nothing; did you mean gameStart()?")
            .says("Bot.gameEnd() overrides nothing; did you mean gameEnd(List, List)?")
            .says("makeAccusation() returned null");
    }
}

#[test]
fn c_names_a_missing_hook_and_a_wrong_result() {
    if require("cc", "apt install gcc").is_some() {
        let edit = ("return named;", "named.weapon = 21845; return named;");
        play(&starter("c", "deduction", "bot.c", &[edit]), "deduction")
            .says("accuse() returned the unknown card 21845; does every path");
        play(
            &starter("c", "deduction", "bot.c", &[("return named", "return (Accusation){0}")]),
            "deduction",
        )
        .says("accuse() returned three times the card 0; does every path");
        starter("c", "cluedo", "bot.c", &[(".make_move = make_move", "0")])
            .dealer("1 ./mine builtin:naive --game cluedo")
            .exits(2)
            .says("play() needs a Bot with .make_move");
    }
}

#[test]
fn cpp_names_a_misspelt_hook_and_a_forgotten_return() {
    if require("c++", "apt install g++").is_some() {
        let methods = "Player {\n void gameStart() {}\n int game_score() { return 1; }\n\
                       Accusation forced_guess() override { game_score(); }";
        let run =
            play(&starter("cpp", "deduction", "bot.cpp", &[("Player {", methods)]), "deduction")
                .says("gameStart() is never called; did you mean game_start()?")
                .says("forced_guess() has no `return`");
        assert_eq!(run.stderr.matches("warning: mine").count(), 2, "{}", run.stderr);
    }
}

#[test]
fn an_exception_at_the_end_of_a_game_costs_nothing_and_is_told() {
    let class = "class MyBot(DeductionBot):";
    let hook = format!("{class}\n    def game_end(self, view, end): 1 / 0");
    let scratch = starter("python", "deduction", "bot.py", &[(class, &hook)]);
    scratch.write("in/ada.py", scratch.read("mine/bot.py"));
    let cup = "tournament in --bot builtin:naive --seats 2 --games-per-bot 4 --no-sandbox";
    let run = scratch.dealer(&format!("{cup} {CALM} --out cup --format json")).exits(0);
    assert_eq!(run.row("ada")["faults"], json!({}));
    assert_eq!(run.stderr.matches("ada crashed between games").count(), 1, "{}", run.stderr);
    run.says("ZeroDivisionError");
    scratch.dealer("report cup").exits(0);
    let faults = "Faults\n------\n";
    assert!(scratch.read("cup/feedback/ada.txt").contains(&format!("{faults}crash between games")));
    assert!(scratch.read("cup/feedback/naive.txt").contains(&format!("{faults}None.")));
}

#[test]
fn pdb_points_to_feed_and_works_there() {
    let edit = ("# YOUR IDEAS", "import pdb; pdb.set_trace() #");
    let scratch = starter("python", "deduction", "bot.py", &[edit]);
    let run = format!("1 ./mine builtin:naive {CALM} --out run");
    scratch.dealer(&run).exits(0).says("`dealer feed FILE BOT --debug`");

    scratch.write("game", scratch.dealer("replay run 1 --seat mine --format json").exits(0).stdout);
    let keys = std::fs::File::open(scratch.write("keys", "p 6 * 7\nq\n").path("keys")).unwrap();
    let debugged = scratch.command("feed game ./mine --debug").stdin(keys).output().unwrap();
    Run::from(debugged).prints("(Pdb) 42");
}

#[test]
fn variables_reach_a_folder_and_a_script_and_a_missing_env_is_explained() {
    let edit = ("# YOUR IDEAS", "assert __import__('os').environ['A'] == '1 2' #");
    let scratch = starter("python", "deduction", "bot.py", &[edit]);
    scratch.write("alone.py", scratch.read("mine/bot.py"));
    let bots = r#""env A='1 2' ./mine" "env B= A='1 2' PYTHONPATH=lib alone.py""#;
    let run = scratch.dealer(&format!("2 {bots} {CALM} --format json --out run")).exits(0);
    assert_eq!([&run.row("mine")["faults"], &run.row("alone")["faults"]], [&json!({}); 2]);
    scratch.write("mine/notes.py", "").dealer("resume run").says("mine has changed");

    scratch.dealer("1 'A=1 ./mine'").exits(2).says(r#"write "env A=1 ./mine""#);
    scratch.dealer("1 'A=true ./mine'").exits(2).says(r#"write "env A=true ./mine""#);
}
