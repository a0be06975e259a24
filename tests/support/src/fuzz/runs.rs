//! The targets for the folders of runs and sweeps, and for what a dealer and its workers send each other.

use std::{fs, io, path::Path, sync::Arc};

use dealer_classroom::marks::{self, Marking, Measure};
use dealer_common::Monitor;
use dealer_engine::{
    Runtime,
    remote::{obey_without_programs, read_played},
    tuning::first_commands,
};
use dealer_report::{
    Format, Reports,
    export::{Export, export},
    standings,
};
use dealer_results::{
    Journal, Results, RunConfig, RunResults, read_plan,
    replay::replay,
    stats::{Detail, Scorer},
};

use super::{parts, saved};

/// Treats the [`parts`] as `run.json`, `games.jsonl` and an earlier `marks.csv`.
pub fn run_folder(input: &[u8]) -> bool {
    let mut parts = parts(input);
    let (dir, _) = saved("run.json", parts.next().unwrap_or_default());
    for (name, contents) in ["games.jsonl", "marks.csv"].into_iter().zip(parts) {
        fs::write(dir.path().join(name), contents).expect("a file");
    }
    let (Some(config), monitor) = (config_in(dir.path()), &Monitor::default()) else {
        return false;
    };
    config.games_in_shard();
    config.scheduled(config.schedule.number_at(config.schedule.total() - 1));
    let replayed = Journal::index(dir.path(), &config, monitor).and_then(|journal| {
        journal.visit(monitor, &mut |record| {
            let _ = replay(&config, &record, true);
            Ok(())
        })
    });
    publish(&RunResults::new(dir.path(), config, monitor)) && replayed.is_ok()
}

/// Writes the reports, the marks and the export of `results`. Returns whether they have any game.
pub fn publish(results: &dyn Results) -> bool {
    let monitor = &Monitor::default();
    let Ok(summary) = Reports::write_for(results, &Default::default(), monitor) else {
        return false;
    };
    for format in [Format::Text, Format::Json, Format::Classic] {
        standings(format, results.config(), &summary, true);
    }
    let marking = Marking { by: Measure::Score, scale: None, beats: Vec::new() };
    let options = marks::Options { marking, sheet: None, column: None, partial: true };
    let _ = dealer_report::grade(results, &options, monitor);
    let options = Export { entrant: None, arrays: true, earlier_config: &|_| Ok(None), monitor };
    let _ = export(results, &options, &mut io::sink());
    summary.standings.games > 0
}

/// Treats the input as `run.json`, a form feed, and lines from a worker that was asked for game 1. The
/// rules are those of a built-in game, but a plan with a `referee` is checked as a referee's game is.
pub fn worker(input: &[u8]) -> bool {
    let mut parts = parts(input);
    let (dir, _) = saved("run.json", parts.next().unwrap_or_default());
    let Some(config) = config_in(dir.path()) else { return false };
    let (game, mut sink) = (config.scheduled(1), ());
    let lines = parts.next().unwrap_or_default().split(|&byte| byte == b'\n');
    let records: Vec<_> = lines.filter_map(|line| read_played(&config, &game, line)).collect();
    for record in &records {
        let mut text = String::new();
        dealer_report::text::game(&mut text, &config, record);
        assert!(record.all_faults().all(|it| !it.fault.to_string().contains('\x1b')), "{text}");
        let mut scorer = Scorer::new(&config, Detail::Full, &mut sink);
        dealer_results::GameSink::add(&mut scorer, record);
        standings(Format::Json, &config, &scorer.finish(), true);
        let _ = replay(&config, record, true);
    }
    !records.is_empty()
}

/// Treats the input as a dealer's messages to a worker. It is accepted if a game is played.
pub fn orders(input: &[u8]) -> bool {
    let (dir, path) = saved("replies", b"");
    let runtime = Runtime::new(Monitor::default(), dir.path().to_owned(), None);
    let replies = fs::File::create(&path).expect("a file");
    let obeyed = obey_without_programs(&runtime, input, replies);
    assert!(runtime.monitor().check_cancelled().is_ok(), "a slot's thread has panicked");
    obeyed.is_ok() && fs::read_to_string(path).expect("UTF-8").contains(r#""played""#)
}

fn config_in(dir: &Path) -> Option<Arc<RunConfig>> {
    let plan = read_plan(dir).ok()?;
    let game = dealer_games::find(&plan.game).ok()?;
    RunConfig::new(plan, game).ok().map(Arc::new)
}

/// Treats the input as `sweep.json`, which has the texts of `--values` and `--range` as they were typed.
pub fn sweep(input: &[u8]) -> bool {
    let runtime = Runtime::new(Monitor::default(), std::env::temp_dir(), None);
    let Ok(commands) = first_commands(&String::from_utf8_lossy(input), &runtime) else {
        return false;
    };
    assert!(commands.len() >= 2, "{commands:?}");
    true
}

/// Treats the input as `tuning.json`, and reports on it.
pub fn tuning(input: &[u8]) -> bool {
    let (dir, _) = saved("tuning.json", input);
    let Ok(Some(tuning)) = dealer_report::tuning::read(dir.path()) else { return false };
    assert!(!dealer_report::tuning::text(&tuning).contains('\x1b'));
    dealer_report::tuning::write(dir.path(), &tuning).is_ok()
}
