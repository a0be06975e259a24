//! Starts one entrant's processes.

use std::{sync::Arc, time::Duration};

use dealer_common::Error;
use dealer_games::{
    SharedGame,
    fault::{Fault, Kind},
};
use dealer_process::{Connection, Exit, Log, Program, Runtime, Sandbox, Timing};

use super::{PlayerError, diagnostics};

#[derive(Clone)]
pub struct Launcher {
    pub runtime: Runtime,
    pub program: Program,
    pub sandbox: Option<Arc<Sandbox>>,
    pub log: Arc<Log>,
    pub game: SharedGame,
    pub startup_timeout: Option<Duration>,
    /// The time limit for reading held-back notices when no request follows them.
    pub timeout: Option<Duration>,
    pub timing: Timing,
}

impl Launcher {
    pub fn spawn(&self) -> Result<Connection, PlayerError> {
        let (program, sandbox) = (&self.program, self.sandbox.as_deref());
        Connection::spawn(&self.runtime, program, sandbox, &self.log, &self.timing).map_err(
            |error| {
                if dealer_process::is_host_trouble(&error) {
                    let name = self.log.name();
                    return Error::Host(format!(
                        "this host cannot start {name}: {error}; try fewer --jobs"
                    ))
                    .into();
                }
                let program = self.program.argv.first().map_or("", String::as_str);
                Fault::new(Kind::Crash, "cannot start", format!("cannot start {program}: {error}"))
                    .into()
            },
        )
    }

    /// Reports `bytes` as sent to the bot (`>`) or received from it (`<`).
    #[inline]
    pub(super) fn traffic(&self, direction: char, bytes: &[u8]) {
        self.runtime.monitor().traffic(self.log.name(), direction, bytes);
    }

    /// Warns once for each entrant.
    pub(super) fn warn_of_chatter(&self, line: &[u8]) {
        if self.log.note_chatter() {
            self.runtime.monitor().warn(&diagnostics::chatter_warning(self.log.name(), line));
        }
    }

    /// Why a process's output has ended.
    pub(super) fn exit_fault(&self, process: &Connection) -> PlayerError {
        match process.exit_reason() {
            Ok(Exit::Breach(breach)) => diagnostics::breach(breach).into(),
            Ok(Exit::Ended(ending)) => diagnostics::crash(Some(ending)).into(),
            Ok(Exit::Running) => diagnostics::crash(None).into(),
            Err(error) => error.into(),
        }
    }

    /// Ends a process that has forfeited, and adds the last lines of its stderr to the fault.
    pub(super) fn dismiss(&self, process: Option<Connection>, fault: Fault) -> Fault {
        let Some(process) = process else { return fault };
        diagnostics::with_stderr(fault, process.end(), self.sandbox.is_some())
    }
}
