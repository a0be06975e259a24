//! The downloads of course sites, as they come.

use dealer_tests::{Run, Scratch};
use serde_json::{Value, json};

use super::{assert_excluded, assert_played, bots::SHELL, tournament, zip};

const BOT: &[u8] = SHELL.as_bytes();
const LOADS: &[u8] = b". ./helper.sh";
const BROKEN: &[u8] = b"read -r line; exit 1";

/// Plays the zip, checks that it reads the same once unpacked, and gives each entrant's hand-in.
fn play(files: &[(&str, &[u8])], played: &[&str]) -> (Scratch, Value) {
    let scratch = Scratch::default();
    scratch.write("class.zip", zip(files)).write("download/all.zip", zip(files));
    for (name, contents) in files {
        scratch.write(&format!("class/{name}"), contents);
    }
    let run = scratch.dealer(&tournament("class.zip", "out", "--no-sandbox")).exits(0);
    assert_played(&run, played);
    assert_eq!(run.json()["excluded"], json!([]));
    let recorded = hand_ins(&scratch);
    for source in ["class", "download"] {
        let resumed = scratch.dealer(&format!("resume out --submissions {source}")).exits(0);
        assert!(!resumed.stderr.contains("changed"), "{}", resumed.stderr);
        assert_eq!(hand_ins(&scratch), recorded);
    }
    (scratch, recorded)
}

pub fn hand_ins(scratch: &Scratch) -> Value {
    serde_json::from_str::<Value>(&scratch.read("out/run.json")).unwrap()["class"]["hand_ins"]
        .take()
}

/// `name/id` of each student.
pub fn students(hand_in: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let all = hand_in["students"].as_array().unwrap();
    all.iter().map(|it| format!("{}/{}", text(&it["name"]), text(&it["id"]))).collect()
}

#[test]
fn canvas_gives_files_their_names_back_and_keeps_groups_apart() {
    let uuid = "ada_101_502_helper-0b9d6c52-1c1e-4f6a-8d37-5a4e3c2b1a09.sh";
    let files: &[(&str, &[u8])] = &[
        ("ada_101_501_bot-3.sh", LOADS),
        (uuid, BOT),
        ("bo_102_503_bot-1.sh.txt", LOADS),
        ("bo_102_504_helper-1.sh.txt", BOT),
        ("team_1_2001_505_bot.sh", LOADS),
        ("team_1_2001_506_helper.sh", BOT),
        ("team_2_LATE_2002_507_bot.sh", BOT),
    ];
    let (scratch, class) = play(files, &["ada", "bo", "team_1", "team_2"]);
    assert_eq!([&class["team_1"]["late"], &class["team_2"]["late"]], [false, true]);
    assert_eq!(students(&class["team_1"]), ["team_1/2001"]);
    assert_eq!(class["ada"]["students"][0]["uploads"][1], uuid);
    scratch.dealer("tournament class.zip --dry-run").prints("bot-3.sh is taken as bot.sh");
}

#[test]
fn moodles_copies_for_the_members_of_a_group_are_one_entrant() {
    let other = [BOT, b"true"].concat();
    let files: &[(&str, &[u8])] = &[
        ("Red-Ada Byron_11_assignsubmission_file_/bot.sh", BOT),
        ("Red-Mary-Ann Lee_12_assignsubmission_file_/bot.sh", BOT),
        ("Team 2-Cy_13_assignsubmission_file_/bot.sh", &other),
    ];
    let (_, class) = play(files, &["Red", "Team 2"]);
    assert_eq!(students(&class["Red"]), ["Ada Byron/11", "Mary-Ann Lee/12"]);
    assert_eq!(class["Red"]["flags"], Value::Null);
}

