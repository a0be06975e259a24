//! `dealer tournament`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::{options::RunOptions, unfinished};
use crate::{
    bots, console,
    contest::Contest,
    error::usage,
    files, games,
    intake::{Builder, is_zip},
    journal::{RunFolder, read_plan},
    reassembly::Changes,
    tournament::{self, Grid, Muster, Settings},
};

/// A shorter seed can be found by trying candidates against one's own hand.
const SHORTEST_SAFE_SEED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of submissions, the zip from Canvas or Moodle, or a tournament file
    source: PathBuf,
    /// Players at each table; several, such as 3,5, span a grid [default: 3]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    seats: Vec<usize>,
    /// At least so many for each bot, in each cell of the grid [default: 300]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games_per_bot: Option<u32>,
    /// At most so many games in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// A further entrant, such as staff=builtin:logic; repeatable
    #[arg(long = "bot", value_name = "BOT")]
    bots: Vec<String>,
    /// Play each submission against the --bot entrants only, all on the same deals
    #[arg(long)]
    gauntlet: bool,
    /// Show what was found, the games planned and the margin of error, and stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: RunOptions,
}

pub fn execute(args: Args) -> Result<()> {
    let (settings, file) = args.settings()?;
    let RunOptions { output, folder: keeping, .. } = &args.options;
    let named_game = settings.game.named_game()?;
    games::check_early(named_game, |game| settings.cells(game, usize::MAX))?;
    keeping.check_seed(settings.game.seed.as_deref())?;
    if settings.game.seed.as_ref().is_some_and(|seed| seed.len() < SHORTEST_SAFE_SEED) {
        console::warn(
            "this seed is short enough for a bot to work out from its hand; for grades, \
             leave it out or use 32 random hex digits",
        );
    }
    let limits = settings.limits.limits(true)?;

    let scratch = files::temporary_folder()?;
    let own_files: Vec<PathBuf> = file.iter().chain(&keeping.out).cloned().collect();
    let find = |source: &PathBuf| tournament::find_submissions(source, scratch.path(), &own_files);
    let submissions = settings.submissions.as_ref().map(find).transpose()?.unwrap_or_default();
    if let Some(source) = settings.submissions.as_ref().filter(|_| submissions.is_empty()) {
        return Err(usage!("{} holds no submissions", source.display()));
    }
    if args.dry_run {
        return console::print(&tournament::dry_run(&settings, &submissions, output.format)?);
    }

    let out = keeping.out.as_deref();
    let out =
        out.ok_or_else(|| usage!("a tournament needs --out DIR for its results, or --dry-run"))?;
    let secrets = own_files.iter().chain(&settings.submissions).map(PathBuf::as_path);
    let builder = Builder::new(&limits, &secrets.chain([scratch.path()]).collect::<Vec<_>>())?;
    let folder = keeping.claim(out)?;
    if RunFolder::holds_a_run(out) {
        let earlier = read_plan(out)?;
        let game = named_game.map_or_else(|| games::find(&earlier.game), Ok)?;
        let mut plan = settings.plan(game, limits, earlier.entrants.clone())?;
        plan.shard = keeping.shard;
        folder.check_same_shard(&plan)?;
        return unfinished::go_on(folder, earlier, output, &Changes::default(), None);
    }

    let Muster { game, contenders, excluded } =
        Muster::hold(&settings, &submissions, &folder, &builder, &limits)?;
    let mut plan = settings.plan(game, limits, bots::entrants(&contenders))?;
    plan.excluded = excluded;
    plan.shard = keeping.shard;
    plan.submissions = settings.submissions.as_deref().map(std::path::absolute).transpose()?;
    plan.secrets = file.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    plan.protections = builder.protections();
    let contest = Contest::new(plan)?;
    folder.write_plan(&contest.plan)?;
    drop(scratch);
    unfinished::play_out(folder, &contest, contenders, builder, output, None)
}

impl Args {
    /// Also gives the tournament file, if there is one.
    fn settings(&self) -> Result<(Settings, Option<PathBuf>)> {
        let source = &self.source;
        if !source.exists() {
            return Err(usage!(
                "cannot find {}: there is no such folder or file",
                source.display()
            ));
        }
        let is_file = !source.is_dir() && !is_zip(source);
        let mut settings = match is_file {
            true => Settings::read(source)?,
            false => Settings {
                submissions: Some(source.clone()),
                grids: vec![Grid::default()],
                ..Settings::default()
            },
        };
        settings.overlay(&self.options.game, &self.options.limits, &self.seats);
        settings.bots.extend_from_slice(&self.bots);
        settings.gauntlet |= self.gauntlet;
        settings.games_per_bot = self.games_per_bot.or(settings.games_per_bot);
        settings.budget = self.budget.or(settings.budget);
        if settings.submissions.is_none() && settings.bots.is_empty() {
            return Err(usage!(
                "{} names no entrants; give it `submissions` or `bots`",
                source.display()
            ));
        }
        Ok((settings, is_file.then(|| source.clone())))
    }
}
