//! One game in which the bot under test meets built-in opponents.

use std::sync::Arc;

use dealer_common::{Error, Result, bad_input};
use dealer_games::{Play, SharedGame, fault::Fault};
use dealer_process::{Clock, Log};
use dealer_results::{
    Cell, Entrant, Limits, Plan, RunConfig,
    schedule::{Design, ScheduledGame},
};

use super::probe::{Probe, ProtocolExtension};
use crate::{
    bots::{Bot, BotContext},
    executor::Entry,
    game_loop::GameLoop,
    players::{Builtin, InProcess, Player, PlayerError, Preferences, Request},
    referee::is_outside,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opponents {
    /// Built-in bots, by index: 0 is the weakest.
    Builtin(usize),
    Unusual,
    /// The weakest bots, but the next seat forfeits when it is first asked.
    Quitter,
    /// The weakest bots, but the next seat forfeits before the first round.
    Absentee,
}

#[derive(Clone)]
pub struct Drill {
    pub cell: Cell,
    /// The game's number, which also selects the deal.
    pub number: u32,
    pub seat: usize,
    pub opponent_kind: Opponents,
    pub addition: ProtocolExtension,
}

/// What all drills of one game share.
pub struct DrillContext<'a> {
    pub game: SharedGame,
    pub seed: &'a str,
    pub context: &'a BotContext,
    /// The bot under test.
    pub subject: Bot,
}

impl DrillContext<'_> {
    /// The moves of the game, or the bot's fault.
    pub fn play(&self, drill: &Drill, probe: &mut Probe) -> Result<Result<Play, Fault>> {
        let &Drill { ref cell, number, seat, opponent_kind, addition } = drill;
        let config = RunConfig::new(
            Plan::new(
                self.context.runtime.workdir(),
                self.game.name(),
                self.seed.to_owned(),
                Design::OneTable { games: number, fixed_seats: true },
                vec![cell.clone()],
                // A check reports every fault, even one that a default move would forgive.
                Limits { strikes: Some(1), ..self.context.limits.clone() },
                vec![Entrant::default(); cell.side_count()],
            ),
            self.game.clone(),
        )?;
        let mut opponents = Vec::new();
        for other in (0..cell.seats).filter(|&other| other != seat) {
            opponents.push(self.opponent(opponent_kind, other == (seat + 1) % cell.seats)?);
        }
        let mut players: Vec<Option<&mut dyn Player>> =
            opponents.iter_mut().map(|one| one.as_mut().map(|one| &mut **one as _)).collect();
        probe.addition = addition;
        players.insert(seat, Some(probe));
        let seats = (0..cell.seats).collect();
        let scheduled = ScheduledGame { number, cell: 0, deal: number.into(), edition: 0, seats };
        let record = GameLoop::default().play(
            &config,
            self.context.runtime.monitor(),
            scheduled,
            players.into_iter(),
        )?;
        Ok(record.fault(seat).map_or(Ok(record.play.clone()), |own| Err(own.fault.clone())))
    }

    fn opponent(&self, opponent_kind: Opponents, is_next: bool) -> Result<Option<Box<dyn Player>>> {
        let builtin = |place: usize| {
            let builtins = Builtin::all(&*self.game);
            builtins.get(place).or(builtins.last()).copied()
        };
        let start = match opponent_kind {
            Opponents::Absentee if is_next => return Ok(None),
            Opponents::Quitter if is_next => return Ok(Some(Box::new(Quitter))),
            // A referee's game has only `random`, which cannot play unless legal moves are listed.
            Opponents::Builtin(1..) | Opponents::Unusual if is_outside(&*self.game) => {
                let log = Log::new("opponent");
                return new_player(&self.subject, &log, &self.game, self.context).map(Some);
            }
            Opponents::Builtin(place) => builtin(place),
            Opponents::Unusual => Builtin::unusual_opponent(&*self.game).or(builtin(0)),
            Opponents::Absentee | Opponents::Quitter => builtin(0),
        };
        let start = start
            .ok_or_else(|| Error::Game("this game has no built-in bot to check against".into()))?;
        Ok(Some(Box::new(InProcess::new(
            "opponent",
            self.game.name(),
            start,
            self.context.runtime.monitor(),
        ))))
    }
}

/// Makes a new player for `bot` that belongs to no run.
pub fn new_player(
    bot: &Bot,
    log: &Arc<Log>,
    game: &SharedGame,
    context: &BotContext,
) -> Result<Box<dyn Player>> {
    if matches!(bot, Bot::Human | Bot::Unavailable) {
        return Err(bad_input!("only programs can play here; try `dealer play`"));
    }
    Ok(Entry::of_bot(bot, log, game, context)?.lease()?.into_player())
}

struct Quitter;

impl Player for Quitter {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        Ok(Preferences::default())
    }

    fn tell(&mut self, _notice: &[u8]) {}

    fn ask(&mut self, _request: Request, _clock: &mut Clock) -> Result<&str, PlayerError> {
        Err(Fault::illegal("drill", "it forfeits on purpose").into())
    }

    fn last_id(&self) -> u32 {
        0
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        fault
    }
}
