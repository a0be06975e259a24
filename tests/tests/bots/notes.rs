//! `dealer solve` on notes from a real table.

use dealer_sdk::Rng;
use dealer_tests::{Run, Scratch, fuzz};
use serde_json::{Value, json};

const PLAYER: &str = include_str!("../../fuzz/seeds/notes/player");
const SPECTATOR: &str = include_str!("../../fuzz/seeds/notes/spectator");
const START: &str = "players: Ann, Bo, Cy\nme: Ann\nhand: Plum, White, Rope, Knife, Hall, Study\n";

fn solve(notes: impl AsRef<[u8]>, options: &str) -> Run {
    Scratch::default().write("notes.txt", notes).dealer(&format!("solve notes.txt {options}"))
}

fn document(notes: impl AsRef<[u8]>) -> Value {
    solve(notes, "--format json").exits(0).json()
}

#[test]
fn the_answer_is_in_the_players_names() {
    let run = solve(PLAYER, "--why pipe --why mustard,lounge").exits(0);
    let headers: Vec<_> = run.stdout.lines().next().unwrap().split_whitespace().collect();
    assert_eq!(headers, ["Card", "Solution", "Ann", "(you)", "Bo", "Cy"]);
    run.prints("\nBo holds: Pipe, 5 unknown\nCy holds: Ballroom, 5 unknown\n")
        .prints("Best next move for Ann: suggest ")
        .prints("Bo holds Pipe, by line 6:\n    6  Ann: green, pipe, kitchen -> Bo pipe\n")
        .prints("It is not proven where Lounge is.");

    let solved = solve(PLAYER, "--why pipe --room lib --format json").exits(0).json();
    assert_eq!(solved["cards"]["Pipe"], json!({"solution": 0.0, "seats": [0.0, 1.0, 0.0]}));
    assert_eq!((&solved["players"], &solved["me"]), (&json!(["Ann", "Bo", "Cy"]), &json!(0)));
    assert_eq!(solved["best_move"]["location"], "Library");
    let proof = json!({"card": "Pipe", "place": "hand", "seat": 1, "lines": [6], "fewest": true});
    assert_eq!(solved["why"], json!([proof]));
}

#[test]
fn the_advice_isolates_what_is_open_and_then_accuses() {
    let known = format!("{START}Bo has: green, mustard, peacock, pipe, candle, revolver\n");
    // Bo holds no room, and Cy would rather show nothing that is known.
    let narrowed = format!("{known}Cy has: ballroom, billiard, conservatory, dining, kitchen\n");
    let advised = document(&narrowed);
    assert!(["Library", "Lounge"].contains(&advised["best_move"]["location"].as_str().unwrap()));
    assert!(
        ["Scarlet", "Plum", "White"].contains(&advised["best_move"]["person"].as_str().unwrap())
    );
    assert_eq!(advised["advice"], json!({"seat": 0, "accuse": false}));

    let wrong = format!("{narrowed}Bo accuses: scarlet, wrench, lounge -> wrong\n");
    solve(&wrong, "--why library")
        .prints("Proven solution: Scarlet, Wrench, Library\n")
        .prints("Best next move for Ann: accuse Scarlet, Wrench, Library\n")
        .prints("Library is in the solution, by lines 3, 4, 5 and 6:");
    solve(SPECTATOR, "").exits(0).prints("Face up: Loft\n").prints("Cy has won.");
    let watched = "players: A, B, C\nA: green pipe hall -> C\nB accuses: plum rope hall -> wrong\n";
    solve(format!("{watched}A: plum pipe hall -> B"), "").prints("Best next move for C: suggest");
}

