//! `dealer new`: every starter builds and plays unedited, outside the checkout.

use std::{fs, io::Write};

use dealer_tests::{Run, Scratch, has_sandbox, require};
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

pub const GAMES: [&str; 4] = ["deduction", "cluedo", "three-of-a-crime", "clue"];
/// These limits are long, so that no result depends on how busy the machine is.
pub const PATIENT: &str = "--timeout 60 --startup-timeout 60 --build-timeout 20m";

/// The largest settings of a game, with the longest names.
fn extreme(scratch: &Scratch, game: &str) -> &'static str {
    let cards = |letter: char, count: usize| {
        let name = |number| format!("{letter}{number:03}, {{[:]}} {}", "é".repeat(26));
        json!((0..count).map(name).collect::<Vec<_>>())
    };
    let [people, weapons, places] = [cards('p', 100), cards('w', 1), cards('l', 155)];
    scratch.write("deck.toml", format!("person={people}\nweapon={weapons}\nlocation={places}"));
    match game {
        "deduction" => "--rule deck=deck.toml",
        "clue" => "--rule strict=true --rule deck=deck.toml",
        "cluedo" => "--rule cards_per_player=500 --rule hidden=24",
        _ => "--rule suspects=32 --rule match_length=16",
    }
}

#[track_caller]
fn plays(scratch: &Scratch, bot: &str, games: u32, options: &str) -> u64 {
    let bots = format!("starter={bot} builtin:naive");
    let run = scratch.dealer_with_rust(&format!(
        "{games} {bots} {options} {PATIENT} -j1 --seed 1 --format json"
    ));
    let run = run.exits(0);
    assert_eq!(run.row("starter")["faults"], json!({}), "{bot} {options}: {}", run.stderr);
    assert!(!run.stderr.contains("not a reply"), "{}", run.stderr);
    run.row("starter")["wins"].as_u64().unwrap()
}

fn zip_up(scratch: &Scratch, folder: &str, zip: &mut ZipWriter<fs::File>) {
    for entry in fs::read_dir(scratch.path(folder)).unwrap() {
        let name = format!("{folder}/{}", entry.unwrap().file_name().display());
        if scratch.path(&name).is_dir() {
            zip_up(scratch, &name, zip);
        } else {
            zip.start_file(&name, SimpleFileOptions::default()).unwrap();
            zip.write_all(scratch.read(&name).as_bytes()).unwrap();
        }
    }
}

/// `print` is a statement that writes "thinking" in the way that the starter recommends.
fn try_language(language: &str, main_file: &str, print: &str) {
    let scratch = Scratch::default();
    for game in GAMES {
        scratch.dealer_with_rust(&format!("new {language} {game} --game {game}")).exits(0);
        let source = scratch.read(&format!("{game}/{main_file}"));
        assert_eq!(source.matches("YOUR IDEAS GO HERE").count(), 1);
        assert!(source.lines().count() < 30 && !source.to_lowercase().contains("json"), "{source}");

        let verdict = scratch.dealer_with_rust(&format!("check ./{game} {PATIENT} --format json"));
        for check in verdict.exits(0).json()["checks"].as_array().unwrap() {
            assert_eq!(
                (&check["game"], &check["status"]),
                (&json!(game), &json!("passed")),
                "{check}"
            );
        }
        // It plays as `builtin:naive` does.
        let wins = plays(&scratch, &format!("./{game}"), 60, &format!("--game {game}"));
        assert!((18..=42).contains(&wins), "{language} won {wins} games of {game}");
        let options = format!("--game {game} --max-rounds 40 {}", extreme(&scratch, game));
        plays(&scratch, &format!("./{game}"), 2, &options);

        let alone = format!("alone/{game}/ada.{}", main_file.rsplit('.').next().unwrap());
        plays(scratch.write(&alone, source), &alone, 2, &format!("--game {game}"));
    }

    // It also plays when one other file is handed in with it, and the folders are lost.
    let companions =
        ["Cargo.toml", "game.js", "Player.java", "game.h", "game.hpp", "game.go", "dealer_sdk.py"];
    let companion = companions.into_iter().find(|it| scratch.path("cluedo").join(it).exists());
    for file in [main_file, companion.unwrap()] {
        let name = file.rsplit('/').next().unwrap();
        scratch.write(&format!("two/{name}"), scratch.read(&format!("cluedo/{file}")));
    }
    plays(&scratch, "./two", 2, "--game cluedo");

    let main_file = format!("deduction/{main_file}");
    let source =
        scratch.read(&main_file).replace("package main\n", "package main\nimport \"fmt\"\n");
    let marked = source.lines().find(|line| line.contains("YOUR IDEAS")).unwrap();
    let indent = &marked[..marked.len() - marked.trim_start().len()];
    scratch.write(&main_file, source.replace(marked, &format!("{indent}{print}\n{marked}")));
    let mut zip = ZipWriter::new(fs::File::create(scratch.path("handed-in.zip")).unwrap());
    zip_up(&scratch, "deduction", &mut zip);
    zip.finish().unwrap();
    let options = if has_sandbox() { "--sandbox" } else { "" };
    plays(&scratch, "handed-in.zip", 4, options);
    scratch.dealer_with_rust(&format!("1 handed-in.zip {options} {PATIENT} -v")).says("! thinking");
}

