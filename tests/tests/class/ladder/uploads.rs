//! The ladder as the site uses it: uploads, the loop without end, and unrated games.
#![cfg(target_os = "linux")]

use std::thread;

use dealer_common::{Error, Monitor};
use dealer_engine::{Runtime, ladder::Arena};
use dealer_results::{
    Student,
    ladder::{Ladder, State, now},
    replay::replay,
};
use dealer_tests::{Scratch, eventually, has_sandbox};

use super::{CALM, bot, play};

fn confined_term() -> Option<(Scratch, Ladder)> {
    let scratch = has_sandbox().then(Scratch::default)?;
    scratch.dealer(&format!("ladder add term builtin:naive builtin:random {CALM}")).exits(0);
    let ladder = Ladder::open(&scratch.path("term")).unwrap();
    Some((scratch, ladder))
}

/// Stops the arena even if the test fails.
struct Stop(Monitor);

impl Drop for Stop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[test]
fn an_upload_goes_to_its_own_bot_within_the_limits() {
    let Some((_scratch, ladder)) = confined_term() else { return };
    let in_team = |name, id| Student { team: "Owls".into(), ..Student::new(name, id) };
    let students = [
        Student::new("Lee Kim", "1"),
        Student::new("Lee Kim", "2"),
        Student::new("naive", "3"),
        in_team("Ada", "4"),
        in_team("Bo", "5"),
    ];
    ladder.load_roster(&students, &Default::default()).unwrap();
    let people: Vec<_> = ladder.enrolled().unwrap().iter().map(|it| it.id).collect();
    let upload =
        |place: usize, text: &str| ladder.upload(people[place], "../a\\bot.py", text.as_bytes());
    let names = [0, 1, 2, 3, 4].map(|place| upload(place, &place.to_string()).unwrap().version.bot);
    assert_eq!(names, ["Lee Kim", "Lee Kim#2", "naive#2", "Owls", "Owls"]);
    assert_eq!([0, 1, 2, 3, 4].map(|place| ladder.bot_of(people[place]).unwrap().unwrap()), names);
    let again = upload(0, "0").unwrap();
    assert_eq!((again.is_new, &*again.version.file), (false, "bot.py"));

    let refusal = |place, text| match upload(place, text) {
        Err(Error::Input(why)) => why,
        other => panic!("{other:?}"),
    };
    assert!(refusal(0, "").contains("empty") && refusal(3, "third").contains("still being built"));
    ladder.change_settings(|it| it.upload_bytes = 3).unwrap();
    assert!(refusal(0, "four").contains("larger"));
    ladder.change_settings(|it| it.uploads_per_hour = 1).unwrap();
    assert!(refusal(0, "new").contains("1 upload an hour"));
    ladder.remove("Lee Kim").unwrap();
    assert!(refusal(0, "new").contains("removed"));
    ladder.change_settings(|it| it.queue_length = 4).unwrap();
    assert!(refusal(1, "new").contains("queue"));
    ladder.change_settings(|it| it.deadline = Some(now())).unwrap();
    assert!(refusal(1, "new").contains("deadline"));
}

#[test]
fn the_site_builds_and_plays_an_upload_beside_the_command_line() {
    let Some((scratch, ladder)) = confined_term() else { return };
    let stop = Stop(Monitor::default());
    let runtime = Runtime::new(stop.0.clone(), scratch.path(""), None);
    let arena = Arena::new(&ladder, &runtime, Some(1)).unwrap();
    ladder.change_settings(|it| it.paused = true).unwrap();
    thread::scope(|scope| {
        let (_stop, served) = (stop, scope.spawn(|| arena.serve()));
        let source = bot("if kind == 'hello': print('I am here', file=sys.stderr)");
        ladder.load_roster(&[Student::new("Ada", "1")], &Default::default()).unwrap();
        let id = ladder
            .upload(ladder.enrolled().unwrap()[0].id, "bot.py", source.as_bytes())
            .unwrap()
            .version
            .id;
        eventually("it is built", || ladder.version(id).unwrap().state == State::Works);
        assert_eq!(ladder.outcome(id).unwrap().check.unwrap()["passed"], true);

        let challenge = arena.challenge("Ada", "naive", 3).unwrap();
        let seats: Vec<_> =
            challenge.iter().map(|it| it.record.seats.iter().position(|&it| it == id)).collect();
        assert_eq!(seats, [Some(0), Some(1), Some(2)]);
        let (config, record) = ladder.for_replay(&arena.config().game, &challenge[2]).unwrap();
        replay(&config, &record, false).unwrap();
        assert_eq!(
            (ladder.standings().unwrap().games, ladder.challenges("Ada", 9).unwrap().len()),
            (0, 3)
        );
        assert!(ladder.log(id).unwrap().contains("I am here"));

        ladder.change_settings(|it| it.paused = false).unwrap();
        eventually("it is rated", || ladder.version(id).unwrap().rating.is_some());
        play(&scratch, 3);
        let between = ladder.games_between(id, 1, Some(3), 9).unwrap();
        assert_eq!(Vec::from_iter(between.iter().map(|it| it.record.number)), [2, 1]);
        assert!(ladder.recent_games(id, true, None, 9).unwrap().is_empty());
        drop(_stop);
        served.join().unwrap().unwrap();
    });
    assert_eq!(arena.troubles(), []);
}
