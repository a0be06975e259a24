//! `dealer report`.

use std::path::PathBuf;

use anyhow::Result;

use super::outcome::publish;
use crate::{
    contest::Contest,
    journal::read_plan,
    report::{Format, html},
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder
    dir: PathBuf,
    /// How the standings are printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    page: html::Options,
}

pub fn execute(Args { dir, format, page }: Args) -> Result<()> {
    publish(&dir, &Contest::new(read_plan(&dir)?)?, format, &page)
}
