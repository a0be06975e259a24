//! `dealer feed`.

use std::fs::File;

use dealer_tests::{Run, Scratch, misfit, require};

/// Plays two games with `bot` in seat 0, and writes what it was sent in the second to game.jsonl.
fn record(scratch: &Scratch, bot: &str, options: &str) {
    let limits = "--timeout 60 --startup-timeout 60";
    let run =
        format!("2 {bot} builtin:random {options} {limits} -j1 --fixed-seats --seed 1 --out run");
    scratch.dealer(&run).exits(0);
    let sent = scratch.dealer("replay run 2 --seat 0 --format json").exits(0).stdout;
    scratch.write("game.jsonl", sent);
}

fn with_stdin(scratch: &Scratch, arguments: &str, file: &str) -> Run {
    let input = File::open(scratch.path(file)).unwrap();
    scratch.command(arguments).stdin(input).output().unwrap().into()
}

/// Writes a starter, with `statement` inserted at its `YOUR IDEAS` comment.
fn starter(scratch: &Scratch, language: &str, file: &str, statement: &str) {
    scratch.dealer(&format!("new {language} bot")).exits(0);
    let source = scratch.read(file);
    let marked = source.lines().find(|line| line.contains("YOUR IDEAS")).unwrap();
    scratch.write(file, source.replace(marked, &format!("        {statement}\n{marked}")));
}

#[test]
fn a_bot_makes_its_recorded_moves_again() {
    let scratch = Scratch::default();
    starter(&scratch, "python", "bot/bot.py", r#"print("round", view.round, "\x1b[2J")"#);
    record(&scratch, "./bot", "");
    let run = with_stdin(&scratch, "feed - ./bot", "game.jsonl").exits(0).says("bot answered");
    let run = run.prints("! round 1 \\u{1b}[2J\n");
    let accusations = |text: &str, mark: &str, key: &str| -> Vec<serde_json::Value> {
        let lines = text.lines().filter_map(|line| line.strip_prefix(mark));
        let lines = lines.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let own = lines.filter(|line| line["type"] == "refuted" || line["person"].is_string());
        own.map(|line| line.pointer(key).unwrap().clone()).collect()
    };
    let recorded = accusations(&scratch.read("game.jsonl"), "", "/accusation/location");
    assert!(recorded.len() > 1);
    assert_eq!(accusations(&run.stdout, "< ", "/location"), recorded);
}

#[test]
fn a_fault_comes_with_its_lesson_and_time_is_unlimited_unless_asked() {
    let scratch = Scratch::default();
    record(&scratch, &misfit("raises"), "");
    let feed =
        |quirk, options| scratch.dealer(&format!("feed game.jsonl {} {options}", misfit(quirk)));
    feed("raises", "").exits(1).prints("! KeyError").says("crash: it exited with status 1");
    feed("glued", "").exits(1).says("other text on its line");
    feed("late", "--timeout 100ms").exits(1).says("no reply within 100 ms");
    scratch.write("slow.py", "import time\ninput()\nprint('{\"id\":1}')\ninput()\ninput()\ntime.sleep(2.5)\nprint('{\"id\":2}')");
    scratch.dealer("feed game.jsonl slow.py").exits(0).prints("< {\"id\":2}");
}

#[test]
fn a_saved_input_needs_no_dealer() {
    let scratch = Scratch::default();
    starter(&scratch, "python", "bot/bot.py", "pass");
    record(&scratch, "./bot", "");
    let run = scratch.dealer("feed game.jsonl ./bot --save input.jsonl").exits(0);
    let command = run.stdout.lines().nth(1).unwrap();
    let output = scratch.program("sh").args(["-c", command]).output().unwrap();
    Run::from(output).exits(0).prints("{\"id\":1,").prints("\"person\"");
    scratch.dealer("feed input.jsonl ./bot").exits(0);
    scratch.dealer("feed game.jsonl ./bot --save game.jsonl").exits(2).says("already exists");
}

#[test]
fn pdb_opens_at_a_breakpoint_and_at_an_exception() {
    let scratch = Scratch::default();
    starter(&scratch, "python", "bot/bot.py", "breakpoint()");
    record(&scratch, "./bot", "");
    scratch.write("keys", "p view.players * 111\nq\n");
    with_stdin(&scratch, "feed game.jsonl ./bot --debug", "keys").exits(0).prints("222");

    scratch.write("keys", "p QUIRK.upper()\nq\n");
    let run =
        with_stdin(&scratch, &format!("feed game.jsonl {} --debug", misfit("raises")), "keys");
    run.exits(1).says("KeyError").prints("'RAISES'");
}

#[test]
fn gdb_stops_at_a_crash_as_often_as_it_is_run() {
    if require("gdb", "apt install gdb").and(require("cc", "apt install gcc")).is_none() {
        return;
    }
    let scratch = Scratch::default();
    starter(&scratch, "c", "bot/bot.c", "*(volatile int *)0 = 1;");
    record(&scratch, "./bot", "");
    scratch.write("keys", "run\nquit\n");
    let run = with_stdin(&scratch, "feed game.jsonl ./bot --debug", "keys").prints("accuse");
    assert_eq!(run.stdout.matches("SIGSEGV").count(), 2, "{}", run.stdout);
}

#[test]
fn gdb_stops_at_a_panic() {
    if require("gdb", "apt install gdb").is_none() {
        return;
    }
    let scratch = Scratch::default();
    record(&scratch, "builtin:naive", "");
    scratch.write("bot.rs", "#[inline(never)]\nfn ponder() { panic!() }\nfn main() { ponder() }");
    scratch.write("keys", "bt\nquit\n");
    with_stdin(&scratch, "feed game.jsonl bot.rs --debug", "keys").prints("bot::ponder");
}

#[test]
fn a_one_shot_player_gets_its_documents() {
    let scratch = Scratch::default();
    let player = "import json, sys\nm = json.load(sys.stdin)\nassert len(m) == 4\n\
                  print(json.dumps(m['base_suspects'][:3]))";
    record(scratch.write("old.py", player), "old.py", "--max-rounds 3");
    scratch.dealer("feed game.jsonl old.py").exits(0).prints(r#"["pto","nnn","jco"]"#);
    scratch.dealer("feed game.jsonl old.py --save input.json").exits(0);
    assert_eq!(scratch.read_lines("input.json")[0].as_object().unwrap().len(), 4);
}

#[test]
fn what_is_no_recording_is_refused() {
    let scratch = Scratch::default();
    for (text, complaint) in [
        ("", "holds no messages"),
        ("\nGame 2 of deduction", "line 2: this is not a message"),
        (r#"{"type":"make_accusation","id":2,"round":1}"#, "begins with `game_start`"),
        (r#"{"type":"game_start","game":"chess"}"#, "no built-in bot `naive`"),
    ] {
        scratch.write("file", text).dealer("feed file builtin:naive").exits(2).says(complaint);
    }
    scratch.write("bot.sh", "").write("file", r#"{"type":"game_start","game":"cluedo"}"#);
    scratch.dealer("feed file bot.sh --debug").exits(2).says("use --save FILE");
}
