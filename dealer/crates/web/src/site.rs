//! What every request shares.

use std::{
    collections::VecDeque,
    fs::{File, TryLockError},
    path::Path,
    sync::Mutex,
    thread,
    time::Duration,
};

use dealer_common::{Context, Monitor, Result, bad_input, files::cannot_write, lock};
use dealer_engine::{
    Runtime,
    ladder::{Arena, Ladder, Time, now},
};
use dealer_games::SharedGame;

use crate::{
    accounts::Accounts,
    cache::Cache,
    http::{Address, Refusal},
    limits::Challenges,
    limits::{self, Rate, Slots},
    table::Tables,
};

const LOCK_FILE: &str = "site.lock";
const MAX_TROUBLES: usize = 50;

pub struct Site {
    pub ladder: Ladder,
    pub game: SharedGame,
    /// `None` where the ladder's sandbox cannot be had. The site then only shows what has been played.
    pub arena: Option<Arena>,
    pub monitor: Monitor,
    pub address: Address,
    pub accounts: Accounts,
    pub standings: Cache,
    pub head_to_head: Cache,
    /// Every page asks who its visitor is, and finding a student's bot reads all bots.
    pub visitors: Cache,
    pub change_rate: Rate,
    pub transfers: Slots,
    pub costly_requests: Slots,
    pub challenges: Challenges,
    pub tables: Tables,
    /// Held while marks.csv is written and read back.
    pub marking: Mutex<()>,
    /// Newest first.
    troubles: Mutex<VecDeque<(Time, String)>>,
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
            Err(_) => ladder.game(runtime)?,
        };
        let trouble = match &arena {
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
            change_rate: Rate::new(limits::CHANGES_A_MINUTE, 60),
            transfers: Slots::new(limits::TRANSFERS, 1),
            costly_requests: Slots::new(limits::COSTLY_REQUESTS, limits::COSTLY_REQUESTS_OF_ONE),
            challenges: Challenges::default(),
            tables: Tables::default(),
            marking: Mutex::default(),
            troubles: Mutex::default(),
            _lock: lock,
        };
        trouble.into_iter().for_each(|text| site.note_trouble(text));
        Ok(site)
    }

    pub fn arena(&self) -> Result<&Arena, Refusal> {
        let advice = "This host cannot run bots in a sandbox, so it runs none. Tell the organiser.";
        self.arena.as_ref().ok_or_else(|| Refusal::not_now(advice))
    }

    /// Makes a change show on the next request.
    pub fn clear_caches(&self) {
        self.standings.clear();
        self.head_to_head.clear();
        self.visitors.clear();
    }

    /// Keeps it for the organiser's page, and warns of it unless it is there already.
    pub fn note_trouble(&self, text: String) {
        let mut troubles = lock(&self.troubles);
        let earlier = troubles.iter().position(|(_, other)| *other == text);
        if earlier.and_then(|place| troubles.remove(place)).is_none() {
            self.monitor.warn(&text);
        }
        troubles.push_front((now(), text));
        troubles.truncate(MAX_TROUBLES);
    }

    /// The site's own and those of the games, newest first.
    pub fn troubles(&self) -> Vec<(Time, String)> {
        let mut all = self.arena.as_ref().map(Arena::troubles).unwrap_or_default();
        all.extend(lock(&self.troubles).iter().cloned());
        all.sort_by_key(|(time, _)| -time);
        all
    }
}

/// A second site would not see the links that this one revokes.
fn lock_out_other_sites(dir: &Path) -> Result<File> {
    let path = dir.join(LOCK_FILE);
    let file = File::create(&path).with_context(|| cannot_write(&path))?;
    // A site that has just been killed may take a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
            // Some file systems have no locks.
            _ => return Ok(file),
        }
    }
    Err(bad_input!("{} is being served already; stop that site first", dir.display()))
}
