//! A game whose rules are in a referee, and the referee's processes.

use std::{
    any::Any,
    collections::BTreeSet,
    ops::RangeInclusive,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
    time::Duration,
};

use crate::referee::process::{GRACE, Process};
use dealer_common::{Error, Result, bad_input, lock, text::printable};
use dealer_games::{
    Game, Referee, RuleInfo, Rules, Setup,
    arrays::{Encoder, OutsideEncoder},
    drills::Drills,
    outside::{self, AnyGame, Lapse, Link, Mistake, OutsideReferee, Settings},
    seed::{Purpose, Seed, SeededRng},
};
use dealer_process::{Clock, Runtime};
use dealer_protocol::{VERSION, referee::Description};

use super::source::{Launch, Source};

/// Starting takes longer than a step, so `hello` is given at least this time.
const MIN_STARTUP: Duration = Duration::from_secs(2);

pub struct RefereeGame {
    pub description: Description,
    pub pool: Arc<Pool>,
    drills: AnyGame,
    encoder: Option<OutsideEncoder>,
    /// See [`KeptReferee::is_told_of_stand_ins`](dealer_results::KeptReferee).
    pub is_told_of_stand_ins: bool,
    /// The settings that the referee has accepted. `None` in a run that has been checked before.
    accepted: Option<Mutex<Vec<Accepted>>>,
}

/// Settings, with the round limit that the referee asks for under them.
type Accepted = (Settings, Option<u32>);

/// The referee's processes that are between games.
pub struct Pool {
    idle: Mutex<Vec<(ThreadId, Process)>>,
    pub source: Source,
    pub timeout_ms: Option<u32>,
    runtime: Runtime,
    /// The referee's program, which is built when it is first needed.
    program: Mutex<Option<Launch>>,
    /// What the referee has done. This is recorded only while it is being checked.
    pub watch: Option<Mutex<Watch>>,
}

/// Each line that a referee was sent, with its answer.
pub type Transcript = Vec<(Vec<u8>, Vec<u8>)>;

/// What a referee has been seen to do.
#[derive(Default)]
pub struct Watch {
    pub transcript: Transcript,
    pub lapses: BTreeSet<Lapse>,
    pub mistake: Option<Mistake>,
}

pub fn is_outside(game: &dyn Game) -> bool {
    RefereeGame::of(game).is_some()
}

pub fn is_kaggles(game: &dyn Game) -> bool {
    RefereeGame::of(game).is_some_and(|game| game.pool.source.given.starts_with("kaggle:"))
}

/// The referee's files, which confined bots must not read.
pub fn files_of(game: &dyn Game) -> Vec<PathBuf> {
    let paths = RefereeGame::of(game).into_iter().flat_map(|game| game.pool.source.paths());
    paths.map(PathBuf::from).collect()
}

impl RefereeGame {
    pub fn start(runtime: &Runtime, source: Source, timeout_ms: Option<u32>) -> Result<Self> {
        Self::greet(Arc::new(Pool::new(runtime, source, timeout_ms)))
    }

    pub fn greet(pool: Arc<Pool>) -> Result<Self> {
        let (mut lease, description) = pool.start()?;
        lease.release();
        Ok(Self { accepted: Some(Mutex::default()), ..Self::known(pool, description, true) })
    }

    /// Makes a game from a recorded answer to `hello`, without starting the referee.
    pub fn known(pool: Arc<Pool>, description: Description, is_told_of_stand_ins: bool) -> Self {
        let drills = AnyGame(description.name.clone());
        let encoder = description.actions.as_deref().map(OutsideEncoder::new);
        Self { drills, encoder, description, pool, is_told_of_stand_ins, accepted: None }
    }

    pub fn of(game: &dyn Game) -> Option<&Self> {
        (game as &dyn Any).downcast_ref()
    }

    /// Begins a game, to see if the referee refuses the settings. The process is then ended, since a
    /// referee need not expect a new game in the middle of one. Gives the round limit that the
    /// referee asks for under these settings, if it does.
    pub fn try_settings(&self, settings: &Arc<Settings>) -> Result<Option<u32>> {
        let deal = outside::deal(&mut Seed::new("settings").rng(Purpose::Deal, 0));
        let link = Box::new(self.pool.lease()?);
        Ok(OutsideReferee::begin(link, settings.clone(), &deal)?.own_max_rounds())
    }

    /// Works like [`Self::try_settings`], but tries the same settings only once.
    fn accept(&self, settings: &Settings) -> Result<Option<u32>> {
        let Some(accepted) = &self.accepted else { return Ok(None) };
        if let Some((_, limit)) = lock(accepted).iter().find(|(known, _)| known == settings) {
            return Ok(*limit);
        }
        let limit = match self.try_settings(&Arc::new(settings.clone())) {
            // If a real game fails too, that is reported with a command that repeats it.
            Err(Error::Game(_)) => None,
            tried => tried?,
        };
        lock(accepted).push((settings.clone(), limit));
        Ok(limit)
    }
}

impl Game for RefereeGame {
    fn name(&self) -> &str {
        &self.description.name
    }

    fn summary(&self) -> &str {
        self.description.summary.as_deref().unwrap_or_default()
    }

    fn set_up(
        &self,
        seats: usize,
        rules: &Rules,
        max_rounds: Option<u32>,
    ) -> Result<Arc<dyn Setup>> {
        let mut settings = Settings::new(&self.description, seats, rules, max_rounds)?;
        settings.marks_stand_ins = self.is_told_of_stand_ins;
        let own_limit = self.accept(&settings)?;
        settings.max_rounds = max_rounds.or(own_limit).or(settings.max_rounds);
        Ok(Arc::new(RefereeSetup { pool: self.pool.clone(), settings: Arc::new(settings) }))
    }

