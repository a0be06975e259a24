//! Decides which games a bot is checked in, and greets it for each.

use std::time::{Duration, Instant};

use dealer_common::{Result, bad_input};
use dealer_games::{SharedGame, fault::Fault};

use super::{
    checklist::Checklist,
    unconfinable::warn_of_unconfinable_code,
    verdict::{Check, Verdict},
};
use crate::{
    bots::{self, Bot, BotContext, Participant, Quorum},
    tournament::Settings,
};

/// An unlimited number of entrants, so that the default table size applies.
const CLASS: usize = usize::MAX;

/// The settings and limits under which a bot is checked.
pub struct Checker<'a> {
    pub settings: &'a Settings,
    pub context: BotContext,
    /// The settings are a tournament's, so no other game or deck is tried. Otherwise the games that
    /// the bot lists in `hello` are checked, unless one is named.
    pub is_for_tournament: bool,
}

/// How a bot answered the handshake for one game.
struct HelloResult {
    game: SharedGame,
    took: Duration,
    fault: Option<Fault>,
}

impl HelloResult {
    fn is_declined(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.cause == "other game")
    }
}

impl Checker<'_> {
    /// Refuses settings that fit no game, before anything is built.
    pub fn check_settings(settings: &Settings) -> Result<()> {
        let named = settings.game.game.clone();
        let fits = |game: &SharedGame| settings.cells(&**game, CLASS).is_ok();
        if named.is_none() && dealer_games::all().iter().any(fits) {
            return Ok(());
        }
        settings.cells(&*named.unwrap_or_else(dealer_games::default_game), CLASS).map(drop)
    }

    pub fn check(&self, mut participant: Participant) -> Result<Verdict> {
        if participant.bot == Bot::Human {
            return Err(bad_input!(
                "only a program can be checked; to play yourself, use `dealer play`"
            ));
        }
        warn_of_unconfinable_code(&participant.bot, &self.context);
        let named = self.settings.game.game.as_ref();
        let mut verdict = Verdict::new(&participant.entrant.name);
        let first = self.greet(&mut participant, named)?;
        let listed = participant.warm.as_ref().and_then(|warm| warm.profile().games.clone());
        if named.is_some() || self.is_for_tournament || (listed.is_none() && !first.is_declined()) {
            self.run_checklist(&mut participant, first, &mut verdict)?;
            return Ok(verdict);
        }

        let mut unfit = None;
        for game in dealer_games::all() {
            if listed.as_ref().is_some_and(|own| !own.iter().any(|name| name == game.name())) {
                continue;
            }
            let greeting = self.greet(&mut participant, Some(&game))?;
            match self.settings.cells(&*game, CLASS) {
                _ if greeting.is_declined() => {}
                Ok(_) => self.run_checklist(&mut participant, greeting, &mut verdict)?,
                Err(error) => unfit = unfit.or(Some(error)),
            }
        }
        if verdict.is_empty() {
            unfit.map_or(Ok(()), Err)?;
            self.run_checklist(&mut participant, first, &mut verdict)?;
        }
        Ok(verdict)
    }

    fn greet(
        &self,
        participant: &mut Participant,
        game: Option<&SharedGame>,
    ) -> Result<HelloResult> {
        participant.warm = None;
        let began = Instant::now();
        let participants = std::slice::from_mut(participant);
        let forbid_notebook = self.settings.forbid_notebook;
        let context = BotContext { forbid_notebook, ..self.context.clone() };
        let (game, mut faults) = bots::handshake(participants, game, Quorum::One, &context)?;
        Ok(HelloResult { game, took: began.elapsed(), fault: faults.pop().flatten() })
    }

    fn run_checklist(
        &self,
        participant: &mut Participant,
        HelloResult { game, took, fault }: HelloResult,
        verdict: &mut Verdict,
    ) -> Result<()> {
        if let Some(fault) = fault {
            verdict.add(game.name(), "not played".to_owned(), vec![Check::failed("hello", fault)]);
            return Ok(());
        }
        let cells = self.settings.cells(&*game, CLASS)?;
        let (alone, monitor) = (std::slice::from_ref(participant), self.context.runtime.monitor());
        bots::check_tables(alone, &*game, &cells, monitor)?;
        let seed = self.settings.game.seed.as_deref().unwrap_or("check");
        let checklist = Checklist::new(game, cells, seed, participant, &self.context)?;
        checklist.complete(took, !self.is_for_tournament, verdict)
    }
}
