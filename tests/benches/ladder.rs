//! The ladder: `cargo bench --bench ladder [-- PART…]`. The parts are `pairing`, `size` and `upload`.

use std::time::Instant;

use dealer_tests::{
    Scratch,
    ladder::{fill, rank_errors},
    measure::{Measured, is_wanted, measure, median},
};

fn timed(scratch: &Scratch, arguments: &str) -> Measured {
    measure(scratch, scratch.command(arguments))
}

fn pairing() {
    let (chosen, uniform) = ([30, 100, 300], [30, 100, 300, 600, 1000, 2000, 3000, 6000]);
    let errors = rank_errors(60, 300, &chosen, &uniform);
    println!("The mean rank error of a new version among 60 bots, after so many games in all:");
    for ((way, stops), errors) in
        [("chosen", &chosen[..]), ("uniform", &uniform)].iter().zip(errors)
    {
        let cells = stops.iter().zip(errors).map(|(games, error)| format!("{games}: {error:.1}"));
        println!("  {way:8} {}", cells.collect::<Vec<_>>().join(", "));
    }
}

fn size() {
    let scratch = Scratch::default();
    let bots: String =
        (0..300).map(|n| format!(" bot{n}=builtin:{}", ["naive", "logic"][n % 2])).collect();
    timed(&scratch, &format!("ladder add term{bots}"));
    timed(&scratch, "ladder play term 1000");
    for (more, all) in [(99_000, "100,000"), (880_000, "1,000,000")] {
        fill(&scratch.path("term"), more);
        let shows: Vec<_> = (0..5).map(|_| timed(&scratch, "ladder show term")).collect();
        let json = timed(&scratch, "ladder show term --format json").seconds;
        let play = timed(&scratch, "ladder play term 20000");
        println!(
            "300 bots, {all} games, {} MB: `show` takes {:.2} s ({json:.2} s as JSON); `play` does \
             {:.0} games a second in {:.0} MB",
            scratch.path("term/ladder.sqlite").metadata().expect("a file").len() / 1_000_000,
            median(shows.iter().map(|show| show.seconds).collect()),
            20_000.0 / play.seconds,
            play.peak_mb(),
        );
    }
}

fn upload() {
    let scratch = Scratch::default();
    let languages = ["python", "java", "python", "java", "c", "javascript"];
    for student in 0..60 {
        scratch.dealer(&format!("new {} class/s{student}", languages[student % 6])).exits(0);
    }
    let first = timed(&scratch, "ladder add term builtin:logic --submissions class").seconds;
    timed(&scratch, "ladder play term 2000");
    println!("60 starters are built and checked in {first:.0} s");
    for (student, language) in [(0, "python"), (1, "java"), (4, "c")] {
        // A new file keeps the build out of the cache.
        scratch.write(&format!("class/s{student}/notes.txt"), "a change");
        let began = Instant::now();
        let built = timed(&scratch, &format!("ladder add term class/s{student}")).seconds;
        let row =
            timed(&scratch, "ladder play term 60 --format json").run.row(&format!("s{student}"));
        assert_eq!(row["version"], 2);
        println!(
            "A new version in {language}: built and checked in {built:.1} s, ranked on {} games after {:.1} s",
            row["games"],
            began.elapsed().as_secs_f64()
        );
    }
}

fn main() {
    for (name, part) in [("pairing", pairing as fn()), ("size", size), ("upload", upload)] {
        if is_wanted(name) {
            part();
        }
    }
}