#[test]
fn blackboards_receipts_name_the_students_and_their_files() {
    let receipt = "Name: Ada Byron (a_byron)\r\nFiles:\r\n\tOriginal filename: helper.sh\r\n\
                   \tFilename: HW_1_a_byron_attempt_2026-10-02-08-00-00_h3f.sh\r\n";
    let files: &[(&str, &[u8])] = &[
        ("HW_1_a_byron_attempt_2026-10-01-23-59-01_main.sh", BROKEN),
        ("HW_1_a_byron_attempt_2026-10-02-08-00-00.txt", receipt.as_bytes()),
        ("HW_1_a_byron_attempt_2026-10-02-08-00-00_bot.sh", LOADS),
        ("HW_1_a_byron_attempt_2026-10-02-08-00-00_h3f.sh", BOT),
        ("HW_1_bo_attempt_2026-10-01-10-00-00_hw.zip", &zip(&[("hw/a.sh", BOT)])),
    ];
    let (scratch, class) = play(files, &["Ada Byron", "bo"]);
    assert_eq!(students(&class["Ada Byron"]), ["Ada Byron/a_byron"]);
    assert!(!scratch.path("out/bots/Ada Byron/main.sh").exists());
}

#[test]
fn brightspaces_latest_upload_plays_with_what_it_needs_of_earlier_ones() {
    let files: &[(&str, &[u8])] = &[
        ("index.html", b"<html>"),
        ("71-25 - Ada - Sep 30, 2026 926 PM/bot.sh", BROKEN),
        ("71-25 - Ada - Sep 30, 2026 926 PM/helper.sh", BOT),
        ("71-25 - Ada - Oct 1, 2026 1101 AM/second.sh", b". ./helper.sh; read -r never"),
        ("72-25 - Bo - Sep 24, 2026 926 AM/bot.sh", BOT),
        ("72-25 - Bo - Sep 24, 2026 1201 PM/report.pdf", b"%PDF"),
    ];
    let (scratch, class) = play(files, &["Ada", "Bo"]);
    assert!(class["Ada"]["choices"].to_string().contains("an earlier one supplies helper.sh."));
    assert!(class["Bo"]["choices"].to_string().contains("holds no bot"));
    assert!(!scratch.path("out/bots/Ada/bot.sh").exists());
}

#[test]
fn gradescopes_index_names_the_students() {
    let index = "submission_1:\n  :submitters:\n  - :name: Ada\n    :sid: '10'\n\
                 submission_2:\n  :submitters:\n  - :name: Cy\n    :sid: 30\n  - :name: Bo\n    :sid: '20'\n";
    let files: &[(&str, &[u8])] = &[
        ("assignment_6_export/submission_metadata.yml", index.as_bytes()),
        ("assignment_6_export/submission_1/bot.sh", BOT),
        ("assignment_6_export/submission_2/bot.sh", BOT),
    ];
    let (_, class) = play(files, &["Ada", "Bo + Cy"]);
    assert_eq!(students(&class["Bo + Cy"]), ["Bo/20", "Cy/30"]);
}

/// Changes the method of compression that the zip gives for `name`.
fn with_method(mut zip: Vec<u8>, name: &str, method: u8) -> Vec<u8> {
    let places = (0..zip.len()).filter(|&place| zip[place..].starts_with(name.as_bytes()));
    let [local, central] = places.collect::<Vec<_>>()[..] else { panic!("two headers") };
    (zip[local - 22], zip[central - 36]) = (method, method);
    zip
}

#[test]
fn deflate64_is_read_and_an_unreadable_member_costs_only_its_author() {
    let files: &[(&str, &[u8])] = &[
        ("ada_1_501_bot.sh", BOT),
        ("bo_2_502_bot.sh", BOT),
        ("bo_2_503_weights.txt", b"1"),
        ("cy_3_504_bot.sh", BOT),
        ("cy_3_505_report.pdf", b"%PDF"),
    ];
    // A Deflate stream is also valid Deflate64, as long as it has no match of 258 bytes.
    let class = with_method(zip(files), "ada_1_501_bot.sh", 9);
    let class =
        with_method(with_method(class, "bo_2_503_weights.txt", 14), "cy_3_505_report.pdf", 14);
    let scratch = Scratch::default();
    let run: Run =
        scratch.write("class.zip", class).dealer(&tournament("class.zip", "out", "--no-sandbox"));
    assert_played(&run, &["ada", "cy"]);
    assert_excluded(&run, "bo", "weights.txt cannot be read from the class's zip");
    run.says("report.pdf cannot be read");
}
