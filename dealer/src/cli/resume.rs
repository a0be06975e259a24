//! `dealer resume`.

use std::path::PathBuf;

use anyhow::Result;

use super::{options::OutputOptions, unfinished};
use crate::{
    error::usage,
    intake::is_zip,
    journal::{RunFolder, read_plan},
    reassembly::Changes,
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder
    dir: PathBuf,
    #[command(flatten)]
    changes: Changes,
    /// Where the tournament's submissions are now: a folder, or the course site's zip
    #[arg(long, value_name = "SOURCE", conflicts_with = "only")]
    submissions: Option<PathBuf>,
    /// Only play game N again, and record nothing
    #[arg(long, value_name = "N", conflicts_with_all = ["replay_changed", "add_late"])]
    only: Option<u32>,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn execute(Args { dir, changes, submissions, only, output }: Args) -> Result<()> {
    // Claiming a folder that is not a run's would make one.
    read_plan(&dir)?;
    let folder = RunFolder::claim(&dir)?;
    let mut plan = read_plan(&dir)?;
    if let Some(source) = submissions {
        if plan.submissions.is_none() {
            return Err(usage!("--submissions is for a tournament that began with some"));
        }
        let is_usable = source.is_dir() || (source.is_file() && is_zip(&source));
        if !is_usable {
            return Err(usage!("{} is neither a folder nor a zip", source.display()));
        }
        plan.submissions = Some(std::path::absolute(source)?);
        folder.write_plan(&plan)?;
    }
    unfinished::go_on(folder, plan, &output, &changes, only)
}
