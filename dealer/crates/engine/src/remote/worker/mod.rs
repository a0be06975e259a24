//! The worker's side: it plays the games that it is sent, until its input ends.

mod run;
mod slot;

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use dealer_classroom::{Builder, write_files};
use dealer_common::{Context, Error, Event, Monitor, Result, bad_input, lock, parallel::cores};
use dealer_process::Runtime;

use self::{
    run::Run,
    slot::{SlotThread, Task},
};
use super::{
    messages::{BotSource, FromWorker, HEARTBEAT, Hello, RunId, ToWorker, VERSION, line},
    speed,
};

/// A worker ends by itself after this many heartbeats without a byte from the dealer, since a network
/// that fails does not close its input.
const MAX_SILENT_BEATS: u32 = 60;

/// The worker's stdout. The worker is cancelled if nobody reads it any more.
#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>, Monitor);

impl Output {
    fn send(&self, message: &FromWorker) {
        let (line, mut output) = (line(message), lock(&self.0));
        if output.write_all(&line).and_then(|()| output.flush()).is_err() {
            self.1.cancel();
        }
    }
}

/// The worker's stdin, with a count of the heartbeats since anything came.
struct Watched<Input>(Input, Arc<AtomicU32>);

impl<Input: Read> Read for Watched<Input> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|_| self.1.store(0, Ordering::Relaxed))
    }
}

/// Runs a worker on the dealer's messages.
pub fn serve(
    runtime: &Runtime,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    let output = Output(Arc::new(Mutex::new(output)), runtime.monitor().clone());
    let relay = output.clone();
    let monitor = runtime.monitor().with_sink(move |event| {
        if let Event::Warning(text) = event {
            relay.send(&FromWorker::Warning(text.to_owned()));
        }
    });
    let (runtime, cache) = (runtime.with_monitor(monitor), Builder::cache_folder()?);
    let (files, monitor) = (runtime.scratch()?, runtime.monitor());
    let (version, host) = (VERSION.to_owned(), dealer_process::host_name());
    let hello = Hello { version, host, cores: cores(), nanoseconds: speed::measure() };
    // The line end keeps whatever a login script has printed from spoiling the first message.
    lock(&output.0).write_all(b"\n")?;
    output.send(&FromWorker::Hello(hello));

    // Neither of these threads is joined, since each may be blocked for good.
    let (silence, (sender, lines)) = (Arc::new(AtomicU32::new(0)), mpsc::channel());
    let mut input = BufReader::new(Watched(input, silence.clone())).split(b'\n');
    spawn(move || while input.next().is_some_and(|line| sender.send(line).is_ok()) {})?;
    let (beats, folders) = (output.clone(), [cache.to_owned(), files.path().to_owned()]);
    spawn(move || {
        while silence.fetch_add(1, Ordering::Relaxed) < MAX_SILENT_BEATS {
            // If a file system hangs, this hangs too, and the dealer gives the games to others.
            folders.iter().for_each(|folder| drop(folder.read_dir()));
            beats.send(&FromWorker::Alive);
            thread::sleep(HEARTBEAT);
        }
        beats.1.cancel();
    })?;

    let mut worker = Worker::new(&runtime, output, files.path());
    let mut served = Ok(());
    while served.is_ok() {
        served = monitor.check_cancelled().and(match lines.recv_timeout(HEARTBEAT / 20) {
            Ok(Ok(line)) => read_message(&line).and_then(|message| worker.obey(message)),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => break,
        });
    }
    monitor.cancel();
    served
}

/// Obeys these lines as a worker does, and finishes their games. This is for the fuzzer, so it skips
/// the messages that would start a program.
pub fn obey_without_programs(
    runtime: &Runtime,
    lines: &[u8],
    output: impl Write + Send + 'static,
) -> Result<()> {
    let output = Output(Arc::new(Mutex::new(output)), runtime.monitor().clone());
    let files = runtime.scratch()?;
    let mut worker = Worker::new(runtime, output, files.path());
    lines.trim_ascii().split(|&byte| byte == b'\n').try_for_each(|line| match read_message(line)? {
        ToWorker::Open { settings, .. } if settings.referee.is_some() => Ok(()),
        ToWorker::Bot { bot: BotSource::Program { .. }, .. } => Ok(()),
        message => worker.obey(message),
    })
}

fn read_message(line: &[u8]) -> Result<ToWorker> {
    serde_json::from_slice(line).map_err(|why| {
        bad_input!("a worker takes only a dealer's messages, and --launch starts it: {why}")
    })
}

fn spawn(job: impl FnOnce() + Send + 'static) -> Result<thread::JoinHandle<()>> {
    thread::Builder::new().spawn(job).context("cannot start a thread")
}

struct Worker<'a> {
    runtime: &'a Runtime,
    output: Output,
    /// It has a folder for each hash.
    files: &'a Path,
    runs: HashMap<RunId, Arc<Run>>,
    slots: HashMap<usize, SlotThread>,
}

impl<'a> Worker<'a> {
    fn new(runtime: &'a Runtime, output: Output, files: &'a Path) -> Self {
        Self { runtime, output, files, runs: HashMap::new(), slots: HashMap::new() }
    }

    fn obey(&mut self, message: ToWorker) -> Result<()> {
        match message {
            ToWorker::Alive => {}
            ToWorker::Files { hash, files } => {
                let decode = |(path, text): (String, String)| Ok((path, STANDARD.decode(text)?));
                let files: Result<_, base64::DecodeError> = files.into_iter().map(decode).collect();
                let files = files.map_err(|why| bad_input!("a file came damaged: {why}"))?;
                // The folder is emptied first, so it must be one of the worker's own.
                if hash.is_empty() || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                    return Err(bad_input!("the hash of some files came damaged"));
                }
                // If a file's name cannot be used here, whoever needs these finds no folder.
                let folder = self.files.join(hash);
                if write_files(&files, &folder)?.is_err() && folder.exists() {
                    std::fs::remove_dir_all(folder)?;
                }
            }
            ToWorker::Open { run, settings } => {
                settings.check()?;
                let new = Run::new(run, *settings, self.runtime, self.files, &self.output);
                self.runs.insert(run, Arc::new(new));
            }
            ToWorker::Bot { run, entrant, name, bot } => self.run(run)?.add(entrant, &name, bot),
            ToWorker::Play { run, slot, order } => {
                let task = Task::Play(self.run(run)?, order);
                if !self.slots.contains_key(&slot) {
                    self.slots.insert(slot, SlotThread::start(slot, &self.output)?);
                }
                self.slots[&slot].give(task);
            }
            ToWorker::Bits { slot, bits } => {
                if let Some(slot) = self.slots.get(&slot) {
                    slot.give_bits(bits);
                }
            }
            ToWorker::Leave { slot } => {
                self.slots.get(&slot).inspect(|slot| slot.give(Task::LeaveTable));
            }
            ToWorker::Close { run } => {
                self.runs.remove(&run);
                self.slots.values().for_each(|slot| slot.give(Task::LeaveRun(run)));
            }
        }
        Ok(())
    }

    fn run(&self, id: RunId) -> Result<Arc<Run>> {
        self.runs.get(&id).cloned().ok_or_else(|| Error::Input(format!("run {id} is not open")))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.slots.drain().for_each(|(_, slot)| slot.join());
    }
}
