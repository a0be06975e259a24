//! Runs slow, independent jobs on a few threads.

use std::sync::OnceLock;

use rayon::{ThreadPoolBuilder, prelude::*};

use crate::error::Result;

pub fn cores() -> usize {
    // The answer is cached, because finding it reads several files.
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
    let threads = threads.min(items.len());
    match (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().with_max_len(1).map(&job).collect()),
        // Run the jobs on this thread if one thread is enough, or if the host allows no more.
        _ => items.iter().map(job).collect(),
    }
}
