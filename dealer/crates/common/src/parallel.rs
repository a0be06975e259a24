//! Slow, independent jobs on a few threads.

use std::{
    iter,
    sync::{Mutex, OnceLock},
};

use rayon_core::ThreadPoolBuilder;

use crate::{error::Result, lock};

pub fn cores() -> usize {
    // Asking reads several files.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// The result of `job` for each item, in the items' order. After an error no more jobs start.
///
/// Each call has its own pool, since jobs may block on a bot and must not hold up another run.
pub fn map<T: Sync, U: Send>(
    items: &[T],
    threads: usize,
    job: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    if threads.min(items.len()) <= 1 {
        return items.iter().map(job).collect();
    }
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), threads, &|index| {
        job(&items[index]).map(|result| *lock(&results[index]) = Some(result))
    })?;
    Ok(results.iter().filter_map(|result| lock(result).take()).collect())
}

/// Not generic, so that rayon's code is compiled once.
fn for_each_index(
    count: usize,
    threads: usize,
    job: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    // The calling thread works too.
    let helpers = threads.min(count) - 1;
    let Ok(pool) = ThreadPoolBuilder::new().num_threads(helpers).build() else {
        // The host allows no more threads.
        return (0..count).try_for_each(job);
    };
    let (left, failure) = (Mutex::new(0..count), Mutex::new(None));
    let work = || {
        if let Err(error) = iter::from_fn(|| lock(&left).next()).try_for_each(job) {
            *lock(&left) = 0..0;
            lock(&failure).get_or_insert(error);
        }
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| work());
        work();
    });
    lock(&failure).take().map_or(Ok(()), Err)
}
