//! The notes that bots send with their replies, and the headings in their logs.

use std::{fs, path::Path};

use super::{
    CALM,
    defaults::{LISTED, picking_game, play, write_picker},
    tournament,
};

const THINKER: &str = "reply['note'] = 'thou' + f'ght {r}'";

/// The files under `folder` that hold `text`.
fn files_with(folder: &Path, text: &str) -> Vec<String> {
    let search = |entry: std::io::Result<fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => files_with(&path, text),
        path if String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(text) => {
            vec![path.file_name().unwrap().to_string_lossy().into_owned()]
        }
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(search).collect()
}

#[test]
fn a_note_is_shown_only_in_the_replay_of_its_own_seat() {
    let scratch = picking_game(2, LISTED);
    write_picker(&scratch, "class/ada.py", THINKER);
    write_picker(&scratch, "class/bob.py", "assert r != 2");
    tournament(&scratch, "--seats 2 --games-per-bot 2").exits(0);
    assert_eq!(files_with(&scratch.path("run"), "thought 2"), ["games.jsonl"]);
    scratch
        .dealer("replay run 1 --seat ada")
        .exits(0)
        .prints("ada plays 3\n          note: thought 2\n");
    for others in ["", "--seat bob", "--format json"] {
        assert!(
            !scratch.dealer(&format!("replay run 1 {others}")).exits(0).stdout.contains("thought")
        );
    }
}

#[test]
fn notes_are_cut_to_their_budgets() {
    let scratch = picking_game(80, LISTED);
    write_picker(&scratch, "bot.py", "reply['note'] = 'x' + 'é' * 5000");
    let (_, game) = play(&scratch, 1, CALM);
    let notes = game["notes"].as_array().unwrap();
    assert_eq!((notes.len(), notes[0]["text"].as_str().unwrap().len()), (63, 1023));
    scratch.dealer("replay run 1 --seat 0").exits(0).prints("Further notes are not kept");
}

#[test]
fn a_ladder_keeps_the_notes_of_its_latest_games() {
    let scratch = picking_game(1, LISTED);
    write_picker(&scratch, "bot.py", THINKER);
    scratch
        .dealer(&format!(
            "ladder add term bot.py good.py --game game.py --seats 2 --no-sandbox {CALM}"
        ))
        .exits(0);
    scratch.dealer("ladder play term 10").exits(0);
    scratch.dealer("replay term 1 --seat bot").exits(0).prints("note: thought 1");
    scratch.dealer("ladder play term 2000").exits(0);
    assert!(!scratch.dealer("replay term 1 --seat bot").exits(0).stdout.contains("note:"));
    scratch.dealer("replay term 100 --seat bot").exits(0).prints("note: thought 1");
}

#[test]
fn a_log_says_in_which_game_and_round_its_lines_were_written() {
    let scratch = picking_game(3, LISTED);
    write_picker(&scratch, "bot.py", "r == 2 or print('at', r, file=sys.stderr)");
    play(&scratch, 2, CALM);
    let lines =
        |game| [1, 3].map(|r| format!("[dealer] game {game}, round {r}, seat 0:\nat {r}\n"));
    assert_eq!(
        scratch.read("run/logs/bot.log").replace('\r', ""),
        [lines(1), lines(2)].concat().concat()
    );
}
