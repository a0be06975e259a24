//! `dealer check-referee`: plays a referee's game, and says what is wrong with the referee.

mod lineup;
mod repeats;
mod seats;
mod trials;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use dealer_common::{
    Error, Event, Result, bad_input,
    text::{count, count_range, list, printable_lines},
};
use dealer_games::{
    Game, SharedGame,
    fault::evidence_line,
    outside::{Lapse, Mistake},
};
use dealer_protocol::referee::{Ask, Step};
use dealer_results::{Cell, Record};
use serde_json::Value;

use self::{lineup::Lineup, seats::SeatAdvantage};
use super::verdict::{Check, Status, Verdict};
use crate::{
    bots::{self, BotContext, Participant},
    options::GameOptions,
    referee::{GameFinder, Pool, RefereeGame, Transcript, not_found},
};

/// The most bytes of conversation that are kept in order to be sent to the referee again.
const KEPT_BYTES: usize = 64 << 20;
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

pub struct RefereeCheck<'a> {
    pub referee: &'a str,
    pub finder: GameFinder<'a>,
    /// The game's options. Their `game` field is not used.
    pub options: GameOptions,
    /// The numbers of seats to try. If it is empty, the smallest number and a larger one are tried.
    pub seats: Vec<usize>,
    /// How many games are played for each number of seats.
    pub games: u32,
    /// The bots that play. If it is empty, `builtin:random` plays.
    pub bots: Vec<String>,
    pub context: BotContext,
}

pub struct RefereeVerdict {
    pub verdict: Verdict,
    advantages: Vec<SeatAdvantage>,
}

impl RefereeVerdict {
    pub fn json(&self) -> Value {
        let mut document = self.verdict.json();
        if let Some(fields) = document.as_object_mut() {
            let name = fields.remove("bot").unwrap_or_default();
            fields.insert("referee".into(), name);
            fields.insert(
                "seats".into(),
                self.advantages.iter().flat_map(SeatAdvantage::json).collect(),
            );
        }
        document
    }
}

/// A check in progress.
struct Session<'a> {
    settings: &'a RefereeCheck<'a>,
    pool: Arc<Pool>,
    checks: Vec<Check>,
    advantages: Vec<SeatAdvantage>,
    /// The ordinary games, in the order in which one process judged them.
    transcripts: Vec<Transcript>,
    /// Whether some request did not list the legal moves.
    has_free_moves: bool,
    has_defaults: bool,
    /// The name of the check in progress, and a description of the circumstances to report if it
    /// fails.
    trial: (&'static str, String),
    name: String,
    conditions: String,
}

impl RefereeCheck<'_> {
    pub fn check(&self) -> Result<RefereeVerdict> {
        if dealer_games::find(self.referee).is_ok() {
            return Err(bad_input!("{} is a built-in game; name a referee's file", self.referee));
        }
        let mut pool = self.finder.pool(self.referee)?.ok_or_else(|| not_found(self.referee))?;
        pool.watch = Some(Mutex::default());
        let mut session = Session {
            settings: self,
            pool: Arc::new(pool),
            checks: Vec::new(),
            advantages: Vec::new(),
            transcripts: Vec::new(),
            has_free_moves: false,
            has_defaults: false,
            trial: ("hello", String::new()),
            name: "its game".to_owned(),
            conditions: "not played".to_owned(),
        };
        let finished = session.run();
        self.context.runtime.monitor().send(Event::ProgressEnded);
        match finished {
            Err(Error::Game(why)) => session.note_failure(&why),
            other => other?,
        }
        let mut verdict = Verdict::new(&dealer_common::text::printable(self.referee));
        verdict.add(&session.name, session.conditions, session.checks);
        Ok(RefereeVerdict { verdict, advantages: session.advantages })
    }

    fn cells(&self, game: &RefereeGame) -> Result<Vec<Cell>> {
        let (fewest, most) = (game.description.min_seats, game.description.max_seats);
        let of_sides = self.options.seats_of_sides(game);
        let rules = self.options.rules_for(game)?;
        // A game may leave out a size between its fewest and most seats, as one for pairs does.
        let is_taken = |&seats: &usize| {
            seats <= most && !matches!(self.options.cell(game, seats, &rules), Err(Error::Input(_)))
        };
        let larger =
            || [2, 1, 3].map(|more| fewest.saturating_add(more)).into_iter().find(is_taken);
        let mut seats = match (&self.seats[..], self.bots.len()) {
            ([], _) if of_sides.is_some() => Vec::from_iter(of_sides),
            ([], 0 | 1) => [fewest].into_iter().chain(larger()).collect(),
            ([], bots) => vec![bots.clamp(fewest, most)],
            (given, _) => given.to_vec(),
        };
        seats.dedup();
        seats.into_iter().map(|seats| self.options.cell(game, seats, &rules)).collect()
    }
}

