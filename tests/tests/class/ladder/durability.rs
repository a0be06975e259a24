//! Nothing that has been acknowledged or shown is lost, whatever happens to the dealer or the disk.

use std::{
    collections::HashSet,
    fs,
    process::{Child, Stdio},
};

use dealer_results::ladder::{Ladder, State};
use dealer_tests::{Run, Scratch, binary, eventually};

use super::{bot, play, show, term};

fn open(scratch: &Scratch) -> Ladder {
    Ladder::open(&scratch.path("term")).unwrap()
}

/// Asserts that every total matches the stored games, and that no deal has been played twice.
/// Returns the number of games.
#[track_caller]
fn assert_whole(ladder: &Ladder) -> u64 {
    let database = rusqlite::Connection::open(ladder.dir().join("ladder.sqlite")).unwrap();
    let integrity: String =
        database.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(integrity, "ok");
    let (games, standings) =
        (ladder.latest_games(None, usize::MAX).unwrap(), ladder.standings().unwrap());
    assert_eq!(
        HashSet::<u64>::from_iter(games.iter().map(|it| it.record.deal)).len() as u64,
        standings.games
    );
    for version in standings.rows.into_iter().map(|row| row.version) {
        let own = games.iter().filter(|game| game.record.seats.contains(&version.id));
        let met = ladder.head_to_head(version.id).unwrap();
        assert_eq!(own.count() as u64, version.tally.games);
        assert_eq!(
            met.iter().map(|it| u64::from(it.ahead + it.level + it.behind)).sum::<u64>(),
            2 * version.tally.games
        );
    }
    standings.games
}

fn spawn(scratch: &Scratch, arguments: &str) -> Child {
    scratch.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Kills the dealer once it has `reached` some stage, or lets it finish if it never does.
fn kill_once(mut dealer: Child, stage: &str, mut reached: impl FnMut() -> bool) {
    eventually(stage, || reached() || dealer.try_wait().unwrap().is_some());
    dealer.kill().unwrap();
    dealer.wait().unwrap();
}

#[test]
fn a_kill_at_any_moment_loses_no_game_that_was_shown() {
    let scratch = term();
    let games = |scratch: &Scratch| open(scratch).standings().unwrap().games;
    for step in 0..12 {
        let (before, mut seen) = (games(&scratch), 0);
        kill_once(spawn(&scratch, "ladder play term 100000"), "enough games are stored", || {
            seen = games(&scratch);
            seen >= before + step
        });
        assert!(seen >= before + step, "the dealer ended by itself");
        assert!(assert_whole(&open(&scratch)) >= seen);
    }
    // The numbers of the games that were cut short are reused, so no gaps remain.
    let total = play(&scratch, 30).json()["games"].as_u64().unwrap();
    assert_eq!(assert_whole(&open(&scratch)), total);
    assert_eq!(u64::from(open(&scratch).latest_games(None, 1).unwrap()[0].record.number), total);
}

#[test]
fn a_kill_at_any_moment_loses_no_version_that_was_stored() {
    let scratch = term();
    let versions = |scratch: &Scratch| open(scratch).versions("ada").unwrap();
    for step in 1..=6 {
        scratch.write("ada.py", bot(&format!("pass # {step}")));
        // The dealer is killed once the version is stored, is being built, or has been built.
        let too_early = &[State::Queued, State::Building][..step % 3];
        kill_once(spawn(&scratch, "ladder add term ada.py"), "the version is that far", || {
            versions(&scratch).get(step).is_some_and(|it| !too_early.contains(&it.state))
        });
    }
    assert_eq!(play(&scratch, 3).row("ada")["version"], 7);
    for (step, version) in versions(&scratch).iter().enumerate().skip(1) {
        assert_eq!(version.state, State::Works);
        let source = open(&scratch).source(version.id).unwrap();
        assert_eq!(source, [("ada.py".to_owned(), bot(&format!("pass # {step}")).into_bytes())]);
    }
}

#[test]
fn a_kill_while_a_ladder_is_made_leaves_none_or_a_whole_one() {
    let scratch = Scratch::default();
    for step in 0..10 {
        let add = format!("ladder add term{step} builtin:naive builtin:random --no-sandbox");
        // The database and its journals appear one by one, and each is a moment to be killed at.
        let files = || fs::read_dir(scratch.path(&format!("term{step}"))).map(Iterator::count);
        kill_once(spawn(&scratch, &add), "the folder has enough files", || {
            files().is_ok_and(|count| count >= step % 5)
        });
        scratch.dealer(&add).exits(0).prints("random");
    }
}

/// A limit on the size of files stands in for a full disk, which only root could set up.
#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    let scratch = term();
    let on_a_full_disk = |arguments: &str| -> Run {
        let script = format!("trap '' XFSZ; ulimit -f 300; exec \"$0\" {arguments}");
        scratch.program("bash").args(["-c", &script, binary("dealer")]).output().unwrap().into()
    };
    play(&scratch, 6);
    on_a_full_disk("ladder play term 5000").exits(1).says("may be full");
    let games = assert_whole(&open(&scratch));
    assert!((6..5000).contains(&games));
    scratch.write("ada.py", bot("pass") + &"#".repeat(400_000));
    on_a_full_disk("ladder add term ada.py").exits(1).says("may be full");
    assert_eq!(show(&scratch).row("ada")["version"], 1);

    scratch.dealer("ladder add term ada.py").exits(0).prints("version 2 plays");
    on_a_full_disk("ladder backup term copy").exits(1);
    scratch.dealer("ladder backup term copy").exits(0);
    assert_eq!(play(&scratch, 3).json()["games"], games + 3);
}

#[test]
fn several_dealers_share_a_ladder_while_it_is_backed_up() {
    let scratch = term();
    let mut children = [(); 2].map(|()| spawn(&scratch, "ladder play term 90"));
    scratch.write("bo.py", bot("pass")).dealer("ladder add term bo.py").exits(0);
    scratch.dealer("ladder backup term copy").exits(0);
    assert!(children.iter_mut().all(|child| child.wait().unwrap().success()));
    assert_eq!(assert_whole(&open(&scratch)), 180);
    scratch.dealer("ladder play copy 3").exits(0);
    assert_whole(&Ladder::open(&scratch.path("copy")).unwrap());
}
