//! Starts every entrant once before the first game, to see that it can play and what it plays.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use dealer_common::{
    Error, Result,
    parallel::{self, cores},
    text::is_color,
};
use dealer_games::{Game, SharedGame, fault::Fault};
use dealer_process::{Clock, InputProbe, Log, StartSlot};

use super::{Bot, BotContext, Participant, split_host_trouble};
use crate::players::{Launcher, OneShot, Player, Preferences, Resident, codec, split_fault};

/// How many bots are greeted in parallel for each core. It is more than one because a silent bot
/// takes the whole start-up limit. A bot gives up its turn on the core only while it sleeps; see
/// [`StartSlot`].
const AT_ONCE_PER_CORE: usize = 4;
/// Only this many entrants keep their process from the handshake for the first games.
const MAX_KEPT_PROCESSES: usize = 96;
/// How long a bot may be silent and idle before it is tried as a one-shot player. The second, shorter limit
/// applies once it has read `hello`.
const ONE_SHOT_DELAY: Duration = Duration::from_millis(500);
const ONE_SHOT_DELAY_AFTER_READ: Duration = Duration::from_millis(20);

/// How many one-shot players of a game it takes to choose that game when the user has named none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quorum {
    One,
    /// At least half of the programs are needed, so that one stray submission cannot change the
    /// game for a whole class.
    Half,
}

impl Quorum {
    fn is_met(self, one_shots: usize, residents: usize) -> bool {
        one_shots > 0 && (self == Self::One || one_shots >= residents)
    }
}

enum HandshakeResult {
    /// The bot needs no handshake, as is the case for a built-in bot.
    Assumed,
    Resident(Box<Resident>),
    OneShot(SharedGame),
    Failed(Fault),
    /// The host cannot run the bot. The text says what the host lacks.
    Postponed(String),
}

/// Runs the handshake. Returns the game to play and, for each bot that cannot play, its fault.
pub fn handshake(
    participants: &mut [Participant],
    named_game: Option<&SharedGame>,
    quorum: Quorum,
    context: &BotContext,
) -> Result<(SharedGame, Vec<Option<Fault>>)> {
    let found = handshake_or_postpone(participants, named_game, quorum, context)?;
    match participants.iter().find_map(|participant| participant.entrant.postponed.as_ref()) {
        Some(postponed) => Err(Error::Host(postponed.reason.clone())),
        None => Ok(found),
    }
}

/// Works like [`handshake`], except that a bot that the host cannot run is postponed and has no
/// fault.
pub fn handshake_or_postpone(
    participants: &mut [Participant],
    named_game: Option<&SharedGame>,
    quorum: Quorum,
    context: &BotContext,
) -> Result<(SharedGame, Vec<Option<Fault>>)> {
    let mut game = named_game.cloned().unwrap_or_else(dealer_games::default_game);
    let one_shot_game = codec::recognisable_game(named_game);
    let mut answers = call_all(participants, &game, one_shot_game.as_ref(), context)?;

    let count =
        |test: fn(&HandshakeResult) -> bool| answers.iter().filter(|&answer| test(answer)).count();
    let one_shots = count(|answer| matches!(answer, HandshakeResult::OneShot(_)));
    let residents = count(|answer| matches!(answer, HandshakeResult::Resident(_)));
    let chosen = quorum.is_met(one_shots, residents);
    if let Some(other) = one_shot_game.filter(|other| chosen && other.name() != game.name()) {
        game = other;
        for (participant, answer) in participants.iter_mut().zip(answers) {
            if let (HandshakeResult::OneShot(_), Bot::Resident(program)) =
                (answer, &participant.bot)
            {
                participant.bot = Bot::OneShot(program.clone());
            }
        }
        answers = call_all(participants, &game, None, context)?;
    }
    let faults = participants
        .iter_mut()
        .zip(answers)
        .map(|(one, answer)| record_result(one, refuse_forbidden(answer, context), &*game))
        .collect();
    Ok((game, faults))
}

fn refuse_forbidden(answer: HandshakeResult, context: &BotContext) -> HandshakeResult {
    let HandshakeResult::Resident(resident) = &answer else { return answer };
    match Preferences::from(resident.profile()).check(context.forbid_notebook) {
        Ok(_) => answer,
        Err(fault) => HandshakeResult::Failed(fault),
    }
}

