//! Marks a run, with the feedback that its course site takes.

use dealer_classroom::marks::{self, Options};
use dealer_common::{Monitor, Result};
use dealer_results::{Results, stats::Detail};

use crate::feedback::Collector;

/// Reads all games once, writes the files of [`marks::grade`], and gives the marks as a table.
pub fn grade(results: &dyn Results, options: &Options, monitor: &Monitor) -> Result<String> {
    let mut collector = Collector::new(results.config());
    let summary = results.read(Detail::Full, &mut collector)?;
    let feedback = || collector.finish(results, &summary, monitor);
    marks::grade(results, &summary, options, feedback, monitor)
}
