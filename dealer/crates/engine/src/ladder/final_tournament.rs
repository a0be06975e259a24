//! Takes each student's last version before the deadline into a fresh tournament, for marks.

use std::path::{Path, PathBuf};

use dealer_classroom::{Download, Findings, Submission};
use dealer_common::{
    Error, Result, bad_input,
    files::FileNames,
    text::{count, printable, some_of},
};
use dealer_process::Runtime;
use dealer_results::{
    Class, Entrant, Plan, RunConfig, RunFolder,
    ladder::{Bot, Ladder, Recipe, StoredVersion, now},
    schedule::{Design, repeat_staff},
};

use super::{
    arena::{Arena, unpack},
    command::attach,
    export::export,
    provided::check_originals,
    referee::changed_referee,
    setup::game_of,
};
use crate::{
    admission::{admit, announce, exclusion},
    bots::{self, BotContext, Participant, Quorum, cannot_play},
    options::GameOptions,
    referee,
    runner::{PlayOptions, Run, line_up},
    tournament::{DEFAULT_GAMES_PER_BOT, class},
};

/// The folder in the run that has what was taken from the ladder.
const SOURCES: &str = "from-ladder";

#[derive(Clone, Default)]
pub struct FinalOptions {
    pub games_per_bot: Option<u32>,
    /// Each student plays against the staff bots only.
    pub gauntlet: bool,
    /// `None` for a random one.
    pub seed: Option<String>,
    pub play: PlayOptions,
}

/// The run has the ladder's game, rules and limits, and can be finished without the ladder. The
/// ladder is its source of submissions, so `resume` takes late entrants from there.
pub fn final_tournament(
    ladder: &Ladder,
    runtime: &Runtime,
    out: &Path,
    options: &FinalOptions,
) -> Result<Run> {
    if let Some(problem) = changed_referee(ladder, runtime) {
        return Err(Error::Input(problem));
    }
    check_originals(ladder)?;
    let (game, monitor) = (game_of(ladder, runtime)?, runtime.monitor());
    let seed =
        GameOptions { seed: options.seed.clone(), ..GameOptions::default() }.seed_or_random()?;
    if seed == ladder.plan().seed {
        return Err(bad_input!(
            "the bots have seen the deals of the ladder's seed; choose another"
        ));
    }
    let bots = finalists(ladder, runtime, options)?;
    let mut plan =
        Plan { seed, class: ladder.class()?, secrets: ladder.secrets()?, ..ladder.plan().clone() };
    plan.submissions = Some(ladder.dir().to_owned());
    let folder = RunFolder::claim_new(out)?;
    let secrets = plan.secrets.iter().map(PathBuf::as_path).chain([folder.dir()]);
    let context = BotContext {
        named_game: Some(game.clone()),
        forbid_notebook: plan.forbid_notebook,
        ..BotContext::of_stored(runtime, ladder.dir(), ladder.plan(), &secrets.collect::<Vec<_>>())?
    };

    let largest = plan.cells.iter().map(|cell| cell.side_count()).max().unwrap_or(1);
    let mut staff: Vec<&Bot> =
        bots.iter().filter(|it| it.is_staff && it.playing.is_some()).collect();
    if options.gauntlet {
        staff = repeat_staff(&staff, largest);
    }
    let sources = folder.dir().join(SOURCES);
    let (Download { submissions, .. }, without_version) =
        export(ladder, &sources.join("students"))?;
    plan.excluded = without_version;
    let (mut participants, mut notes, mut names) =
        (Vec::new(), Vec::new(), FileNames::of(&sources));
    for bot in staff.iter().copied().chain(bots.iter().filter(|bot| !bot.is_staff)) {
        let Some(stored) = bot.playing.map(|id| ladder.stored_version(id)).transpose()? else {
            continue;
        };
        notes.push(ladder.entrant_of(bot, &stored, &mut plan.class)?);
        if bot.is_staff || matches!(stored.recipe, Recipe::Command(_)) {
            participants.push(command(
                ladder,
                &stored,
                &names.find(&bot.folder, "@bot"),
                &context,
            )?);
            leave_unmarked(bot, &mut plan.class, runtime);
        }
    }
    let required = participants.len();
    monitor.note(&format!("Preparing {}…", count(submissions.len(), "submission")));
    let (built, mut excluded) =
        admit(&Vec::from_iter(submissions.iter().map(|it| (it, 0))), &folder, &context)?;
    participants.extend(built);
    bots::number_repeats(&mut participants);
    let (_, faults) =
        bots::handshake_or_postpone(&mut participants, Some(&game), Quorum::Half, &context)?;
    bots::require_all(&participants, faults[..required].to_vec())?;
    let mut present = Vec::new();
    for (mut participant, fault) in participants.into_iter().zip(faults) {
        let note = notes.iter().find(|it| it.name == participant.entrant.name);
        participant.entrant.broken_version = note.and_then(|it| it.broken_version.clone());
        match fault {
            None => present.push(participant),
            Some(fault) => excluded.push(exclusion(participant, &fault)),
        }
    }
    note_findings(&submissions, folder.dir(), &mut plan.class);
    class::announce(monitor, &plan.class, &Class::default());
    plan.excluded.extend(excluded);
    plan.excluded.iter().for_each(|one| announce(monitor, one, "is excluded"));

    let games_per_bot = options.games_per_bot.unwrap_or(DEFAULT_GAMES_PER_BOT);
    plan.design = match options.gauntlet {
        true => Design::gauntlet(games_per_bot, staff.len()),
        false => Design::League { games_per_bot },
    };
    if present.is_empty() && ladder.settings()?.passed_deadline().is_some() {
        return Err(bad_input!(
            "no bot had a working version by the deadline; `dealer ladder set --deadline` changes it"
        ));
    }
    if present.len() < largest {
        let spare = ladder.plan_with_spare_cell().cells.split_off(plan.cells.len());
        plan.cells = Some(spare).filter(|it| !it.is_empty()).unwrap_or(plan.cells);
    }
    (plan.entrants, plan.protections) = (bots::entrants(&present), context.protections());
    let config = RunConfig::new(plan, game)?;
    context.keep_provided(folder.dir())?;
    referee::keep(&config, &folder, runtime)?;
    folder.write_plan(&config.plan)?;
    Ok(Run::new(line_up(config, present, &context, options.play.clone())?, Some(folder), None))
}

