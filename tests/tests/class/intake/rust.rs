//! Rust submissions.

use std::fs;

use dealer_tests::Scratch;

use super::{OPTIONS, assert_excluded, assert_played, bots::RUST, confinements, tournament};

/// A project whose source differs from that of every earlier run, so that it is really built.
fn project(scratch: &Scratch, folder: &str, dependency: &str, uses: &str) {
    let package = "[package]\nname = \"sleuth\"\nversion = \"0.1.0\"\nedition = \"2021\"";
    scratch
        .write(
            &format!("{folder}/Cargo.toml"),
            format!("{package}\n[dependencies]\n{dependency}\n"),
        )
        .write(
            &format!("{folder}/src/main.rs"),
            format!("// {:?}\n{uses}\n{RUST}", scratch.path("")),
        );
}

#[test]
fn the_sdk_is_found_however_it_is_named() {
    let scratch = Scratch::default();
    let sdk = "use dealer_sdk as _;";
    let inside = "dealer-sdk = { path = \"sdk/dealer-sdk\" }";
    project(&scratch, "in/version", "dealer-sdk = \"0.1\"\nserde_json = \"1\"", sdk);
    project(&scratch, "in/elsewhere", "dealer-sdk = { path = 'C:\\course\\sdk' }", sdk);
    project(&scratch, "in/copy", &format!("{inside}\n[workspace]\nmembers = [\"sdk/*\"]"), sdk);
    dealer_classroom::sdk_copy::write_rust(&scratch.path("in/copy/sdk")).unwrap();
    project(&scratch, "in/changed", inside, "use dealer_sdk::ADDED as _;");
    project(&scratch, "in/told", "dealer-sdk = \"*\"", sdk);
    project(&scratch, "in/wants more", "rand = \"0.8\"", "");
    scratch
        .write("Cargo.toml", "[workspace]\n")
        .write("in/changed/sdk/dealer-sdk/Cargo.toml", "[package]\nname = \"dealer-sdk\"\n")
        .write("in/changed/sdk/dealer-sdk/src/lib.rs", "pub const ADDED: u8 = 1;")
        .write("in/lone.rs", RUST)
        .write("in/lone with sdk.rs", format!("{sdk}\n{RUST}"))
        .write("in/told/bot.toml", "build = 'cargo build --release'\nrun = 'target/release/sleuth'")
        .write("in/version/Cargo.lock", "from a newer cargo")
        .write("in/version/rust-toolchain.toml", "[toolchain]\nchannel = \"1.0\"");
    for confinement in confinements() {
        let run =
            scratch.dealer_with_rust(&tournament("in", &format!("out{confinement}"), confinement));
        let names = ["changed", "copy", "elsewhere", "lone", "lone with sdk", "told", "version"];
        assert_played(&run, &names);
        assert_excluded(&run, "wants more", "needs the crate `rand`");
    }
}

#[test]
fn a_build_starts_from_compiled_dependencies() {
    let scratch = Scratch::default();
    project(&scratch, "in/ada", "dealer-sdk = \"0.1\"", "");
    scratch.write("in/ada/bot.toml", "build = 'cargo build --release; false'\nrun = 'x'");
    for confinement in confinements() {
        let run = scratch.dealer_with_rust(&format!("1 in/ada {confinement} {OPTIONS}")).exits(2);
        let compiled: Vec<_> = run.stderr.lines().filter(|l| l.contains("  Compiling")).collect();
        assert!(matches!(compiled[..], [only] if only.contains("sleuth")), "{}", run.stderr);
    }
}

#[test]
fn an_edit_is_played_and_the_folder_is_left_alone() {
    let scratch = Scratch::default();
    let play = || scratch.dealer(&format!("1 ada {OPTIONS}"));
    project(&scratch, "ada", "", "");
    assert_played(&play().exits(0), &["ada"]);
    scratch.write("ada/src/main.rs", "fn main() { let n: u8 = \"three\"; }");
    play().exits(2).says("src/main.rs:1").says("mismatched types");
    scratch.write("ada/src/main.rs", "fn main() { eprintln!(\"edited\"); }");
    play().exits(2).says("edited");
    assert_eq!(fs::read_dir(scratch.path("ada")).unwrap().count(), 2);
}
