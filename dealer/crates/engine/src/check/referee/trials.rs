//! Checks that a referee survives what happens in a class: the round limit, forfeits and
//! nonsensical moves.

use dealer_common::Result;
use dealer_games::outside::Lapse;
use dealer_protocol::referee::Step;

use super::{
    Session,
    lineup::{Lineup, Mischief},
};

/// Mischief is tried at each of a seat's first few requests.
const REQUESTS: usize = 3;
const NONSENSE: [&str; 12] = [
    "null",
    "true",
    "-1",
    "0.5",
    "1e300",
    r#""""#,
    r#""nonsense""#,
    "[]",
    "[[],null]",
    r#"["a","b"]"#,
    "{}",
    r#"{"nonsense":1}"#,
];

impl Session<'_> {
    pub(super) fn try_stopping(&mut self, lineup: &mut Lineup) -> Result<()> {
        self.trial = ("the round limit", "with --max-rounds 1".to_owned());
        self.play(lineup, 1, None)?;
        self.pass("a game that was cut short got its points");
        Ok(())
    }

    pub(super) fn try_forfeits(&mut self, lineups: &mut [Lineup]) -> Result<()> {
        for lineup in lineups {
            for seat in 0..lineup.seats() {
                for (number, request) in (1..).zip(0..REQUESTS) {
                    self.trial = ("forfeits", format!("after seat {seat} forfeited"));
                    self.play(
                        lineup,
                        number,
                        Some(Mischief { seat: Some(seat), request: Some(request), reply: None }),
                    )?;
                }
            }
            self.trial = ("forfeits", "after every seat forfeited".to_owned());
            self.play(lineup, 1, Some(Mischief { seat: None, request: Some(0), reply: None }))?;
        }
        if self.lapses().contains(&Lapse::AskedForfeiter) {
            self.fail(
                "it asks a seat that has forfeited",
                "after a move with `\"forfeit\":true`, skip that seat or end the game",
            );
        } else {
            self.pass("games went on or ended, whichever seat left");
        }
        Ok(())
    }

    /// A default that the referee must judge itself is otherwise first tried when a bot fails.
    pub(super) fn try_defaults(&mut self, lineup: &mut Lineup) -> Result<()> {
        if !self.has_defaults {
            return Ok(());
        }
        self.trial = ("default moves", "when every seat played its defaults".to_owned());
        self.play(lineup, 1, Some(Mischief { seat: None, request: None, reply: None }))?;
        self.pass("it accepted them");
        Ok(())
    }

    /// Where no legal moves are listed, a bot may send anything.
    pub(super) fn try_nonsense(&mut self, lineup: &mut Lineup) -> Result<()> {
        if !self.has_free_moves {
            return Ok(());
        }
        let mut refused = Vec::new();
        for (number, nonsense) in (1..).zip(NONSENSE) {
            for (seat, request) in
                (0..lineup.seats()).flat_map(|seat| (0..REQUESTS).map(move |it| (seat, it)))
            {
                let what = format!("any bot may send the move {nonsense}; when seat {seat} did");
                self.trial = ("nonsense moves", what);
                let mischief =
                    Mischief { seat: Some(seat), request: Some(request), reply: Some(nonsense) };
                let (_, mut game) = self.play(lineup, number, Some(mischief))?;
                let length = game.len();
                game.retain(|(_, got)| {
                    serde_json::from_slice::<Step>(got).map_or(true, |it| it.illegal.is_empty())
                });
                refused.extend((game.len() < length).then_some(game));
            }
        }
        // Without this test, a referee whose games are not repeatable would be blamed twice.
        let repeats = self.checks.iter().all(|check| check.status != super::Status::Failed);
        match self.resend(&refused)?.filter(|_| repeats) {
            Some(difference) => self.fail(
                &format!("a move that it refused still changed the game{difference}"),
                "check every move of a round before changing anything",
            ),
            None if refused.is_empty() => self.warn(
                "it accepted every one, such as null and \"nonsense\"",
                "answer a move that makes no sense with `illegal`",
            ),
            None => self.pass("it refused them, and changed nothing"),
        }
        Ok(())
    }
}
