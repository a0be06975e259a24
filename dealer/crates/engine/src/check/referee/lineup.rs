//! The bots with which a referee is checked, at one size of table.

use dealer_common::Result;
use dealer_games::{SharedGame, fault::Fault};
use dealer_process::Clock;
use dealer_results::{
    Cell, Entrant, Plan, Record, RunConfig,
    schedule::{Design, MAX_GAMES},
};

use crate::{
    bots::{BotContext, Participant},
    check::drill::new_player,
    game_loop::GameLoop,
    players::{Player, PlayerError, Preferences, Request},
};

/// What a seat does in place of one of its bot's moves.
#[derive(Clone, Copy)]
pub struct Mischief {
    /// The seat that misbehaves, or `None` if every seat does.
    pub seat: Option<usize>,
    /// The index of the request at which it misbehaves, or `None` if it does so at every request and
    /// default moves forgive that.
    pub request: Option<usize>,
    /// The JSON of a move, or `None` to forfeit.
    pub reply: Option<&'static str>,
}

pub struct Lineup<'a> {
    config: RunConfig,
    context: &'a BotContext,
    /// By entrant: a player for each of the seats that it may have in a game.
    players: Vec<Vec<Puppet>>,
}

impl<'a> Lineup<'a> {
    pub fn new(
        game: &SharedGame,
        cell: Cell,
        seed: &str,
        bots: &[Participant],
        context: &'a BotContext,
    ) -> Result<Self> {
        let (entrants, copies) = (cell.side_count(), cell.largest_side());
        let plan = Plan::new(
            context.runtime.workdir(),
            game.name(),
            seed.to_owned(),
            Design::OneTable { games: MAX_GAMES, fixed_seats: false },
            vec![cell],
            context.limits.clone(),
            vec![Entrant::default(); entrants],
        );
        let config = RunConfig::new(plan, game.clone())?;
        let puppet = |one: &Participant| {
            let bot = new_player(&one.bot, &one.log, game, context)?;
            Ok(Puppet { bot, mischief: None, requests: 0, reply: String::new() })
        };
        let side = |one| (0..copies).map(|_| puppet(one)).collect();
        let players = bots.iter().cycle().take(entrants).map(side).collect::<Result<_>>()?;
        Ok(Self { config, context, players })
    }

    pub fn seats(&self) -> usize {
        self.config.plan.cells[0].seats
    }

    pub fn play(&mut self, number: u32, mischief: Option<Mischief>) -> Result<Record> {
        let forgives = mischief.is_some_and(|it| it.request.is_none());
        // Otherwise the first fault forfeits, even in a game whose moves have defaults.
        self.config.plan.limits.strikes = Some(if forgives { u32::MAX } else { 1 });
        let scheduled = self.config.scheduled(number);
        let mut free: Vec<_> = self.players.iter_mut().map(|all| all.iter_mut()).collect();
        let seated = scheduled.seats.iter().enumerate().map(|(seat, &entrant)| {
            let puppet = free[entrant].next()?;
            puppet.mischief = mischief.filter(|it| it.seat.is_none_or(|own| own == seat));
            Some(puppet as &mut dyn Player)
        });
        let seated: Vec<_> = seated.collect();
        let record = GameLoop::default().play(
            &self.config,
            self.context.runtime.monitor(),
            scheduled,
            seated.into_iter(),
        )?;
        Ok(self.config.with_shared_results(&record).into_owned())
    }
}

/// A bot that can be made to misbehave.
struct Puppet {
    bot: Box<dyn Player>,
    mischief: Option<Mischief>,
    requests: usize,
    reply: String,
}

impl Puppet {
    /// The mischief, if it applies to the latest request.
    fn present_mischief(&self) -> Option<Mischief> {
        self.mischief.filter(|it| it.request.is_none_or(|request| request + 1 == self.requests))
    }
}

impl Player for Puppet {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        self.requests = 0;
        self.bot.begin()
    }

    fn tell(&mut self, notice: &[u8]) {
        self.bot.tell(notice);
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        self.requests += 1;
        let Some(mischief) = self.present_mischief() else {
            return self.bot.ask(request, clock);
        };
        let json =
            mischief.reply.ok_or_else(|| Fault::illegal("drill", "it forfeits on purpose"))?;
        self.reply = format!(r#"{{"move":{json}}}"#);
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.bot.last_id()
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        // The bot did nothing wrong, and its next `game_start` resets it, so its process is kept.
        let is_staged = self.present_mischief().is_some();
        if is_staged { fault } else { self.bot.dismiss(fault) }
    }
}
