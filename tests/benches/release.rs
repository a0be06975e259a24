//! The dealer beside an earlier release, on the same games: `cargo bench --bench release [-- PART…]`.
//! The parts are `class`, `python`, `builtin` and `rust`. It builds the release from git.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use dealer_tests::{
    Scratch, binary, in_checkout,
    measure::{is_wanted, measure, median, repeated, sixty_starters},
};
use serde_json::Value;

const RELEASE: &str = include_str!("../../.ci/last-release").trim_ascii();
const SEED: &str = "--seed the-same-games-for-both";

fn run(command: &mut Command) {
    assert!(command.status().expect("it starts").success(), "{command:?}");
}

/// Puts the sources of a commit in `folder`.
fn export(commit: &str, folder: &Path) {
    fs::create_dir_all(folder).expect("a writable folder");
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"git archive "$0" | tar -x -C "$1""#, commit]).arg(folder);
    run(shell.current_dir(in_checkout("")));
}

fn build(folder: &Path) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--quiet", "--locked"]);
    run(cargo.current_dir(folder).env_remove("CARGO_TARGET_DIR"));
}

/// One build of the dealer, with a folder and a cache of its own.
struct Side {
    programs: PathBuf,
    scratch: Scratch,
}

impl Side {
    /// The seconds that it takes, and what it prints. `NAIVE` stands for this build's Rust bot.
    fn dealer(&self, arguments: &str) -> (f64, String) {
        let naive = self.programs.join("naive").display().to_string();
        let mut command = self.scratch.program(&self.programs.join("dealer").to_string_lossy());
        command.args(arguments.split(' ').map(|word| word.replace("NAIVE", &naive)));
        let measured = measure(&self.scratch, command);
        (measured.seconds, measured.run.stdout)
    }

    fn play(&self, arguments: &str) -> (f64, String) {
        let _ = fs::remove_dir_all(self.scratch.path("results"));
        self.dealer(&format!("{arguments} {SEED}"))
    }

    fn wins(&self, arguments: &str) -> Vec<String> {
        let (_, printed) = self.play(&format!("{arguments} --format json"));
        let document: Value = serde_json::from_str(&printed).expect("JSON");
        let rows = document["standings"].as_array().expect("standings").iter();
        let mut wins: Vec<_> = rows.map(|row| format!("{} {}", row["name"], row["wins"])).collect();
        wins.sort();
        wins
    }
}

/// The two take turns, so that both see the same weather.
fn report(label: &str, rounds: usize, mut times: impl FnMut() -> [f64; 2]) {
    let round = || {
        let [old, new] = times();
        [old, new, new / old]
    };
    let [old, new, ratio] = repeated(rounds, round).map(median);
    println!("{label:<52} {old:>7.3} s {new:>7.3} s  ratio {ratio:.2}");
}

/// The first run also fills the build cache.
fn compare(sides: &[Side; 2], label: &str, rounds: usize, arguments: &str) {
    assert_eq!(sides[0].wins(arguments), sides[1].wins(arguments), "the games differ");
    report(label, rounds, || sides.each_ref().map(|side| side.play(arguments).0));
}

fn main() {
    let own = Path::new(binary("dealer")).parent().expect("a folder");
    // Outside the checkout, or cargo would take it for a part of this workspace.
    let release = std::env::temp_dir().join(format!("dealer-{RELEASE}"));
    if !release.join("Cargo.toml").exists() {
        export(RELEASE, &release);
    }
    build(&release);
    let sides = [release.join("target/release"), own.to_owned()]
        .map(|programs| Side { programs, scratch: Scratch::default() });
    println!("{:<52} {RELEASE:>9} {:>9}", "Medians", "this");

    if is_wanted("class") {
        for side in &sides {
            sixty_starters(&side.scratch, |arguments| drop(side.dealer(arguments)));
        }
        let arguments = "tournament handed-in --seats 3 --out results --games-per-bot 300";
        compare(&sides, "60 confined starters, 300 games each", 3, arguments);
    }
    if is_wanted("python") {
        sides.iter().for_each(|side| drop(side.dealer("new python bot")));
        compare(&sides, "Two Python starters, 3,000 games", 15, "3000 ./bot ./bot");
    }
    if is_wanted("builtin") {
        for (bot, game, games) in [
            ("naive", "deduction", 100_000),
            ("naive", "clue", 20_000),
            ("naive", "cluedo", 20_000),
            ("expert", "deduction", 1000),
        ] {
            let arguments = format!("{games} builtin:{bot} builtin:{bot} --game {game}");
            compare(&sides, &format!("Two builtin:{bot}, {games} games of {game}"), 9, &arguments);
        }
    }
    if is_wanted("rust") {
        for game in ["deduction", "cluedo", "three-of-a-crime"] {
            let arguments = format!("10000 NAIVE NAIVE --game {game}");
            compare(&sides, &format!("Two Rust bots, 10,000 games of {game}"), 15, &arguments);
        }
        compare(&sides, "Three Rust bots, 5,000 games", 15, "5000 NAIVE NAIVE NAIVE");
        let confined = "10000 NAIVE NAIVE --out results --sandbox";
        compare(&sides, "Two Rust bots, 10,000 games, confined and saved", 15, confined);
        compare(&sides, "Two Rust bots, one game", 101, "1 NAIVE NAIVE");
    }
}
