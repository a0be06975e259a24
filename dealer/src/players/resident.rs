//! A bot that is started once and kept for many games.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use dealer_protocol::Profile;

use super::{
    Clock, HELLO_ID, Launcher, Player, Process, Request, StartSlot, Trouble, Wishes, blame, hello,
    lessons::{self, Silence},
    lines::{FLOOD, check_reply, is_reply},
    next_id,
    process::Event,
    trace,
};
use crate::{
    fault::{Fault, Kind},
    games::parse_reply,
    os::Ending,
};

/// Notices are held back until the next request, or until a game begins with this many bytes held.
const BACKLOG: usize = 16 * 1024;

pub struct Resident {
    launcher: Arc<Launcher>,
    process: Option<Process>,
    profile: Profile,
    id: u32,
    held: Vec<u8>,
    /// Where this game's notices start in `held`, while the process is one that has played before
    /// and has not yet replied in this game. If it has exited, they go to a new one.
    second_chance: Option<usize>,
    has_played: bool,
    /// The latest request and reply.
    request: Vec<u8>,
    reply: String,
}

impl Resident {
    /// Its process starts when its first game begins.
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            launcher,
            process: None,
            profile: Profile::default(),
            id: 0,
            held: Vec::new(),
            second_chance: None,
            has_played: false,
            request: Vec::new(),
            reply: String::new(),
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    /// Ends its process at once. Another starts when it is next needed.
    pub fn stop(&mut self) {
        self.process = None;
    }

    fn start(&mut self) -> Result<(), Trouble> {
        self.stop();
        self.request.clear();
        self.reply.clear();
        let _slot = StartSlot::wait()?;
        let process = self.launcher.spawn()?;
        self.greet(process, &mut Clock::start(self.launcher.startup_timeout))
    }

