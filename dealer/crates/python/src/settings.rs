//! What every call from Python says about its game, and how the dealer's errors reach Python.

use std::path::PathBuf;

use dealer_common::{Error, Event, Monitor, Result};
use dealer_engine::{Runtime, options::GameOptions, referee::GameFinder};
use dealer_process::reaper::Reaper;
use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError},
    prelude::*,
};

pyo3::create_exception!(
    dealer_bots,
    DealerError,
    PyRuntimeError,
    "A referee or this host has failed."
);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    game: String,
    /// Keys and values, as `--rule` takes them.
    rules: Vec<(String, String)>,
    max_rounds: Option<u32>,
    seed: Option<String>,
    /// The `dealer` command, which ends the bots if Python is killed.
    executable: Option<PathBuf>,
    workdir: PathBuf,
}

impl Settings {
    /// Starts the game's referee, if it has one.
    pub fn open(self) -> Result<(Runtime, GameOptions)> {
        let Self { game, rules, max_rounds, seed, executable, workdir } = self;
        let runtime = Runtime::new(monitor(), workdir, executable.map(Reaper::new)).as_guest();
        let game = Some(GameFinder::new(&runtime).find(&game)?);
        Ok((runtime, GameOptions { game, rules, max_rounds, seed, ..GameOptions::default() }))
    }
}

/// Warnings go to Python's own `sys.stderr`, since a notebook does not show the process's.
fn monitor() -> Monitor {
    Monitor::new(|event| {
        if let Event::Warning(text) = event {
            Python::try_attach(|python| {
                let stderr = python.import("sys")?.getattr("stderr")?;
                stderr.call_method1("write", (format!("warning: {text}\n"),)).map(drop)
            });
        }
    })
}

pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Input(why) => PyValueError::new_err(why),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        other => DealerError::new_err(other.to_string()),
    }
}
