//! The state that all requests share.

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::Duration,
};

use dealer_common::{Monitor, Result, lock, text::printable_lines};
use dealer_engine::{
    Runtime,
    ladder::{Arena, Starters},
    runner::PlayOptions,
};
use dealer_games::SharedGame;
use dealer_results::ladder::{Ladder, Time, now};

use crate::{
    accounts::{Accounts, Visitor},
    address::Address,
    browser_game::BrowserGames,
    cache::Cache,
    cached_replies::{HeadToHead, Me, Standings},
    finals::Finals,
    limits::{self, Challenges, Rate, Slots},
    messages::without_options,
    refusal::Refusal,
};

const MAX_HOST_ERRORS: usize = 50;

pub struct Site {
    pub ladder: Ladder,
    pub game: SharedGame,
    /// It is `None` if this host lacks the ladder's sandbox. The site then only shows earlier games.
    pub arena: Option<Arena>,
    pub monitor: Monitor,
    pub address: Address,
    /// Whether those who are not signed in may look at the ladder.
    pub is_public: bool,
    pub accounts: Accounts,
    pub standings: Cache<Standings>,
    pub head_to_head: Cache<HeadToHead>,
    /// This is cached because every page asks for it, and finding a student's bot reads all bots.
    pub visitors: Cache<Me>,
    pub change_rate: Rate,
    pub transfers: Slots,
    pub costly_requests: Slots,
    pub exports: Slots,
    pub challenges: Challenges,
    pub browser_games: BrowserGames,
    pub finals: Arc<Finals>,
    /// This is set once the ladder has a new referee, for which the site must be opened again.
    pub is_outdated: AtomicBool,
    /// The newest is first.
    host_errors: Mutex<VecDeque<(Time, String)>>,
}

impl Site {
    pub fn open(
        dir: &Path,
        address: Address,
        is_public: bool,
        runtime: &Runtime,
        play: &PlayOptions,
        finals: &Arc<Finals>,
    ) -> Result<Self> {
        let ladder = Ladder::open(dir)?;

        let arena =
            Arena::new(&ladder, runtime, play.jobs).map(|it| it.with_workers(play.workers.clone()));
        let game = match &arena {
            Ok(arena) => arena.config().game.clone(),
            Err(_) => dealer_engine::ladder::game_of(&ladder, runtime)?,
        };
        let problem = match &arena {
            Err(error) => Some(format!("no game is played, and uploads are refused: {error}")),
            Ok(_) if ladder.plan().limits.sandbox.is_none() => {
                Some("uploads are refused, since this ladder was made without the sandbox".into())
            }
            Ok(_) => None,
        };
        let site = Self {
            accounts: Accounts::open(&ladder)?,
            ladder,
            game,
            arena: arena.ok(),
            monitor: runtime.monitor().clone(),
            address,
            is_public,
            standings: Cache::new(Duration::from_millis(500)),
            head_to_head: Cache::new(Duration::from_secs(5)),
            visitors: Cache::new(Duration::from_secs(30)),
            change_rate: Rate::new(limits::MAX_CHANGES_PER_MINUTE, 60),
            transfers: Slots::new(limits::MAX_TRANSFERS, 1),
            costly_requests: Slots::new(
                limits::MAX_COSTLY_REQUESTS,
                limits::MAX_COSTLY_REQUESTS_PER_VISITOR,
            ),
            exports: Slots::new(limits::MAX_EXPORTS, 1),
            challenges: Challenges::default(),
            browser_games: BrowserGames::default(),
            finals: finals.clone(),
            is_outdated: AtomicBool::new(false),
            host_errors: Mutex::default(),
        };
        let changed = dealer_engine::ladder::changed_referee(&site.ladder, runtime);
        let stub = Starters::of(&site.ladder, &*site.game).ok().and_then(|starters| {
            let name = starters.missing_stub()?;
            Some(format!(
                "the starter has no {name}; give `dealer ladder set` a stub of that name to provide, for \
                 students to fill in"
            ))
        });
        [problem, changed, stub]
            .into_iter()
            .flatten()
            .for_each(|text| site.record_host_error(text));
        Ok(site)
    }

    pub fn arena(&self) -> Result<&Arena, Refusal> {
        let advice = "This host cannot run bots in a sandbox, so it runs none. Tell the organiser.";
        self.arena.as_ref().ok_or_else(|| Refusal::conflict(advice))
    }

    /// Makes a change show on the next request.
    pub fn clear_caches(&self) {
        self.standings.clear();
        self.head_to_head.clear();
        self.visitors.clear();
    }

    /// Adds to the change log. The change has been made by now, so a failure here does not undo it.
    pub fn log_change(&self, visitor: &Visitor, what: &str) {
        let who = visitor.name();
        if let Err(error) = self.ladder.log_change(&who, what) {
            self.record_host_error(format!("the change log lacks that {who} {what}: {error}"));
        }
    }

    /// Makes one of the dealer's messages fit for a page.
    pub fn for_page(&self, message: &str) -> String {
        printable_lines(&without_options(&self.ladder.without_host_paths(message)))
    }

    /// Keeps an error for the organiser's page, and prints a warning unless it is listed already.
    pub fn record_host_error(&self, text: String) {
        let mut host_errors = lock(&self.host_errors);
        let earlier = host_errors.iter().position(|(_, other)| *other == text);
        if earlier.and_then(|place| host_errors.remove(place)).is_none() {
            self.monitor.warn(&text);
        }
        host_errors.push_front((now(), text));
        host_errors.truncate(MAX_HOST_ERRORS);
    }

    /// Lists the errors met by requests and by the ladder's games, newest first.
    pub fn host_errors(&self) -> Vec<(Time, String)> {
        let mut all = self.arena.as_ref().map(Arena::troubles).unwrap_or_default();
        all.extend(lock(&self.host_errors).iter().cloned());
        all.sort_by_key(|(time, _)| -time);
        all
    }
}
