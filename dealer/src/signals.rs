//! Ctrl-C, SIGTERM and SIGHUP.

use std::{thread, time::Duration};

use anyhow::{Context, Result};
use dealer_common::Monitor;
use dealer_process::terminal::set_on_interrupt;

pub const EXIT_STATUS: u8 = 130;
/// After a signal, the dealer has this long to stop by itself. It is then forced to exit, since it
/// may be blocked on its own output.
const GRACE: Duration = Duration::from_millis(850);
const TICK: Duration = Duration::from_millis(50);

pub fn cancel_on_signal(monitor: &Monitor) -> Result<()> {
    set_on_interrupt(&monitor.cancel_flag()).context("cannot watch for signals")?;
    let monitor = monitor.clone();
    let watchdog = move || {
        while monitor.check_cancelled().is_ok() {
            thread::sleep(TICK);
        }
        thread::sleep(GRACE);
        // The reaper ends the bots.
        std::process::exit(EXIT_STATUS.into());
    };
    thread::Builder::new()
        .name("signals".into())
        .spawn(watchdog)
        .context("cannot start a thread")?;
    Ok(())
}
