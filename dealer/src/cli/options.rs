//! The options that several commands share.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{
    error::usage,
    journal::{RunFolder, Shard},
    options::{GameOptions, LimitOptions},
    report::Format,
    run::{Commentary, Lines},
};

/// Those of every command that plays a run.
#[derive(clap::Args, Clone, Default)]
pub struct RunOptions {
    #[command(flatten)]
    pub game: GameOptions,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub folder: FolderOptions,
}

/// Keeps shared options out of the help of a command that has no use for them.
pub fn hide(ids: &'static [&str]) -> impl Fn(clap::Arg) -> clap::Arg {
    |option| if ids.contains(&option.get_id().as_str()) { option.hide(true) } else { option }
}

/// The `--format` of commands that print no standings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// How results are printed
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print no line per game, and no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Games played at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=4096))]
    pub jobs: Option<usize>,
}

impl OutputOptions {
    /// `games` is how many lines there would be, or `None` where no line per game is wanted.
    pub fn commentary(&self, games: Option<u32>, again: String) -> Commentary {
        let on_terminal = std::io::stdout().is_terminal();
        let many = games.is_none_or(|games| games > 100);
        let lines = match self.format {
            _ if self.quiet => Lines::None,
            Format::Classic => Lines::Classic,
            Format::Text if games.is_some() && !(many && on_terminal) => Lines::Text,
            Format::Text | Format::Json => Lines::None,
        };
        let screen_is_free = lines == Lines::None || !on_terminal;
        let progress_bar =
            many && screen_is_free && !self.quiet && !tracing::enabled!(tracing::Level::DEBUG);
        Commentary { lines, progress_bar, again }
    }
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Run folder")]
pub struct FolderOptions {
    /// Keep every game in this folder, for resume, replay and report
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play the I-th of N parts; needs --out, and one --seed for all parts
    #[arg(long, value_name = "I/N", requires = "out")]
    pub shard: Option<Shard>,
}

impl FolderOptions {
    pub fn check_seed(&self, seed: Option<&str>) -> Result<()> {
        if self.shard.is_some() && seed.is_none() {
            return Err(usage!("--shard needs --seed, the same for all parts"));
        }
        Ok(())
    }

    /// A shard may find its own earlier self in the folder, as a requeued job does.
    pub fn claim(&self, dir: &Path) -> Result<RunFolder> {
        if self.shard.is_some() { RunFolder::claim(dir) } else { RunFolder::claim_new(dir) }
    }
}
