//! The processes that are between games.

use std::{collections::VecDeque, sync::Mutex};

use dealer_common::lock;

use super::Resident;

pub struct Pool {
    /// Longest idle first.
    idle: Mutex<VecDeque<Idle>>,
    capacity: usize,
    copies: usize,
}

struct Idle {
    entrant: usize,
    worker: usize,
    /// The index of the deal that it played last.
    deal: Option<u64>,
    resident: Box<Resident>,
}

impl Pool {
    /// Keeps at most `capacity` processes, and at most `copies` of any one entrant.
    pub fn new(capacity: usize, copies: usize) -> Self {
        Self { idle: Mutex::default(), capacity, copies }
    }

    /// Takes an idle process of `entrant`, preferring one that `worker` used before, since they
    /// share a core. If `unseen` is a deal's index, the process must have played only earlier
    /// deals.
    pub fn take(
        &self,
        entrant: usize,
        worker: usize,
        unseen: Option<u64>,
    ) -> Option<Box<Resident>> {
        let mut idle = lock(&self.idle);
        let fits = |one: &Idle| one.entrant == entrant && (unseen.is_none() || one.deal < unseen);
        let own = idle.iter().rposition(|one| fits(one) && one.worker == worker);
        let place = own.or_else(|| idle.iter().rposition(fits))?;
        idle.remove(place).map(|one| one.resident)
    }

    pub fn give_back(
        &self,
        entrant: usize,
        worker: usize,
        deal: Option<u64>,
        resident: Box<Resident>,
    ) {
        if !resident.is_running() {
            return;
        }
        let mut idle = lock(&self.idle);
        idle.push_back(Idle { entrant, worker, deal, resident });
        let copies = |entrant| idle.iter().filter(|one| one.entrant == entrant).count();
        let surplus = if copies(entrant) > self.copies {
            idle.iter().position(|one| one.entrant == entrant)
        } else if idle.len() > self.capacity {
            // Prefer to evict a process whose entrant has another idle one.
            idle.iter().position(|one| copies(one.entrant) > 1).or(Some(0))
        } else {
            None
        };
        let evicted = surplus.and_then(|place| idle.remove(place));
        drop(idle);
        if let Some(one) = evicted {
            Resident::retire(vec![*one.resident]);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        Resident::retire(lock(&self.idle).drain(..).map(|one| *one.resident).collect());
    }
}
