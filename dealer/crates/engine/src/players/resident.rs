//! A bot that is started once and kept for many games.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dealer_common::Result;
use dealer_games::{
    analysis::NotebookField,
    fault::{Fault, Kind},
    messages::{HELLO_ID, hello, hello_without_notebook, next_id},
    parse_reply,
};
use dealer_process::{Clock, Connection, Ending, Event, Place};
use dealer_protocol::{Profile, referee::Show};

use super::{
    History, Launcher, Player, PlayerError, Preferences, Request,
    codec::{self, Channel, Codec},
    diagnostics, split_fault, stack_trace, warnings,
};

/// In `games`, this stands for every game that has its own referee.
const ANY_GAME: &str = "*";
/// Notices are held back until the next request. If more than this many bytes are held when a game
/// begins, they are sent then.
const MAX_HELD_BYTES: usize = 16 * 1024;

pub struct Resident {
    launcher: Arc<Launcher>,
    process: Option<Connection>,
    codec: Box<dyn Codec>,
    profile: Profile,
    /// This is set if the bot has asked for the `notebook` field.
    notebook: Option<NotebookField>,
    id: u32,
    place: Option<Place>,
    held: Vec<u8>,
    /// Where this game's notices start in `held`. It is set until a reused process first replies in
    /// this game: if that process turns out to have exited, the notices are sent to a new one.
    resend_from: Option<usize>,
    has_played: bool,
    /// The games that the latest process has finished.
    history: History,
    /// The latest request and reply.
    request: Vec<u8>,
    reply: String,
}

