//! Reads and writes the terminal. Input is read in plain lines and the terminal's modes never
//! change, so that piped input works and there is nothing to restore on exit.

use std::{
    io::{self, IsTerminal, Write},
    sync::Mutex,
    thread,
    time::Duration,
};

use dealer_common::{
    Context, Error, Monitor, Result,
    files::decode,
    lock,
    text::{printable, printable_lines},
};
use dealer_games::keyboard::Prompter;
use dealer_process::terminal::{self, Typed};

/// How soon an interrupt is noticed.
const SLICE: Duration = Duration::from_millis(50);
/// Enough to list every card of the largest deck. The rest of a longer line is dropped.
const LINE_LIMIT: usize = 16 * 1024;
/// These escape sequences move the cursor home, erase the screen and erase the scrollback.
const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";
/// This pause is longer than the gap between two accidental presses of Enter.
const DEBOUNCE: Duration = Duration::from_millis(300);

/// The screen and the keyboard.
#[derive(Clone)]
pub struct Terminal {
    monitor: Monitor,
}

static ON_STDOUT: Mutex<bool> = Mutex::new(false);

impl Terminal {
    pub fn new(monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone() }
    }

    /// Sends prompts to stdout from now on. By default they go to stderr, since stdout may be
    /// reserved for JSON.
    pub fn use_stdout() {
        *lock(&ON_STDOUT) = true;
    }

    fn write(&self, text: &str) -> Result<()> {
        let mut stream: Box<dyn Write> =
            if *lock(&ON_STDOUT) { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
        match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Error::Abandoned),
            other => other.context("cannot write to the terminal"),
        }
    }

    fn is_screen(&self) -> bool {
        if *lock(&ON_STDOUT) { io::stdout().is_terminal() } else { io::stderr().is_terminal() }
    }

    /// Clears the screen. It also discards what was typed ahead, so that pressing a key twice
    /// cannot reveal the next person's cards.
    pub(super) fn clear(&self) -> Result<()> {
        if !self.is_screen() {
            return self.write("\n");
        }
        let obeys = terminal::obeys_escapes();
        self.write(&if obeys { CLEAR.to_owned() } else { "\n".repeat(100) })?;
        self.pause();
        terminal::discard_typed(&io::stdin());
        Ok(())
    }

    pub(super) fn pause(&self) {
        if self.is_screen() {
            thread::sleep(DEBOUNCE);
        }
    }
}

impl Prompter for Terminal {
    fn show(&mut self, text: &str) -> Result<()> {
        self.write(&(printable_lines(text) + "\n"))
    }

    fn read(&mut self, prompt: &str) -> Result<String> {
        self.write(&printable_lines(prompt))?;
        let line = next_line(&self.monitor).inspect_err(|_| drop(self.write("\n")))?;
        let Some(line) = line else {
            self.write("\n")?;
            return Err(self.leave());
        };
        let line = decode(&line);
        let line = line.trim();
        if !(io::stdin().is_terminal() && self.is_screen()) {
            self.write(&(printable(line) + "\n"))?;
        }
        Ok(line.to_owned())
    }

    fn leave(&mut self) -> Error {
        self.show("You have left the table. Goodbye.").err().unwrap_or(Error::Abandoned)
    }
}

/// Reads one line, or returns `None` at the end of the input.
fn next_line(monitor: &Monitor) -> Result<Option<Vec<u8>>> {
    let (stdin, mut line) = (io::stdin(), Vec::new());
    loop {
        monitor.check_cancelled()?;
        match terminal::read_byte(&stdin, SLICE).context("cannot read the keyboard")? {
            Typed::End => return Ok(Some(line).filter(|line| !line.is_empty())),
            Typed::Byte(b'\n') => return Ok(Some(line)),
            Typed::Byte(byte) if line.len() < LINE_LIMIT => line.push(byte),
            Typed::Byte(_) | Typed::NothingYet => {}
        }
    }
}
