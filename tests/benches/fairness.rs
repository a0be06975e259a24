//! What fairness achieves and costs: `cargo bench --bench fairness [-- PART…]`.
//! The parts are `throughput`, `start` and `busy`; the last loads every core for half a minute.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use dealer_tests::{
    Scratch, binary, in_checkout,
    measure::{is_wanted, measure, median},
};

const ROUNDS: usize = 9;

/// The seconds that a run takes without the sandbox and with it, in turns, so that both see the
/// same weather.
fn pairs(arguments: &str) -> Vec<[f64; 2]> {
    let scratch = Scratch::default();
    let seconds = |option| {
        measure(&scratch, scratch.command(&format!("{arguments} --seed 1 -q {option}"))).seconds
    };
    (0..ROUNDS).map(|_| ["--no-sandbox", "--sandbox"].map(seconds)).collect()
}

fn throughput() {
    let bots = format!("'{}' ", binary("naive")).repeat(3);
    let ratios =
        pairs(&format!("4000 {bots} --jobs 1")).into_iter().map(|[free, held]| free / held);
    let mut ratios: Vec<f64> = ratios.collect();
    ratios.sort_by(f64::total_cmp);
    let (least, most) = (ratios[0], ratios[ROUNDS - 1]);
    println!("confined throughput: {:.3} of unconfined ({least:.2} to {most:.2})", median(ratios));
}

fn start() {
    const STARTS: f64 = 200.0;
    let pairs = pairs(&format!("{STARTS} '{}' --fresh --jobs 1", binary("naive")));
    let each = |seconds: fn(&[f64; 2]) -> f64| median(pairs.iter().map(seconds).collect()) / STARTS;
    println!(
        "a start and one request: {:.2} ms unconfined, and {:.2} ms more confined",
        each(|[free, _]| *free) * 1e3,
        each(|[free, held]| held - free) * 1e3
    );
}

/// Bots that use 40% of their limit, beside four busy processes a core.
fn busy() {
    const LIMIT_MS: u64 = 10;
    let crowd = 4 * dealer_common::parallel::cores();
    let mut spinner = Command::new(std::env::current_exe().expect("an executable"));
    spinner.arg("--spin");
    let scratch = Scratch::default();
    let mut command = scratch.command("20 --game deduction --max-rounds 100 --sandbox --out run");
    let script = in_checkout("tests/bots/sandbox/thinker.py");
    command.arg(format!("{} compute {}", shell_words::quote(&script), LIMIT_MS * 2 / 5));
    command.args(["--no-bench", "--format", "json", "--timeout", &format!("{LIMIT_MS}ms")]);

    let spinners: Vec<_> = (0..crowd).map(|_| spinner.spawn().expect("it starts")).collect();
    let run = measure(&scratch, command).run;
    for mut spinner in spinners {
        spinner.kill().and_then(|()| spinner.wait()).expect("it ends");
    }

    let log = scratch.read("run/logs/thinker.log");
    let took = log.lines().filter_map(|line| line.strip_prefix("took ")?.parse().ok());
    let took: Vec<u64> = took.collect();
    println!(
        "beside {crowd} busy processes: {} timeouts in {} requests; by the wall clock {} took over \
         the limit of {LIMIT_MS} ms, and the longest {} ms",
        run.row("thinker")["faults"]["timeout"].as_u64().unwrap_or(0),
        took.len(),
        took.iter().filter(|&&millis| millis > LIMIT_MS).count(),
        took.iter().max().unwrap_or(&0),
    );
}

fn main() {
    if std::env::args().any(|word| word == "--spin") {
        let began = Instant::now();
        while began.elapsed() < Duration::from_secs(90) {
            std::hint::spin_loop();
        }
        return;
    }
    let parts: [(&str, fn()); 3] = [("throughput", throughput), ("start", start), ("busy", busy)];
    parts.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, part)| part());
}
