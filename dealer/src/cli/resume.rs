//! `dealer resume`.

use std::path::PathBuf;

use anyhow::Result;

use super::{options::OutputOptions, unfinished};
use crate::{
    journal::{RunFolder, read_plan},
    reassembly::Changes,
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder
    dir: PathBuf,
    #[command(flatten)]
    changes: Changes,
    /// Only play game N again, and record nothing
    #[arg(long, value_name = "N", conflicts_with_all = ["replay_changed", "add_late"])]
    only: Option<u32>,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn execute(Args { dir, changes, only, output }: Args) -> Result<()> {
    // Claiming a folder that is not a run's would make one.
    read_plan(&dir)?;
    let folder = RunFolder::claim(&dir)?;
    unfinished::go_on(folder, read_plan(&dir)?, &output, &changes, only)
}
