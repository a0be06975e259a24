//! The drills that a bot is taken through in one game, in order.

mod trials;

use std::{sync::Arc, time::Duration};

use anyhow::Result;

use super::{
    drill::{Company, Drill, Ground},
    findings::{self, Incident, not_reached},
    probe::{Novelty, Probe, Subject},
    verdict::{Status, Verdict},
};
use crate::{
    bots::{self, Bot, Conditions, Contender},
    console::Progress,
    fault::{Fault, Kind},
    games::{
        Game,
        drills::{SentAs, Situation},
    },
    journal::{Cell, Play},
    players::{Log, OneShot},
    text::{count, last_lines, list},
};

/// Of a larger grid, so many cells are played, from the smallest to the largest.
const MOST_CELLS: usize = 8;
/// About as many are dealt, beside one for each cell.
const USUAL_GAMES: usize = 12;
/// Games added in the hope that the rarest situations arise.
const FURTHER_GAMES: usize = 12;
/// Each one costs the whole limit.
const MOST_TIMEOUTS: usize = 3;
const PARTING_LINES: usize = 6;
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Course<'a> {
    ground: Ground<'a>,
    /// Smallest first.
    cells: Vec<Cell>,
    probe: Probe,
    log: Arc<Log>,
    is_one_shot: bool,
    /// Of ordinary games.
    incidents: Vec<Incident>,
    /// A fault that a new process did not repeat.
    stale_fault: Option<Fault>,
    has_played_twice: bool,
    /// The end of its log, in the first game for which it had to be started again.
    parting_words: Option<Vec<String>>,
    games: u32,
    timeouts: usize,
    recording: Option<Vec<u8>>,
    progress: Option<Progress>,
}

impl<'a> Course<'a> {
    pub fn new(
        game: &'static dyn Game,
        mut cells: Vec<Cell>,
        seed: &'a str,
        contender: &mut Contender,
        conditions: &Conditions<'a>,
    ) -> Result<Self> {
        let log = contender.log.clone();
        let subject = match (contender.warm.take(), &contender.bot) {
            (Some(resident), _) => Subject::Resident(resident),
            (_, Bot::Builtin(name)) => Subject::Other(Box::new(bots::builtin(game, name, name)?)),
            (_, Bot::OneShot(program)) => {
                Subject::Other(Box::new(OneShot::new(conditions.launcher(program, &log, game))))
            }
            _ => anyhow::bail!("{} has not answered the roll call", log.name()),
        };
        let is_one_shot = matches!(contender.bot, Bot::OneShot(_));
        cells.sort_by_key(|cell| (cell.max_rounds, cell.seats));
        let progress = Progress::show(0, (USUAL_GAMES + cells.len().min(MOST_CELLS)) as u64);
        Ok(Self {
            ground: Ground { game, seed, limits: conditions.limits },
            cells,
            probe: Probe::new(subject, situations(game, is_one_shot)),
            log,
            is_one_shot,
            incidents: Vec::new(),
            stale_fault: None,
            has_played_twice: false,
            parting_words: None,
            games: 0,
            timeouts: 0,
            recording: None,
            progress,
        })
    }

    /// `greeting` is how long the bot took to start and answer `hello`.
    pub fn complete(mut self, greeting: Duration, verdict: &mut Verdict) -> Result<()> {
        let Ground { game, limits, .. } = self.ground;
        self.play_ordinary_games()?;
        let mut later = self.try_unusual_games()?;
        later.push(self.try_repeating()?);
        let mut checks = Vec::new();
        if self.probe.is_resident() {
            let limit = limits.startup_timeout();
            checks.push(findings::timing("hello", greeting, "to start and reply", limit));
            later.push(self.try_ending_input()?);
            later.push(self.judge_stdout());
            later.insert(0, self.judge_second_game());
        }
        checks.extend(findings::situations(&self.probe, &self.incidents));
        checks.extend(later);
        checks.push(match &self.probe.slowest {
            Some((took, kind)) => {
                findings::timing("slowest reply", *took, &format!("for `{kind}`"), limits.timeout())
            }
            None => not_reached("slowest reply"),
        });
        verdict.add(game.name(), self.conditions(), checks);
        verdict.recording = verdict.recording.take().or(self.recording);
        Ok(())
    }

    fn conditions(&self) -> String {
        let mut seats: Vec<usize> = self.cells.iter().map(|cell| cell.seats).collect();
        seats.sort_unstable();
        seats.dedup();
        let noun = if seats == [1] { "seat" } else { "seats" };
        let mut parts = vec![count(self.games, "game"), format!("{} {noun}", list(seats))];
        if self.cells.len() > 1 {
            parts.push(format!("{} of {} settings", self.sample().len(), self.cells.len()));
        }
        parts.extend(self.is_one_shot.then(|| "as a one-shot player".to_owned()));
        parts.extend(self.ground.limits.sandbox.is_some().then(|| "in the sandbox".to_owned()));
        parts.join("; ")
    }

