//! Sends one seat's recorded messages to a bot, and shows what comes back.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use dealer_common::{Context, Result, bad_input};
use dealer_games::fault::Fault;
use dealer_process::{Clock, Ending};

use super::{
    recording::{Message, Recording},
    screen::{Print, Screen},
};
use crate::{
    bots::{self, Bot, BotContext, Participant, Quorum},
    players::{OneShot, Player, Resident, codec, split_fault},
};

/// How long the bot gets to read the last notices and exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// The result of feeding a recording to a bot.
pub enum Fed {
    Answered { requests: usize },
    Faulted(Fault),
}

impl Recording {
    /// Detects a one-shot player that was given without the `oneshot:` prefix.
    pub fn identify(&self, participant: &mut Participant, context: &BotContext) -> Result<()> {
        if codec::recognisable_game(Some(&self.game)).is_some() {
            let mut trial = [Participant::new(participant.log.name(), "", participant.bot.clone())];
            bots::handshake(&mut trial, Some(&self.game), Quorum::One, context)?;
            participant.bot = trial[0].bot.clone();
        }
        Ok(())
    }

    /// Only a reply that is missing or malformed is a fault. Whether a move is legal depends on the deal,
    /// which a recording lacks.
    pub fn feed(
        &self,
        participant: &Participant,
        context: &BotContext,
        print: Print,
    ) -> Result<Fed> {
        let screen = Screen::new(&participant.log, context.runtime.monitor(), print);
        let is_over = AtomicBool::new(false);
        let outcome = thread::scope(|scope| {
            // What a bot prints must show even while it hangs.
            let show = || {
                while !is_over.load(Ordering::Relaxed) && screen.catch_up().is_ok() {
                    thread::sleep(Duration::from_millis(20));
                }
            };
            thread::Builder::new().spawn_scoped(scope, show).context("cannot start a thread")?;
            let outcome = self.seat(participant, context, &screen);
            is_over.store(true, Ordering::Relaxed);
            outcome
        })?;
        screen.finish()?;

        let Some(mut fault) = outcome else {
            let requests = self.messages.iter().filter(|message| message.id.is_some()).count();
            return Ok(Fed::Answered { requests });
        };
        fault.stderr.clear();
        if fault.cause == "other game" {
            fault = fault.with_fix("feed it a recording of its own game");
        }
        Ok(Fed::Faulted(fault))
    }

    fn seat(
        &self,
        participant: &Participant,
        context: &BotContext,
        screen: &Screen,
    ) -> Result<Option<Fault>> {
        let launcher = |program| context.launcher(program, &participant.log, &self.game);
        let send = |player: &mut dyn Player| -> Result<Option<Fault>> {
            let sent = self.send(player, context.limits.timeout(), screen)?;
            Ok(sent.err().map(|fault| player.dismiss(fault)))
        };
        match &participant.bot {
            Bot::Human | Bot::Unavailable => {
                Err(bad_input!("only a program can be fed; try `dealer solve`"))
            }
            Bot::Builtin(name) => send(&mut context.builtin(&*self.game, name, name)?),
            Bot::OneShot(program) => send(&mut OneShot::new(launcher(program))),
            Bot::Resident(program) => {
                let mut resident = Resident::new(launcher(program));
                let fault = send(&mut resident)?;
                let mut clock = Clock::start(Some(EXIT_TIMEOUT));
                resident.hang_up(&mut clock);
                let ending = resident.await_exit(&mut clock)?;
                if let Some(ending) = ending.filter(|&ending| ending != Ending::Exited(0)) {
                    screen.catch_up()?;
                    context.runtime.monitor().warn(&format!("after its last reply, it {ending}"));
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
        let mut arrays = match split_fault(player.begin())?.and_then(|it| it.arrays_of(&*self.game))
        {
            Ok(arrays) => arrays,
            Err(fault) => return Ok(Err(fault)),
        };
        for Message { line, id } in &self.messages {
            arrays.iter_mut().for_each(|arrays| arrays.take_line(line.as_bytes()));
            let Some(place) = id else {
                screen.show('>', line)?;
                player.tell(line.as_bytes());
                continue;
            };
            arrays.iter_mut().try_for_each(|arrays| arrays.prepare(None))?;
            // Replace the recorded id, since each process numbers its requests afresh.
            let request = |id: u32, buffer: &mut Vec<u8>| {
                let line = format!("{}{id}{}", &line[..place.start], &line[place.end..]);
                // A failed write to stdout is reported later, when the reply is shown.
                let _ = screen.show('>', &line);
                let start = buffer.len();
                buffer.extend_from_slice(line.as_bytes());
                arrays.iter().for_each(|arrays| arrays.attach_to(buffer, start));
            };
            match split_fault(player.ask(&request, &mut Clock::start(limit)))? {
                Ok(reply) => {
                    // Let the stderr thread catch up, so that its lines precede the reply.
                    thread::sleep(Duration::from_millis(2));
                    screen.show('<', reply)?;
                }
                Err(fault) => return Ok(Err(fault)),
            }
        }
        Ok(Ok(()))
    }
}