fn record_result(
    participant: &mut Participant,
    answer: HandshakeResult,
    game: &dyn Game,
) -> Option<Fault> {
    let entrant = &mut participant.entrant;
    match answer {
        HandshakeResult::Assumed => {}
        HandshakeResult::Failed(fault) => return Some(fault),
        HandshakeResult::Postponed(reason) => {
            participant.postpone(reason);
            return None;
        }
        HandshakeResult::OneShot(own) if own.name() != game.name() => {
            let detail =
                format!("it is a one-shot player of {}, not of {}", own.name(), game.name());
            return Some(Fault::illegal("other game", detail));
        }
        HandshakeResult::OneShot(_) => {
            if let Bot::Resident(program) = &participant.bot {
                participant.bot = Bot::OneShot(program.clone());
            }
        }
        HandshakeResult::Resident(resident) => {
            let profile = resident.profile();
            entrant.display_name =
                profile.name.as_ref().map(|name| name.chars().take(64).collect());
            entrant.color = profile.color.clone().filter(|color| is_color(color));
            entrant.full_state = profile.full_state == Some(true);
            entrant.notebook = profile.notebook == Some(true);
            participant.warm = Some(resident);
        }
    }
    entrant.one_shot = matches!(participant.bot, Bot::OneShot(_));
    entrant.full_state |= entrant.one_shot && participant.bot.gets_messages_verbatim(game);
    None
}

/// Greets residents for `game`, and tries silent ones as one-shot players of `one_shot_game`.
fn call_all(
    participants: &[Participant],
    game: &SharedGame,
    one_shot_game: Option<&SharedGame>,
    context: &BotContext,
) -> Result<Vec<HandshakeResult>> {
    // Each greeting may need a second process, for the trial.
    let at_once = participants.len().min(AT_ONCE_PER_CORE * cores());
    let wanted = participants.len().min(MAX_KEPT_PROCESSES) + 2 * at_once;
    let allowed = dealer_process::process_allowance(wanted, context.sandbox.is_some());
    let at_once = at_once.min(allowed / 2).max(1);
    let kept_warm = allowed.saturating_sub(2 * at_once);
    let (budget, memory) = (context.idle_memory(1), AtomicU64::new(0));

    let greet = |bot: &Bot, log: &Arc<Log>, may_stay: bool| {
        let answer = split_host_trouble(call_one(bot, log, game, one_shot_game, context))?;
        let mut answer = answer.unwrap_or_else(HandshakeResult::Postponed);
        if let HandshakeResult::Resident(resident) = &mut answer {
            let add = |all: u64| {
                budget.map_or(Some(0), |most| {
                    Some(all + resident.memory()).filter(|&all| all <= most)
                })
            };
            if !may_stay || memory.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_err()
            {
                resident.stop();
            }
        }
        Ok(answer)
    };
    let calls: Vec<_> = participants.iter().map(|it| (&it.bot, &it.log)).enumerate().collect();
    let mut answers =
        parallel::map(&calls, at_once, |&(index, (bot, log))| greet(bot, log, index < kept_warm))?;

    // A host that is short of resources may still manage to start one bot at a time.
    let is_postponed = |answer: &HandshakeResult| matches!(answer, HandshakeResult::Postponed(_));
    if answers.iter().any(is_postponed) {
        for answer in &mut answers {
            if let HandshakeResult::Resident(resident) = answer {
                resident.stop();
            }
        }
        for (answer, one) in answers.iter_mut().zip(participants).filter(|(it, _)| is_postponed(it))
        {
            *answer = greet(&one.bot, &one.log, false)?;
        }
    }
    Ok(answers)
}

fn call_one(
    bot: &Bot,
    log: &Arc<Log>,
    game: &SharedGame,
    one_shot_game: Option<&SharedGame>,
    context: &BotContext,
) -> Result<HandshakeResult> {
    let (Bot::Resident(program) | Bot::OneShot(program)) = bot else {
        return Ok(HandshakeResult::Assumed);
    };
    let one_shot_game = one_shot_game.filter(|_| !bot.uses_socket());
    // The trial gets a throwaway log, since output about a sample is not worth keeping.
    let trial = one_shot_game.map(|game| context.launcher(program, &Log::new(log.name()), game));
    if let Bot::OneShot(_) = bot {
        return Ok(match trial.filter(|trial| trial.game.name() != game.name()) {
            Some(trial) if try_sample(&trial, Arc::default())? => {
                HandshakeResult::OneShot(trial.game.clone())
            }
            _ => HandshakeResult::Assumed,
        });
    }
    call(context.launcher(program, log, game), trial)
}