/// Builds every version that waits, and gives all bots, sorted by name. A version that this host
/// cannot build holds up nobody: its bot plays an earlier one, and its mark says so.
fn finalists(ladder: &Ladder, runtime: &Runtime, options: &FinalOptions) -> Result<Vec<Bot>> {
    let deadline = ladder.settings()?.passed_deadline();
    if deadline.is_none() {
        runtime.monitor().warn("no deadline has passed, so these are the versions that play now");
    }
    let open = ladder.extensions()?.into_iter().filter(|it| it.extension > Some(now()));
    let open = Vec::from_iter(open.map(|it| it.details().name));
    if !open.is_empty() && !options.gauntlet {
        runtime.monitor().warn(&format!(
            "only a final against the staff bots alone can take in later work without moving other \
             marks, and these extensions are still open: {}",
            printable(&some_of(&open))
        ));
    }
    let PlayOptions { jobs, workers, .. } = options.play.clone();
    Arena::new(ladder, runtime, jobs)?.with_workers(workers).build_queued()?;
    let mut bots = ladder.bots()?;
    if options.gauntlet && !bots.iter().any(|bot| bot.is_staff && bot.playing.is_some()) {
        return Err(bad_input!("a gauntlet needs staff bots, and this ladder has none"));
    }
    bots.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(bots)
}

/// An entrant that is started from a BOT argument, as a tournament's staff bots are.
fn command(
    ladder: &Ladder,
    stored: &StoredVersion,
    source: &Path,
    context: &BotContext,
) -> Result<Participant> {
    let submission = unpack(ladder, stored, source)?;
    let submission =
        submission.map_err(|it| cannot_play(&stored.version.bot, &it.reason, &it.output))?;
    let given = &match &stored.recipe {
        Recipe::Submission(_) => submission.path.to_string_lossy().into_owned(),
        Recipe::Command(text) => attach(text, source),
    };
    let mut participant = bots::resolve(&format!("it={given}"), context)?;
    participant.rename(&stored.version.bot);
    let hash = bots::content_hash(given, &ladder.plan().game, context.runtime.workdir())?;
    participant.entrant = Entrant { hash, ..participant.entrant };
    Ok(participant)
}

/// Adds what building found, such as a choice between programs or two bots with the same code.
fn note_findings(submissions: &[Submission], dir: &Path, class: &mut Class) {
    let findings = |one: &Submission| Findings::of_copy(&RunFolder::home(dir, &one.name, 0));
    let found: Vec<_> = submissions.iter().map(|one| (one, findings(one))).collect();
    class.hand_ins.extend(class::hand_ins(&found));
}

/// A tournament gives marks only to submissions.
fn leave_unmarked(bot: &Bot, class: &mut Class, runtime: &Runtime) {
    if class.hand_ins.remove(&bot.name).is_some() {
        runtime.monitor().warn(&format!(
            "{} is a command, so it plays but gets no mark; add it to the ladder as a folder with a bot.toml",
            bot.name
        ));
    }
}