#[test]
fn python() {
    try_language("python", "bot.py", r#"print("thinking")"#);
}

#[test]
fn a_file_named_alone_warns_of_the_edited_helper_that_it_does_not_get() {
    let scratch = Scratch::default();
    scratch.dealer_with_rust("new c mine").exits(0);
    let play = || scratch.dealer_with_rust(&format!("1 mine/bot.c {PATIENT}")).exits(0);
    assert!(!play().stderr.contains("name its folder"));
    scratch.write("mine/game.c", "#error edited");
    play().says("the starter's game.c, not the one beside it; name its folder");
}

#[test]
fn rust() {
    try_language("rust", "src/main.rs", r#"eprintln!("thinking");"#);
}

#[test]
fn javascript() {
    if require("node", "apt install nodejs").is_some() {
        try_language("javascript", "bot.js", r#"console.log("thinking");"#);
    }
}

#[test]
fn java() {
    if require("javac", "apt install default-jdk-headless").is_some() {
        try_language("java", "Bot.java", r#"System.out.println("thinking");"#);
    }
}

#[test]
fn c() {
    if require("cc", "apt install gcc").is_some() {
        try_language("c", "bot.c", r#"printf("thinking\n");"#);
    }
}

#[test]
fn cpp() {
    if require("c++", "apt install g++").is_some() {
        try_language("cpp", "bot.cpp", r#"std::cout << "thinking\n";"#);
    }
}

#[test]
fn go() {
    if require("go", "apt install golang-go").is_some() {
        try_language("go", "bot.go", r#"fmt.Println("thinking")"#);
    }
}

#[test]
fn cargo_itself_accepts_the_rust_starter_inside_another_workspace() {
    let scratch = Scratch::default();
    scratch.write("Cargo.toml", "[workspace]\n").dealer("new rust inner").exits(0);
    let mut cargo = scratch.program(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(scratch.path("inner"));
    let metadata = Run::from(cargo.output().unwrap()).exits(0).json();
    assert_eq!(metadata["packages"].as_array().unwrap().len(), 3, "the bot and the SDK's two");
}

#[test]
fn the_commands_that_it_prints_can_be_typed() {
    let scratch = Scratch::default();
    let run = scratch.dealer("new Py 'my bot' --game cluedo").exits(0).prints("my bot/bot.py");
    let commands: Vec<_> = run.stdout.lines().filter_map(|l| l.split_once(" dealer ")).collect();
    assert_eq!(commands.len(), 2);
    for (_, arguments) in commands {
        scratch.dealer(&format!("{arguments} {PATIENT}")).exits(0).prints("cluedo");
    }
}

#[test]
fn nothing_is_ever_overwritten() {
    let scratch = Scratch::default();
    scratch.write("mine/dealer_sdk.py", "my work").write("file", "my work");
    scratch.dealer("new python mine").exits(2).says("mine/dealer_sdk.py already exists");
    scratch.dealer("new python file").exits(2).says("not a folder");
    assert_eq!([scratch.read("mine/dealer_sdk.py"), scratch.read("file")], ["my work"; 2]);
    assert!(!scratch.path("mine/bot.py").exists());

    scratch.write("repo/.gitignore", "my work").dealer("new rust repo").exits(0);
    assert_eq!(scratch.read("repo/.gitignore"), "my work");
}

#[test]
fn slips_are_explained_and_leave_nothing_behind() {
    let scratch = Scratch::default();
    scratch.dealer("new pyhton bot").exits(2).says("did you mean `python`?");
    scratch.dealer("new bot python").exits(2).says("choose from python, rust");
    scratch.dealer("new c bot --game cluedoo").exits(2).says("did you mean `cluedo`?");
    assert!(!scratch.path("bot").exists());
}