fn call(launcher: Arc<Launcher>, trial: Option<Arc<Launcher>>) -> Result<HandshakeResult> {
    let slot = launcher.runtime.start_slot()?;
    let process = match split_fault(launcher.spawn())? {
        Ok(process) => process,
        Err(fault) => return Ok(HandshakeResult::Failed(fault)),
    };
    process.hold(&slot);
    // Set by whichever succeeds first, `hello` or the one-shot trial, to cancel the other.
    let decided = Arc::new(AtomicBool::new(false));
    let mut clock = Clock::start(launcher.startup_timeout).cancelled_by(decided.clone());
    let mut resident = Box::new(Resident::new(launcher));
    let input = process.input();
    let greeting_over = AtomicBool::new(false);
    let try_one_shot = || {
        let Some(trial) = trial.as_ref().filter(|_| !decided.load(Ordering::SeqCst)) else {
            return Ok(None);
        };
        let passed = try_sample(trial, decided.clone())? && !decided.swap(true, Ordering::SeqCst);
        Ok::<_, Error>(passed.then(|| trial.game.clone()))
    };
    thread::scope(|scope| {
        // If the host has no thread to spare, the trial comes after the greeting.
        let second_try = trial.as_ref().and_then(|_| {
            let wait_and_try = || {
                wait_before_trial(input, &slot, &greeting_over);
                try_one_shot()
            };
            thread::Builder::new().spawn_scoped(scope, wait_and_try).ok()
        });
        let greeted = split_fault(resident.greet(process, &mut clock));
        if !matches!(greeted, Ok(Err(_))) {
            decided.store(true, Ordering::SeqCst);
        }
        greeting_over.store(true, Ordering::SeqCst);
        slot.release();
        let recognised = second_try.map_or_else(try_one_shot, |second_try| {
            second_try.thread().unpark();
            second_try.join().unwrap_or(Ok(None))
        });
        Ok(match (recognised, greeted) {
            (Ok(Some(game)), _) => HandshakeResult::OneShot(game),
            (_, Ok(Ok(()))) => HandshakeResult::Resident(resident),
            (_, Err(error)) | (Err(error), _) => return Err(error),
            (Ok(None), Ok(Err(fault))) => HandshakeResult::Failed(resident.dismiss(fault)),
        })
    })
}

/// Waits until the bot has been idle for a while. Trying it as a one-shot player while it is still
/// computing would double the load of its start-up.
fn wait_before_trial(input: Option<InputProbe>, slot: &StartSlot, greeting_over: &AtomicBool) {
    let mut idle_since = Instant::now();
    while !greeting_over.load(Ordering::SeqCst) {
        thread::park_timeout(Duration::from_millis(10));
        let has_read = input.as_ref().is_some_and(InputProbe::is_drained);
        if slot.is_computing() {
            idle_since = Instant::now();
        } else if idle_since.elapsed()
            >= if has_read { ONE_SHOT_DELAY_AFTER_READ } else { ONE_SHOT_DELAY }
        {
            return;
        }
    }
}

/// Whether the program answers a sample document as a one-shot player of the launcher's game.
fn try_sample(trial: &Arc<Launcher>, decided: Arc<AtomicBool>) -> Result<bool> {
    let mut clock = Clock::start(trial.startup_timeout).cancelled_by(decided);
    OneShot::new(trial.clone()).answers_sample(&mut clock)
}

#[cfg(test)]
mod tests {
    use dealer_process::Program;

    use super::*;

    fn record(bot: Bot, answer: HandshakeResult, game: &str) -> (Participant, Option<Fault>) {
        let mut participant = Participant::new("bot", "./bot", bot);
        let fault = record_result(&mut participant, answer, &*dealer_games::find(game).unwrap());
        (participant, fault)
    }

    #[test]
    fn one_stray_one_shot_player_does_not_change_the_game_of_a_class() {
        assert!(Quorum::One.is_met(1, 20));
        assert!(!Quorum::Half.is_met(1, 20));
        assert!(Quorum::Half.is_met(10, 10));
        assert!(!Quorum::Half.is_met(0, 0));
    }

    #[test]
    fn a_recognised_one_shot_player_plays_only_its_own_game() {
        let bot = || Bot::Resident(Program::default());
        let recognised = || HandshakeResult::OneShot(dealer_games::one_shot_game());
        let (player, fault) = record(bot(), recognised(), "three-of-a-crime");
        assert_eq!((player.bot, fault), (Bot::OneShot(Program::default()), None));
        assert!(player.entrant.one_shot && !player.entrant.full_state);
        assert_eq!(record(bot(), recognised(), "clue").1.unwrap().cause, "other game");
    }

    #[test]
    fn a_one_shot_player_of_another_game_gets_the_full_state() {
        let (player, _) =
            record(Bot::OneShot(Program::default()), HandshakeResult::Assumed, "clue");
        assert!(player.entrant.one_shot && player.entrant.full_state);
    }

    #[test]
    fn a_bot_that_the_host_cannot_run_is_postponed_without_a_fault() {
        let answer = HandshakeResult::Postponed("no memory".to_owned());
        let (player, fault) = record(Bot::Resident(Program::default()), answer, "clue");
        assert_eq!((player.bot, fault), (Bot::Unavailable, None));
        assert_eq!(player.entrant.postponed.unwrap().reason, "no memory");
    }
}
