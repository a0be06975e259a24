//! Drives one [`Match`] with its players, and times their replies.

mod game_clock;
mod seated;

use dealer_common::{Error, Monitor, Result};
use dealer_games::{
    Finished, Match, Seat,
    fault::{Fault, Kind},
};
use dealer_process::Place;
use dealer_protocol::Seating;
use dealer_results::{Record, RunConfig, Timing, schedule::ScheduledGame};

use self::seated::Seated;
use crate::players::{Player, Preferences, split_fault};

/// Plays games one after another. A worker keeps one, so that its buffers are reused.
#[derive(Default)]
pub struct GameLoop {
    /// Each seat's reply times, in microseconds.
    times: Vec<Vec<u32>>,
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
        let mut notes = Vec::new();
        // A bot can be started again only in a game that may have default moves.
        let keeps_notices = game.referee().has_json_moves();
        while let Some(&turn) =
            game.poll_notices(&mut |seat, notice| seats[seat].tell(notice, keeps_notices))?.first()
        {
            monitor.check_cancelled()?;
            let place = Place { game: scheduled.number, seat: turn.seat, round: turn.round };
            seats[turn.seat].take_turn(&mut game, place, &mut self.times[turn.seat], &mut notes)?;
        }

        let unfinished = || Error::Game("the game did not end".to_owned());
        let Finished { outcome, play, faults, forgiven } = game.finish().ok_or_else(unfinished)?;
        let timed = self.times.iter_mut().zip(&seats);
        Ok(Record {
            number: scheduled.number,
            seats: scheduled.seats,
            ranks: outcome.ranks,
            winners: outcome.winners,
            rounds: outcome.rounds,
            points: outcome.points,
            faults,
            forgiven,
            cell: scheduled.cell,
            deal: scheduled.deal,
            edition: scheduled.edition,
            times: timed.map(|(times, seat)| Timing::of(times, seat.first_id)).collect(),
            play,
            time_left: match config.plan.limits.game_time_ms {
                Some(_) => seats.into_iter().map(Seated::into_times_left).collect(),
                None => Vec::new(),
            },
            notes,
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
        seats.push(Seated::new(player, preferences, &config.plan.limits));
        faults.push(ready.err());
    }
    let seat = |mut seating: Seating| {
        let Seated { preferences, takes_values, .. } = seats[seating.seat];
        let Preferences { auto_reveal, full_state, untimed, .. } = preferences;
        if untimed {
            (seating.timeout_ms, seating.game_time_ms, seating.increment_ms) = (None, None, None);
        }
        let absent = faults[seating.seat].take();
        let sides = config.plan.cells[scheduled.cell].sides.clone();
        Seat { seating, sides, auto_reveal, full_state, takes_values, absent }
    };
    Ok((config.start_match(scheduled, seat)?, seats))
}
