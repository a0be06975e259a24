//! The state that all requests share.

use std::{
    collections::VecDeque,
    fs::{File, TryLockError},
    path::Path,
    sync::Mutex,
    thread,
    time::Duration,
};

use dealer_common::{Context, Monitor, Result, bad_input, files::cannot_write, lock};
use dealer_engine::{Runtime, ladder::Arena};
use dealer_games::SharedGame;
use dealer_results::ladder::{Ladder, Time, now};

use crate::{
    accounts::Accounts,
    address::Address,
    api::{
        session::Me,
        standings::{HeadToHead, Standings},
    },
    browser_game::BrowserGames,
    cache::Cache,
    limits::{self, Challenges, Rate, Slots},
    refusal::Refusal,
};

const LOCK_FILE: &str = "site.lock";
const MAX_HOST_ERRORS: usize = 50;

pub struct Site {
    pub ladder: Ladder,
    pub game: SharedGame,
    /// It is `None` if this host lacks the ladder's sandbox. The site then only shows earlier games.
    pub arena: Option<Arena>,
    pub monitor: Monitor,
    pub address: Address,
    pub accounts: Accounts,
    pub standings: Cache<Standings>,
    pub head_to_head: Cache<HeadToHead>,
    /// This is cached because every page asks for it, and finding a student's bot reads all bots.
    pub visitors: Cache<Me>,
    pub change_rate: Rate,
    pub transfers: Slots,
    pub costly_requests: Slots,
    pub challenges: Challenges,
    pub browser_games: BrowserGames,
    /// This is held while marks.csv is written and read back.
    pub marking: Mutex<()>,
    /// The newest is first.
    host_errors: Mutex<VecDeque<(Time, String)>>,
    _lock: File,
}

impl Site {
    pub fn open(
        dir: &Path,
        address: Address,
        runtime: &Runtime,
        jobs: Option<usize>,
    ) -> Result<Self> {
        let ladder = Ladder::open(dir)?;
        let lock = lock_out_other_sites(ladder.dir())?;
        let arena = Arena::new(&ladder, runtime, jobs);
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
            standings: Cache::new(Duration::from_millis(500)),
            head_to_head: Cache::new(Duration::from_secs(5)),
            visitors: Cache::new(Duration::from_secs(30)),
            change_rate: Rate::new(limits::MAX_CHANGES_PER_MINUTE, 60),
            transfers: Slots::new(limits::MAX_TRANSFERS, 1),
            costly_requests: Slots::new(
                limits::MAX_COSTLY_REQUESTS,
                limits::MAX_COSTLY_REQUESTS_PER_VISITOR,
            ),
            challenges: Challenges::default(),
            browser_games: BrowserGames::default(),
            marking: Mutex::default(),
            host_errors: Mutex::default(),
            _lock: lock,
        };
        problem.into_iter().for_each(|text| site.record_host_error(text));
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

/// Only one site may serve a ladder, since a second would go on accepting links that this one revokes.
fn lock_out_other_sites(dir: &Path) -> Result<File> {
    let path = dir.join(LOCK_FILE);
    let file = File::create(&path).with_context(|| cannot_write(&path))?;
    // A site that has just been killed may take a moment to release the lock.
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
            // Some file systems have no locks.
            _ => return Ok(file),
        }
    }
    Err(bad_input!("{} is being served already; stop that site first", dir.display()))
}
