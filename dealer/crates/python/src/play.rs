//! `dealer_bots.play`: an ordinary run at one table, at which Python objects may sit.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use dealer_common::{Error, Monitor, Result, bad_input, lock};
use dealer_engine::{
    Runtime,
    options::{FolderOptions, GameOptions, LimitOptions},
    players::{Player, PlayerError, Preferences, Request, check_game},
    runner::{Observer, People, PlayOptions},
    single_table::SingleTable,
    training::warn_of_fault,
};
use dealer_games::{
    Game,
    analysis::NotebookField,
    fault::Fault,
    messages::{HELLO_ID, hello, next_id},
    parse_reply,
};
use dealer_process::Clock;
use dealer_protocol::Profile;
use dealer_report::Format;
use dealer_results::{GameSink, Record, RunConfig, schedule::Design};
use pyo3::prelude::*;

use crate::settings::{Settings, to_python};

/// How often the calling thread looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The first exception of any Python bot. It ends the run, and the caller gets it.
pub type Raised = Arc<Mutex<Option<PyErr>>>;

/// Each of `objects` sits where `bots` has `NAME=human`. It takes a line, and gives its reply or
/// `None`. Gives the standings as JSON and as a table.
#[pyfunction]
pub fn play(
    python: Python,
    settings: Settings,
    bots: Vec<String>,
    objects: HashMap<String, Py<PyAny>>,
    games: u32,
    out: Option<std::path::PathBuf>,
) -> PyResult<(String, String)> {
    let (runtime, game) = python.detach(|| settings.open()).map_err(to_python)?;
    let raised = Raised::default();
    let people = people(objects, &raised);
    let played = python.detach(|| {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let runtime = &runtime;
            scope.spawn(move || sender.send(run(runtime, game, bots, games, out, people)));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(played) => return played,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::Abandoned),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                }
                if let Err(interrupt) = Python::attach(|python| python.check_signals()) {
                    lock(&raised).get_or_insert(interrupt);
                    runtime.monitor().cancel();
                }
            }
        })
    });
    lock(&raised).take().map_or_else(|| played.map_err(to_python), Err)
}

fn run(
    runtime: &Runtime,
    game: GameOptions,
    bots: Vec<String>,
    games: u32,
    out: Option<std::path::PathBuf>,
    people: People,
) -> Result<(String, String)> {
    let table = SingleTable {
        bots,
        design: Design::OneTable { games, fixed_seats: false },
        game,
        limits: LimitOptions::default(),
        provided: Default::default(),
        folder: FolderOptions { out, shard: None },
        only: None,
    };
    let run =
        table.prepare(runtime, PlayOptions { people: Some(people), ..PlayOptions::default() })?;
    let mut faults = FirstFaults(run.config.clone(), runtime.monitor());
    let conclusion = run.play(&mut faults)?;
    runtime.monitor().check_cancelled()?;
    if conclusion.unscored.games > 0 {
        return Err(Error::Game("the referee has failed; the warnings above say how".into()));
    }
    let (config, summary) = (&conclusion.config, &conclusion.summary);
    let standings = |format| dealer_report::standings(format, config, summary, false);
    let table = anstream::adapter::strip_str(&standings(Format::Text)).to_string();
    Ok((standings(Format::Json), table))
}

/// Warns of each bot's first fault, since the standings only count them.
struct FirstFaults<'a>(Arc<RunConfig>, &'a Monitor);

impl GameSink for FirstFaults<'_> {
    fn add(&mut self, record: &Record) {
        for one in record.all_faults() {
            warn_of_fault(self.0.name(record.seats[one.seat]), &one.fault, self.1);
        }
    }

    fn clear(&mut self) {}
}

impl Observer for FirstFaults<'_> {}

pub fn people(objects: HashMap<String, Py<PyAny>>, raised: &Raised) -> People {
    let raised = raised.clone();
    Arc::new(move |game: &dyn Game, name: &str, _| {
        let start = Python::attach(|python| objects.get(name).map(|it| it.clone_ref(python)));
        Box::new(PythonPlayer {
            start,
            receive: None,
            raised: raised.clone(),
            name: name.to_owned(),
            game: game.name().to_owned(),
            notebook: NotebookField::new(game),
            preferences: Preferences::default(),
            id: HELLO_ID,
            reply: String::new(),
        })
    })
}

/// A bot in the caller's own interpreter. It has no time limit, since it cannot be stopped.
struct PythonPlayer {
    /// Makes the function that takes the lines of one seat.
    start: Option<Py<PyAny>>,
    receive: Option<Py<PyAny>>,
    raised: Raised,
    name: String,
    game: String,
    notebook: Option<NotebookField>,
    preferences: Preferences,
    id: u32,
    reply: String,
}

impl PythonPlayer {
    fn send(&mut self, line: &[u8]) -> Result<()> {
        let start = self.start.as_ref();
        let start = start.ok_or_else(|| Error::Input("a person cannot play from Python".into()))?;
        let replied = Python::attach(|python| {
            let receive = match &self.receive {
                Some(receive) => receive,
                None => self.receive.insert(start.call0(python)?),
            };
            receive.call1(python, (line,))?.extract::<Option<String>>(python)
        });
        let mut raised = lock(&self.raised);
        match replied {
            Ok(reply) => self.reply = reply.unwrap_or_default(),
            Err(error) => drop(raised.get_or_insert(error)),
        }
        raised.as_ref().map_or(Ok(()), |_| Err(Error::Abandoned))
    }
}

impl Player for PythonPlayer {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        if self.receive.is_none() {
            self.send(hello(&self.game).as_bytes())?;
            let profile: Profile = parse_reply(&self.reply, "")?;
            if let Err(fault) = check_game(&profile, &self.game) {
                return Err(bad_input!("{} cannot play: {}", self.name, fault.detail).into());
            }
            self.preferences = Preferences { untimed: true, ..Preferences::from(&profile) };
            self.notebook.take_if(|_| !self.preferences.notebook);
        }
        Ok(self.preferences)
    }

    fn tell(&mut self, notice: &[u8]) {
        self.notebook.iter_mut().for_each(|notebook| notebook.tell(notice));
        // An exception here is kept, and ends the run at the next request.
        let _ = self.send(notice);
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        self.id = next_id(self.id);
        let mut line = Vec::new();
        request(self.id, &mut line);
        self.notebook.iter_mut().for_each(|notebook| notebook.attach_to(&mut line));
        self.send(&line)?;
        clock.charge_in_full();
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.id
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        fault
    }
}
