//! What happens to a running site in the course of a term.

use dealer_tests::{Scratch, eventually, has_sandbox, site::Site};

use super::{SLEUTH, make_ladder, start};

#[test]
fn a_student_who_leaves_a_team_loses_its_bot_and_keeps_their_link() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let [ada, bo] = site.enrol(["Ada", "Bo"]);
    let load = |rows: &str| {
        let outcome = site.organiser.post("/api/roster", &format!("name,id,team\n{rows}")).json();
        assert_eq!(outcome["is_loaded"], true, "{outcome}");
    };
    load("Ada,s1,Red\nBo,s2,Red\n");
    ada.upload("bot.py", SLEUTH).says("Version 1 works");
    assert_eq!(bo.get("/api/versions?name=Red").json()[0]["uploader"], "Ada");

    load("Ada Byron,s1,Crimson\nBo,s2,Crimson\n");
    load("Ada Byron,s1,Crimson\nBo,s2,\n");
    bo.get("/api/versions?name=Crimson").has_status(403);
    bo.upload("bot.py", format!("{SLEUTH}# Bo's own")).says("Version 1 works");
    assert_eq!(ada.get("/api/versions?name=Crimson").json().as_array().unwrap().len(), 1);
    ada.get("/api/versions?name=Bo").has_status(403);
}

#[test]
fn an_extension_admits_one_student_and_the_final_takes_them_in_later() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let ([ada, bo], organiser) = (site.enrol(["Ada", "Bo"]), &site.organiser);
    ada.upload("bot.py", SLEUTH).says("Version 1 works");
    organiser.post("/api/marks", "").has_status(409).says("Marks come from a final");
    scratch.dealer("ladder set term --deadline now --extend Bo=2999-01-01T00:00Z").exits(0);
    let marks_after = |path: &str, fields: &str| {
        organiser.post(path, fields).ok();
        eventually("it has ended", || organiser.get("/api/final").json()["running"] == false);
        organiser.post("/api/marks?scale=0=0,1=10", "").ok();
        let marks = organiser.get("/api/final/files/marks.csv").ok().body;
        Vec::from_iter(marks.lines().skip(1).map(str::to_owned))
    };
    let before = marks_after("/api/final", "games_per_bot=6&gauntlet=true");
    assert!(before[0].contains("version 1") && before[1].starts_with("Bo,s2,,,"), "{before:?}");

    ada.upload("bot.py", "# late").has_status(409).says("deadline");
    bo.upload("bot.py", format!("{SLEUTH}own = 1")).says("Version 1 works");
    let after = marks_after("/api/final/update", "");
    assert!(after[0] == before[0] && after[1].starts_with("Bo,s2,Bo,"), "{after:?}");
    organiser.post("/api/marks?beats=random:0=3,+logic:0=1", "").ok();
    organiser.get("/api/final/files/marks.csv").says("\nAda,s1,Ada,4,");
    organiser.get("/api/final/files/run.json").has_status(404);
}

#[test]
fn going_on_with_a_stopped_final_takes_in_no_newer_version() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let play = |site: &Site, path: &str, fields: &str| {
        site.organiser.post(path, fields).ok();
        eventually("it has ended", || site.organiser.get("/api/final").json()["running"] == false);
    };
    let [ada] = site.enrol(["Ada"]);
    ada.upload("bot.py", SLEUTH).says("Version 1 works");
    play(&site, "/api/final", "games_per_bot=3&gauntlet=true");
    ada.upload("bot.py", format!("{SLEUTH}own = 1")).says("Version 2 works");
    drop(site);
    scratch.write("term/finals/1/games.jsonl", "");

    let site = Site::start(&scratch, "term --jobs 1");
    for version in ["version 1", "version 2"] {
        play(&site, "/api/final/update", "");
        site.organiser.post("/api/marks", "").ok().says(version);
    }
}

#[test]
fn the_site_rests_once_every_version_has_had_its_games() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    site.organiser.post("/api/settings", "paused=false").ok();
    site.organiser.wait_for_games("naive", 1, 30);
    let [ada] = site.enrol(["Ada"]);
    ada.upload("bot.py", SLEUTH).says("Version 1 works");
    ada.wait_for_games("Ada", 1, 30);
    // An upload is built only between rounds, so a site that played on would have many more games.
    ada.upload("bot.py", "def (").says("plays on");
    let games = ada.get("/api/standings").json()["games"].as_u64().unwrap();
    assert!(games < 150, "{games}");
}

#[test]
fn a_running_site_goes_on_with_a_new_referee() {
    if !has_sandbox() {
        return;
    }
    let scratch = Scratch::default();
    let referee = |sign: &str| {
        format!(
            "from dealer_referee import run\ndef play(t):\n    \
             t.points = [{sign}t.ask(seat, 'pick', legal=[1, 2, 3]) for seat in range(2)]\n\
             run(play, name='highest', seats=2)\n"
        )
    };
    scratch.dealer("new referee game").exits(0);
    scratch.write("game/referee.py", referee("-"));
    make_ladder(&scratch, "term", "a=builtin:random b=builtin:random --game game/referee.py");
    let site = Site::start(&scratch, "term --jobs 1");
    let [ada] = site.enrol(["Ada"]);
    scratch.write("game/referee.py", referee(""));
    scratch.dealer("ladder set term --game game/referee.py --resume").exits(0).says("12 games");
    eventually("the games are played again", || {
        let standings = ada.try_send("GET /api/standings", &[], b"");
        standings.is_ok_and(|it| it.status == 200 && it.json()["games"].as_u64() >= Some(30))
    });
    ada.get("/api/uploads").ok();
    site.organiser.get("/api/game?game=20").ok();
}
