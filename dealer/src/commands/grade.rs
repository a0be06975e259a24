//! `dealer grade`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dealer_classroom::marks::{self, Baseline, Marking, Measure, ScaleSpec};
use dealer_engine::Runtime;

use crate::{console, run_folder::open_results};

#[derive(clap::Args)]
pub struct Args {
    /// A tournament's run folder
    dir: PathBuf,
    #[command(flatten)]
    marking: MarkingArgs,
    /// The course site's own sheet, to fill in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The sheet's column to fill, where there is a choice
    #[arg(long, value_name = "TITLE", requires = "sheet")]
    column: Option<String>,
    /// Grade the run even though games are missing
    #[arg(long)]
    partial: bool,
}

#[derive(clap::Args)]
pub struct MarkingArgs {
    /// Marks at these values, such as 0.3=5,0.6=10, with straight lines between them and level
    /// beyond. A value may be an entrant's name, for its result: naive=5,logic=8
    #[arg(long, value_name = "VALUE=MARK,…", allow_hyphen_values = true)]
    pub scale: Option<String>,
    /// The result that marks are given by
    #[arg(long, value_name = "RESULT", default_value = "score", value_parser = measures())]
    pub by: Measure,
    /// Add this mark if the score against a staff bot reaches this share, such as greedy:0.7=5;
    /// repeatable
    #[arg(long, value_name = "BOT:SCORE=MARK")]
    pub beats: Vec<Baseline>,
}

impl MarkingArgs {
    pub fn parse(&self) -> Result<Marking> {
        let scale = self.scale.as_ref().map(|text| ScaleSpec::parse(text, self.by)).transpose()?;
        Ok(Marking { by: self.by, scale, beats: self.beats.clone() })
    }

    /// The same options as the words of a command.
    pub fn words(&self) -> Vec<String> {
        let scale = self.scale.iter().map(|scale| format!("--scale={scale}"));
        let beats = self.beats.iter().map(|baseline| format!("--beats={baseline}"));
        [format!("--by={}", self.by.name())].into_iter().chain(scale).chain(beats).collect()
    }
}

fn measures() -> impl TypedValueParser<Value = Measure> {
    let named = |name: String| Measure::ALL.into_iter().find(|it| it.name() == name);
    PossibleValuesParser::new(Measure::ALL.map(Measure::name))
        .map(move |it| named(it).unwrap_or_default())
}

pub fn execute(
    Args { dir, marking, sheet, column, partial }: Args,
    runtime: &Runtime,
) -> Result<()> {
    let options = marks::Options { marking: marking.parse()?, sheet, column, partial };
    let (results, monitor) = (open_results(&dir, None, runtime)?, runtime.monitor());
    let plan = &results.config().plan;
    dealer_engine::tournament::check_current(plan, &dir, monitor)?;
    if dealer_engine::referee::has_changed(runtime, plan) {
        console::warn(
            "the referee has changed, but these marks go by the version that judged the games",
        );
    }
    let marks = dealer_report::grade(&*results, &options, monitor)?;
    Ok(console::print(&marks)?)
}
