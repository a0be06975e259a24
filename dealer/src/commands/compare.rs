//! `dealer compare`.

use anyhow::{Result, bail};
use clap::value_parser;
use dealer_common::bad_input;
use dealer_engine::{Runtime, runner::After};
use dealer_results::{
    schedule::{Design, MAX_GAMES},
    stats::Verdict,
};

use crate::{
    args::{GameArgs, RunArgs, hide},
    console, outcome,
    reporter::{Reporter, same_command},
};

#[derive(clap::Args)]
#[command(mut_args(hide(&["shard"])))]
pub struct Args {
    /// The bot with the change
    new: String,
    /// The bot without it
    old: String,
    /// The size of the table [default: the two, and each --against]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    seats: Option<u8>,
    /// Let the two take turns in one seat, as a cooperative game needs [default: in a game of one seat]
    #[arg(long)]
    apart: bool,
    /// Who fills the other seats; repeatable
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// Call the two equal once their mean scores are shown to be closer than this
    #[arg(long, value_name = "SCORE", default_value_t = 0.02)]
    margin: f64,
    /// Give up, undecided, after this many games
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(2..=i64::from(MAX_GAMES)))]
    max_games: u32,
    /// Exit 1 unless the verdict on NEW is one of these
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', conflicts_with = "only")]
    require: Vec<Required>,
    /// Play only game N of the comparison that these options describe
    #[arg(long, value_name = "N")]
    only: Option<u32>,
    /// With --only: if this bot does not forfeit, try again after it has played these games
    #[arg(long, value_name = "NAME=GAMES", requires = "only")]
    after: Option<After>,
    #[command(flatten)]
    options: RunArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Required {
    Stronger,
    Weaker,
    Equal,
    Undecided,
}

impl Required {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Stronger => Self::Stronger,
            Verdict::Weaker => Self::Weaker,
            Verdict::Equal => Self::Equal,
            Verdict::Undecided => Self::Undecided,
        }
    }

    fn name(&self) -> String {
        clap::ValueEnum::to_possible_value(self).map(|it| it.get_name().into()).unwrap_or_default()
    }
}

/// How many entrants sit at a table of `--seats`. With sides, that is one for each side.
pub fn entrants_at_table(
    seats: Option<u8>,
    game: &GameArgs,
    runtime: &Runtime,
) -> Result<Option<usize>> {
    let Some(seats) = seats.map(usize::from) else { return Ok(None) };
    let options = game.resolve(runtime)?;
    let game = options.game.clone().unwrap_or_else(dealer_games::default_game);
    if let Some(named) = options.seats_of_sides(&*game).filter(|&named| named != seats) {
        return Err(bad_input!(
            "the sides are for a table of {named}, not {seats}; leave out --seats, or change them with --sides"
        )
        .into());
    }
    Ok(Some(options.sides_for(&*game).map_or(seats, |sides| sides.len())))
}

pub fn execute(
    Args { new, old, seats, apart, against, margin, max_games, require, only, after, options }: Args,
    runtime: &Runtime,
) -> Result<()> {
    if !(0.0..1.0).contains(&margin) {
        return Err(bad_input!(
            "--margin is a difference in score, from 0 to below 1, such as 0.02"
        )
        .into());
    }
    if options.folder.shard.is_some() {
        return Err(bad_input!(
            "a comparison cannot be sharded, since it stops as soon as the games so far give a verdict"
        )
        .into());
    }
    let seats = entrants_at_table(seats, &options.game, runtime)?;
    let apart = apart || seats == Some(1);
    let own_seats = if apart { 1 } else { 2 };
    let others = seats.map_or(against.len(), |seats| seats - own_seats);
    if others < against.len() {
        return Err(bad_input!("too few --seats for NEW, OLD and {} more", against.len()).into());
    }
    if others > 0 && against.is_empty() {
        return Err(
            bad_input!("say who fills the other seats, such as --against builtin:random").into()
        );
    }
    let specs: Vec<String> =
        [new, old].into_iter().chain(against.into_iter().cycle().take(others)).collect();

    let design = Design::Paired { games: max_games / 2 * 2, margin, apart };
    let mut run = options.single_table(runtime, specs, design, only)?;
    run.rerun.after = after;
    let again = same_command(&run.config.plan.seed);
    let conclusion = Reporter::new(&options.output, None, again).play(run)?;
    let have_met = matches!(conclusion.config.plan.design, Design::Paired { apart: false, .. });
    if have_met && conclusion.summary.standings.is_ranked_by_points() {
        console::warn(
            "the seats got the same points, so if this game is cooperative the verdict means nothing; \
             pass --apart, and name their partner with --against",
        );
    }
    let verdict =
        conclusion.summary.test.as_ref().map_or(Verdict::Undecided, |test| test.verdict());
    if let [new, old, ..] = conclusion.summary.standings.tallies[..] {
        let (new, old) = (new.points(), old.points());
        if (verdict == Verdict::Stronger && new < old) || (verdict == Verdict::Weaker && new > old)
        {
            console::warn(
                "the verdict says who is ahead more often, but the other bot has more points on average",
            );
        }
    }
    let printed = outcome::print_standings(&conclusion, options.output.format);
    let verdict = Required::of(verdict);
    if !(require.is_empty() || require.contains(&verdict) || conclusion.cancelled) {
        let required: Vec<String> = require.iter().map(Required::name).collect();
        bail!("the verdict is {}, not {}", verdict.name(), required.join(" or "));
    }
    printed
}
