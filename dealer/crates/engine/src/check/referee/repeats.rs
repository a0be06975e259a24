//! Checks that a referee gives the same steps for the same seed and moves.

use dealer_common::{Error, Result, json::write_line, text::excerpt};
use dealer_games::{fault::evidence_line, outside::Link};
use dealer_protocol::referee::Request;
use serde_json::Value;

use super::Session;
use crate::referee::Transcript;

/// How many games are each repeated in a process of their own.
const SINGLE_GAMES: usize = 6;
const QUOTED: usize = 300;

impl Session<'_> {
    pub(super) fn try_repeating(&mut self) -> Result<()> {
        self.trial = ("the same game twice", String::new());
        let games = std::mem::take(&mut self.transcripts);
        if let Some(difference) = self.resend(&games)? {
            self.fail(
                &format!("it does not repeat under one seed{difference}"),
                "take all chance from new_game's `seed`, and let nothing depend on the clock or on \
                 the order of a hash table",
            );
            return Ok(());
        }
        self.pass("a second process gave the same steps");

        self.trial = ("a fresh start", String::new());
        let stride = games.len().div_ceil(SINGLE_GAMES).max(1);
        for game in games.iter().rev().step_by(stride) {
            if let Some(difference) = self.resend(std::slice::from_ref(game))? {
                self.fail(
                    &format!("it keeps state between games: a new process judged one differently{difference}"),
                    "at each new_game, reset everything and seed the random generator again",
                );
                return Ok(());
            }
        }
        self.pass("earlier games left no trace");
        self.try_other_seeds(games.into_iter().step_by(stride).collect())
    }

    /// Finds out whether the game has any chance in it, by sending the same moves under other seeds.
    fn try_other_seeds(&mut self, mut games: Vec<Transcript>) -> Result<()> {
        self.trial = ("chance", String::new());
        for (sent, _) in games.iter_mut().filter_map(|game| game.first_mut()) {
            if let Ok(Request::NewGame(mut new_game)) = serde_json::from_slice(sent) {
                new_game.seed = new_game.seed.chars().rev().collect();
                sent.clear();
                write_line(sent, &Request::NewGame(new_game));
            }
        }
        match self.resend(&games)? {
            Some(_) => self.pass("another seed gave another game"),
            None => self.pass(
                "other seeds gave the same games, so it seems to have no chance. Bots that use none \
                 will repeat one game for each seating, and intervals count only distinct games",
            ),
        }
        Ok(())
    }

    /// Sends these games to one new process. Gives evidence of the first answer that differs.
    pub(super) fn resend(&self, games: &[Transcript]) -> Result<Option<String>> {
        let (mut referee, _) = self.pool.start()?;
        for (sent, before) in games.iter().flatten() {
            self.pool.watch(|watch| watch.transcript.clear());
            let now = match referee.exchange(sent) {
                Err(Error::Game(why)) => why.into_bytes(),
                answer => answer?.to_vec(),
            };
            let value = |line| serde_json::from_slice::<Value>(line).ok();
            if now != *before && value(&now) != value(before) {
                // Show the part where they differ.
                let shared = now.iter().zip(before).take_while(|(a, b)| a == b).count();
                let from = shared.saturating_sub(QUOTED / 2);
                let lines = [
                    ("sent", sent.trim_ascii_end()),
                    ("first", &before[from..]),
                    ("then", &now[from..]),
                ];
                return Ok(Some(
                    lines
                        .map(|(label, line)| evidence_line(label, &excerpt(line, QUOTED)))
                        .concat(),
                ));
            }
        }
        Ok(None)
    }
}
