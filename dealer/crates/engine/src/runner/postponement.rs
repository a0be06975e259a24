//! Records in the plan which entrants could not play because of the host.

use std::sync::Arc;

use dealer_common::Result;
use dealer_results::{Journal, Postponed, RunConfig, stats::Standings};

/// Gives the run with each entrant's reason for being postponed in its plan. If an error of the
/// host `stopped` the run, every entrant with games left is postponed for that reason.
pub fn record(
    config: Arc<RunConfig>,
    mut reasons: Vec<Option<String>>,
    stopped: Option<&str>,
    journal: &Journal,
    standings: &Standings,
) -> Result<Arc<RunConfig>> {
    if let Some(cause) = stopped {
        let unplayed = config.numbers().filter(|&number| !journal.has(number));
        for entrant in unplayed.flat_map(|number| config.scheduled(number).seats) {
            reasons[entrant].get_or_insert_with(|| cause.to_owned());
        }
    }
    if reasons.iter().all(Option::is_none) {
        return Ok(config);
    }
    let mut plan = config.plan.clone();
    for ((entrant, reason), tally) in plan.entrants.iter_mut().zip(reasons).zip(&standings.tallies)
    {
        let for_others =
            || (tally.games == 0).then(|| "the host could not run its opponents".to_owned());
        if let Some(reason) = reason.or_else(for_others) {
            entrant.postponed.get_or_insert(Postponed { reason, is_admitted: true });
        }
    }
    Ok(Arc::new(RunConfig::new(plan, config.game.clone())?))
}
