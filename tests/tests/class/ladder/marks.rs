//! Which version gets a mark, and when.

use dealer_tests::Scratch;

use super::{CALM, bot, marks_column, play, term};

#[test]
fn only_a_version_that_has_had_its_games_is_marked() {
    let scratch = term();
    scratch.dealer("ladder set term --games-per-bot 12").exits(0);
    let graded = |options: &str, title: &str| {
        scratch.dealer(&format!("grade term --scale 0=7,1=7 {options}"));
        marks_column(&scratch, "term", title).remove("ada").unwrap()
    };
    play(&scratch, 12);
    assert_eq!(graded("", "mark"), "7");
    scratch.write("ada.py", bot("x = 1")).dealer("ladder add term ada.py").exits(0);
    for games in [0, 3] {
        (games > 0).then(|| play(&scratch, games));
        assert_eq!(graded("", "mark"), "");
        assert!(graded("", "note").contains("version 2"));
    }
    assert_eq!(graded("--partial", "mark"), "7");
    play(&scratch, 9);
    assert_eq!(graded("", "mark"), "7");
    scratch.dealer("report term").exits(0);
    assert!(scratch.read("term/feedback/ada.txt").contains("version 2"));
}

#[test]
fn a_final_takes_in_a_student_with_an_extension_and_moves_no_other_mark() {
    let scratch = Scratch::default();
    scratch
        .write("in/ada.py", bot("pass"))
        .write("class.csv", "name,id\nada,1\nbo,2\nAl,3\ndi,4\n");
    let class = "builtin:naive builtin:logic --submissions in --roster class.csv --no-sandbox";
    scratch.dealer(&format!("ladder add term {class} {CALM}")).exits(0);
    scratch.dealer("ladder set term --deadline now --extend ed=2999-01-01T00:00Z").exits(2);
    scratch.dealer("ladder set term --deadline now --extend bo=2000-01-01T00:00Z").exits(2);
    scratch.dealer("ladder set term --deadline now --extend bo=2999-01-01T00:00Z --extend 4=2999-01-01T00:00Z").exits(0);
    scratch.dealer("ladder final term --gauntlet --games-per-bot 6 --out cup").exits(0);
    let marks = || {
        scratch.dealer("grade cup --scale 0=1,1=10").exits(0);
        marks_column(&scratch, "cup", "mark")
    };
    let before = marks();

    scratch
        .write("in/bo.py", bot("x = 1"))
        .write("in/Al.py", bot("x = 2"))
        .write("in/di.py", "def (");
    scratch.dealer("ladder add term --submissions in").exits(0).says("Al was skipped");
    scratch.dealer("resume cup --add-late").exits(0);
    let after = marks();
    assert!(
        after["ada"] == before["ada"] && after["Al"].is_empty() && after["di"].is_empty(),
        "{after:?}"
    );
    assert!(before["bo"].is_empty() && !after["bo"].is_empty(), "{after:?}");
    assert_eq!(marks_column(&scratch, "cup", "late")["bo"], "false");
}

#[test]
fn a_final_gives_no_mark_to_a_version_that_an_extension_has_replaced() {
    // In the second case the extension is over, and the ladder has gone on to the next assignment.
    for (until, deadline, mark) in [("2999", "now", ""), ("2002", "none", "7")] {
        let scratch = term();
        scratch.write("ada.py", "def (").dealer("ladder add term ada.py").exits(2);
        let extend = format!("--deadline 2001-01-01T00:00Z --extend ada={until}-01-01T00:00Z");
        scratch.dealer(&format!("ladder set term {extend}")).exits(0);
        scratch.dealer(&format!("ladder set term --deadline {deadline}")).exits(0);
        let run = scratch.dealer("ladder final term --games-per-bot 3 --out cup").exits(0);
        assert_eq!(run.stderr.contains("extensions are still open: ada"), mark.is_empty());
        let grade = |options: &str| {
            let run = scratch.dealer(&format!("grade cup --scale 0=7,1=7 {options}")).exits(0);
            let is_warned =
                ["an extension", "not in this final"].iter().any(|it| run.stderr.contains(it));
            (marks_column(&scratch, "cup", "mark").remove("ada").unwrap(), is_warned)
        };
        assert_eq!(grade(""), ("7".into(), false));
        scratch.write("ada.py", bot("x = 1")).dealer("ladder add term ada.py").exits(0);
        assert_eq!(grade(""), (mark.into(), true));
        assert_eq!(grade("--partial"), ("7".into(), true));
        scratch.dealer("resume cup --replay-changed").exits(0);
        assert_eq!(grade(""), ("7".into(), false));
    }
}

#[test]
fn grading_a_final_warns_of_a_change_of_teams_and_of_a_removal() {
    let scratch = term();
    let roster = |team: &str| {
        scratch.write("class.csv", format!("name,id,team\nada,1,Red\nbo,2,Blue\neve,3,{team}\n"));
        scratch.dealer("ladder set term --roster class.csv").exits(0);
    };
    let is_warned = || scratch.dealer("grade cup").exits(0).stderr.contains("these marks ignore");
    roster("Red");
    scratch.dealer("ladder final term --games-per-bot 3 --out cup").exits(0);
    assert!(!is_warned());
    roster("Blue");
    assert!(is_warned());
    scratch.dealer("resume cup").exits(0);
    assert!(!is_warned());
    scratch.dealer("ladder remove term Red").exits(0);
    assert!(is_warned());
}

#[test]
fn a_staff_commands_arguments_reach_it_unchanged() {
    let scratch = term();
    scratch.write("staff.py", bot("assert sys.argv[1:] == ['--level', '1', '0']"));
    scratch.dealer("ladder add term --bot 'staff=python3 staff.py --level 1 0'").exits(0);
    let run = scratch.dealer("ladder final term --out cup --games-per-bot 3 --format json");
    assert_eq!(run.exits(0).row("staff")["faults"], serde_json::json!({}));
}