    fn seats(&self) -> Option<RangeInclusive<usize>> {
        Some(self.description.min_seats..=self.description.max_seats)
    }

    fn sides(&self) -> Option<Vec<Vec<usize>>> {
        self.description.sides.clone()
    }

    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        Some(Box::new(self.encoder.clone()?))
    }

    fn description(&self) -> Option<&str> {
        self.description.description.as_deref()
    }

    fn rules(&self) -> Vec<RuleInfo> {
        outside::rule_infos(&self.description)
    }

    fn drills(&self) -> &dyn Drills {
        &self.drills
    }
}

struct RefereeSetup {
    pool: Arc<Pool>,
    settings: Arc<Settings>,
}

impl Setup for RefereeSetup {
    fn max_rounds(&self) -> u32 {
        self.settings.last_round()
    }

    fn chosen_max_rounds(&self) -> Option<u32> {
        self.settings.max_rounds
    }

    fn rules(&self) -> Rules {
        self.settings.rules.clone()
    }

    fn with_sides(&self, sides: &[Vec<usize>]) -> Option<Arc<dyn Setup>> {
        let settings = Settings { sides: Some(sides.to_vec()), ..(*self.settings).clone() };
        Some(Arc::new(Self { pool: self.pool.clone(), settings: Arc::new(settings) }))
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        outside::deal(rng)
    }

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        match OutsideReferee::begin(Box::new(self.pool.lease()?), self.settings.clone(), deal) {
            Ok(referee) => Ok(Box::new(referee)),
            // These settings were accepted before, so this is a failure of one game.
            Err(Error::Input(why)) => Err(Error::Game(why)),
            Err(error) => Err(error),
        }
    }
}

impl Pool {
    pub fn new(runtime: &Runtime, source: Source, timeout_ms: Option<u32>) -> Self {
        let (idle, program) = Default::default();
        Self { idle, source, timeout_ms, runtime: runtime.clone(), program, watch: None }
    }

    fn timeout(&self) -> Option<Duration> {
        self.timeout_ms.map(|limit| Duration::from_millis(limit.into()))
    }

    /// An idle process, if possible the one that this thread used last, or else a new one.
    pub fn lease(self: &Arc<Self>) -> Result<Lease> {
        let (mut idle, own) = (lock(&self.idle), thread::current().id());
        let place = idle.iter().position(|(user, _)| *user == own).or(idle.len().checked_sub(1));
        let process = place.map(|place| idle.swap_remove(place).1);
        drop(idle);
        match process {
            Some(process) => Ok(Lease { process: Some(process), pool: self.clone() }),
            None => Ok(self.start()?.0),
        }
    }

    /// Starts a process, and says `hello`.
    pub fn start(self: &Arc<Self>) -> Result<(Lease, Description)> {
        let launch = match &mut *lock(&self.program) {
            Some(built) => built.clone(),
            unbuilt => unbuilt.insert(self.source.launch(&self.runtime)?).clone(),
        };
        let mut lease = Lease { process: Some(Process::spawn(&launch)?), pool: self.clone() };
        let hello = format!("{{\"type\":\"hello\",\"protocol\":{VERSION}}}\n");
        let limit = self.timeout().map(|limit| limit.max(MIN_STARTUP));
        let answer = lease.exchange_within(hello.as_bytes(), limit)?;
        if let Some(why) = outside::read_refusal(answer) {
            return Err(bad_input!("{}", printable(&why)));
        }
        let description =
            outside::read_description(answer).map_err(|mistake| lease.reject(mistake))?;
        Ok((lease, description))
    }

    /// Closes the input of each idle process, and says whether all of them exit in `time`.
    pub fn retire(&self, time: Duration) -> bool {
        let mut idle = std::mem::take(&mut *lock(&self.idle));
        idle.iter_mut().for_each(|(_, process)| process.close_input());
        let mut clock = Clock::strict(time);
        idle.iter().all(|(_, process)| process.exits(&mut clock))
    }

    pub fn watch(&self, note: impl FnOnce(&mut Watch)) {
        if let Some(watch) = &self.watch {
            note(&mut lock(watch));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.retire(GRACE);
    }
}

/// A process that is judging a game. Unless it is released, it ends when this is dropped.
pub struct Lease {
    process: Option<Process>,
    pool: Arc<Pool>,
}

impl Lease {
    fn exchange_within(&mut self, line: &[u8], limit: Option<Duration>) -> Result<&[u8]> {
        let process = self.process.as_mut().ok_or_else(gone)?;
        if let Err(mistake) = process.exchange(line, limit)? {
            return Err(self.reject(mistake));
        }
        Ok(&self.process.as_ref().ok_or_else(gone)?.answer)
    }
}

fn gone() -> Error {
    Error::Game("the referee has been stopped".to_owned())
}

impl Link for Lease {
    fn exchange(&mut self, line: &[u8]) -> Result<&[u8]> {
        self.exchange_within(line, self.pool.timeout())?;
        let answer = &self.process.as_ref().ok_or_else(gone)?.answer;
        self.pool.watch(|watch| watch.transcript.push((line.to_vec(), answer.clone())));
        Ok(answer)
    }

    fn reject(&mut self, mistake: Mistake) -> Error {
        let error = self.process.take().map_or_else(gone, |process| process.fail(&mistake));
        self.pool.watch(|watch| watch.mistake = Some(mistake));
        error
    }

    fn release(&mut self) {
        lock(&self.pool.idle).extend(self.process.take().map(|it| (thread::current().id(), it)));
    }

    fn note(&mut self, lapse: Lapse) {
        self.pool.watch(|watch| watch.lapses.extend([lapse]));
    }
}
