//! Writes a run folder, which one dealer holds at a time.

use std::{
    collections::HashMap,
    fs::{self, File, OpenOptions, TryLockError},
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use dealer_common::{
    Context, Error, LOG_LIMIT, Monitor, Result, bad_input,
    files::{
        FileNames, LockFile, RealPath, cannot_write, keep_other_writers_out, open_to_append,
        write_atomically,
    },
    json::write_line,
    lock,
};

use crate::{
    journal::GAMES_FILE,
    mark_files,
    notes::NoteBytes,
    plan::LADDER_FILE,
    plan::{PLAN_FILE, Plan, read_plan},
    record::Record,
};

pub const BOTS_FOLDER: &str = "bots";
/// The files and folders that a run overwrites without asking, once it has claimed the folder.
const DERIVED: [&str; 9] = [
    BOTS_FOLDER,
    "logs",
    "feedback",
    "report.html",
    "public.html",
    "standings.csv",
    "cells.csv",
    "aliases.csv",
    "head-to-head.csv",
];
const LOCK_FILE: &str = "dealer.lock";
const UNWRITTEN_LIMIT: usize = 64 * 1024;

pub struct RunFolder {
    dir: PathBuf,
    /// `games.jsonl`, which also serves as the folder's lock file.
    games: File,
    /// Takes the place of that lock on a file system that has no locks.
    stand_in: Option<LockFile>,
    unwritten: Vec<u8>,
    /// By entrant: the notes that have been written since the folder was opened.
    note_bytes: HashMap<usize, NoteBytes>,
    /// Where in the journal the next line goes.
    end: u64,
    /// The folder of logs is listed once, when the first log is written.
    logs: Mutex<Option<FileNames>>,
}

impl RunFolder {
    /// The line in a bot's log that marks a crash which cost it no game.
    pub const CRASH_NOTE: &str = "[dealer] The bot crashed here, between games.";

    /// Locks the folder for this dealer, and makes it if it does not exist.
    pub fn claim(dir: &Path) -> Result<Self> {
        if dir.exists() && !dir.is_dir() {
            return Err(bad_input!("{} is a file, not a folder", dir.display()));
        }
        if dir.join(LADDER_FILE).exists() {
            return Err(bad_input!("{} is a ladder; choose another --out", dir.display()));
        }
        let in_the_way = DERIVED
            .iter()
            .chain(&mark_files::ALL)
            .map(|name| dir.join(name))
            .find(|path| path.exists());
        if let Some(path) =
            in_the_way.filter(|_| !dir.join(GAMES_FILE).exists() && !dir.join(PLAN_FILE).exists())
        {
            return Err(bad_input!(
                "a run would overwrite {}; choose another --out",
                path.display()
            ));
        }
        fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
        let path = dir.join(GAMES_FILE);
        let in_use = || bad_input!("another dealer is using {}; wait for it to end", dir.display());
        let games = open_to_append(&path).with_context(|| cannot_write(&path))?;
        let mut games = games.ok_or_else(in_use)?;
        let dir = dir.real_path()?;
        let stand_in = match keep_other_writers_out(&games) {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Err(in_use()),
            Err(TryLockError::Error(_)) => {
                let taken = LockFile::try_take(&dir.join(LOCK_FILE), &Monitor::default())?;
                Some(taken.ok_or_else(in_use)?)
            }
        };
        let end = games.seek(SeekFrom::End(0))?;
        Ok(Self {
            dir,
            games,
            stand_in,
            unwritten: Vec::new(),
            note_bytes: HashMap::new(),
            logs: Mutex::default(),
            end,
        })
    }

    fn check_still_held(&self) -> Result<()> {
        if self.stand_in.as_ref().is_some_and(LockFile::is_lost) {
            let dir = self.dir.display();
            return Err(Error::Host(format!(
                "another dealer took over {dir} while this one was stopped"
            )));
        }
        Ok(())
    }

    pub fn holds_a_run(dir: &Path) -> bool {
        dir.join(PLAN_FILE).exists() || dir.join(GAMES_FILE).metadata().is_ok_and(|m| m.len() > 0)
    }

    /// Locks a folder for a new run, and fails if it already holds one.
    pub fn claim_new(dir: &Path) -> Result<Self> {
        let folder = Self::claim(dir)?;
        if Self::holds_a_run(dir) {
            let dir = dir.display();
            return Err(bad_input!(
                "{dir} already holds a run; finish it with `dealer resume {dir}`, or choose another --out"
            ));
        }
        Ok(folder)
    }

    /// Fails unless the run in this folder is the same shard of the same run as `plan`.
    pub fn check_same_shard(&self, plan: &Plan) -> Result<()> {
        let earlier = read_plan(&self.dir)?;
        let other_shard = (earlier.shard != plan.shard).then(|| "another shard".to_owned());
        match plan.difference(&earlier).or(other_shard) {
            None => Ok(()),
            Some(difference) => {
                let dir = self.dir.display();
                Err(bad_input!("{dir} already holds a run with {difference}; choose another --out"))
            }
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Whether `dir` is a run folder or a ladder, as opposed to a submission.
    pub fn is_run_folder(dir: &Path) -> bool {
        (dir.join(GAMES_FILE).exists() && dir.join(PLAN_FILE).exists())
            || dir.join(LADDER_FILE).exists()
    }

    /// Where the copy of a submission is kept. Earlier revisions stay, for the record.
    pub fn home(dir: &Path, name: &str, revision: u32) -> PathBuf {
        let suffix = if revision == 0 { String::new() } else { format!("@{revision}") };
        FileNames::of(&dir.join(BOTS_FOLDER)).find(name, &suffix)
    }

    pub fn log_path(dir: &Path, name: &str) -> PathBuf {
        Self::logs(dir).find(name, ".log")
    }

    /// Lists the logs once, for finding many.
    pub fn logs(dir: &Path) -> FileNames {
        FileNames::of(&dir.join("logs"))
    }

    pub fn write_plan(&self, plan: &Plan) -> Result<()> {
        self.check_still_held()?;
        // Marks stay if only the submissions' place has changed, or nothing at all.
        let stored =
            read_plan(&self.dir).map(|it| Plan { submissions: plan.submissions.clone(), ..it });
        let json = |plan: &Plan| serde_json::to_value(plan).ok();
        if !stored.is_ok_and(|stored| json(&stored) == json(plan)) {
            mark_files::set_aside(&self.dir)?;
        }
        let text = serde_json::to_string_pretty(plan).context("cannot encode run.json")? + "\n";
        write_atomically(&self.dir.join(PLAN_FILE), text.as_bytes())
    }

    /// Cuts off a last line that was being written when a dealer died.
    pub fn drop_torn_line(&mut self) -> Result<()> {
        let cut = || {
            let length = self.games.metadata()?.len();
            let (mut end, mut buffer) = (length, vec![0; 64 * 1024]);
            while end > 0 {
                let start = end.saturating_sub(buffer.len() as u64);
                let piece = &mut buffer[..(end - start) as usize];
                (&self.games).seek(SeekFrom::Start(start))?;
                (&self.games).read_exact(piece)?;
                let line_end = memchr::memrchr(b'\n', piece);
                end = line_end.map_or(start, |place| start + place as u64 + 1);
                if line_end.is_some() {
                    break;
                }
            }
            if end < length {
                self.games.set_len(end)?;
            }
            (&self.games).seek(SeekFrom::End(0))
        };
        self.end = cut().with_context(|| cannot_write(&self.dir.join(GAMES_FILE)))?;
        Ok(())
    }

    /// Gives the offset of the game's line, for [`Journal::insert`](crate::Journal::insert).
    pub fn append(&mut self, plan: &Plan, mut record: Record) -> Result<u64> {
        record.notes.retain_mut(|note| {
            self.note_bytes.entry(record.seats[note.seat]).or_default().admit_to_run(note)
        });
        let names = record.seats.iter().map(|&entrant| &plan.entrants[entrant].name).collect();
        let (offset, before) = (self.end, self.unwritten.len());
        write_line(&mut self.unwritten, &record.with_seats(names));
        self.end += (self.unwritten.len() - before) as u64;
        if self.unwritten.len() > UNWRITTEN_LIMIT {
            self.flush()?;
        }
        Ok(offset)
    }

    /// Empties the journal.
    pub fn clear_games(&mut self) -> Result<()> {
        mark_files::set_aside(&self.dir)?;
        (self.end, self.unwritten) = (0, Vec::new());
        self.note_bytes.clear();
        self.games.set_len(0).with_context(|| cannot_write(&self.dir.join(GAMES_FILE)))?;
        self.sync()
    }

    pub fn flush(&mut self) -> Result<()> {
        self.check_still_held()?;
        if !self.unwritten.is_empty() {
            mark_files::set_aside(&self.dir)?;
        }
        let written = self.games.write_all(&self.unwritten);
        self.unwritten.clear();
        if written.is_err() {
            // Remove any half-written line, so that nothing is ever appended to it.
            let _ = self.drop_torn_line();
        }
        written.with_context(|| cannot_write(&self.dir.join(GAMES_FILE)))
    }

    /// Flushes, and waits for the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.games.sync_data().with_context(|| cannot_write(&self.dir.join(GAMES_FILE)))
    }

    /// Renames the log of a replaced version, so that feedback shows only the current version's.
    pub fn archive_log(&self, name: &str, revision: u32) -> Result<()> {
        let log = Self::log_path(&self.dir, name);
        let shelved = Self::logs(&self.dir).find(name, &format!("@{revision}.log"));
        if log.exists() {
            fs::rename(&log, &shelved).with_context(|| cannot_write(&shelved))?;
        }
        Ok(())
    }

    /// Adds to a bot's log file, up to the cap.
    pub fn append_log(&self, name: &str, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let path = lock(&self.logs).get_or_insert_with(|| Self::logs(&self.dir)).find(name, ".log");
        let append = || {
            fs::create_dir_all(self.dir.join("logs"))?;
            let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
            let room = (LOG_LIMIT as u64).saturating_sub(file.metadata()?.len());
            file.write_all(&text[..text.len().min(room as usize)])
        };
        append().with_context(|| cannot_write(&path))
    }
}
