//! One running worker, and what it has been sent.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, OnceLock},
    time::{Duration, Instant},
};

use dealer_common::{lock, text::excerpt};
use dealer_process::{Input, Log};
use dealer_results::PlayedOn;

use super::{
    messages::{BotSource, Hello, RunId, RunSettings, ToWorker, VERSION, line},
    packing::{PackedBot, Parcel},
    speed,
};

/// How long a worker gets no games of an entrant that it could not build or greet, and of one for
/// which it was short of something.
const LONG_PAUSE: Duration = Duration::from_secs(600);
const SHORT_PAUSE: Duration = Duration::from_secs(5);

pub struct Link {
    /// Its place among the workers.
    pub member: usize,
    pub identity: PlayedOn,
    pub slots: usize,
    /// Why it plays no more, once that is so.
    pub end: OnceLock<End>,
    input: Input,
    known: Mutex<Known>,
}

#[derive(Clone)]
pub enum End {
    /// It has died or hung, and may well work when it is started again.
    Lost(String),
    /// It must not play.
    Refused(String),
}

#[derive(Default)]
struct Known {
    files: HashSet<String>,
    runs: HashMap<RunId, KnownRun>,
}

#[derive(Default)]
struct KnownRun {
    bots: HashMap<usize, (BotSource, Arc<Log>)>,
    /// The entrants that it cannot run, each with the reason and the time of its next chance.
    paused: HashMap<usize, (String, Instant)>,
}

/// Decides whether worker `member` may play. `own_nanoseconds` is this machine's measurement.
pub fn admit(hello: &Hello, member: usize, own_nanoseconds: u64) -> Result<PlayedOn, String> {
    if hello.version != VERSION {
        let version = excerpt(hello.version.as_bytes(), 40);
        return Err(format!(
            "its dealer has version {version}, and this one {VERSION}; install the same one there, \
             and name it with --worker-dealer"
        ));
    }
    let (speed, clock_scale) = speed::compare(own_nanoseconds, hello.nanoseconds)?;
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "-_.".contains(*letter);
    let host: String = hello.host.chars().filter(is_plain).take(64).collect();
    Ok(PlayedOn { name: format!("{host}#{}", member + 1), speed, clock_scale })
}

impl Link {
    pub fn new(member: usize, identity: PlayedOn, slots: usize, input: Input) -> Self {
        Self { member, identity, slots, end: OnceLock::new(), input, known: Mutex::default() }
    }

    pub fn is_up(&self) -> bool {
        self.end.get().is_none()
    }

    /// Has it ended. The first reason is the one that is shown.
    pub fn refuse(&self, why: String) {
        let _ = self.end.set(End::Refused(why));
    }

    pub fn send(&self, message: &ToWorker) {
        self.input.send(line(message));
    }

    fn send_once(&self, sent: &mut HashSet<String>, parcel: Option<&Parcel>) {
        if let Some(parcel) = parcel.filter(|parcel| sent.insert(parcel.hash.clone())) {
            self.input.send(parcel.line.clone());
        }
    }

    /// Sends the run's settings and its referee's files, unless it has them.
    pub fn open(&self, run: RunId, settings: &RunSettings, referee: Option<&Parcel>) {
        let Known { files, runs } = &mut *lock(&self.known);
        runs.entry(run).or_insert_with(|| {
            self.send_once(files, referee);
            let (mut settings, scale) = (Box::new(settings.clone()), self.identity.clock_scale);
            settings.limits = settings.limits.stretched(scale);
            if let Some(referee) = &mut settings.referee {
                referee.kept.timeout_ms =
                    referee.kept.timeout_ms.map(|it| dealer_results::Limits::stretch(it, scale));
            }
            settings.demand.jobs = Some(self.slots);
            self.send(&ToWorker::Open { run, settings });
            KnownRun::default()
        });
    }

    /// Sends an entrant's bot, unless it has it. What the bot writes there is added to `log`.
    pub fn introduce(&self, run: RunId, entrant: usize, bot: &PackedBot, log: &Arc<Log>) {
        let Known { files, runs } = &mut *lock(&self.known);
        let bots = &mut runs.entry(run).or_default().bots;
        if bots
            .get(&entrant)
            .is_some_and(|known| known.0 == bot.source && Arc::ptr_eq(&known.1, log))
        {
            return;
        }
        self.send_once(files, bot.parcel.as_ref());
        let name = log.name().to_owned();
        self.send(&ToWorker::Bot { run, entrant, name, bot: bot.source.clone() });
        bots.insert(entrant, (bot.source.clone(), log.clone()));
    }

    pub fn log(&self, run: RunId, entrant: usize, text: &str) {
        let known = lock(&self.known);
        if let Some((_, log)) = known.runs.get(&run).and_then(|run| run.bots.get(&entrant)) {
            log.write(text.as_bytes());
        }
    }

    /// Gives it no games of `entrant` for a while.
    pub fn pause(&self, run: RunId, entrant: usize, is_lasting: bool, reason: &str) {
        let mut known = lock(&self.known);
        let run = known.runs.entry(run).or_default();
        let until = Instant::now() + if is_lasting { LONG_PAUSE } else { SHORT_PAUSE };
        run.paused.insert(entrant, (format!("{}: {reason}", self.identity.name), until));
        if is_lasting {
            // The bot is sent again at its next chance, which makes the worker build it again.
            run.bots.remove(&entrant);
        }
    }

    /// The first of `entrants` that it cannot run now, with the reason.
    pub fn objection(&self, run: RunId, entrants: &[usize]) -> Option<(usize, String)> {
        let known = lock(&self.known);
        let paused = &known.runs.get(&run)?.paused;
        entrants.iter().find_map(|&entrant| {
            let (reason, until) = paused.get(&entrant)?;
            (Instant::now() < *until).then(|| (entrant, reason.clone()))
        })
    }

    pub fn has_run(&self, run: RunId) -> bool {
        lock(&self.known).runs.contains_key(&run)
    }

    pub fn forget(&self, run: RunId) {
        lock(&self.known).runs.remove(&run);
    }
}
