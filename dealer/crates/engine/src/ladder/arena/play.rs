//! Plays round after round: so many games for a command, or without end for the site.

use std::{
    collections::HashMap,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use dealer_common::{Error, Event, Result, bad_input, lock, text::count};

use super::{
    building::lock_name,
    round::{Harvest, Round},
    stable::Stable,
    state::Arena,
};
use crate::{
    ladder::{locks::Lock, store::VersionId, time::format_time},
    runner::Unscored,
};

/// How often the site looks for something to do.
const POLL: Duration = Duration::from_millis(100);
/// How long the site waits before it tries again what the host has failed at.
const RETRY: Duration = Duration::from_secs(15);
/// The time between two tables, once every version has its games.
const REST: Duration = Duration::from_secs(5);
/// So that one slow build holds up nobody else's.
const BUILDERS: usize = 2;
/// The ratings are stored this often, or less often if that would take over a tenth of the time.
const RATING: Duration = Duration::from_millis(500);
/// How long a round goes on while another process waits to play.
const TURN: Duration = Duration::from_secs(1);
/// On the site, a change in rank counts from at most this long ago.
const DAY: Duration = Duration::from_secs(24 * 3600);
/// How many of a referee's failures are shown in full.
const SHOWN_FAILURES: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub enum Until {
    Games(u32),
    /// Games that have begun by then are finished.
    Elapsed(Duration),
}

/// How far a call of [`Arena::play`] got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Played {
    pub games: u32,
    pub unscored: Unscored,
    /// How many versions the host could not run.
    pub postponed: usize,
    pub cancelled: bool,
}

struct Session<'a> {
    arena: &'a Arena,
    stable: Stable<'a>,
    /// `None` for the site.
    until: Option<Until>,
    began: Instant,
    played: Played,
    rating_due: Instant,
    rest_until: Instant,
}

impl Arena {
    /// Plays rated games with the versions that work now.
    pub fn play(&self, until: Until) -> Result<Played> {
        if let Some(deadline) = self.ladder.settings()?.passed_deadline() {
            return Err(bad_input!(
                "the standings have been frozen since {}; `dealer ladder set DIR --deadline none` \
                 opens the ladder again",
                format_time(deadline)
            ));
        }
        let mut session = Session::new(self, Some(until))?;
        self.ladder.catch_up()?;
        let mut result = session.check_enough_bots().and_then(|()| self.ladder.reset_changes());
        while result.is_ok() && session.goes_on() {
            result = match session.play_round() {
                Ok(false) => break,
                played => played.map(drop),
            };
        }
        self.monitor().send(Event::ProgressEnded);
        let played = Played { postponed: session.stable.postponed(), ..session.played };
        let finished = session.finish();
        match result {
            Err(Error::Cancelled) => finished.map(|()| Played { cancelled: true, ..played }),
            result => result.and(finished).map(|()| played),
        }
    }

    /// Builds what is queued and plays, until it is cancelled. Trouble is noted, and outlasted.
    pub fn serve(&self) -> Result<()> {
        let (mut session, failed) = (Session::new(self, None)?, Mutex::default());
        thread::scope(|scope| {
            for _ in 0..BUILDERS {
                let builder = thread::Builder::new().name("builder".into());
                let started =
                    builder.spawn_scoped(scope, || self.repeat(&mut || self.build_next(&failed)));
                if let Err(why) = started {
                    let cause = dealer_process::why_not_started(&why);
                    self.note_trouble(&format!("cannot start a thread for builds: {cause}"));
                }
            }
            self.repeat(&mut || session.serve_round());
        });
        session.finish()
    }

    /// `job` says whether it had anything to do.
    fn repeat(&self, job: &mut dyn FnMut() -> Result<bool>) {
        while let Ok(was_busy) = self.outlast(job()) {
            let pause =
                was_busy.map_or(RETRY, |was_busy| if was_busy { Duration::ZERO } else { POLL });
            if self.wait(pause).is_err() {
                return;
            }
        }
    }

    fn wait(&self, time: Duration) -> Result<()> {
        let began = Instant::now();
        while self.monitor().check_cancelled().is_ok() && began.elapsed() < time {
            thread::sleep(POLL);
        }
        self.monitor().check_cancelled()
    }

    /// `failed` says when the host last failed each version.
    fn build_next(&self, failed: &Mutex<HashMap<VersionId, Instant>>) -> Result<bool> {
        lock(failed).retain(|_, since| since.elapsed() < RETRY);
        let mut busy = Vec::new();
        for version in self.ladder.queue()? {
            if lock(failed).contains_key(&version.id) || busy.contains(&version.bot) {
                continue;
            }
            let Some(_lock) = Lock::try_take(self.ladder.dir(), &lock_name(&version.bot))? else {
                busy.push(version.bot);
                continue;
            };
            if let Some(trouble) = self.build(version.id)?.trouble {
                let (bot, number) = (&version.bot, version.number);
                self.note_trouble(&format!(
                    "{bot} (version {number}) waits to be built: {trouble}"
                ));
                lock(failed).insert(version.id, Instant::now());
            }
            return Ok(true);
        }
        Ok(false)
    }
}

impl<'a> Session<'a> {
    fn new(arena: &'a Arena, until: Option<Until>) -> Result<Self> {
        let stable = Stable::new(arena, if until.is_some() { Duration::MAX } else { RETRY })?;
        let (began, played) = (Instant::now(), Played::default());
        Ok(Self { arena, stable, until, began, played, rating_due: began, rest_until: began })
    }

    fn goes_on(&self) -> bool {
        self.played.unscored.gave_up.is_none()
            && self.until.is_none_or(|until| match until {
                Until::Games(games) => self.played.games < games,
                Until::Elapsed(time) => self.began.elapsed() < time,
            })
    }