#[test]
fn notes_are_read_as_people_type_and_save_them() {
    let plain = format!(
        "{START}Ann: green, pipe, dining room -> Bo pipe\nBo: scarlet, wrench, ballroom -> nobody\nCy lacks: mustard\n"
    );
    let expected = document(&plain);
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut variants = vec![utf16, format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes()];
    for (clean, typed) in [
        ("->", "→"),
        ("->", "➡️"),
        (" -> ", "—>"),
        (" -> ", "—"),
        ("->", "-"),
        ("->", "=>"),
        (", ", " "),
        (", ", "，"),
        (", ", "\u{a0};\t"),
        ("\n", ".\n• "),
        ("Ann: green, pipe, dining room", "1) me: “DiningRoom”, Rev. Green & lead pipe"),
        ("Ann: green, pipe, dining room", "I suggested Mr. Green with the piping in the din"),
        ("scarlet, wrench, ballroom", "Miss Scarlett / spanner / ball room"),
        ("Bo pipe", "b showed me the p"),
        ("Bo pipe", "Bo (Pipe)  # at last"),
        ("Ann: green, pipe, dining room ->", "Me: green pipe dining –"),
        ("nobody", "No one"),
        ("Cy lacks: mustard", "cy doesn’t have Col. Mustard"),
        ("Ann, Bo, Cy", "Ann (6), Bo: 6 cards and Cy"),
    ] {
        variants.push(plain.replace(clean, typed).into_bytes());
    }
    for variant in variants {
        assert_eq!(document(&variant), expected, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn hands_may_be_uneven_and_the_deck_any() {
    let sizes = |notes: &str| -> Vec<f64> {
        let solved = document(notes);
        let rows: Vec<_> = solved["cards"].as_object().unwrap().values().collect();
        let size = |seat| rows.iter().map(|row| row["seats"][seat].as_f64().unwrap()).sum::<f64>();
        (0..solved["players"].as_array().unwrap().len()).map(|seat| size(seat).round()).collect()
    };
    assert_eq!(sizes("players: Ann, Bo 5, Cy, Di 5"), [4.0, 5.0, 4.0, 5.0]);
    assert_eq!(sizes("players: me, Bo, Cy 5, Di\nhand: gr mu pl pi ha"), [5.0, 4.0, 5.0, 4.0]);
    assert_eq!(sizes("players: P 1, P 2, P 3, P 4\nface up: hall, rope"), [4.0; 4]);
    assert_eq!(sizes("players: Ann, Bo\nsuspects: Orchid, Plum"), [7.0; 2]);

    let scratch = Scratch::default();
    scratch.write(
        "deck.toml",
        "person = ['1', '2', '12']\nweapon = ['3', '4']\nlocation = ['5', '6']",
    );
    scratch.write("notes", "players: A, B\nA: 1 3 5 -> B 1\nB has: 2");
    let run = scratch.dealer("solve notes --rule deck=deck.toml --why 12");
    run.exits(0).prints("12 is in the solution, by lines 2 and 3:");
}

#[test]
fn a_contradiction_gets_its_fewest_lines() {
    // Lines 4 to 6 are the first to clash, but two later ones do so alone.
    let notes = format!(
        "{START}Cy: green, pipe, lounge -> Bo\nBo lacks: green\nBo lacks: pipe, lounge\n\
         Cy has: kitchen\nBo: mustard, wrench, kitchen -> nobody\n"
    );
    let run = solve(notes, "--format json").exits(2);
    let run = run.says("notes.txt: lines 7 and 8 contradict each other:\n    7  Cy has: kitchen\n");
    assert_eq!(run.stdout, "");
    solve("players: A, B, C\nB has: gr, mu, pe, pl, sc, wh", "")
        .exits(2)
        .says("line 2 contradicts the");
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (line, complaint) in [
        ("Bo: green, pipe, kitchn -> Cy", "there is no card `kitchn`; did you mean Kitchen?"),
        ("Bo has: xylophone", "there is no card `xylophone`; choose from Green, Mustard,"),
        ("Bo: green, pipe, l -> Cy", "`l` could be Library or Lounge"),
        ("Bo has: room", "`room` could be Billiard Room or Dining Room"),
        ("Bob: green, pipe, hall -> Cy", "there is no player `bob`; did you mean Bo?"),
        (
            "Bo: green, pipe, hall -> Zed",
            "there is no player `zed`; choose from Ann, Bo, Cy, nobody",
        ),
        ("Bo: green, pipe, hall -> Bo", "Bo cannot refute their own"),
        (
            "Bo: green, pipe, hall -> Cy rope",
            "the card shown must be Green, Pipe or Hall, not Rope",
        ),
        ("Bo: green, pipe, hall -> nobody pipe", "nothing may follow `nobody`"),
        ("Bo: green, pipe, rope -> Cy", "Pipe and Rope are both weapons"),
        ("Bo: green, pipe -> Cy", "this names 2 cards"),
        ("Bo: green, pipe, hall", "end this line with `->` and who showed"),
        ("Bo accuses: green, pipe, hall -> Cy", "end an accusation with `-> wrong`"),
        ("Bo has: pipe (maybe)", "notes hold only what is certain"),
        ("Bo has: pipe and wrench or lounge", "this mixes `and` with `or`"),
        ("Bo has: green, -pipe", "give what a player holds after `has:`"),
        ("Bo has: !pipe", "give what a player holds after `has:`"),
        ("Bo has: not pipe", "give what a player holds after `has:`"),
        ("Ann: green, pipe, hall -> Bo no, Cy pipe", "after `->`, name only the player who showed"),
        ("Bo has: green?", "notes hold only what is certain"),
        ("Bo: green, pipe, hall -> Cy pipe?", "notes hold only what is certain"),
        ("~~Bo has: green~~", "notes hold only what is certain"),
        ("Bo has: green/pipe", "write `or` between cards"),
        ("Bo probably has: green", "notes hold only what is certain"),
        ("Bo surely has: green", "`Bo surely has` is not understood"),
        ("Friday's game", "this line is not understood"),
        ("Players: Di, Ed", "line 1 has the same heading"),
    ] {
        solve(format!("{START}{line}\n"), "").exits(2).says(&format!("line 4: {complaint}"));
    }
    for (notes, complaint) in [
        ("Ann has: pipe", "line 1: notes must name the players"),
        ("players: Ann, Anna, Bo\nAn has: pipe", "line 2: `an` could be Ann or Anna"),
        ("players: Ann, ann, Bo", "two players are called"),
        ("players: A, B, C, D", "as in `players: A 5, B 5, C 4, D 4`"),
        ("players: A 6, B 6, C 5", "the hands add up to 17 cards, but 18 are dealt"),
        ("players: A, B, C\nhand: gr, mu", "line 2: say whose hand it is"),
        (&START.replace(", Hall, Study", ""), "line 3: this lists 4 cards, but Ann has 6"),
        (&format!("{START}{}", "Bo has: pipe\n".repeat(1000)), "line 1001: notes have at most"),
    ] {
        solve(notes, "").exits(2).says(complaint);
    }
    solve(START, "--why p").exits(2).says("--why: `p` could be Peacock, Plum or Pipe");
    solve("{}", "--why pipe").exits(2).says("are for notes");
}

/// Each refutation is unseen and by the next seat, so that the notebook alone would only estimate.
#[test]
fn a_spectator_of_six_gets_exact_chances() {
    const CARDS: &str = "gr mu pe pl sc wh ca kn pi re ro wr ba bi co di ha ki li lo st";
    let cards: Vec<&str> = CARDS.split(' ').collect();
    let dealt: Vec<usize> = (0..21).filter(|card| ![0, 6, 12].contains(card)).collect();
    let (rng, mut notes) = (Rng::new(1), "players: P0, P1, P2, P3, P4, P5\n".to_owned());
    let mut notebook = dealer_sdk::Notebook::numbered(&[6, 6, 9], &[3; 6]);
    for seat in (0..6).cycle().take(42) {
        let held = dealt[seat + 6 * rng.below(3)];
        let pick = |all: std::ops::Range<usize>| {
            if all.contains(&held) { held } else { all.start + rng.below(all.len()) }
        };
        let named = [0..6, 6..12, 12..21].map(pick);
        notebook.assume_holds_one_of(seat, &named);
        notes +=
            &format!("P{}: {} -> P{seat}\n", (seat + 5) % 6, named.map(|it| cards[it]).join(" "));
    }
    assert!(!notebook.is_exact());
    let solved = document(notes);
    assert_eq!(solved["exact"], true);
    for row in solved["cards"].as_object().unwrap().values() {
        let chances = row["seats"].as_array().unwrap().iter().chain([&row["solution"]]);
        assert!((chances.map(|it| it.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-9, "{row}");
    }
}

#[test]
fn past_the_limit_only_proofs_are_given() {
    let category = |letter| (0..40).map(|n| format!("{letter}{n}")).collect::<Vec<_>>().join(",");
    let [people, weapons, rooms] = ["p", "w", "r"].map(category);
    let mut notes = format!("people: {people}\nweapons: {weapons}\nrooms: {rooms}\n");
    notes += "players: A, B, C\nA has: p0\n";
    for turn in 0..90 {
        let [asker, refuter] = [turn, turn + 1].map(|seat| ["A", "B", "C"][seat % 3]);
        notes += &format!("{asker}: p{}, w{}, r{} -> {refuter}\n", turn % 37, turn % 38, turn % 40);
    }
    let solved = document(&notes);
    assert_eq!(
        (&solved["exact"], &solved["cards"]["p39"]["solution"]),
        (&json!(false), &Value::Null)
    );
    assert_eq!(solved["cards"]["p0"]["seats"], json!([1.0, 0.0, 0.0]));
}

#[test]
fn no_damage_to_notes_panics_the_reader() {
    const SPLINTERS: [&str; 12] = ["", ":", ">", ",", "\n", " ", "0", "9 ", "é", "#", " or ", "İ"];
    let (rng, mut accepted) = (Rng::new(2), 0);
    for notes in [PLAYER, SPECTATOR].iter().cycle().take(600) {
        let mut pieces: Vec<String> = notes.chars().map(String::from).collect();
        for _ in 0..1 + rng.below(3) {
            let place = rng.below(pieces.len());
            pieces[place] = rng.pick(&SPLINTERS).to_owned();
        }
        accepted += usize::from(fuzz::notes(pieces.concat().as_bytes()));
    }
    assert!((30..570).contains(&accepted), "{accepted}");
}

#[test]
fn a_short_word_that_could_be_a_player_is_not_guessed_at() {
    for (notes, complaint) in [
        ("players: Ann, Bo, Noah\nAnn: green, pipe, hall -> no", "`no` could be Noah or nobody"),
        ("players: Ann, Mel, Cy\nAnn: green, pipe, hall -> me pipe", "say who `me` is"),
        ("players: Ann, Ian, Cy\nme: Ann\nI has: pipe", "`i` could be Ian or Ann"),
        ("players: Ann, Bo & Cy", "put commas between all players"),
    ] {
        solve(notes, "").exits(2).says(complaint);
    }
    let shown = format!("{START}Ann: green, pipe, billiards room -> Bo billiards room");
    solve(shown, "").exits(0).prints("Bo holds: Billiard Room");
}
