//! Plans a round of games from what is stored, plays it, and stores the games as they end.
//!
//! The plan does not depend on how many games are played at once, so a seed gives the same ladder.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use dealer_common::{Error, Result, lock};
use dealer_games::seed::Purpose;
use dealer_results::{
    Record,
    schedule::{
        ScheduledGame,
        ladder::{Contender, choose_tables},
    },
};

use super::{stable::Stable, state::Arena};
use crate::game_loop::GameLoop;

/// How often finished games are stored.
const TICK: Duration = Duration::from_millis(50);

/// Each table's games.
pub(super) struct Round(Vec<Vec<ScheduledGame>>);

/// What the workers have brought since it was last emptied.
#[derive(Default)]
pub(super) struct Harvest {
    pub records: Vec<Record>,
    /// The games in which the referee failed, and how.
    pub failures: Vec<(u32, String)>,
}

impl Round {
    /// `cells` are as for [`choose_tables`]. The caller holds the round's lock.
    pub fn plan(
        arena: &Arena,
        contenders: &[Contender],
        cells: &[(usize, usize)],
        most: usize,
    ) -> Result<Self> {
        let first_deal = arena.ladder.next_deal()?;
        let mut rng = arena.config.seed.rng(Purpose::Seating, first_deal);
        let tables = choose_tables(contenders, cells, most, &mut rng);
        let numbers = arena.ladder.reserve(tables.iter().map(|table| table.games).sum())?;
        let (mut numbers, mut round) = (numbers.into_iter().zip(first_deal..), Vec::new());
        for table in tables {
            let game = |(place, (number, deal))| ScheduledGame {
                number,
                cell: table.cell,
                deal,
                edition: 0,
                seats: table.seats_in(place),
            };
            round.push((0..table.games).zip(&mut numbers).map(game).collect());
        }
        Ok(Self(round))
    }

    /// `keep` is called now and then, and after the last game, with what has not been stored. It says
    /// whether more games may begin. What it fails to store stays in `harvest`.
    pub fn play(
        &self,
        stable: &Stable,
        harvest: &mut Harvest,
        keep: &mut dyn FnMut(&mut Harvest) -> Result<bool>,
    ) -> Result<()> {
        let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (fresh, error) = (Mutex::new(Harvest::default()), Mutex::new(None));
        let fail = |why: Error| {
            lock(&error).get_or_insert(why);
            stop.store(true, Ordering::Relaxed);
        };
        let work = |worker: usize| {
            let mut game_loop = GameLoop::default();
            let tables = std::iter::from_fn(|| self.0.get(next.fetch_add(1, Ordering::Relaxed)));
            for game in tables.flatten().take_while(|_| !stop.load(Ordering::Relaxed)) {
                match stable.play(game, worker, &mut game_loop) {
                    Ok(record) => lock(&fresh).records.extend(record),
                    Err(Error::Game(why)) => lock(&fresh).failures.push((game.number, why)),
                    Err(why) => fail(why),
                }
            }
        };
        let (alive, all_done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for worker in 0..stable.jobs.min(self.0.len()) {
                let alive = alive.clone();
                let started = thread::Builder::new().spawn_scoped(scope, move || {
                    let _alive = alive;
                    work(worker);
                });
                // Fewer workers play the same games, so only the first is needed.
                if let Some(why) = started.err().filter(|_| worker == 0) {
                    let cause = dealer_process::why_not_started(&why);
                    fail(Error::Host(format!("cannot start a thread: {cause}")));
                }
            }
            drop(alive);
            let mut is_over = false;
            while !is_over {
                is_over = all_done.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
                let Harvest { records, failures } = std::mem::take(&mut *lock(&fresh));
                harvest.records.extend(records);
                harvest.failures.extend(failures);
                match keep(harvest) {
                    Ok(goes_on) => drop(stop.fetch_or(!goes_on, Ordering::Relaxed)),
                    Err(why) => fail(why),
                }
            }
        });
        lock(&error).take().map_or(Ok(()), Err)
    }
}
