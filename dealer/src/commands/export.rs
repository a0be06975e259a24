//! `dealer export`.

use std::{
    io::{self, BufWriter},
    path::PathBuf,
};

use anyhow::Result;
use dealer_engine::{Runtime, resume::with_referee_of_game};
use dealer_report::export::{Export, export};

use crate::{
    console,
    run_folder::{find_entrant, open_results},
};

#[derive(clap::Args)]
pub struct Args {
    /// A run folder or a ladder
    dir: PathBuf,
    /// Print only this bot's decisions
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// Add `observation` and `action`, as in training
    #[arg(long)]
    arrays: bool,
}

pub fn execute(Args { dir, bot, arrays }: Args, runtime: &Runtime) -> Result<()> {
    let results = open_results(&dir, None, runtime)?;
    let config = results.config();
    let options = Export {
        entrant: bot.map(|name| find_entrant(&config.plan, &name)).transpose()?,
        arrays,
        earlier_config: &|record| with_referee_of_game(config, record, &dir, runtime),
        monitor: runtime.monitor(),
    };
    let exported = export(&*results, &options, &mut BufWriter::new(io::stdout().lock()));
    Ok(exported.map_err(console::abandoned_if_closed)?)
}
