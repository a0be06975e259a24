//! `dealer merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::outcome::publish;
use crate::{
    journal::merge,
    report::{Format, html},
};

#[derive(clap::Args)]
pub struct Args {
    /// The run folder of each shard
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Merge even if shards or games are missing; `dealer resume` then plays them
    #[arg(long)]
    partial: bool,
    /// How the standings are printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn execute(Args { dirs, out, partial, format }: Args) -> Result<()> {
    publish(&out, &merge(&dirs, &out, partial)?, format, &html::Options::default())
}
