//! Starts every entrant once before the first game, to see that it can play and what it plays.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use dealer_common::{Error, Result, parallel, text::is_color};
use dealer_games::{Game, SharedGame, fault::Fault};
use dealer_process::{Clock, InputProbe, Log};

use super::{Bot, BotContext, Participant};
use crate::players::{Launcher, OneShot, Player, Resident, split_fault};

/// How many bots are greeted in parallel, since a silent one takes the whole start-up limit.
const AT_ONCE: usize = 32;
/// Only this many entrants keep their process from the handshake for the first games.
const KEPT_WARM: usize = 96;
/// How long a bot may be silent before it is tried as a one-shot player. The second, shorter limit
/// applies once it has read `hello`.
const ONE_SHOT_DELAY: Duration = Duration::from_millis(500);
const ONE_SHOT_DELAY_AFTER_READ: Duration = Duration::from_millis(20);

/// How many one-shot players of a game it takes to choose that game, where none was named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quorum {
    One,
    /// One stray submission must not change the game for a whole class.
    Half,
}

enum HandshakeResult {
    /// There is nothing to start.
    Assumed,
    Resident(Box<Resident>),
    OneShot(SharedGame),
    Failed(Fault),
}

/// Runs the handshake. Returns the game to play and, for each bot that cannot play, its fault.
pub fn handshake(
    participants: &mut [Participant],
    named_game: Option<&SharedGame>,
    quorum: Quorum,
    context: &BotContext,
) -> Result<(SharedGame, Vec<Option<Fault>>)> {
    let mut game = named_game.cloned().unwrap_or_else(dealer_games::default_game);
    let with_dialect = dealer_games::all().into_iter().find(|other| {
        other.dialect().is_some() && named_game.is_none_or(|named| named.name() == other.name())
    });
    let mut answers = call_all(participants, &game, with_dialect.as_ref(), context)?;

    let count =
        |test: fn(&HandshakeResult) -> bool| answers.iter().filter(|&answer| test(answer)).count();
    let one_shots = count(|answer| matches!(answer, HandshakeResult::OneShot(_)));
    let residents = count(|answer| matches!(answer, HandshakeResult::Resident(_)));
    let chosen = one_shots > 0 && (quorum == Quorum::One || one_shots >= residents);
    if let Some(other) = with_dialect.filter(|other| chosen && other.name() != game.name()) {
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
        .map(|(one, answer)| record_result(one, answer, &*game))
        .collect();
    Ok((game, faults))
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
            participant.warm = Some(resident);
        }
    }
    entrant.one_shot = matches!(participant.bot, Bot::OneShot(_));
    entrant.full_state |= entrant.one_shot && game.dialect().is_none();
    None
}

/// Greets residents for `game`, and tries silent ones as one-shot players of `with_dialect`.
fn call_all(
    participants: &[Participant],
    game: &SharedGame,
    with_dialect: Option<&SharedGame>,
    context: &BotContext,
) -> Result<Vec<HandshakeResult>> {
    let wanted = participants.len().min(KEPT_WARM) + 2 * participants.len().min(AT_ONCE);
    if dealer_process::process_allowance(wanted, context.sandbox.is_some())
        < participants.len().min(KEPT_WARM)
    {
        return Err(Error::Host(
            "too few open files are allowed for these bots; raise `ulimit -n`".into(),
        ));
    }
    let calls: Vec<_> = participants
        .iter()
        .map(|participant| (&participant.bot, &participant.log))
        .enumerate()
        .collect();
    parallel::map(&calls, AT_ONCE, |&(index, (bot, log))| {
        let (Bot::Resident(program) | Bot::OneShot(program)) = bot else {
            return Ok(HandshakeResult::Assumed);
        };
        // The trial gets a throwaway log, since output about a sample is not worth keeping.
        let trial = with_dialect.map(|game| context.launcher(program, &Log::new(log.name()), game));
        if let Bot::OneShot(_) = bot {
            return Ok(match trial.filter(|trial| trial.game.name() != game.name()) {
                Some(trial) if try_sample(&trial, Arc::default())? => {
                    HandshakeResult::OneShot(trial.game.clone())
                }
                _ => HandshakeResult::Assumed,
            });
        }
        let mut answer = call(context.launcher(program, log, game), trial)?;
        if let (HandshakeResult::Resident(resident), KEPT_WARM..) = (&mut answer, index) {
            resident.stop();
        }
        Ok(answer)
    })
}

fn call(launcher: Arc<Launcher>, trial: Option<Arc<Launcher>>) -> Result<HandshakeResult> {
    let slot = launcher.runtime.start_slot()?;
    let process = match split_fault(launcher.spawn())? {
        Ok(process) => process,
        Err(fault) => return Ok(HandshakeResult::Failed(fault)),
    };
    // Set by whichever succeeds first, `hello` or the one-shot trial, to cancel the other.
    let decided = Arc::new(AtomicBool::new(false));
    let mut clock = Clock::start(launcher.startup_timeout).cancelled_by(decided.clone());
    let mut resident = Box::new(Resident::new(launcher));
    let input = process.input();
    let greeting_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let second_try = trial.as_ref().map(|trial| {
            scope.spawn(|| {
                wait_before_trial(input, &greeting_over);
                let tried = !decided.load(Ordering::SeqCst) && try_sample(trial, decided.clone())?;
                Ok::<_, Error>(
                    (tried && !decided.swap(true, Ordering::SeqCst)).then_some(trial.game.clone()),
                )
            })
        });
        let greeted = split_fault(resident.greet(process, &mut clock));
        drop(slot);
        if !matches!(greeted, Ok(Err(_))) {
            decided.store(true, Ordering::SeqCst);
        }
        greeting_over.store(true, Ordering::SeqCst);
        let recognised = second_try.map(|second_try| {
            second_try.thread().unpark();
            second_try.join().unwrap_or(Ok(None))
        });
        Ok(match (recognised.transpose()?.flatten(), greeted?) {
            (Some(game), _) => HandshakeResult::OneShot(game),
            (None, Ok(())) => HandshakeResult::Resident(resident),
            (None, Err(fault)) => HandshakeResult::Failed(resident.dismiss(fault)),
        })
    })
}

fn wait_before_trial(input: Option<InputProbe>, greeting_over: &AtomicBool) {
    let mut deadline = Instant::now() + ONE_SHOT_DELAY;
    while Instant::now() < deadline && !greeting_over.load(Ordering::SeqCst) {
        thread::park_timeout(Duration::from_millis(5));
        if input.as_ref().is_some_and(InputProbe::is_drained) {
            deadline = deadline.min(Instant::now() + ONE_SHOT_DELAY_AFTER_READ);
        }
    }
}

/// Whether the program answers a sample document as a one-shot player of the launcher's game.
fn try_sample(trial: &Arc<Launcher>, decided: Arc<AtomicBool>) -> Result<bool> {
    let Some(dialect) = trial.game.dialect() else { return Ok(false) };
    let mut clock = Clock::start(trial.startup_timeout).cancelled_by(decided);
    let output = OneShot::new(trial.clone()).run(dialect.sample().to_string().into(), &mut clock);
    Ok(split_fault(output)?.is_ok_and(|output| dialect.recognises(&output)))
}
