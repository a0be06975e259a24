//! Marks a run, with the feedback that its course site takes.

use dealer_classroom::marks::{self, Options};
use dealer_common::{Monitor, Result};
use dealer_results::{Results, stats::Detail};

use crate::{
    csv,
    feedback::{self, Collector},
    stale_marks,
};

/// Reads all games once, writes the files of [`marks::grade`], and gives the marks as a table.
pub fn grade(results: &dyn Results, options: &Options, monitor: &Monitor) -> Result<String> {
    let (dir, config) = (results.dir(), results.config());
    let mut collector = Collector::new(config);
    let summary = results.read(Detail::Full, &mut collector)?;
    let feedback = || {
        let mut all = collector.finish(results, &summary, monitor)?;
        feedback::add_aliases(dir, &config.plan, &mut all)?;
        Ok(all)
    };
    let table = marks::grade(results, &summary, options, feedback, monitor)?;
    stale_marks::record(dir, &csv::standings(config, &summary)?)?;
    Ok(table)
}
