//! Changing the roster from the command line.

use dealer_results::ladder::Ladder;
use dealer_tests::Scratch;

use super::{CALM, bot, column, marks_column, show};

/// The ladder `term`, to which Ada and Cy have each handed in a bot.
fn term_with(roster: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("in/Ada Byron.py", bot("pass")).write("in/Cy Tan.py", bot("x = 1"));
    scratch.write("class.csv", format!("name,id,team\n{roster}"));
    let class = "builtin:naive builtin:logic --submissions in --roster class.csv --no-sandbox";
    scratch.dealer(&format!("ladder add term {class} {CALM}")).exits(0);
    scratch
}

/// The file of each version of a bot.
fn files(scratch: &Scratch, bot: &str) -> Vec<String> {
    let versions = Ladder::open(&scratch.path("term")).unwrap().versions(bot).unwrap();
    versions.into_iter().map(|version| version.file).collect()
}

fn load(scratch: &Scratch, roster: &str, more: &str) -> dealer_tests::Run {
    scratch.write("class.csv", format!("name,id,team\n{roster}"));
    scratch.dealer(&format!("ladder set term --roster class.csv {more}"))
}

#[test]
fn a_bot_follows_its_members_when_two_teams_swap_their_labels() {
    let scratch = term_with("Ada Byron,01,1\nBo Kim,02,1\nCy Tan,03,2\n");
    load(&scratch, "Ada Byron,1,2\nBo Kim,2,2\nCy Tan,3,1\n", "").exits(0);
    scratch.dealer("ladder final term --out cup --games-per-bot 3").exits(0);
    scratch.dealer("grade cup").exits(0);
    let entrants = marks_column(&scratch, "cup", "entrant");
    assert_eq!(entrants["Ada Byron"], entrants["Bo Kim"]);
    let folder = scratch.path("cup/bots").join(&entrants["Cy Tan"]);
    assert!(folder.join("Cy Tan.py").exists());
}

#[test]
fn what_is_ambiguous_waits_for_the_organisers_choice_and_can_be_undone() {
    let scratch = term_with("Ada Byron,1,\nCy Tan,3,\n");
    let names = || column(&show(&scratch).json()["standings"], "name");
    let (before, team) = (names(), "Ada Byron,1,Owls\nCy Tan,3,Owls\n");
    load(&scratch, team, "").exits(2).says("--choose 'Owls=Cy Tan'");
    load(&scratch, team, "--choose Owls=Bo").exits(2).says("Bo");
    load(&scratch, team, "--choose 'Owls=Cy Tan' --dry-run").exits(0).says("is now nobody's");
    assert_eq!(names(), before);

    load(&scratch, team, "--choose 'Owls=Cy Tan'").exits(0).says("Ada Byron joins team Owls");
    assert_eq!(files(&scratch, "Owls"), ["Cy Tan.py"]);
    scratch.dealer("ladder set term --undo-roster").exits(0);
    assert_eq!(names(), before);
    load(&scratch, "Di Okafor,1,\nCy Tan,3,\n", "").exits(2).says("Who is Di Okafor");
}

#[test]
fn a_download_that_is_added_again_replaces_no_newer_version() {
    let scratch = term_with("Ada Byron,1,\nBo Kim,2,\nCy Tan,3,\n");
    scratch.write("new.py", bot("x = 2")).dealer("ladder add term 'Ada Byron=new.py'").exits(0);
    scratch.write("in/Bo Kim.py", bot("x = 3")).dealer("ladder add term --submissions in").exits(0);
    assert_eq!(files(&scratch, "Ada Byron"), ["Ada Byron.py", "new.py"]);
    assert_eq!(files(&scratch, "Bo Kim"), ["Bo Kim.py"]);
}
