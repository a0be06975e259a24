//! Games that people play in the browser.
//!
//! Each runs on its own thread, through the game's keyboard interpreter. The thread and the requests
//! meet in a [`Table`], which holds only what the person's seat has been told.

mod screen;
mod state;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use dealer_common::lock;

use crate::{
    http::Refusal,
    limits::{Slot, Slots, TABLES},
};

pub use screen::BrowserScreen;
pub use state::{Setting, Table};

/// The latest table of each person.
pub struct Tables {
    latest: Mutex<HashMap<String, Arc<Table>>>,
    running: Slots,
}

impl Default for Tables {
    fn default() -> Self {
        // A person's last game may take a moment to end.
        Self { latest: Mutex::default(), running: Slots::new(TABLES, 2) }
    }
}

impl Tables {
    /// Ends the person's last game. The slot is to be kept while the new one is played.
    pub fn open(&self, person: &str, setting: Setting) -> Result<(Arc<Table>, Slot), Refusal> {
        self.leave(person);
        let full = || Refusal::too_many("Every table is taken. Try again in a few minutes.");
        let slot = self.running.take(person).ok_or_else(full)?;
        let table = Arc::new(Table::new(setting)?);
        let replaced = lock(&self.latest).insert(person.to_owned(), table.clone());
        replaced.inspect(|table| table.close());
        Ok((table, slot))
    }

    pub fn of(&self, person: &str) -> Option<Arc<Table>> {
        lock(&self.latest).get(person).cloned()
    }

    pub fn leave(&self, person: &str) {
        lock(&self.latest).remove(person).inspect(|table| table.close());
    }

    pub fn close_all(&self) {
        lock(&self.latest).drain().for_each(|(_, table)| table.close());
    }
}
