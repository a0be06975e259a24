//! Games that change no rating. They get processes of their own, so that nothing which a student
//! does in one can reach a rated game.

use dealer_common::{Error, Monitor, Result, bad_input};
use dealer_process::Log;
use dealer_results::{Record, schedule::ScheduledGame};

use super::state::Arena;
use crate::{
    check::new_player,
    game_loop::GameLoop,
    ladder::store::{PlayedGame, State, VersionId},
    players::Player,
    runner::{Lease, end_game},
};

const MAX_CHALLENGE_GAMES: u32 = 20;

impl Arena {
    /// Plays and stores games between two bots. Staff bots take any other seats, and then copies of
    /// the opponent.
    pub fn challenge(&self, bot: &str, opponent: &str, games: u32) -> Result<Vec<PlayedGame>> {
        if !(1..=MAX_CHALLENGE_GAMES).contains(&games) {
            return Err(bad_input!("a challenge has 1 to {MAX_CHALLENGE_GAMES} games"));
        }
        let playing = |name: &str| {
            let playing = self.ladder.bot(name)?.playing;
            playing.ok_or_else(|| bad_input!("one of the two bots has no version that plays"))
        };
        let pair = [playing(bot)?, playing(opponent)?];
        let cells = self.ladder.plan().cells.iter().map(|cell| cell.seats).enumerate();
        let smallest = cells.filter(|&(_, seats)| seats > 1).min_by_key(|&(_, seats)| seats);
        let (cell, size) =
            smallest.ok_or_else(|| bad_input!("this game has one seat, so no opponents"))?;
        let staff = self.ladder.bots()?.into_iter().filter(|bot| bot.is_staff);
        let staff = staff.filter_map(|bot| bot.playing).filter(|id| !pair.contains(id));
        let others = staff.chain(std::iter::repeat(pair[1]));
        let mut seats: Vec<VersionId> = pair.into_iter().chain(others).take(size).collect();

        let mut seated = seats.iter().map(|&id| self.ready(id)).collect::<Result<Vec<_>>>()?;
        let (mut leases, mut played) = (Vec::new(), Vec::new());
        for number in 1..=games {
            if leases.is_empty() || self.config.plan.limits.fresh {
                leases = seated.iter().map(|it| self.lease(it).map(Some)).collect::<Result<_>>()?;
            }
            let game = ScheduledGame {
                number,
                cell,
                deal: unrated_deal()?,
                edition: 0,
                seats: seats.clone(),
            };
            let players = leases.iter_mut().map(|lease| lease.as_mut().map(Lease::player));
            let mut record =
                GameLoop::default().play(&self.config, self.monitor(), game, players)?;
            self.monitor().check_cancelled()?;
            end_game(&mut record, &mut leases);
            played.push(self.ladder.played(self.ladder.record_challenge(bot, &record)?)?);
            seats.rotate_right(1);
            seated.rotate_right(1);
            leases.rotate_right(1);
        }
        drop(leases);
        self.save_logs().map(|()| played)
    }

    /// A new player for a version that works. Its stderr is not kept.
    pub fn player(&self, id: VersionId) -> Result<Box<dyn Player>> {
        let version = self.ladder.version(id)?;
        if version.state != State::Works {
            return Err(bad_input!("that version cannot play"));
        }
        new_player(&self.ready(id)?.bot, &Log::new(&version.bot), &self.config.game, &self.context)
    }

    /// The built-in bot with the name that follows `builtin:`.
    pub fn builtin(&self, name: &str) -> Result<Box<dyn Player>> {
        Ok(Box::new(self.context.builtin(&*self.config.game, name, name)?))
    }

    /// One game, which is not stored. The record's seats are the places in `players`.
    pub fn exhibition(
        &self,
        cell: usize,
        players: &mut [Box<dyn Player>],
        monitor: &Monitor,
    ) -> Result<Record> {
        if self.config.plan.cells.get(cell).is_none_or(|cell| cell.seats != players.len()) {
            return Err(bad_input!("this ladder has no such table for {} players", players.len()));
        }
        let seats = (0..players.len()).collect();
        let game = ScheduledGame { number: 1, cell, deal: unrated_deal()?, edition: 0, seats };
        let players = players.iter_mut().map(|player| Some(&mut **player as &mut dyn Player));
        GameLoop::default().play(&self.config, monitor, game, players)
    }
}

/// Rated games count their deals from 0, and so never get one of these.
fn unrated_deal() -> Result<u64> {
    let drawn =
        getrandom::u64().map_err(|why| Error::Host(format!("cannot draw a deal: {why}")))?;
    Ok(drawn | 1 << 63)
}
