//! The processes that are between games.

use std::{collections::VecDeque, sync::Mutex};

use dealer_common::lock;

use crate::players::Resident;

pub struct Pool {
    /// Longest idle first.
    idle: Mutex<VecDeque<Idle>>,
    room: Mutex<Room>,
}

/// How much the pool may hold.
#[derive(Clone, Copy)]
pub struct Room {
    pub processes: usize,
    /// Of any one entrant.
    pub copies: usize,
    /// In bytes, for all together.
    pub memory: Option<u64>,
}

struct Idle {
    entrant: usize,
    worker: usize,
    /// The index of the deal that it played last.
    deal: Option<u64>,
    memory: u64,
    resident: Box<Resident>,
}

impl Pool {
    pub fn new(room: Room) -> Self {
        Self { idle: Mutex::default(), room: Mutex::new(room) }
    }

    /// Ends every idle process, and keeps half as many from now on, for a host that is short.
    pub fn shrink(&self) {
        let idle: Vec<_> = lock(&self.idle).drain(..).map(|one| *one.resident).collect();
        let mut room = lock(&self.room);
        room.processes = room.processes.min(idle.len() / 2);
        drop(room);
        Resident::retire(idle);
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
        mut resident: Box<Resident>,
    ) {
        if !resident.is_running() {
            return;
        }
        let room = *lock(&self.room);
        let memory = room.memory.map_or(0, |_| resident.memory());
        let mut idle = lock(&self.idle);
        idle.push_back(Idle { entrant, worker, deal, memory, resident });
        let mut evicted = Vec::new();
        while let Some(one) = surplus(&idle, room, entrant).and_then(|place| idle.remove(place)) {
            evicted.push(*one.resident);
        }
        drop(idle);
        if !evicted.is_empty() {
            Resident::retire(evicted);
        }
    }
}

/// The process to end, if there is no room since one of `newest` came.
fn surplus(idle: &VecDeque<Idle>, room: Room, newest: usize) -> Option<usize> {
    let copies = |entrant| idle.iter().filter(|one| one.entrant == entrant).count();
    if copies(newest) > room.copies {
        idle.iter().position(|one| one.entrant == newest)
    } else if idle.len() > room.processes {
        // Prefer to evict a process whose entrant has another idle one.
        idle.iter().position(|one| copies(one.entrant) > 1).or(Some(0))
    } else if idle.iter().map(|one| one.memory).sum::<u64>() > room.memory? {
        // Ending the largest keeps the most bots from having to start again.
        (0..idle.len()).max_by_key(|&place| idle[place].memory * copies(idle[place].entrant) as u64)
    } else {
        None
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        Resident::retire(lock(&self.idle).drain(..).map(|one| *one.resident).collect());
    }
}
