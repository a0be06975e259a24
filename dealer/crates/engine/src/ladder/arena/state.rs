//! What the builders and the players of one process share.

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use dealer_common::{Error, Monitor, Result, lock, parallel::cores, text::printable};
use dealer_process::Runtime;
use dealer_results::RunConfig;

use crate::{
    bots::{Bot, BotContext},
    ladder::{
        store::{Ladder, VersionId},
        time::{Time, now},
    },
    players::Launcher,
};

const MAX_TROUBLES: usize = 50;

/// A version that is ready to be seated.
pub(super) struct Ready {
    pub bot: Bot,
    /// Such as "ada (version 2)".
    pub label: String,
    pub is_staff: bool,
    /// `None` for a built-in bot.
    pub launcher: Option<Arc<Launcher>>,
}

/// It may be shared between threads.
pub struct Arena {
    pub(super) ladder: Ladder,
    pub(super) config: RunConfig,
    pub(super) context: BotContext,
    pub(super) jobs: usize,
    pub(super) ready: Mutex<HashMap<VersionId, Arc<Ready>>>,
    troubles: Mutex<VecDeque<(Time, String)>>,
}

impl Arena {
    /// `jobs` games are played at once; the default is the number of cores.
    pub fn new(ladder: &Ladder, runtime: &Runtime, jobs: Option<usize>) -> Result<Self> {
        let config = RunConfig::new(ladder.plan_with_spare_cell(), ladder.game(runtime)?)?;
        let secrets = ladder.secrets()?;
        let secrets: Vec<&Path> = secrets.iter().map(PathBuf::as_path).collect();
        let context = BotContext {
            named_game: Some(config.game.clone()),
            forbid_notebook: config.plan.forbid_notebook,
            ..BotContext::new(runtime, config.plan.limits.clone(), &secrets)?
        };
        Ok(Self {
            ladder: ladder.clone(),
            config,
            context,
            jobs: jobs.unwrap_or_else(cores),
            ready: Mutex::default(),
            troubles: Mutex::default(),
        })
    }

    /// The game and its settings, without entrants.
    pub fn config(&self) -> &RunConfig {
        &self.config
    }

    pub(super) fn monitor(&self) -> &Monitor {
        self.context.runtime.monitor()
    }

    /// What the organiser should know, newest first. It is not stored, since the disk may be the
    /// trouble.
    pub fn troubles(&self) -> Vec<(Time, String)> {
        lock(&self.troubles).iter().cloned().collect()
    }

    /// Lists it among the troubles, and warns of it unless it is there already.
    pub(super) fn note_trouble(&self, text: &str) {
        let (mut troubles, text) = (lock(&self.troubles), printable(text));
        match troubles.iter().position(|(_, known)| *known == text) {
            Some(place) => drop(troubles.remove(place)),
            None => self.monitor().warn(&text),
        }
        troubles.push_front((now(), text));
        troubles.truncate(MAX_TROUBLES);
    }

    /// Notes any error but a cancellation, for a job that must go on.
    pub(super) fn outlast<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Error::Cancelled) => Err(Error::Cancelled),
            Err(error) => {
                self.note_trouble(&error.to_string());
                Ok(None)
            }
        }
    }

    /// Stores what the bots have written to stderr.
    pub(super) fn save_logs(&self) -> Result<()> {
        let written = |(&id, ready): (&VersionId, &Arc<Ready>)| {
            Some((id, ready.launcher.as_ref()?.log.take())).filter(|(_, text)| !text.is_empty())
        };
        let logs: Vec<_> = lock(&self.ready).iter().filter_map(written).collect();
        if logs.is_empty() { Ok(()) } else { self.ladder.append_logs(&logs) }
    }
}
