//! Works out how many games and processes a run may have at once, and readies its entrants.

use crate::executor::{Entry, Lineup, People, Source};
use dealer_common::{Error, Result, parallel::cores};
use dealer_results::{RunConfig, schedule::Design};

use crate::{
    bots::{Bot, BotContext, Participant, find_builtin},
    executor::Room,
};

/// The most processes that are kept between games, unless the games in progress need more.
pub const MAX_IDLE: usize = 160;

/// How a run is played. None of this changes its results.
#[derive(Clone, Default)]
pub struct PlayOptions {
    /// How many games are played at once. The default is the number of cores.
    pub jobs: Option<usize>,
    pub people: Option<People>,
}

/// `participants` are the plan's entrants, in its order.
pub fn line_up(
    config: RunConfig,
    participants: Vec<Participant>,
    context: &BotContext,
    PlayOptions { jobs, people }: PlayOptions,
) -> Result<Lineup> {
    let has_people = participants.iter().any(|participant| participant.bot == Bot::Human);
    let seats = config.plan.cells.iter().map(|cell| cell.seats).max().unwrap_or(1);
    let wanted = jobs.unwrap_or_else(cores).min(config.games_in_shard().max(1) as usize);
    let wanted = match config.plan.design {
        _ if has_people => 1,
        // A candidate plays one game at a time.
        Design::Gauntlet { staff, .. } => wanted.min(participants.len() - staff),
        _ => wanted,
    };
    let copies = wanted * if config.schedule.shares_deals() { 2 } else { 1 };
    let in_all = (copies * participants.len()).min(MAX_IDLE.max(copies * seats) + wanted * seats);
    let allowed = dealer_process::process_allowance(in_all, context.sandbox.is_some());
    if allowed < jobs.map_or(1, |_| wanted) * seats {
        return Err(Error::Host(format!(
            "this host allows open files for {allowed} bots at once, not {}; \
                 lower --jobs or raise `ulimit -n`",
            wanted * seats
        )));
    }
    let jobs = wanted.min(allowed / seats);
    let all_fit = allowed >= copies * participants.len();
    let processes = if all_fit { allowed } else { allowed - jobs * seats };
    // Where everyone sits at every table, no bot is idle for long.
    let is_one_table = config.plan.cells.iter().all(|cell| cell.seats == participants.len());
    let memory = context.idle_memory(jobs).filter(|_| !is_one_table);
    let room = Room { processes, copies, memory };

    let entry = |Participant { entrant, bot, log, warm, .. }| {
        let launcher = |program| context.launcher(&program, &log, &config.game);
        let source = match bot {
            Bot::Builtin(name) => Source::Builtin(find_builtin(&*config.game, &name)?),
            Bot::Human => Source::Human,
            Bot::Unavailable => Source::Unavailable,
            Bot::Resident(program) => Source::Resident(launcher(program)),
            Bot::OneShot(program) => Source::OneShot(launcher(program)),
        };
        Ok(Entry { source, log, warm, postponed: entrant.postponed.map(|it| it.reason) })
    };
    let entries = participants.into_iter().map(entry).collect::<Result<_>>()?;
    Ok(Lineup::new(config, entries, context.runtime.clone(), jobs, room, people))
}
