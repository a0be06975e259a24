//! Entrants that have no result because of the host. Unlike an exclusion, that says nothing of their
//! work: they keep their place in the schedule, and `resume` plays their games.

use crate::{
    plan::{Entrant, Plan},
    stats::Summary,
};

impl Plan {
    /// Each entrant that has no result because of the host, with the reason.
    pub fn postponed(&self) -> impl Iterator<Item = (&Entrant, &str)> {
        self.entrants.iter().filter_map(|it| Some((it, it.postponed.as_ref()?.reason.as_str())))
    }

    pub fn has_postponed(&self) -> bool {
        self.postponed().next().is_some()
    }
}

impl Summary {
    /// Removes the games of each postponed entrant, so that a partial result is never mistaken for
    /// its final one.
    pub fn withhold_postponed(&mut self, plan: &Plan) {
        for (index, _) in plan.entrants.iter().enumerate().filter(|(_, it)| it.postponed.is_some())
        {
            self.withhold(index);
        }
    }
}

impl Entrant {
    /// Whether the host has yet to build or start it for the first time.
    pub fn awaits_admission(&self) -> bool {
        self.postponed.as_ref().is_some_and(|postponed| !postponed.is_admitted)
    }
}
