//! The dealer's own stdout and stderr. Neither panics when closed, as `println!` would.

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use anstyle::{AnsiColor, Style};
use dealer_common::{Context, Error, Event, Monitor, Result, lock, text::excerpt};
use indicatif::{ProgressBar, ProgressStyle};

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static WANTS_BAR: AtomicBool = AtomicBool::new(false);

/// Writes results to stdout. Styles are dropped unless it is a terminal that wants colour.
pub fn print(text: &str) -> Result<()> {
    let written = around_bar(|| {
        let mut stdout = anstream::stdout().lock();
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
    });
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Error::Abandoned),
        other => other.context("cannot write to stdout"),
    }
}

/// Writes a line to stderr.
pub fn note(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = around_bar(|| anstream::stderr().write_all(format!("{text}\n").as_bytes()));
}

pub fn warn(text: &str) {
    labelled(AnsiColor::Yellow, "warning", text);
}

pub fn complain(label: &str, text: &str) {
    labelled(AnsiColor::Red, label, text);
}

fn labelled(color: AnsiColor, label: &str, text: &str) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    note(&format!("{style}{label}:{style:#} {text}"));
}

fn around_bar<T>(write: impl FnOnce() -> T) -> T {
    let bar = lock(&BAR).clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Prints the libraries' events. With `verbose` these include every line to and from a bot.
pub fn monitor(verbose: bool) -> Monitor {
    let start = Instant::now();
    let show = move |event: Event| match event {
        Event::Note(text) => note(text),
        Event::Warning(text) => warn(text),
        Event::Progress { done, total, message } if !verbose => show_progress(done, total, message),
        Event::Progress { .. } | Event::ProgressEnded => {
            lock(&BAR).take().inspect(|bar| bar.finish_and_clear());
        }
        Event::Traffic { bot, direction, line } => {
            let (seconds, line) = (start.elapsed().as_secs_f64(), excerpt(line, 64 * 1024));
            note(&format!("{seconds:14.9}s {bot} {direction} {line}"));
        }
    };
    Monitor::new(show).with_traffic(verbose)
}

/// From now on, progress is drawn as a bar if stderr is a terminal.
pub fn enable_progress_bar() {
    WANTS_BAR.store(io::stderr().is_terminal(), Ordering::Relaxed);
}

fn show_progress(done: u64, total: u64, message: &str) {
    const TEMPLATE: &str = "{bar:30} {human_pos}/{human_len} games, {eta} left  {msg}";
    let new_bar = || {
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.reset_eta();
        bar
    };
    if WANTS_BAR.load(Ordering::Relaxed) {
        let bar = lock(&BAR).get_or_insert_with(new_bar).clone();
        bar.set_position(done);
        bar.set_message(message.to_owned());
    }
}
