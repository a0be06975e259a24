//! Tracks who is looking at the terminal, and passes it between people who share it.

use std::{collections::BTreeMap, sync::Mutex};

use dealer_common::{Error, Result, lock};
use dealer_engine::players::PersonScreen;
use dealer_games::keyboard::{Prompter, SeatScreen, means_quit};

use super::Terminal;

/// The state shared by everyone who plays the current game at this terminal.
struct Room {
    names: BTreeMap<usize, String>,
    /// The seat whose messages are on the screen.
    watcher: Option<usize>,
}

static ROOM: Mutex<Room> = Mutex::new(Room { names: BTreeMap::new(), watcher: None });

/// One person's view of the shared terminal.
pub struct SharedScreen {
    terminal: Terminal,
    name: String,
    seat: usize,
    is_shared: bool,
    has_secrets: bool,
    /// Everything that the person has been told in this game. `read` counts the entries that they
    /// have seen.
    messages: Vec<String>,
    read: usize,
}

impl SharedScreen {
    pub fn new(terminal: Terminal, name: &str, is_shared: bool, has_secrets: bool) -> Self {
        Self {
            terminal,
            name: name.to_owned(),
            seat: 0,
            is_shared,
            has_secrets,
            messages: Vec::new(),
            read: 0,
        }
    }

    fn watch_if_nobody_does(&self) {
        lock(&ROOM).watcher.get_or_insert(self.seat);
    }

    fn must_hide(&self) -> bool {
        self.is_shared && self.has_secrets
    }

    fn catch_up(&mut self) -> Result<()> {
        let unread = std::mem::replace(&mut self.read, self.messages.len());
        self.messages[unread..].iter().try_for_each(|text| self.terminal.show(text))
    }

    fn hand_over(&mut self) -> Result<()> {
        let watcher = lock(&ROOM).watcher.replace(self.seat);
        if watcher == Some(self.seat) {
            return Ok(());
        }
        if !self.must_hide() {
            // Without secrets, everyone gets the same messages, and those are already on the
            // screen.
            self.read = self.messages.len();
            return Ok(());
        }
        let name = &self.name;
        if watcher.is_some() {
            wait(
                &mut self.terminal,
                &format!("\nNext is {name}. Press Enter to hide your cards. "),
            )?;
            self.terminal.clear()?;
        }
        wait(
            &mut self.terminal,
            &format!("Pass the keyboard to {name}.\n{name}: press Enter once only you can see. "),
        )?;
        // Show their earlier messages again, since the screen has been cleared.
        self.messages[..self.read].iter().try_for_each(|text| self.terminal.show(text))?;
        if (1..self.messages.len()).contains(&self.read) {
            self.terminal.show("\nSince you last looked:")?;
        }
        self.catch_up()
    }
}

fn wait(terminal: &mut Terminal, prompt: &str) -> Result<()> {
    if means_quit(&terminal.read(prompt)?) { Err(terminal.leave()) } else { Ok(()) }
}

impl PersonScreen for SharedScreen {
    fn clear_table(&mut self) {
        let mut room = lock(&ROOM);
        room.names.clear();
        if room.watcher.take().is_some() {
            // Pause so that the last game's result, which is about to be printed, appears before
            // the next game starts.
            self.terminal.pause();
        }
    }

    fn sit(&mut self, seat: usize) {
        (self.seat, self.read) = (seat, 0);
        self.messages.clear();
        lock(&ROOM).names.insert(seat, self.name.clone());
        if !self.must_hide() {
            self.watch_if_nobody_does();
        }
    }

    /// At the end nothing is secret, so the result is shown even if no person has had a turn.
    fn reach_end(&mut self) {
        self.watch_if_nobody_does();
    }
}

impl Prompter for SharedScreen {
    fn show(&mut self, text: &str) -> Result<()> {
        self.hand_over()?;
        self.terminal.show(text)
    }

    fn read(&mut self, prompt: &str) -> Result<String> {
        self.hand_over()?;
        self.terminal.read(prompt)
    }

    fn leave(&mut self) -> Error {
        self.terminal.leave()
    }
}

impl SeatScreen for SharedScreen {
    fn tell(&mut self, text: &str) {
        self.messages.push(text.to_owned());
        if lock(&ROOM).watcher == Some(self.seat) {
            // If the terminal has closed, the next prompt reports the error.
            let _ = self.catch_up();
        }
    }

    fn who(&self, seat: usize) -> String {
        match lock(&ROOM).names.get(&seat) {
            _ if seat == self.seat && (self.has_secrets || !self.is_shared) => "you".to_owned(),
            Some(name) => format!("{name} (seat {seat})"),
            None => format!("seat {seat}"),
        }
    }

    fn is_shared(&self) -> bool {
        self.is_shared
    }
}