impl Session<'_> {
    /// Runs every check. An [`Error::Game`] means that the check in progress has failed.
    fn run(&mut self) -> Result<()> {
        let settings = self.settings;
        let game = RefereeGame::greet(self.pool.clone())?;
        let cells = settings.cells(&game)?;
        self.name = game.name().to_owned();
        let seats = count_range(game.description.min_seats..=game.description.max_seats, "seat");
        self.pass(format!("{seats}, {}", count(game.rules().len(), "rule")));

        let game: SharedGame = Arc::new(game);
        let random = ["builtin:random".to_owned()];
        let specs = if settings.bots.is_empty() { &random[..] } else { &settings.bots };
        let bots: Vec<Participant> = bots::resolve_all(specs, &*game, &settings.context)?;
        let seed = settings.options.seed.as_deref().unwrap_or("check");
        let lineup = |cell: &Cell| Lineup::new(&game, cell.clone(), seed, &bots, &settings.context);
        let mut lineups: Vec<Lineup> = cells.iter().map(lineup).collect::<Result<_>>()?;
        let mut cut_short = lineup(&Cell { max_rounds: Some(1), ..cells[0].clone() });
        let (seats, names) =
            (cells.iter().map(|it| it.seats), bots.iter().map(|it| &it.entrant.name));
        self.conditions = format!("{} seats; played by {}", list(seats), list(names));

        self.play_ordinary_games(&mut lineups)?;
        self.try_repeating()?;
        match &mut cut_short {
            Ok(lineup) => self.try_stopping(lineup)?,
            // A referee may refuse so short a game.
            Err(Error::Input(_)) => {}
            Err(_) => return cut_short.map(drop),
        }
        self.try_forfeits(&mut lineups)?;
        self.try_defaults(&mut lineups[0])?;
        self.try_nonsense(&mut lineups[0])?;
        self.judge_fields();

        self.trial = ("end of input", String::new());
        if self.pool.retire(EXIT_TIMEOUT) {
            self.pass("it exited");
        } else {
            self.warn("it did not exit when its input ended", "exit at the end of input");
        }
        self.checks.push(Check::new("a clean stdout", Status::Passed, "nothing but answers"));
        self.checks.extend(self.advantages.iter().map(SeatAdvantage::check));
        Ok(())
    }

    fn play_ordinary_games(&mut self, lineups: &mut [Lineup]) -> Result<()> {
        let (mut played, mut stopped, mut faults, mut kept_bytes) = (0u64, 0, Vec::new(), 0);
        let total = u64::from(self.settings.games) * lineups.len() as u64;
        for lineup in lineups {
            let mut advantage = SeatAdvantage::new(lineup.seats());
            for number in 1..=self.settings.games {
                let progress = Event::Progress { done: played, total, message: "" };
                self.settings.context.runtime.monitor().send(progress);
                self.trial = (
                    "whole games",
                    format!("in game {number}, with {}", count(lineup.seats(), "seat")),
                );
                let (record, transcript) = self.play(lineup, number, None)?;
                played += 1;
                stopped += u64::from(
                    transcript.iter().any(|(sent, _)| sent.starts_with(br#"{"type":"stop""#)),
                );
                advantage.add(&record);
                faults.extend(record.faults.into_iter().take(1).map(|it| it.fault));
                kept_bytes +=
                    transcript.iter().map(|(sent, got)| sent.len() + got.len()).sum::<usize>();
                if kept_bytes < KEPT_BYTES || self.transcripts.is_empty() {
                    self.has_free_moves =
                        self.has_free_moves || has_ask(&transcript, |ask| ask.legal.is_none());
                    self.has_defaults =
                        self.has_defaults || has_ask(&transcript, |ask| ask.default.is_some());
                    self.transcripts.push(transcript);
                }
            }
            self.advantages.push(advantage);
        }
        match faults.first() {
            None => self.pass(format!("{} played to the end", count(played, "game"))),
            Some(_) if self.has_free_moves && self.settings.bots.is_empty() => self.warn(
                "some requests list no `legal` moves, so builtin:random forfeits there",
                "name bots after the referee, to have whole games checked",
            ),
            Some(first) => {
                let games = count(faults.len(), "game");
                let detail = format!("a bot forfeited {games}, first by {first}");
                self.checks.push(Check::new(self.trial.0, Status::Warning, detail));
            }
        }

        self.trial = ("an end", String::new());
        match stopped {
            0 => self.pass("every game ended by itself"),
            _ => self
                .pass(format!("{stopped} of {played} games ran to the round limit that was set")),
        }
        Ok(())
    }

    fn play(
        &self,
        lineup: &mut Lineup,
        number: u32,
        mischief: Option<lineup::Mischief>,
    ) -> Result<(Record, Transcript)> {
        self.pool.watch(|watch| (watch.transcript, watch.mistake) = (Vec::new(), None));
        let record = lineup.play(number, mischief)?;
        let mut transcript = Vec::new();
        self.pool.watch(|watch| transcript = std::mem::take(&mut watch.transcript));
        Ok((record, transcript))
    }

    fn lapses(&self) -> Vec<Lapse> {
        let mut lapses = Vec::new();
        self.pool.watch(|watch| lapses.extend(&watch.lapses));
        lapses
    }

    fn judge_fields(&mut self) {
        self.trial = ("its own fields", String::new());
        let name = |lapse| match lapse {
            Lapse::ReservedField(name) => Some(format!("`{name}`")),
            Lapse::AskedForfeiter => None,
        };
        let reserved: Vec<String> = self.lapses().into_iter().filter_map(name).collect();
        if reserved.is_empty() {
            return self.pass("none has a name that the dealer uses");
        }
        let what =
            format!("bots never see its {}, since the dealer writes that itself", list(reserved));
        self.warn(&what, "give the field another name; `legal` goes beside `message`, not in it");
    }

    /// Records a failed check. It is named after the referee's mistake if that is more specific
    /// than the check in progress.
    fn note_failure(&mut self, why: &str) {
        let (mut name, circumstances) = self.trial.clone();
        self.pool.watch(|watch| match watch.mistake {
            Some(Mistake::Chatter) => name = "a clean stdout",
            Some(Mistake::Unflushed) => name = "flushing",
            Some(Mistake::IgnoredStop | Mistake::Endless) => name = "an end",
            _ => {}
        });
        let comma = if circumstances.is_empty() { "" } else { ", " };
        let detail = printable_lines(&format!("{circumstances}{comma}{why}"));
        self.checks.push(Check::new(name, Status::Failed, detail));
        self.checks.push(Check::new("the rest", Status::Skipped, "not reached; fix this first"));
    }

    fn pass(&mut self, detail: impl Into<String>) {
        self.checks.push(Check::new(self.trial.0, Status::Passed, detail));
    }

    fn warn(&mut self, what: &str, fix: &str) {
        self.checks.push(Check::warning(self.trial.0, what, fix, vec![]));
    }

    fn fail(&mut self, what: &str, fix: &str) {
        let detail = what.to_owned() + &evidence_line("mend", fix);
        self.checks.push(Check::new(self.trial.0, Status::Failed, detail));
    }
}

fn has_ask(transcript: &Transcript, is_wanted: fn(&Ask) -> bool) -> bool {
    let mut steps =
        transcript.iter().filter_map(|(_, got)| serde_json::from_slice::<Step>(got).ok());
    steps.any(|step| step.ask.iter().any(is_wanted))
}