    /// The index and the seats of each cell that so many versions can fill.
    fn cells_for(&self, versions: usize) -> Vec<(usize, usize)> {
        let cells = self.arena.config.plan.cells.iter().map(|cell| cell.seats).enumerate();
        let mut cells: Vec<_> = cells.filter(|&(_, seats)| seats <= versions).collect();
        let regular = self.arena.ladder.plan().cells.len();
        if cells.len() > 1 {
            cells.retain(|&(index, _)| index < regular);
        }
        cells
    }

    fn check_enough_bots(&self) -> Result<()> {
        let bots = self.arena.ladder.playing()?.len();
        if !self.cells_for(bots).is_empty() {
            return Ok(());
        }
        let seats = self.arena.config.plan.cells.iter().map(|cell| cell.seats).min().unwrap_or(1);
        Err(bad_input!(
            "a game needs {}, but this ladder has {bots} that can play; `dealer ladder add` adds more",
            count(seats, "bot")
        ))
    }

    fn serve_round(&mut self) -> Result<bool> {
        if self.began.elapsed() > DAY {
            self.arena.ladder.reset_changes()?;
            self.began = Instant::now();
        }
        let has_played = self.play_round()?;
        // With nothing to play, the last games should not wait for their ratings.
        if !has_played {
            self.arena.ladder.catch_up()?;
        }
        let unscored = std::mem::take(&mut self.played).unscored;
        match unscored.gave_up {
            Some(when) => Err(Error::Game(format!("the referee failed {when}"))),
            None => Ok(has_played),
        }
    }

    /// The versions that play, or none if no rated game may begin.
    fn lineup(&self) -> Result<Vec<VersionId>> {
        let settings = self.arena.ladder.settings()?;
        let is_closed = settings.is_frozen() || (settings.paused && self.until.is_none());
        if is_closed { Ok(Vec::new()) } else { self.arena.ladder.playing() }
    }

    /// Whether there was anything to play.
    fn play_round(&mut self) -> Result<bool> {
        let (arena, ladder, lineup) = (self.arena, &self.arena.ladder, self.lineup()?);
        self.stable.keep_only(&lineup)?;
        let mut able = lineup.clone();
        able.retain(|&id| !self.stable.is_postponed(id));
        // A benched version is seated, to forfeit, only if there is no table without it.
        let unbenched: Vec<_> =
            able.iter().copied().filter(|&id| !self.stable.is_benched(id)).collect();
        if self.cells_for(unbenched.len()) == self.cells_for(able.len()) {
            able = unbenched;
        }
        let cells = self.cells_for(able.len());
        let is_resting = self.until.is_none()
            && !cells.is_empty()
            && ladder.fewest_games(&able)? >= ladder.settings()?.games_per_bot.into();
        if cells.is_empty() || (is_resting && Instant::now() < self.rest_until) {
            return Ok(false);
        }

        let _lock = Lock::take_round(ladder.dir(), arena.monitor())?;
        ladder.choose_anchors()?;
        let (contenders, pairs) = ladder.contenders(&able)?;
        // Planning takes time in proportion to the pairs, so a round grows with them.
        let size = (8 * able.len()).max(pairs / 8).max(300);
        let most = match self.until {
            Some(Until::Games(games)) => size.min((games - self.played.games) as usize),
            _ if is_resting => cells[0].1,
            _ => size,
        };
        let began = Instant::now();
        let mut harvest = Harvest::default();
        let round = Round::plan(arena, &contenders, &cells, most)?;
        let (mut played, mut rating_due) = (self.played, self.rating_due);
        let result = round.play(&self.stable, &mut harvest, &mut |harvest| {
            self.keep(harvest, &mut played, &mut rating_due)?;
            let is_in_time =
                !matches!(self.until, Some(Until::Elapsed(time)) if self.began.elapsed() >= time);
            let must_yield = began.elapsed() > TURN && Lock::is_round_wanted(ladder.dir());
            Ok(is_in_time
                && !must_yield
                && played.unscored.gave_up.is_none()
                && self.lineup()? == lineup)
        });
        // The site holds on to finished games until the disk has room for them.
        while self.until.is_none() && !harvest.records.is_empty() {
            if arena.outlast(self.keep(&mut harvest, &mut played, &mut rating_due))?.is_none() {
                arena.wait(TURN)?;
            }
        }
        (self.played, self.rating_due, self.rest_until) =
            (played, rating_due, Instant::now() + REST);
        result.map(|()| true)
    }

    /// Stores finished games, and the ratings when they are due.
    fn keep(
        &self,
        harvest: &mut Harvest,
        played: &mut Played,
        rating_due: &mut Instant,
    ) -> Result<()> {
        let (arena, records) = (self.arena, &mut harvest.records);
        if !records.is_empty() {
            arena.ladder.record(records)?;
            played.games += records.drain(..).count() as u32;
        }
        for (number, why) in harvest.failures.drain(..) {
            played.unscored.add(number, played.games, self.stable.jobs);
            if played.unscored.games <= SHOWN_FAILURES {
                arena.note_trouble(&format!("a game is not scored: {why}"));
            }
        }
        if let Some(Until::Games(total)) = self.until {
            let (done, total) = (played.games.into(), total.into());
            arena.monitor().send(Event::Progress { done, total, message: "" });
        }
        let began = Instant::now();
        if began >= *rating_due {
            arena.ladder.rate().and_then(|()| arena.save_logs())?;
            *rating_due = Instant::now() + RATING.max(began.elapsed() * 10);
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        let arena = self.arena;
        // Bots may write to their logs as they exit.
        drop(self);
        arena.context.runtime.end_strays();
        arena.ladder.rate().and_then(|()| arena.save_logs())
    }
}
