//! The results in a run folder.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use dealer_common::{LOG_LIMIT, Monitor, Result, files::FileNames, lock};

use crate::{
    GameSink, Journal, Record, Results, RunConfig, RunFolder, Unfinished,
    stats::{Detail, Scorer, Summary},
};

pub struct RunResults {
    dir: PathBuf,
    config: Arc<RunConfig>,
    monitor: Monitor,
    /// Where each game is. Reading all games finds that out on the way.
    journal: OnceLock<Journal>,
    /// The folder of logs is listed once, when the first log is wanted.
    logs: Mutex<Option<FileNames>>,
}

impl RunResults {
    pub fn new(dir: &Path, config: Arc<RunConfig>, monitor: &Monitor) -> Self {
        let (journal, logs) = Default::default();
        Self { dir: dir.to_owned(), config, monitor: monitor.clone(), journal, logs }
    }

    /// For a run that has just been played, and so need not be read again to find a game.
    #[must_use]
    pub fn with_journal(self, journal: Journal) -> Self {
        Self { journal: journal.into(), ..self }
    }
}

impl Results for RunResults {
    fn dir(&self) -> &Path {
        &self.dir
    }

    fn config(&self) -> &Arc<RunConfig> {
        &self.config
    }

    fn read(&self, detail: Detail, sink: &mut dyn GameSink) -> Result<Summary> {
        let mut scorer = Scorer::new(&self.config, detail, sink);
        let journal = Journal::read(&self.dir, &self.config, &self.monitor, &mut scorer)?;
        self.journal.get_or_init(|| journal);
        Ok(scorer.finish())
    }

    fn game(&self, number: u32) -> Result<Record> {
        if let Some(journal) = self.journal.get() {
            return journal.get(number);
        }
        let journal = Journal::index(&self.dir, &self.config, &self.monitor)?;
        self.journal.get_or_init(|| journal).get(number)
    }

    fn log(&self, entrant: usize) -> String {
        let mut logs = lock(&self.logs);
        let logs = logs.get_or_insert_with(|| RunFolder::logs(&self.dir));
        let mut bytes = Vec::new();
        // A bot that wrote nothing has no file.
        let _ = File::open(logs.find(self.config.name(entrant), ".log"))
            .and_then(|file| file.take(LOG_LIMIT as u64).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn unfinished(&self, summary: &Summary) -> Option<Unfinished> {
        let (plan, total) = (&self.config.plan, self.config.schedule.total());
        let played = summary.standings.games;
        (played < total.into() || plan.has_postponed()).then(|| Unfinished {
            state: format!("{played} of {total} games are played"),
            remedy: match plan.is_split() {
                true => "join the shards with `dealer merge`".to_owned(),
                false => format!("`dealer resume {}` plays the rest", self.dir.display()),
            },
        })
    }
}
