//! The zips of course sites, and submissions that cannot play.

use std::os::unix::fs::symlink;

use dealer_tests::Scratch;

use super::{assert_excluded, assert_played, bots::SHELL, tournament, zip};

const BOT: &[u8] = SHELL.as_bytes();

/// Plays the zip, the folder that unpacking it would give, and a folder with only the zip.
fn check_export(files: &[(&str, &[u8])], played: &[&str], without_program: &str) {
    let scratch = Scratch::default();
    let stray: &[(&str, &[u8])] = &[("../stray.sh", BOT)];
    scratch.write("class.zip", zip(&[files, stray].concat())).write("download/all.zip", zip(files));
    for (name, contents) in files {
        scratch.write(&format!("class/{name}"), contents);
    }
    for source in ["class.zip", "class", "download"] {
        let run = scratch.dealer(&tournament(source, &format!("{source}-out"), "--no-sandbox"));
        assert_played(&run, played);
        assert_excluded(&run, without_program, "no program");
        // Reading the download again must not find any submission changed.
        assert_played(
            &scratch.dealer(&format!("resume {source}-out --format json")).exits(0),
            played,
        );
    }
}

#[test]
fn a_canvas_export_gives_one_entrant_a_student() {
    let files: &[(&str, &[u8])] = &[
        ("byronada_11_501_bot-2.sh", b". ./loop.sh"),
        ("byronada_11_502_loop.sh", b"exit 1"),
        ("byronada_11_503_loop-1.sh", BOT),
        ("leekim_12_504_hw-1.zip", &zip(&[("hw/a.sh", BOT)])),
        ("leekim_12_505_report.pdf", b"%PDF"),
        ("leekim_LATE_13_506_a.sh", BOT),
        ("núñezjosé_14_text.html", b"<p>Sorry"),
    ];
    check_export(files, &["byronada", "leekim_12", "leekim_13"], "núñezjosé");
}

#[test]
fn a_moodle_export_gives_one_entrant_a_student() {
    let files: &[(&str, &[u8])] = &[
        ("Ada Byron_11_assignsubmission_file_/a.zip", &zip(&[("hw/a.sh", BOT)])),
        ("Ada Byron_11_assignsubmission_onlinetext_/onlinetext.html", b"<p>Hello"),
        ("José Núñez_12_assignsubmission_file_bot.sh", b". ./my_loop.sh"),
        ("José Núñez_12_assignsubmission_file_my_loop.sh", BOT),
        ("Kim Lee_13_assignsubmission_file/report.pdf", b"%PDF"),
    ];
    check_export(files, &["Ada Byron", "José Núñez"], "Kim Lee");
}

#[test]
fn the_broken_are_excluded_with_a_reason_and_the_rest_play() {
    let scratch = Scratch::default();
    scratch
        .write("in/good.sh", BOT)
        .write("in/good/a.sh", BOT)
        .write("in/cut.zip", &zip(&[("a.sh", BOT)])[..40])
        .write("in/escape.zip", zip(&[("a.sh", BOT), ("../../../escaped", b"!")]))
        .write("in/linked/notes.txt", "")
        .write("in/syntax.py", "def turn(:\n")
        .write("in/twins/a.sh", BOT)
        .write("in/twins/b.sh", [BOT, b"true"].concat())
        .write("in/typo/bot.toml", "# mine\nrunn =  \"sh a.sh\"\n");
    symlink("../good.sh", scratch.path("in/linked/bot.sh")).unwrap();
    symlink("nowhere", scratch.path("in/dangling")).unwrap();
    let run = scratch.dealer(&tournament("in", "out", "--no-sandbox")).exits(0);
    assert_played(&run, &["good", "good.sh"]);
    assert_excluded(&run, "cut", "the zip is damaged");
    assert_excluded(&run, "dangling", "cannot be read");
    assert_excluded(&run, "escape", "leads outside");
    assert_excluded(&run, "linked", "links that lead outside it were left out: bot.sh");
    assert_excluded(&run, "twins", "ambiguous which of a.sh, b.sh");
    assert_excluded(&run, "typo", "bot.toml, line 2: unknown key `runn`; did you mean `run`?");
    assert_excluded(&run, "syntax", "hello");
    assert!(scratch.read("out/feedback/syntax.txt").contains("SyntaxError"));
    assert!(!scratch.path("escaped").exists() && !scratch.path("out/bots/linked/bot.sh").exists());
}

#[test]
fn a_run_folder_that_has_moved_still_plays() {
    let scratch = Scratch::default();
    scratch
        .write("in/ada/bot.toml", "build = 'cp a.txt b.sh'\nrun = './b.sh'")
        .write("in/ada/a.txt", BOT);
    scratch.dealer(&tournament("in", "out", "--no-sandbox")).exits(0);
    std::fs::rename(scratch.path("out"), scratch.path("moved")).unwrap();
    scratch.write("moved/games.jsonl", "");
    assert_played(&scratch.dealer("resume moved --format json").exits(0), &["ada"]);
}
