//! The site: `cargo bench --bench site [-- PART…]`. The parts are `load` and `upload`.

use std::{
    thread,
    time::{Duration, Instant},
};

use dealer_tests::{
    Scratch,
    ladder::fill,
    measure::{is_wanted, read},
    site::{Client, Site},
};

const CLIENTS: u32 = 50;
/// What a browser asks for to show the standings, once it has the modules in its cache.
const PAGE: [&str; 5] = ["/", "/site.css", "/site.js", "/api/me", "/api/standings"];

/// The milliseconds, in order, of each load of `paths` by clients that each begin one every
/// `pause`. A load is timed from when it was due.
fn load_times(students: &[Client], paths: &[&str], pause: Duration) -> Vec<f64> {
    let began = Instant::now();
    let browse = |number: u32| {
        let (mut due, mut times) = (began + pause * number / CLIENTS, Vec::new());
        while due < began + Duration::from_secs(15) {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            paths.iter().for_each(|path| drop(students[number as usize].get(path).ok()));
            times.push(due.elapsed().as_secs_f64() * 1e3);
            due = if pause.is_zero() { Instant::now() } else { due + pause };
        }
        times
    };
    let mut times: Vec<f64> = thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|number| scope.spawn(move || browse(number))).collect();
        clients.into_iter().flat_map(|client| client.join().expect("answers")).collect()
    });
    times.sort_by(f64::total_cmp);
    times
}

fn load() {
    let scratch = Scratch::default();
    let bots = (0..300).map(|n| format!(" bot{n}=builtin:{}", ["naive", "logic"][n % 2]));
    scratch.dealer(&format!("ladder add term{}", bots.collect::<String>())).exits(0);
    scratch.dealer("ladder play term 1000").exits(0);
    fill(&scratch.path("term"), 999_000);
    // So that the site plays at full speed throughout.
    scratch.dealer("ladder set term --games-per-bot 1000000 --names").exits(0);

    let began = Instant::now();
    let site = Site::start(&scratch, "term --public");
    let nobody = site.client("");
    let games = || nobody.get("/api/standings").json()["games"].as_u64().expect("a number");
    let mut before = games();
    println!(
        "300 bots, {before} games: the first standings come {:.2?} after the start",
        began.elapsed()
    );
    let students = site.enrol(["Ada"; CLIENTS as usize]);
    let paced = ("the whole page, each once a second", &PAGE[..], 1);
    let polled = ("the standings alone, without a pause", &PAGE[4..], 0);
    let reloaded = ("the whole page, without a pause", &PAGE[..], 0);
    for (way, paths, pause) in [paced, paced, paced, paced, polled, reloaded] {
        let times = load_times(&students, paths, Duration::from_secs(pause));
        let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
        let played = games() - before;
        before += played;
        println!(
            "  {CLIENTS} clients, {way}: {} loads in 15 s, median {median:.1} ms, 95th percentile \
             {slow:.1} ms; {played} games played; {:.0} MB",
            times.len(),
            read(site.process.id()).expect("/proc").resident_mb,
        );
    }
    for path in [
        "head-to-head",
        "bot?name=bot0",
        "games?by=bot0&against=bot1",
        "game?game=1",
        "coach?name=bot0",
    ] {
        let began = Instant::now();
        site.organiser.get(&format!("/api/{path}")).ok();
        println!("  /api/{path}: {:.0?}", began.elapsed());
    }
}

fn upload() {
    let scratch = Scratch::default();
    let languages = ["python", "java", "python", "java", "c", "javascript"];
    for student in 0..60 {
        scratch.dealer(&format!("new {} class/starter{student}", languages[student % 6])).exits(0);
    }
    scratch.dealer("ladder add term builtin:logic --submissions class").exits(0);
    scratch.dealer("ladder play term 2000").exits(0);
    let site = Site::start(&scratch, "term");
    println!("With 60 starters on the ladder, and games being played:");
    let languages = ["python", "java", "c", "javascript"];
    for (language, student) in languages.into_iter().zip(site.enrol(languages)) {
        scratch.dealer(&format!("new {language} {language}")).exits(0);
        // A new file keeps the build out of the cache.
        scratch.write(&format!("{language}/notes.txt"), "a change");
        let zip = ["-m", "zipfile", "-c", "bot.zip", language];
        assert!(scratch.program("python3").args(zip).status().expect("python3").success());
        let began = Instant::now();
        let zip = std::fs::read(scratch.path("bot.zip")).expect("the zip");
        student.upload("bot.zip", zip).says("Version 1 works");
        let checked = began.elapsed();
        site.organiser.wait_for_games(language, 1, 30);
        println!(
            "  {language}: built and checked in {checked:.1?}, ranked on 30 games after {:.1?}",
            began.elapsed()
        );
    }
}

fn main() {
    for (name, part) in [("load", load as fn()), ("upload", upload)] {
        if is_wanted(name) {
            part();
        }
    }
}
