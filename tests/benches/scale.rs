//! Long runs and large classes: `cargo bench --bench scale [-- PART…]`.
//! The parts are `soak`, `resume`, `report` and `ratings`.

use std::{fs::OpenOptions, time::Instant};

use dealer_games::seed::Seed;
use dealer_results::{
    schedule::{Design, Schedule},
    stats::{Place, Rankings, Tally},
};
use dealer_sdk::Rng;
use dealer_tests::{
    Scratch, binary,
    measure::{Measured, Reading, is_wanted, measure},
    misfit,
};

fn timed(scratch: &Scratch, arguments: &str) -> Measured {
    measure(scratch, scratch.command(arguments))
}

/// Writes `cup.toml`.
fn sixty_built_ins(scratch: &Scratch, kinds: &[&str]) {
    let bots: Vec<String> =
        (0..60).map(|n| format!("bot{n}=builtin:{}", kinds[n % kinds.len()])).collect();
    scratch.write("cup.toml", format!("bots = {bots:?}\n"));
}

fn soak() {
    let scratch = Scratch::default();
    let naive = binary("naive");
    let plain = timed(&scratch, &format!("1000000 '{naive}' '{naive}' --quiet"));
    println!(
        "A million games of two Rust bots: {:.0} s, at most {:.1} MB",
        plain.seconds,
        plain.peak_mb()
    );

    let bots = format!(
        "'{naive}' builtin:naive '{0}' '{0}' broken={1}",
        binary("flaky"),
        misfit("wrong_id")
    );
    let mixed = timed(
        &scratch,
        &format!("1000000 {bots} --max-rounds 6 --timeout 200ms --out run --format json"),
    );
    println!(
        "A million games with faulty bots: {:.0} s; flaky's faults: {}",
        mixed.seconds,
        mixed.run.row("flaky")["faults"]
    );
    for (index, fifth) in mixed.readings.chunks(mixed.readings.len().div_ceil(5)).enumerate() {
        let most = |part: fn(&Reading) -> f64| fifth.iter().map(part).fold(0.0, f64::max);
        println!(
            "  fifth {}: at most {:.1} MB, {} descriptors, {} children",
            index + 1,
            most(|it| it.resident_mb),
            most(|it| it.descriptors as f64),
            most(|it| it.children as f64),
        );
    }
}

fn resume() {
    let scratch = Scratch::default();
    sixty_built_ins(&scratch, &["naive"]);
    timed(&scratch, "tournament cup.toml --games-per-bot 50001 --out run");
    let journal =
        OpenOptions::new().write(true).open(scratch.path("run/games.jsonl")).expect("a journal");
    let length = journal.metadata().expect("a length").len();
    journal.set_len(length - 100_000).expect("a shorter journal");
    let resumed = timed(&scratch, "resume run --format json");
    let games = &resumed.run.json()["games"];
    let (megabytes, seconds, peak) = (length / 1_000_000, resumed.seconds, resumed.peak_mb());
    println!(
        "Resuming and reporting {games} games of 60 bots ({megabytes} MB): {seconds:.1} s, at most {peak:.0} MB"
    );
}

fn report() {
    let scratch = Scratch::default();
    sixty_built_ins(&scratch, &["naive", "logic", "naive", "random"]);
    timed(&scratch, "tournament cup.toml --games-per-bot 5001 --out run");
    let report = timed(&scratch, "report run --format json");
    let size = scratch.read("run/report.html").len() as f64 / 1e6;
    println!(
        "The report of {} games of 60 bots: {:.1} s, {size:.1} MB",
        report.run.json()["games"],
        report.seconds
    );
}

/// Simulated games, so that only the ratings are timed.
fn ratings() {
    const ENTRANTS: usize = 2000;
    let rng = Rng::new(1);
    let rates: Vec<f64> = (0..ENTRANTS).map(|_| (4.0 * rng.fraction()).exp()).collect();
    for (label, design) in [
        ("a league of 3", Design::League { games_per_bot: 3 }),
        ("a league of 300", Design::League { games_per_bot: 300 }),
        ("a gauntlet of 300", Design::gauntlet(300, 2)),
    ] {
        let schedule =
            Schedule::new(&design, ENTRANTS, vec![3], Seed::new("")).expect("a schedule");
        let mut rankings = Rankings::default();
        for game in (1..=schedule.total()).map(|number| schedule.scheduled(number)) {
            let finish = |&bot: &usize| (-(1.0 - rng.fraction()).ln() / rates[bot], bot);
            let mut order: Vec<_> = game.seats.iter().map(finish).collect();
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
            let place = |(&(_, bot), rank): (&(f64, usize), u32)| Place { rank, bot: bot as u32 };
            rankings.add(order.iter().zip([1, 2, 2]).map(place), game.deal);
        }
        let start = Instant::now();
        let rated = rankings.rate(&vec![Tally::default(); ENTRANTS], &design).len();
        let seconds = start.elapsed().as_secs_f64();
        println!("Ratings of {rated} entrants in {label} games each: {seconds:.1} s");
    }
}

fn main() {
    for (name, part) in
        [("soak", soak as fn()), ("resume", resume), ("report", report), ("ratings", ratings)]
    {
        if is_wanted(name) {
            part();
        }
    }
}
