//! Starts every entrant once before the first game, to see that it can play and what it plays.

use std::{
    os::fd::OwnedFd,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};

use super::{Bot, Contender};
use crate::{
    fault::Fault,
    games::{GAMES, Game},
    journal::Limits,
    os::{self, Program},
    parallel,
    players::{BurnRecord, Clock, Launcher, Log, OneShot, Player, Resident, StartSlot, blame},
    sandbox::Sandbox,
    text::is_color,
};

/// So many are greeted at once, since a silent one takes the whole start-up limit.
const AT_ONCE: usize = 32;
/// The processes of later entrants are not kept for the first games.
const KEPT_WARM: usize = 96;
/// How long a bot may be silent before it is tried as a one-shot player: in all, and once it has
/// read `hello`.
const MOMENT: Duration = Duration::from_millis(500);
const MOMENT_AFTER_READING: Duration = Duration::from_millis(20);

/// How bots are run.
pub struct Conditions<'a> {
    pub limits: &'a Limits,
    pub sandbox: Option<Arc<Sandbox>>,
}

/// How many one-shot players of a game it takes to choose that game, where none was named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quorum {
    One,
    /// One stray submission must not change the game for a whole class.
    Half,
}

enum Presence {
    /// There is nothing to start.
    Assumed,
    Resident(Box<Resident>),
    OneShot(&'static dyn Game),
    Failed(Fault),
}

impl Conditions<'_> {
    pub fn launcher(
        &self,
        program: &Program,
        log: &Arc<Log>,
        game: &'static dyn Game,
    ) -> Arc<Launcher> {
        Arc::new(Launcher {
            program: program.clone(),
            sandbox: self.sandbox.clone(),
            log: log.clone(),
            game,
            startup_timeout: self.limits.startup_timeout(),
            timeout: self.limits.timeout(),
            has_game_time: self.limits.game_time().is_some(),
            burner: self.limits.suspend_burners.then(|| BurnRecord::of(log)),
        })
    }
}

/// Settles the game, and gives each contender's fault if it cannot play.
pub fn roll_call(
    contenders: &mut [Contender],
    named_game: Option<&'static dyn Game>,
    quorum: Quorum,
    conditions: &Conditions,
) -> Result<(&'static dyn Game, Vec<Option<Fault>>)> {
    let mut game = named_game.unwrap_or(GAMES[0]);
    let with_dialect = GAMES.iter().copied().find(|other| {
        other.dialect().is_some() && named_game.is_none_or(|named| named.name() == other.name())
    });
    let mut answers = call_all(contenders, game, with_dialect, conditions)?;

    let count = |test: fn(&Presence) -> bool| answers.iter().filter(|&answer| test(answer)).count();
    let one_shots = count(|answer| matches!(answer, Presence::OneShot(_)));
    let residents = count(|answer| matches!(answer, Presence::Resident(_)));
    let chosen = one_shots > 0 && (quorum == Quorum::One || one_shots >= residents);
    if let Some(other) = with_dialect.filter(|other| chosen && other.name() != game.name()) {
        game = other;
        for (contender, answer) in contenders.iter_mut().zip(answers) {
            if let (Presence::OneShot(_), Bot::Resident(program)) = (answer, &contender.bot) {
                contender.bot = Bot::OneShot(program.clone());
            }
        }
        answers = call_all(contenders, game, None, conditions)?;
    }
    let faults = contenders.iter_mut().zip(answers).map(|(one, answer)| enrol(one, answer, game));
    Ok((game, faults.collect()))
}

fn enrol(contender: &mut Contender, answer: Presence, game: &dyn Game) -> Option<Fault> {
    let entrant = &mut contender.entrant;
    match answer {
        Presence::Assumed => {}
        Presence::Failed(fault) => return Some(fault),
        Presence::OneShot(own) if own.name() != game.name() => {
            let detail =
                format!("it is a one-shot player of {}, not of {}", own.name(), game.name());
            return Some(Fault::illegal("other game", detail));
        }
        Presence::OneShot(_) => {
            if let Bot::Resident(program) = &contender.bot {
                contender.bot = Bot::OneShot(program.clone());
            }
        }
        Presence::Resident(resident) => {
            let profile = resident.profile();
            entrant.display_name =
                profile.name.as_ref().map(|name| name.chars().take(64).collect());
            entrant.color = profile.color.clone().filter(|color| is_color(color));
            entrant.full_state = profile.full_state == Some(true);
            contender.warm = Some(resident);
        }
    }
    entrant.one_shot = matches!(contender.bot, Bot::OneShot(_));
    entrant.full_state |= entrant.one_shot && game.dialect().is_none();
    None
}

