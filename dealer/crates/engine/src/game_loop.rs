//! Drives one [`Match`] with its players, and times their replies.

use std::time::Duration;

use dealer_common::{Error, Monitor, Result, text::duration};
use dealer_games::{
    Finished, Match, Notice, Seat, Turn,
    fault::{Fault, Kind},
};
use dealer_process::Clock;
use dealer_protocol::Seating;
use dealer_results::{Limits, Record, RunConfig, Timing, schedule::ScheduledGame};

use crate::players::{Player, PlayerError, Preferences, split_fault};

/// Plays games one after another. A worker keeps one, so that its buffers are reused.
#[derive(Default)]
pub struct GameLoop {
    /// Each seat's reply times, in microseconds.
    times: Vec<Vec<u32>>,
}

struct Seated<'a> {
    /// This is `None` once the seat has forfeited.
    player: Option<&'a mut dyn Player>,
    preferences: Preferences,
    takes_values: bool,
    thought: Duration,
    first_id: u32,
}

impl GameLoop {
    /// Plays one game. A seat without a player is benched.
    pub fn play<'p>(
        &mut self,
        config: &RunConfig,
        monitor: &Monitor,
        scheduled: ScheduledGame,
        players: impl Iterator<Item = Option<&'p mut dyn Player>>,
    ) -> Result<Record> {
        self.times.resize_with(scheduled.seats.len(), Vec::new);
        self.times.iter_mut().for_each(Vec::clear);
        let (mut game, mut seats) = begin(config, &scheduled, players)?;
        loop {
            let mut deliver = |seat: usize, notice: Notice| match (&mut seats[seat].player, notice)
            {
                (Some(player), Notice::Line(line)) => player.tell(line),
                // A failure here is reported at the next request.
                (Some(player), Notice::Value(value)) => drop(player.take_value(value, None)),
                (None, _) => {}
            };
            let Some(&Turn { seat, .. }) = game.poll_notices(&mut deliver)?.first() else { break };
            monitor.check_cancelled()?;
            let own = &mut seats[seat];
            let answered = match game.referee().objection(seat) {
                Some(fault) if !own.player.as_mut().is_some_and(|it| it.may_retry(&fault)) => {
                    Err(fault.into())
                }
                _ => own.ask(&mut game, seat, &config.plan.limits, &mut self.times[seat]),
            };
            if let Err(fault) = split_fault(answered)?
                && let Some(player) = own.player.take_if(|player| !player.may_retry(&fault))
            {
                game.forfeit(seat, player.dismiss(fault));
            }
        }

        let unfinished = || Error::Game("the game did not end".to_owned());
        let Finished { outcome, play, faults } = game.finish().ok_or_else(unfinished)?;
        let timed = self.times.iter_mut().zip(&seats);
        Ok(Record {
            number: scheduled.number,
            seats: scheduled.seats,
            ranks: outcome.ranks,
            winners: outcome.winners,
            rounds: outcome.rounds,
            points: outcome.points,
            faults,
            forgiven: Vec::new(),
            cell: scheduled.cell,
            deal: scheduled.deal,
            edition: scheduled.edition,
            times: timed.map(|(times, seat)| Timing::of(times, seat.first_id)).collect(),
            play,
        })
    }
}

/// Gets every player ready, and deals.
fn begin<'p>(
    config: &RunConfig,
    scheduled: &ScheduledGame,
    players: impl Iterator<Item = Option<&'p mut dyn Player>>,
) -> Result<(Match, Vec<Seated<'p>>)> {
    let (mut seats, mut faults) = (Vec::new(), Vec::new());
    for mut player in players {
        let ready = match &mut player {
            Some(player) => split_fault(player.begin())?
                // A later process may ask for more than the one in the handshake did.
                .and_then(|preferences| preferences.check(config.plan.forbid_notebook))
                .map_err(|fault| player.dismiss(fault)),
            None => Err(Fault::new(Kind::Benched, "benched", "benched after repeated faults")),
        };
        let preferences = ready.as_ref().copied().unwrap_or_default();
        let player = player.filter(|_| ready.is_ok());
        let takes_values = player.as_ref().is_some_and(|player| player.takes_values());
        seats.push(Seated {
            player,
            preferences,
            takes_values,
            thought: Duration::ZERO,
            first_id: 0,
        });
        faults.push(ready.err());
    }
    let seat = |mut seating: Seating| {
        let Seated { preferences, takes_values, .. } = seats[seating.seat];
        let Preferences { auto_reveal, full_state, untimed, .. } = preferences;
        seating.timeout_ms = seating.timeout_ms.filter(|_| !untimed);
        let absent = faults[seating.seat].take();
        let sides = config.plan.cells[scheduled.cell].sides.clone();
        Seat { seating, sides, auto_reveal, full_state, takes_values, absent }
    };
    Ok((config.start_match(scheduled, seat)?, seats))
}

impl Seated<'_> {
    /// Sends the request, and gives the reply to the match. The time taken is added to `times`.
    fn ask(
        &mut self,
        game: &mut Match,
        seat: usize,
        limits: &Limits,
        times: &mut Vec<u32>,
    ) -> Result<(), PlayerError> {
        let gone = || Error::Game("the rules asked a seat that has forfeited".to_owned());
        let player = self.player.as_mut().ok_or_else(gone)?;
        let left_in_game = limits.game_time().map(|total| total.saturating_sub(self.thought));
        let limit = [limits.timeout(), left_in_game].into_iter().flatten().min();

        let mut clock = Clock::start(limit.filter(|_| !self.preferences.untimed));
        let played = if self.takes_values {
            let played = game.ask_directly(seat, &mut |request, reply| {
                let answered = player.take_value(request, Some(reply));
                clock.charge_in_full();
                answered
            });
            played.map_err(PlayerError::from)
        } else {
            let reply = player.ask(&|id, line| game.write_request(seat, id, line), &mut clock);
            reply.and_then(|reply| Ok(game.reply(seat, reply)?))
        };
        self.thought += clock.charged();
        if times.is_empty() {
            self.first_id = player.last_id();
        }
        times.push(clock.charged().as_micros().try_into().unwrap_or(u32::MAX));

        match (played, limits.game_time()) {
            (Err(PlayerError::Bot(fault)), Some(total))
                if fault.kind == Kind::Timeout && limit == left_in_game =>
            {
                let detail = format!("it used up its {} for the whole game", duration(total));
                let fix = "think less on each turn, or raise --game-time";
                Err(Fault::new(Kind::Timeout, "game time", detail).with_fix(fix).into())
            }
            (played, _) => played,
        }
    }
}