impl Resident {
    /// Makes a player whose process will start when its first game begins.
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            codec: codec::for_resident(&launcher.program),
            launcher,
            process: None,
            profile: Profile::default(),
            notebook: None,
            id: 0,
            place: None,
            held: Vec::new(),
            resend_from: None,
            has_played: false,
            history: History::default(),
            request: Vec::new(),
            reply: String::new(),
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The latest request, as it was sent.
    pub fn last_request(&self) -> &[u8] {
        &self.request
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// About how many bytes its processes hold.
    pub fn memory(&mut self) -> u64 {
        self.process.as_mut().map_or(0, Connection::memory)
    }

    /// Ends its process at once. Another starts when it is next needed.
    pub fn stop(&mut self) {
        self.process = None;
    }

    /// Notes that game `number` is over. If it ended in a `fault`, the games that the process had
    /// played before are added to the fault.
    pub fn end_game(&mut self, number: u32, fault: Option<&mut Fault>) {
        self.process.iter().for_each(Connection::update_log);
        self.place = None;
        match fault {
            Some(fault) => {
                fault.after = (!self.history.is_empty()).then(|| self.history.to_string())
            }
            None => self.history.push(number),
        }
    }

    fn start(&mut self) -> Result<(), PlayerError> {
        self.stop();
        self.history = History::default();
        self.request.clear();
        self.reply.clear();
        let slot = self.launcher.runtime.start_slot()?;
        let (began, process) = (Instant::now(), self.launcher.spawn()?);
        process.hold(&slot);
        let greeted = self.greet(process, &mut Clock::start(self.launcher.startup_timeout));
        self.launcher.note_start(began.elapsed());
        greeted
    }

    /// Takes over a new process, and says `hello`.
    pub fn greet(&mut self, process: Connection, clock: &mut Clock) -> Result<(), PlayerError> {
        let game = self.launcher.game.name().to_owned();
        (self.process, self.id, self.has_played) = (Some(process), HELLO_ID, false);
        let greeting = if self.launcher.forbid_notebook { hello_without_notebook } else { hello };
        let hello = greeting(&game).into_bytes();
        self.request.clone_from(&hello);
        split_fault(self.exchange(&hello, Some(HELLO_ID), clock))?.map_err(|fault| {
            let input = self.process.as_ref().and_then(Connection::input);
            diagnostics::at_hello(fault, input.map(|input| input.is_drained()))
        })?;
        self.profile = parse_reply(&self.reply, r#"{"id":1,"name":"Sleuth"}"#)?;
        warnings::relay_sdk_warnings(&self.launcher, &self.reply);
        if self.profile.notebook != Some(true) {
            self.notebook = None;
        } else if self.notebook.is_none() {
            // A process that is restarted in mid-game keeps the notebook of the one before.
            self.notebook = NotebookField::new(&*self.launcher.game);
        }
        Preferences::from(&self.profile).arrays_of(&*self.launcher.game)?;
        Ok(check_game(&self.profile, &game)?)
    }

    /// Sends `bytes`, and if they end in the request `id`, puts its reply in `self.reply`.
    fn exchange(
        &mut self,
        bytes: &[u8],
        id: Option<u32>,
        clock: &mut Clock,
    ) -> Result<(), PlayerError> {
        let Self { process: Some(process), launcher, reply, codec, .. } = self else {
            return Err(diagnostics::crash(None).into());
        };
        reply.clear();
        codec.exchange(Channel { process, launcher, clock }, bytes, id, reply)
    }

    /// Sends the held messages, and keeps them in case they have to be sent again.
    fn send_held(&mut self, id: Option<u32>, clock: &mut Clock) -> Result<(), PlayerError> {
        let held = std::mem::take(&mut self.held);
        let sent = self.exchange(&held, id, clock);
        self.held = held;
        sent
    }

    fn send_request(&mut self, request: Request, clock: &mut Clock) -> Result<(), PlayerError> {
        self.id = next_id(self.id);
        self.request.clear();
        request(self.id, &mut self.request);
        if let Some(notebook) = &mut self.notebook {
            notebook.attach_to(&mut self.request);
            clock.skip();
        }
        if let (Some(process), Some(place)) = (&self.process, self.place) {
            process.move_to(place);
        }
        self.held.extend_from_slice(&self.request);
        self.send_held(Some(self.id), clock)
    }

    /// Sends the held notices, as far as `clock` allows, and then closes the bot's stdin.
    pub fn hang_up(&mut self, clock: &mut Clock) {
        // The games are over, so nothing that it does now is a fault.
        let _ = self.send_held(None, clock);
        self.held.clear();
        if let Some(process) = &mut self.process {
            self.codec.say_goodbye(process, &self.launcher);
            process.close_input();
        }
    }

    /// Waits for the process to exit after [`Self::hang_up`]. Returns how it ended, or `None` if
    /// `clock` ran out first.
    pub fn await_exit(&mut self, clock: &mut Clock) -> Result<Option<Ending>> {
        let Some(process) = &mut self.process else { return Ok(None) };
        while !clock.slice().is_zero() && process.wait(&mut &[][..], clock)? == Event::Progress {
            self.launcher.log.write(process.output.rest());
            process.output = Default::default();
        }
        process.await_ending(clock)
    }

    /// Gives the processes a moment to exit by themselves, and ends those that do not.
    pub fn retire(mut residents: Vec<Self>) {
        const GRACE: Duration = Duration::from_millis(500);
        let mut clock = Clock::strict(GRACE);
        for resident in &mut residents {
            resident.hang_up(&mut clock);
        }
        for resident in &mut residents {
            let ending = resident.await_exit(&mut clock).ok().flatten();
            if ending.is_some_and(|ending| ending != Ending::Exited(0)) {
                // Many otherwise correct bots fail at the end of their input, which deserves no
                // warning.
                let stderr = resident.process.take().map(Connection::end).unwrap_or_default();
                let stderr = stack_trace::excerpt(&stderr);
                if warnings::mentions_game_end(&stderr) {
                    warnings::crashed_between_games(&resident.launcher, &stderr);
                }
            }
        }
    }

    /// Cleans up a process that has stopped between games. Returns its stderr if it crashed, and
    /// `None` if it exited normally.
    fn end_crashed(&mut self, fault: &Fault) -> Option<Vec<String>> {
        let stderr = stack_trace::excerpt(&self.process.take()?.end());
        ["exit status", "signal"].contains(&&*fault.cause).then_some(stderr)
    }
}

/// Whether this is the reply to `hello` that every SDK and starter gives.
fn is_from_starter(profile: &Profile) -> bool {
    profile.auto_reveal == Some(true) && (profile.games.is_some() || profile.arrays.is_some())
}

/// Fails if the bot lists the games that it plays, and `game` is not among them.
pub fn check_game(profile: &Profile, game: &str) -> Result<(), Fault> {
    let plays_any = |games: &[String]| games.iter().any(|own| own == ANY_GAME);
    match &profile.games {
        Some(games) if plays_any(games) && dealer_games::find(game).is_err() => Ok(()),
        Some(games) if plays_any(games) && !games.iter().any(|own| own == game) => {
            let detail = format!("it plays only games that have their own referee, not {game}");
            Err(Fault::illegal("other game", detail)
                .with_fix("name the referee, as in --game ./referee.py"))
        }
        Some(games) if !games.iter().any(|own| own == game) => {
            let own = games.first().map_or("its game", String::as_str);
            let detail = format!("it plays only [{}], not {game}", games.join(", "));
            Err(Fault::illegal("other game", detail)
                .with_fix(format!("write it for {game}, or pass --game {own}")))
        }
        _ => Ok(()),
    }
}

impl Player for Resident {
    fn begin(&mut self) -> Result<Preferences, PlayerError> {
        if self.held.len() > MAX_HELD_BYTES {
            self.request.clear();
            match split_fault(self.send_held(None, &mut Clock::start(self.launcher.timeout)))? {
                Err(fault) if fault.kind == Kind::Crash => {
                    if let Some(stderr) = self.end_crashed(&fault) {
                        warnings::crashed_between_games(&self.launcher, &stderr);
                    }
                }
                sent => sent?,
            }
            self.held.clear();
        }
        if self.process.is_none() {
            self.held.clear();
            self.start()?;
        }
        self.resend_from = self.has_played.then_some(self.held.len());
        self.has_played = true;
        Ok(Preferences::from(&self.profile))
    }

    fn tell(&mut self, notice: &[u8]) {
        self.notebook.iter_mut().for_each(|notebook| notebook.tell(notice));
        self.held.extend_from_slice(notice);
    }

    fn prepare(&mut self, place: Place, _show: Option<&Show>) {
        self.place = Some(place.after(self.place));
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, PlayerError> {
        let notices = self.held.len();
        match (split_fault(self.send_request(request, clock))?, self.resend_from.take()) {
            (Err(fault), Some(game_start)) if fault.kind == Kind::Crash => {
                self.held.truncate(notices);
                self.held.drain(..game_start);
                let stderr = self.end_crashed(&fault);
                self.start()?;
                self.has_played = true;
                clock.skip();
                self.send_request(request, clock)?;
                if let Some(stderr) = stderr {
                    warnings::crashed_between_games(&self.launcher, &stderr);
                }
            }
            (sent, _) => sent?,
        }
        self.held.clear();
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.id
    }

    fn explain(&self, fault: Fault) -> Fault {
        let (sent, received) =
            self.codec.last_exchange().unwrap_or((&self.request, self.reply.as_bytes()));
        diagnostics::with_exchange(fault, sent, received)
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        let mut fault = self.explain(fault);
        if is_from_starter(&self.profile) {
            fault = diagnostics::in_starter(fault);
        }
        self.held.clear();
        self.launcher.dismiss(self.process.take(), fault)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_plays_the_games_that_it_lists() {
        let plays = |games: Option<&[&str]>, game| {
            let mut profile = Profile::default();
            profile.games = games.map(|games| games.iter().map(|&name| name.to_owned()).collect());
            check_game(&profile, game).map_err(|fault| fault.fix.clone().unwrap())
        };
        assert_eq!(plays(None, "clue"), Ok(()));
        assert_eq!(plays(Some(&["*"]), "nim"), Ok(()));
        assert_eq!(plays(Some(&["*", "clue"]), "clue"), Ok(()));
        assert!(plays(Some(&["*"]), "clue").unwrap_err().contains("name the referee"));
        assert!(plays(Some(&["cluedo"]), "clue").unwrap_err().contains("--game cluedo"));
    }
}