/// Greets residents for `game`, and tries silent ones as one-shot players of `with_dialect`.
fn call_all(
    contenders: &[Contender],
    game: &'static dyn Game,
    with_dialect: Option<&'static dyn Game>,
    conditions: &Conditions,
) -> Result<Vec<Presence>> {
    let wanted = contenders.len().min(KEPT_WARM) + 2 * contenders.len().min(AT_ONCE);
    if os::process_allowance(wanted) < contenders.len().min(KEPT_WARM) {
        return Err(anyhow!("too few open files are allowed for these bots; raise `ulimit -n`"));
    }
    let calls: Vec<_> =
        contenders.iter().map(|contender| (&contender.bot, &contender.log)).enumerate().collect();
    parallel::map(&calls, AT_ONCE, |&(index, (bot, log))| {
        let (Bot::Resident(program) | Bot::OneShot(program)) = bot else {
            return Ok(Presence::Assumed);
        };
        // What it says of a sample is not worth keeping.
        let trial =
            with_dialect.map(|game| conditions.launcher(program, &Log::new(log.name()), game));
        if let Bot::OneShot(_) = bot {
            return Ok(match trial.filter(|trial| trial.game.name() != game.name()) {
                Some(trial) if try_sample(&trial, Arc::default())? => Presence::OneShot(trial.game),
                _ => Presence::Assumed,
            });
        }
        let mut answer = call(conditions.launcher(program, log, game), trial)?;
        if let (Presence::Resident(resident), KEPT_WARM..) = (&mut answer, index) {
            resident.stop();
        }
        Ok(answer)
    })
}

fn call(launcher: Arc<Launcher>, trial: Option<Arc<Launcher>>) -> Result<Presence> {
    let slot = StartSlot::wait()?;
    let process = match blame(launcher.spawn())? {
        Ok(process) => process,
        Err(fault) => return Ok(Presence::Failed(fault)),
    };
    // Set by the first try to succeed, which calls off the other.
    let decided = Arc::new(AtomicBool::new(false));
    let mut clock = Clock::start(launcher.startup_timeout).called_off_by(decided.clone());
    let mut resident = Box::new(Resident::new(launcher));
    let input = process.input();
    let greeting_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let second_try = trial.as_ref().map(|trial| {
            scope.spawn(|| {
                wait_a_moment(input, &greeting_over);
                let tried = !decided.load(Ordering::SeqCst) && try_sample(trial, decided.clone())?;
                anyhow::Ok((tried && !decided.swap(true, Ordering::SeqCst)).then_some(trial.game))
            })
        });
        let greeted = blame(resident.greet(process, &mut clock));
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
            (Some(game), _) => Presence::OneShot(game),
            (None, Ok(())) => Presence::Resident(resident),
            (None, Err(fault)) => Presence::Failed(resident.dismiss(fault)),
        })
    })
}

fn wait_a_moment(input: Option<OwnedFd>, greeting_over: &AtomicBool) {
    let mut deadline = Instant::now() + MOMENT;
    while Instant::now() < deadline && !greeting_over.load(Ordering::SeqCst) {
        thread::park_timeout(Duration::from_millis(5));
        if input.as_ref().is_some_and(|pipe| rustix::io::ioctl_fionread(pipe) == Ok(0)) {
            deadline = deadline.min(Instant::now() + MOMENT_AFTER_READING);
        }
    }
}

/// Whether the program answers a sample document as a one-shot player of the launcher's game.
fn try_sample(trial: &Arc<Launcher>, decided: Arc<AtomicBool>) -> Result<bool> {
    let Some(dialect) = trial.game.dialect() else { return Ok(false) };
    let mut clock = Clock::start(trial.startup_timeout).called_off_by(decided);
    let output = OneShot::new(trial.clone()).run(dialect.sample().to_string().into(), &mut clock);
    Ok(blame(output)?.is_ok_and(|output| dialect.recognises(&output)))
}
