//! Reads `games.jsonl`, in memory that grows by eight bytes a game.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_common::{Context, Monitor, Result, bad_input, text::count};
use serde::Deserialize;

use crate::{config::RunConfig, record::Record};

/// Far above any game that fits the limits on messages.
const LINE_LIMIT: u64 = 256 << 20;
const PAGE: u32 = 1024;
pub(crate) const GAMES_FILE: &str = "games.jsonl";

/// Is shown a run's games, one at a time.
pub trait GameSink {
    fn add(&mut self, record: &Record);

    /// Forgets every game, since they are about to be shown again.
    fn clear(&mut self);
}

/// Ignores the games.
impl GameSink for () {
    fn add(&mut self, _record: &Record) {}

    fn clear(&mut self) {}
}

/// The games of a run folder. Where a number comes twice, the last line counts.
#[derive(Clone)]
pub struct Journal {
    config: Arc<RunConfig>,
    path: PathBuf,
    entrants: HashMap<String, usize>,
    /// One more than the offset of each game's line, or 0, in pages of game numbers.
    offsets: BTreeMap<u32, Box<[u64]>>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct SeatName<'a>(#[serde(borrow)] Cow<'a, str>);

impl Journal {
    fn empty(dir: &Path, config: &Arc<RunConfig>) -> Self {
        let names = config.plan.entrants.iter().map(|entrant| entrant.name.clone());
        let (path, entrants) = (dir.join(GAMES_FILE), names.zip(0..).collect());
        Self { config: config.clone(), path, entrants, offsets: BTreeMap::new() }
    }

    /// Only finds where each game is, for [`Self::get`] and [`Self::visit`].
    pub fn index(dir: &Path, config: &Arc<RunConfig>, monitor: &Monitor) -> Result<Self> {
        let mut journal = Self::empty(dir, config);
        let mut lines = Lines::open(&journal.path, monitor)?;
        while let Some((offset, line)) = lines.next()? {
            if let Some(number) = journal.number_of(line) {
                journal.insert(number, offset);
            }
        }
        Ok(journal)
    }

    /// Reads the folder's journal in one pass, and shows `sink` each game that counts, in the file's
    /// order. Damaged lines are left out with a warning, so that `resume` plays those games again.
    pub fn read(
        dir: &Path,
        config: &Arc<RunConfig>,
        monitor: &Monitor,
        sink: &mut dyn GameSink,
    ) -> Result<Self> {
        let mut journal = Self::empty(dir, config);
        let (mut lines, mut damage) = (Lines::open(&journal.path, monitor)?, Damage::default());
        while let Some((offset, line)) = lines.next()? {
            let number = journal.number_of(line);
            if number.is_some_and(|number| journal.has(number)) {
                // The dealer never writes a second line for a game that counts, but people join
                // files. The last line counts, and only an index can tell which that is.
                sink.clear();
                return Self::index(dir, config, monitor)?.visit(monitor, &mut |record| {
                    sink.add(&record);
                    Ok(())
                });
            }
            if let Some(record) = journal.check(offset, number, line, &mut damage) {
                journal.insert(record.number, offset);
                sink.add(&record);
            }
        }
        damage.report(&journal.path, monitor);
        Ok(journal)
    }

    /// Gives `visit` each game of an index that counts, and drops the others from it.
    pub fn visit(
        mut self,
        monitor: &Monitor,
        visit: &mut dyn FnMut(Record) -> Result<()>,
    ) -> Result<Self> {
        let (mut lines, mut damage) = (Lines::open(&self.path, monitor)?, Damage::default());
        while let Some((offset, line)) = lines.next()? {
            let number = self.number_of(line);
            if number.is_some_and(|number| self.offset(number) != Some(offset)) {
                continue;
            }
            match self.check(offset, number, line, &mut damage) {
                Some(record) => visit(record)?,
                None => number.into_iter().for_each(|number| *self.slot(number) = 0),
            }
        }
        damage.report(&self.path, monitor);
        Ok(self)
    }

    /// The game on a line, unless it is damaged or was played by a bot that has been replaced.
    fn check(
        &self,
        offset: u64,
        number: Option<u32>,
        line: &[u8],
        damage: &mut Damage,
    ) -> Option<Record> {
        let record = number.and_then(|_| self.parse(line));
        damage.note(offset, number, record.is_none());
        record.filter(|record| self.is_current(record))
    }

    /// Notes where a game's line is.
    pub fn insert(&mut self, number: u32, offset: u64) {
        *self.slot(number) = offset + 1;
    }

    fn is_current(&self, record: &Record) -> bool {
        record.edition == self.config.edition(&record.seats)
    }