    fn sample(&self) -> Vec<Cell> {
        let (all, wanted) = (self.cells.len(), self.cells.len().min(MOST_CELLS));
        (0..wanted).map(|step| self.cells[step * (all - 1) / (wanted - 1).max(1)].clone()).collect()
    }

    /// The smallest table at which most can happen.
    fn usual_cell(&self) -> Cell {
        self.cells.iter().find(|cell| cell.seats > 2).unwrap_or(&self.cells[0]).clone()
    }

    /// The bot moves on a seat with each game.
    fn drill(&mut self, cell: &Cell, company: Company) -> Drill {
        let seat = self.games as usize % cell.seats;
        self.progress.iter().for_each(|bar| bar.update(self.games.into(), String::new()));
        self.games += 1;
        Drill { cell: cell.clone(), number: self.games, seat, company, novelty: Novelty::None }
    }

    fn play_ordinary_games(&mut self) -> Result<()> {
        let usual = self.usual_cell();
        let companies = [Company::Builtin(0), Company::Builtin(1), Company::Oddballs];
        for company in companies.into_iter().chain([Company::Quitter, Company::Absentee]) {
            let drill = self.drill(&usual, company);
            self.play_ordinary(&drill)?;
        }
        // The rounds run out: before the last seat's first turn, and after everyone's.
        for rounds in [1, usual.seats as u32] {
            let cell = Cell { max_rounds: Some(rounds), ..usual.clone() };
            let drill = Drill { seat: usual.seats - 1, ..self.drill(&cell, Company::Builtin(0)) };
            self.play_ordinary(&drill)?;
        }
        for cell in self.sample().into_iter().filter(|cell| *cell != usual) {
            let drill = self.drill(&cell, Company::Builtin(1));
            self.play_ordinary(&drill)?;
        }
        for company in [Company::Builtin(0), Company::Oddballs].repeat(FURTHER_GAMES / 2) {
            let checks = findings::situations(&self.probe, &self.incidents);
            if !self.incidents.is_empty() || checks.iter().all(|it| it.status != Status::Skipped) {
                break;
            }
            let drill = self.drill(&usual, company);
            self.play_ordinary(&drill)?;
        }
        Ok(())
    }

    fn play_ordinary(&mut self, drill: &Drill) -> Result<Option<Play>> {
        Ok(self.play(drill)?.and_then(|played| played.map_err(|i| self.incidents.push(i)).ok()))
    }

    /// `None` if the game tells nothing about what the drill was meant to try.
    fn play(&mut self, drill: &Drill) -> Result<Option<Result<Play, Incident>>> {
        if self.timeouts >= MOST_TIMEOUTS {
            return Ok(None);
        }
        if self.ground.limits.fresh && self.probe.games_in_process > 0 {
            self.probe.hang_up(PATIENCE / 4)?;
        }
        let is_reused = self.probe.is_resident() && self.probe.games_in_process > 0;
        let played = self.ground.play(drill, &mut self.probe)?;
        let written = self.log.take();
        if self.probe.was_restarted && self.parting_words.is_none() {
            self.parting_words =
                Some(last_lines(&String::from_utf8_lossy(&written), PARTING_LINES));
        }
        let fault = match played {
            Ok(play) => {
                self.has_played_twice |= is_reused;
                return Ok(Some(Ok(play)));
            }
            Err(fault) => fault,
        };
        self.timeouts += usize::from(fault.kind == Kind::Timeout);
        self.recording.get_or_insert_with(|| self.probe.recording.clone());
        let incident = Incident { fault, suspects: self.probe.suspects.clone() };
        let is_known = incident.is_among(&self.incidents, &self.probe.survived);
        if !is_reused || is_known || findings::is_extra_reply(&incident.fault) {
            return Ok(Some(Err(incident)));
        }
        // The fault has ended that process, so this shows whether earlier games were the cause.
        let again = self.play(drill)?;
        if let Some(Ok(_)) = again {
            self.stale_fault.get_or_insert(incident.fault);
            return Ok(again);
        }
        Ok(again.or(Some(Err(incident))))
    }
}

/// Those that this kind of player can meet.
fn situations(game: &dyn Game, is_one_shot: bool) -> Vec<Situation> {
    let mut all = vec![Situation::new("a new game", "game_start", SentAs::Notice)];
    all.extend(game.situations());
    all.push(
        Situation::new("an opponent's exit", "player_exit", SentAs::Notice)
            .with("the reason `forfeit`", |notice| notice["reason"] == "forfeit"),
    );
    if is_one_shot && game.dialect().is_some() {
        all.retain(|situation| situation.sent_as != SentAs::Notice);
    }
    all
}
