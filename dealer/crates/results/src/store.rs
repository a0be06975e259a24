//! Games that are kept somewhere other than in a journal, as a ladder's are.

use dealer_common::Result;

use crate::{Record, stats::Summary};

/// Every index in a record that it gives is in range.
pub trait GameStore: Send + Sync {
    /// Gives `visit` each game's number and record, which is `None` if it cannot be read.
    fn visit(&self, visit: &mut dyn FnMut(u32, Option<Record>) -> Result<()>) -> Result<()>;

    fn get(&self, number: u32) -> Result<Record>;

    /// From stored totals, of the entrants that are not retired.
    fn summary(&self) -> Summary;

    /// What an entrant has written to stderr.
    fn log(&self, entrant: usize) -> Vec<u8>;
}