    fn number_of(&self, line: &[u8]) -> Option<u32> {
        number_of(line).filter(|number| (1..=self.config.schedule.total()).contains(number))
    }

    fn slot(&mut self, number: u32) -> &mut u64 {
        let page =
            self.offsets.entry(number / PAGE).or_insert_with(|| vec![0; PAGE as usize].into());
        &mut page[(number % PAGE) as usize]
    }

    fn offset(&self, number: u32) -> Option<u64> {
        self.offsets.get(&(number / PAGE))?[(number % PAGE) as usize].checked_sub(1)
    }

    pub fn has(&self, number: u32) -> bool {
        self.offset(number).is_some()
    }

    pub fn get(&self, number: u32) -> Result<Record> {
        self.config.check_number(Some(number))?;
        let missing = || bad_input!("game {number} has not been played");
        let offset = self.offset(number).ok_or_else(missing)?;
        let mut line = Vec::new();
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(offset))?;
            BufReader::new(file).take(LINE_LIMIT).read_until(b'\n', &mut line)
        };
        read().with_context(|| format!("cannot read {}", self.path.display()))?;
        self.parse(&line).filter(|record| self.is_current(record)).ok_or_else(missing)
    }

    /// `None` unless every index in the record can be trusted.
    fn parse(&self, line: &[u8]) -> Option<Record> {
        let record: Record<SeatName> = serde_json::from_str(str::from_utf8(line).ok()?).ok()?;
        let seats = record.seats.iter().map(|name| self.entrants.get(&*name.0).copied());
        let seats: Vec<usize> = seats.collect::<Option<_>>()?;
        let size = self.config.plan.cells.get(record.cell)?.seats;
        let fits = seats.len() == size
            && (1..size).all(|seat| !seats[..seat].contains(&seats[seat]))
            && record.ranks.len() == size
            && record.ranks.iter().all(|&rank| (1..=size).contains(&(rank as usize)))
            && record.winners.iter().all(|&seat| seat < size)
            && record.faults.iter().all(|fault| fault.seat < size);
        fits.then(|| record.with_seats(seats))
    }
}

/// The damaged lines that no later line has replaced.
#[derive(Default)]
struct Damage {
    /// The offset of the line of each game whose number can still be read.
    numbered: BTreeMap<u32, u64>,
    unnumbered: u64,
    first_unnumbered: Option<u64>,
}

impl Damage {
    fn note(&mut self, offset: u64, number: Option<u32>, is_damaged: bool) {
        match number {
            Some(number) if is_damaged => drop(self.numbered.insert(number, offset)),
            Some(number) => drop(self.numbered.remove(&number)),
            None => {
                self.unnumbered += 1;
                self.first_unnumbered.get_or_insert(offset);
            }
        }
    }

    fn report(&self, path: &Path, monitor: &Monitor) {
        if let Some(offset) = self.numbered.values().chain(&self.first_unnumbered).min() {
            let lines = count(self.numbered.len() as u64 + self.unnumbered, "damaged line");
            monitor.warn(&format!("left out {lines} of {}, from byte {offset}", path.display()));
        }
    }
}

/// The whole lines of a journal that are not blank.
struct Lines<'a> {
    path: PathBuf,
    /// `None` if no game has been played yet.
    file: Option<BufReader<File>>,
    monitor: &'a Monitor,
    offset: u64,
    line: Vec<u8>,
}

impl<'a> Lines<'a> {
    fn open(path: &Path, monitor: &'a Monitor) -> Result<Self> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file.with_context(|| format!("cannot read {}", path.display()))?),
        };
        let file = file.map(|file| BufReader::with_capacity(256 * 1024, file));
        Ok(Self { path: path.to_owned(), file, monitor, offset: 0, line: Vec::new() })
    }

    /// The next line, with its offset.
    fn next(&mut self) -> Result<Option<(u64, &[u8])>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        loop {
            self.monitor.check_cancelled()?;
            self.offset += self.line.len() as u64;
            self.line.clear();
            let length = file.take(LINE_LIMIT).read_until(b'\n', &mut self.line);
            let path = self.path.display();
            if length.with_context(|| format!("cannot read {path}"))? as u64 == LINE_LIMIT {
                return Err(bad_input!("{path} has a line of over 256 MiB"));
            }
            if !self.line.ends_with(b"\n") {
                return Ok(None);
            }
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some((self.offset, &self.line)));
            }
        }
    }
}

fn number_of(line: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Head {
        number: u32,
    }

    let quickly = || {
        let rest = line.strip_prefix(br#"{"number":"#)?;
        str::from_utf8(&rest[..memchr::memchr(b',', rest)?]).ok()?.parse().ok()
    };
    quickly().or_else(|| Some(serde_json::from_slice::<Head>(line).ok()?.number))
}
