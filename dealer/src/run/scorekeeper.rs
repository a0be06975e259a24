//! Takes each finished game to the journal, the standings and the screen.

use std::sync::Arc;

use anyhow::Result;

use super::{Judge, digest::Digest};
use crate::{
    console::{self, Progress},
    contest::Contest,
    journal::{Record, RunFolder},
    players::Log,
    report,
    stats::Standings,
};

/// What is printed for each game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    None,
    Text,
    Classic,
}

/// What the user is told while games are played.
pub struct Commentary {
    pub lines: Lines,
    /// Where stderr is a terminal.
    pub progress_bar: bool,
    /// The command that, with `--only N`, plays game N again.
    pub again: String,
}

/// Who hears of each game, beside the user.
pub struct Listeners<'a> {
    pub folder: Option<&'a mut RunFolder>,
    /// Saved in the folder as games end.
    pub logs: Vec<Arc<Log>>,
    pub judge: Option<Judge<'a>>,
}

pub struct Scorekeeper<'a> {
    contest: &'a Contest,
    commentary: &'a Commentary,
    standings: Standings,
    digest: Digest,
    unprinted: String,
    progress: Option<Progress>,
    folder: Option<&'a mut RunFolder>,
    logs: Vec<Arc<Log>>,
    judge: Option<Judge<'a>>,
}

impl<'a> Scorekeeper<'a> {
    pub fn new(
        contest: &'a Contest,
        commentary: &'a Commentary,
        standings: Standings,
        planned: u32,
        Listeners { folder, logs, judge }: Listeners<'a>,
    ) -> Self {
        let progress =
            commentary.progress_bar.then(|| Progress::show(standings.games, planned.into()));
        Self {
            contest,
            commentary,
            standings,
            digest: Digest::default(),
            unprinted: String::new(),
            progress: progress.flatten(),
            folder,
            logs,
            judge,
        }
    }

    /// Whether that was enough games.
    pub fn record(&mut self, record: Record, benched: &[(usize, &str)]) -> Result<bool> {
        self.standings.add(&record);
        self.digest.add(self.contest, &record, &self.commentary.again);
        for (entrant, why) in benched {
            console::warn(&format!(
                "{} is benched, as {why}; it forfeits its remaining games at these settings \
                 (--no-bench would let it play on)",
                self.contest.name(*entrant)
            ));
        }
        match self.commentary.lines {
            Lines::None => {}
            Lines::Text => report::text::game(&mut self.unprinted, self.contest, &record),
            Lines::Classic => report::classic::game(&mut self.unprinted, &record),
        }
        let enough = self.judge.as_mut().is_some_and(|judge| judge(&record));
        if let Some(folder) = &mut self.folder {
            folder.append(&self.contest.plan, record)?;
        }
        Ok(enough)
    }

    pub fn flush(&mut self) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.flush()?;
            for log in &self.logs {
                folder.append_log(log.name(), &log.take())?;
            }
        }
        if let Some(progress) = &self.progress {
            let leader =
                self.standings.by_wins().first().map(|&entrant| self.contest.name(entrant));
            progress.update(self.standings.games, format!("{} leads", leader.unwrap_or("nobody")));
        }
        match std::mem::take(&mut self.unprinted) {
            lines if lines.is_empty() => Ok(()),
            lines => console::print(&lines),
        }
    }

    pub fn finish(mut self) -> Result<Standings> {
        self.progress = None;
        self.flush()?;
        self.folder.map(RunFolder::sync).transpose()?;
        self.digest.sum_up(self.contest);
        Ok(self.standings)
    }
}
