//! Tries one bot out: `dealer check` plays it through every situation of a game with the real rules,
//! and [`feed`] sends it a recording.

mod course;
pub mod debugger;
mod drill;
mod feed;
mod findings;
mod probe;
pub mod recording;
mod screen;
mod verdict;

use std::time::{Duration, Instant};

use anyhow::Result;
pub use verdict::Verdict;

use self::{course::Course, verdict::Check};
use crate::{
    bots::{self, Bot, Conditions, Contender, Quorum},
    error::usage,
    fault::Fault,
    games::{GAMES, Game},
    tournament::Settings,
};

/// Enough entrants for the default table.
const CLASS: usize = usize::MAX;

/// What to check a bot under.
pub struct Examination<'a> {
    pub settings: &'a Settings,
    pub conditions: Conditions<'a>,
    /// Where no game is named, those that the bot names in `hello` are checked.
    pub bot_may_choose: bool,
}

/// How a bot answered the roll call for one game.
struct Greeting {
    game: &'static dyn Game,
    took: Duration,
    fault: Option<Fault>,
}

impl Greeting {
    fn is_declined(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.cause == "other game")
    }
}

impl Examination<'_> {
    /// Refuses settings that fit no game, before anything is built.
    pub fn check_settings(settings: &Settings) -> Result<()> {
        let named = settings.game.named_game()?;
        let fits = |game: &&dyn Game| settings.cells(*game, CLASS).is_ok();
        if named.is_none() && GAMES.iter().any(fits) {
            return Ok(());
        }
        settings.cells(named.unwrap_or(GAMES[0]), CLASS).map(drop)
    }

    pub fn examine(&self, mut contender: Contender) -> Result<Verdict> {
        if contender.bot == Bot::Human {
            return Err(usage!(
                "only a program can be checked; to play yourself, use `dealer play`"
            ));
        }
        let named = self.settings.game.named_game()?;
        let mut verdict = Verdict::new(&contender.entrant.name);
        let first = self.greet(&mut contender, named)?;
        let listed = contender.warm.as_ref().and_then(|warm| warm.profile().games.clone());
        if named.is_some() || !self.bot_may_choose || (listed.is_none() && !first.is_declined()) {
            self.take_course(&mut contender, first, &mut verdict)?;
            return Ok(verdict);
        }

        let mut unfit = None;
        for &game in GAMES {
            if listed.as_ref().is_some_and(|own| !own.iter().any(|name| name == game.name())) {
                continue;
            }
            let greeting = self.greet(&mut contender, Some(game))?;
            match self.settings.cells(game, CLASS) {
                _ if greeting.is_declined() => {}
                Ok(_) => self.take_course(&mut contender, greeting, &mut verdict)?,
                Err(error) => unfit = unfit.or(Some(error)),
            }
        }
        if verdict.is_empty() {
            unfit.map_or(Ok(()), Err)?;
            self.take_course(&mut contender, first, &mut verdict)?;
        }
        Ok(verdict)
    }

    fn greet(
        &self,
        contender: &mut Contender,
        game: Option<&'static dyn Game>,
    ) -> Result<Greeting> {
        contender.warm = None;
        let began = Instant::now();
        let contenders = std::slice::from_mut(contender);
        let (game, mut faults) = bots::roll_call(contenders, game, Quorum::One, &self.conditions)?;
        Ok(Greeting { game, took: began.elapsed(), fault: faults.pop().flatten() })
    }

    fn take_course(
        &self,
        contender: &mut Contender,
        Greeting { game, took, fault }: Greeting,
        verdict: &mut Verdict,
    ) -> Result<()> {
        if let Some(fault) = fault {
            verdict.add(game.name(), "not played".to_owned(), vec![Check::failed("hello", fault)]);
            return Ok(());
        }
        let cells = self.settings.cells(game, CLASS)?;
        let seed = self.settings.game.seed.as_deref().unwrap_or("check");
        let course = Course::new(game, cells, seed, contender, &self.conditions)?;
        course.complete(took, verdict)
    }
}
