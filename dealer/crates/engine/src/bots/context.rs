//! How a run's bots are built and started.

use std::{path::Path, sync::Arc};

use dealer_common::{Result, bad_input};
use dealer_games::{Game, SharedGame};
use dealer_process::{IdleCpu, Log, Program, Runtime, Sandbox, Timing};
use dealer_results::{Limits, SandboxSettings};
use dealer_submissions::Builder;

use super::participant::find_builtin;
use crate::players::{InProcess, Launcher};

#[derive(Clone)]
pub struct BotContext {
    pub runtime: Runtime,
    pub limits: Limits,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl BotContext {
    /// Opens the sandbox if `limits` ask for one. It hides `secrets`, and the cache of builds, which
    /// holds everyone's work.
    pub fn new(runtime: &Runtime, limits: Limits, secrets: &[&Path]) -> Result<Self> {
        let confine = |SandboxSettings { memory, allow_read }: &SandboxSettings| {
            let secrets = [secrets, &[Builder::cache_folder()?]].concat();
            runtime.sandbox(*memory, allow_read, &secrets).map(Arc::new).map_err(|why| {
                bad_input!(
                    "this host cannot confine bots: {why}; pass --no-sandbox to run them unconfined"
                )
            })
        };
        let sandbox = limits.sandbox.as_ref().map(confine).transpose()?;
        Ok(Self { runtime: runtime.clone(), limits, sandbox })
    }

    /// The sandbox's protections that hold on this host, for `run.json`.
    pub fn protections(&self) -> Vec<String> {
        self.sandbox.iter().flat_map(|sandbox| sandbox.protections()).collect()
    }

    pub fn builder(&self) -> Builder {
        Builder::new(&self.runtime, self.sandbox.clone(), self.limits.build_timeout())
    }

    pub fn launcher(&self, program: &Program, log: &Arc<Log>, game: &SharedGame) -> Arc<Launcher> {
        let idle_cpu =
            self.limits.suspend_burners.then(|| IdleCpu::of(log, self.runtime.monitor()));
        Arc::new(Launcher {
            runtime: self.runtime.clone(),
            program: program.clone(),
            sandbox: self.sandbox.clone(),
            log: log.clone(),
            game: game.clone(),
            startup_timeout: self.limits.startup_timeout(),
            timeout: self.limits.timeout(),
            timing: Timing { audit_every_request: self.limits.game_time().is_some(), idle_cpu },
        })
    }

    /// The built-in bot `name`, playing as the entrant `seated_as`.
    pub fn builtin(&self, game: &dyn Game, name: &str, seated_as: &str) -> Result<InProcess> {
        Ok(InProcess::new(
            seated_as,
            game.name(),
            find_builtin(game, name)?,
            self.runtime.monitor(),
        ))
    }
}
