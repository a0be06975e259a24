//! Sends one seat's recorded messages to a bot, and shows what comes back.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use anyhow::Result;

use super::{
    recording::{Message, Recording},
    screen::Screen,
};
use crate::{
    bots::{self, Bot, Conditions, Contender, Quorum},
    console,
    error::{Failed, usage},
    fault::Fault,
    os::Ending,
    players::{Clock, OneShot, Player, Resident, blame},
    text::count,
};

/// For the bot to take in the last notices and exit.
const FAREWELL: Duration = Duration::from_secs(2);

impl Recording {
    /// Recognises a one-shot player that needs no prefix.
    pub fn identify(&self, contender: &mut Contender, conditions: &Conditions) -> Result<()> {
        if self.game.dialect().is_some() {
            let mut trial = [Contender::new(contender.log.name(), "", contender.bot.clone())];
            bots::roll_call(&mut trial, Some(self.game), Quorum::One, conditions)?;
            contender.bot = trial[0].bot.clone();
        }
        Ok(())
    }

    /// Fails if the bot gives no well-formed reply. Whether a move is legal depends on the deal,
    /// which a recording lacks.
    pub fn feed(&self, contender: &Contender, conditions: &Conditions) -> Result<()> {
        let screen = Screen::new(&contender.log);
        let is_over = AtomicBool::new(false);
        let outcome = thread::scope(|scope| {
            // What a bot prints must show even while it hangs.
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) && screen.catch_up().is_ok() {
                    thread::sleep(Duration::from_millis(20));
                }
            });
            let outcome = self.seat(contender, conditions, &screen);
            is_over.store(true, Ordering::Relaxed);
            outcome
        })?;
        screen.finish()?;
        let name = contender.log.name();
        let Some(mut fault) = outcome else {
            let requests = self.messages.iter().filter(|message| message.id.is_some()).count();
            console::note(&format!("{name} answered {}.", count(requests, "request")));
            return Ok(());
        };
        fault.stderr.clear();
        if fault.cause == "other game" {
            fault = fault.mend("feed it a recording of its own game");
        }
        console::complain("fault", &format!("{name}: {fault}"));
        Err(Failed.into())
    }

    fn seat(
        &self,
        contender: &Contender,
        conditions: &Conditions,
        screen: &Screen,
    ) -> Result<Option<Fault>> {
        let launcher = |program| conditions.launcher(program, &contender.log, self.game);
        let send = |player: &mut dyn Player| -> Result<Option<Fault>> {
            let sent = self.send(player, conditions.limits.timeout(), screen)?;
            Ok(sent.err().map(|fault| player.dismiss(fault)))
        };
        match &contender.bot {
            Bot::Human => Err(usage!("only a program can be fed; try `dealer solve`")),
            Bot::Builtin(name) => send(&mut bots::builtin(self.game, name, name)?),
            Bot::OneShot(program) => send(&mut OneShot::new(launcher(program))),
            Bot::Resident(program) => {
                let mut resident = Resident::new(launcher(program));
                let fault = send(&mut resident)?;
                let mut clock = Clock::start(Some(FAREWELL));
                resident.hang_up(&mut clock);
                let ending = resident.await_exit(&mut clock)?;
                if let Some(ending) = ending.filter(|&ending| ending != Ending::Exited(0)) {
                    screen.catch_up()?;
                    console::warn(&format!("after its last reply, it {ending}"));
                }
                Ok(fault)
            }
        }
    }

    fn send(
        &self,
        player: &mut dyn Player,
        limit: Option<Duration>,
        screen: &Screen,
    ) -> Result<Result<(), Fault>> {
        if let Err(fault) = blame(player.begin())? {
            return Ok(Err(fault));
        }
        for Message { line, id } in &self.messages {
            let Some(place) = id else {
                screen.show('>', line)?;
                player.tell(line.as_bytes());
                continue;
            };
            // Ids count this process's own requests.
            let request = |id: u32, buffer: &mut Vec<u8>| {
                let line = format!("{}{id}{}", &line[..place.start], &line[place.end..]);
                // If stdout has failed, showing the reply says so.
                let _ = screen.show('>', &line);
                buffer.extend_from_slice(line.as_bytes());
            };
            match blame(player.ask(&request, &mut Clock::start(limit)))? {
                Ok(reply) => {
                    // Its stderr is read by another thread, and belongs before the reply.
                    thread::sleep(Duration::from_millis(2));
                    screen.show('<', reply)?;
                }
                Err(fault) => return Ok(Err(fault)),
            }
        }
        Ok(Ok(()))
    }
}