    /// Takes over a new process, and says `hello`.
    pub fn greet(&mut self, process: Process, clock: &mut Clock) -> Result<(), Trouble> {
        let game = self.launcher.game.name().to_owned();
        (self.process, self.id, self.has_played) = (Some(process), HELLO_ID, false);
        let hello = hello(&game).into_bytes();
        self.request.clone_from(&hello);
        blame(self.exchange(&hello, Some(HELLO_ID), clock))?.map_err(lessons::at_hello)?;
        self.profile = parse_reply(&self.reply, r#"{"id":1,"name":"Sleuth"}"#)?;
        match &self.profile.games {
            Some(games) if !games.contains(&game) => {
                let own = games.first().map_or("its game", String::as_str);
                let detail = format!("it plays only [{}], not {game}", games.join(", "));
                Err(Fault::illegal("other game", detail)
                    .mend(format!("write it for {game}, or pass --game {own}"))
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// Sends `bytes`, and if they end in the request `id`, puts its reply in `self.reply`.
    fn exchange(
        &mut self,
        bytes: &[u8],
        id: Option<u32>,
        clock: &mut Clock,
    ) -> Result<(), Trouble> {
        let Self { process: Some(process), launcher, reply, .. } = self else {
            return Err(lessons::crash(None).into());
        };
        let log = &launcher.log;
        trace(log.name(), '>', bytes);
        reply.clear();
        let mut unsent = bytes;
        process.begin_turn(clock);
        process.write(&mut unsent);
        let (mut chatter_bytes, mut chatter) = (0, Vec::new());
        let mut awaited = id;
        loop {
            while (awaited.is_some() || !unsent.is_empty())
                && let Some(range) = process.output.next_line()
            {
                let length = range.len();
                let line = process.output.get(range);
                trace(log.name(), '<', line);
                if length > FLOOD {
                    return Err(lessons::flood("on one line").replied(line).into());
                }
                if is_reply(line) {
                    let checked = match awaited.take() {
                        Some(expected) => check_reply(line, expected),
                        None => Err(lessons::unasked_reply()),
                    };
                    reply.push_str(checked.map_err(|fault| fault.replied(line))?);
                    continue;
                }
                chatter_bytes += length + 1;
                if chatter_bytes > FLOOD {
                    return Err(lessons::flood("of chatter for one request").replied(line).into());
                }
                if line.is_empty() {
                    continue;
                }
                log.write(&[line, b"\n"].concat());
                // Until `hello` is answered this may be a one-shot player, which does not chatter.
                if id != Some(HELLO_ID) || lessons::may_be_meant_as_reply(line) {
                    log.warn_of_chatter(line);
                }
                if lessons::may_be_meant_as_reply(line) || !lessons::may_be_meant_as_reply(&chatter)
                {
                    line.clone_into(&mut chatter);
                }
            }
            if awaited.is_none() && unsent.is_empty() {
                if !chatter.is_empty() {
                    log.warn_of_chatter(&chatter);
                }
                // Notices alone are still to be read, so its turn goes on.
                if id.is_some() {
                    process.end_turn(clock);
                }
                return Ok(());
            }
            if process.output.rest().len() > FLOOD {
                return Err(lessons::flood("on one line").replied(process.output.rest()).into());
            }
            match process.wait(&mut unsent, clock)? {
                Event::Progress => {}
                Event::Closed => return Err(process.post_mortem()),
                Event::Expired => {
                    let silence = Silence {
                        limit: clock.limit().unwrap_or_default(),
                        blocked: !unsent.is_empty(),
                        computing: process.is_computing(),
                        unfinished: process.output.rest(),
                        chatter: &chatter,
                    };
                    return Err(lessons::timeout(silence).into());
                }
            }
        }
    }

    /// Sends what is held, which is kept in case it has to be sent again.
    fn send_held(&mut self, id: Option<u32>, clock: &mut Clock) -> Result<(), Trouble> {
        let held = std::mem::take(&mut self.held);
        let sent = self.exchange(&held, id, clock);
        self.held = held;
        sent
    }

    fn send_request(&mut self, request: Request, clock: &mut Clock) -> Result<(), Trouble> {
        self.id = next_id(self.id);
        self.request.clear();
        request(self.id, &mut self.request);
        self.held.extend_from_slice(&self.request);
        self.send_held(Some(self.id), clock)
    }

    /// Delivers what is held and then ends its input, as far as `clock` allows.
    pub fn hang_up(&mut self, clock: &mut Clock) {
        // The games are over, so nothing that it does now is a fault.
        let _ = self.send_held(None, clock);
        self.held.clear();
        if let Some(process) = &mut self.process {
            process.close_input();
        }
    }

    /// After [`Self::hang_up`]: how it ended, if it did so by itself before `clock` ran out.
    pub fn await_exit(&mut self, clock: &mut Clock) -> Result<Option<Ending>> {
        let Some(process) = &mut self.process else { return Ok(None) };
        while !clock.slice().is_zero() && process.wait(&mut &[][..], clock)? == Event::Progress {
            self.launcher.log.write(process.output.rest());
            process.output = Default::default();
        }
        process.await_ending(clock)
    }

    /// Lets processes finish by themselves for a moment, and ends those that do not.
    pub fn retire(mut residents: Vec<Self>) {
        const GRACE: Duration = Duration::from_millis(500);
        let mut clock = Clock::strict(GRACE);
        for resident in &mut residents {
            resident.hang_up(&mut clock);
        }
        for resident in &mut residents {
            let _ = resident.await_exit(&mut clock);
        }
    }
}

impl Player for Resident {
    fn begin(&mut self) -> Result<Wishes, Trouble> {
        if self.held.len() > BACKLOG {
            self.request.clear();
            match blame(self.send_held(None, &mut Clock::start(self.launcher.timeout)))? {
                Err(fault) if fault.kind == Kind::Crash => self.process = None,
                sent => sent?,
            }
            self.held.clear();
        }
        if self.process.is_none() {
            self.held.clear();
            self.start()?;
        }
        self.second_chance = self.has_played.then_some(self.held.len());
        self.has_played = true;
        Ok(Wishes::from(&self.profile))
    }

    fn tell(&mut self, notice: &[u8]) {
        self.held.extend_from_slice(notice);
    }

    fn ask(&mut self, request: Request, clock: &mut Clock) -> Result<&str, Trouble> {
        let notices = self.held.len();
        match (blame(self.send_request(request, clock))?, self.second_chance.take()) {
            (Err(fault), Some(game_start)) if fault.kind == Kind::Crash => {
                self.held.truncate(notices);
                self.held.drain(..game_start);
                self.start()?;
                self.has_played = true;
                clock.skip();
                self.send_request(request, clock)?;
            }
            (sent, _) => sent?,
        }
        self.held.clear();
        Ok(&self.reply)
    }

    fn last_id(&self) -> u32 {
        self.id
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        let fault = lessons::with_exchange(fault, &self.request, self.reply.as_bytes());
        self.held.clear();
        self.process.take().into_iter().fold(fault, |fault, process| process.end(fault))
    }
}
