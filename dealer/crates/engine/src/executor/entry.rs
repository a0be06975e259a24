//! Where an entrant's players come from.

use std::sync::{Arc, OnceLock};

use dealer_common::{Error, Result};
use dealer_games::SharedGame;
use dealer_process::Log;

use crate::{
    bots::{Bot, BotContext, find_builtin},
    game_loop::AsPlayer,
    players::{InProcess, Launcher, OneShot, People, Player, Resident},
    remote::PackedBot,
};

/// Finds entrants by number. A run knows all of them in advance, and a ladder loads them on demand.
pub trait Entrants: Sync {
    /// Fails with [`Error::Host`] if the host cannot run the entrant.
    fn entry(&self, entrant: usize) -> Result<Arc<Entry>>;
}

impl Entrants for Vec<Arc<Entry>> {
    fn entry(&self, entrant: usize) -> Result<Arc<Entry>> {
        Ok(self[entrant].clone())
    }
}

/// An entrant that is ready to be seated.
pub struct Entry {
    /// What warnings call it.
    pub label: String,
    pub log: Arc<Log>,
    /// It belongs to the organiser, and gets no mark.
    pub is_staff: bool,
    /// It is [`Bot::Unavailable`] for a player that exists only in this process.
    pub(crate) bot: Bot,
    /// What workers are sent, once one needs it, or why the bot cannot be sent.
    pub(crate) packed: OnceLock<Result<PackedBot, String>>,
    source: Source,
}

type MakePlayer = Box<dyn Fn() -> Result<Box<dyn Player>> + Send + Sync>;

enum Source {
    Resident(Arc<Launcher>),
    OneShot(Arc<Launcher>),
    /// A built-in bot or a person.
    InDealer(MakePlayer),
}

/// A player that a slot holds.
pub enum Lease {
    Resident(Box<Resident>),
    /// A player that keeps no process between requests. The slot keeps it, and not the pool.
    Local(Box<dyn Player>),
}

impl Entry {
    /// The entry of a program or a built-in bot, labelled with the name of its `log`.
    pub fn of_bot(
        bot: &Bot,
        log: &Arc<Log>,
        game: &SharedGame,
        context: &BotContext,
    ) -> Result<Self> {
        let name = log.name().to_owned();
        let entry = match bot {
            Bot::Resident(program) => {
                Self::new(log, Source::Resident(context.launcher(program, log, game)))
            }
            Bot::OneShot(program) => {
                Self::new(log, Source::OneShot(context.launcher(program, log, game)))
            }
            Bot::Builtin(builtin) => {
                let (builtin, game) = (find_builtin(&**game, builtin)?, game.clone());
                let monitor = context.runtime.monitor().clone();
                Self::in_dealer(log, move || {
                    Ok(Box::new(InProcess::new(&name, game.name(), builtin, &monitor)))
                })
            }
            Bot::Human => {
                let why = "a seat belongs to a person or a Python object, which cannot play here";
                Self::in_dealer(log, || Err(Error::Input(why.into())))
            }
            Bot::Unavailable => {
                Self::in_dealer(log, move || Err(Error::Host(format!("cannot run {name}"))))
            }
        };
        Ok(Self { bot: bot.clone(), ..entry })
    }

    /// The entry of the person called `name`, at a table with this many `humans`.
    pub fn of_person(
        people: &People,
        log: &Arc<Log>,
        name: &str,
        game: &SharedGame,
        humans: usize,
    ) -> Self {
        let (people, name, game) = (people.clone(), name.to_owned(), game.clone());
        Self::in_dealer(log, move || Ok(people(&*game, &name, humans)))
    }

    /// The entry of a player that needs no process.
    pub fn in_dealer(
        log: &Arc<Log>,
        make_player: impl Fn() -> Result<Box<dyn Player>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(log, Source::InDealer(Box::new(make_player)))
    }

    fn new(log: &Arc<Log>, source: Source) -> Self {
        let (label, bot, packed) = (log.name().to_owned(), Bot::Unavailable, OnceLock::new());
        Self { label, log: log.clone(), is_staff: false, bot, packed, source }
    }

    /// `None` unless the entrant is a program.
    pub fn launcher(&self) -> Option<&Arc<Launcher>> {
        match &self.source {
            Source::Resident(launcher) | Source::OneShot(launcher) => Some(launcher),
            Source::InDealer(_) => None,
        }
    }

    /// Whether its processes stay alive between games.
    pub fn is_resident(&self) -> bool {
        matches!(self.source, Source::Resident(_))
    }

    /// A new player. Any process of its own starts when its first game begins.
    pub fn lease(&self) -> Result<Lease> {
        Ok(match &self.source {
            Source::Resident(launcher) => {
                Lease::Resident(Box::new(Resident::new(launcher.clone())))
            }
            Source::OneShot(launcher) => Lease::Local(Box::new(OneShot::new(launcher.clone()))),
            Source::InDealer(make_player) => Lease::Local(make_player()?),
        })
    }
}

impl AsPlayer for Lease {
    fn player(&mut self) -> &mut dyn Player {
        Lease::player(self)
    }
}

impl Lease {
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Resident(resident) => &mut **resident,
            Self::Local(player) => &mut **player,
        }
    }

    pub fn into_player(self) -> Box<dyn Player> {
        match self {
            Self::Resident(resident) => resident,
            Self::Local(player) => player,
        }
    }

    /// Ends these players together, after giving their processes a moment to exit by themselves.
    pub(super) fn retire_all(leases: impl IntoIterator<Item = Self>) {
        let residents = leases.into_iter().filter_map(|lease| match lease {
            Self::Resident(resident) => Some(*resident),
            Self::Local(_) => None,
        });
        let residents: Vec<Resident> = residents.collect();
        if !residents.is_empty() {
            Resident::retire(residents);
        }
    }
}
