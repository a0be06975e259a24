//! What one seat knows in a game that has its own referee.

use std::{fmt::Display, time::Duration};

use serde::Deserialize;
use serde_json::Value;

use crate::{
    Rng,
    view::{Notes, duration, partners},
};

/// All that a seat has been told in this game.
#[derive(Clone, Debug)]
pub struct View {
    start: Value,
    notices: Vec<Value>,
    round: u32,
    time_left_ms: Option<u32>,
    notes: Notes,
    rng: Rng,
}

fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

impl View {
    pub(super) fn new(start: Value) -> Self {
        Self {
            rng: Rng::new(start["seed"].as_u64().unwrap_or(0)),
            time_left_ms: number(&start["game_time_ms"]),
            start,
            notices: Vec::new(),
            round: 0,
            notes: Notes::default(),
        }
    }

    /// A view for a test, with these fields of `game_start`. By default you are seat 0 of 2,
    /// without a clock.
    pub fn made_up(start: Value) -> Self {
        let mut all = serde_json::json!({"seat": 0, "players": 2});
        start.as_object().into_iter().flatten().for_each(|(key, it)| all[key] = it.clone());
        Self::new(all)
    }

    /// Adds a notice. The SDK does this for a bot.
    pub fn add_notice(&mut self, notice: Value) {
        self.notices.push(notice);
    }

    pub(super) fn take_request(&mut self, request: &Value) {
        self.round = number(&request["round"]).unwrap_or(self.round);
        self.time_left_ms = number(&request["time_left_ms"]);
    }

    pub(super) fn take_note(&self) -> Option<String> {
        self.notes.take()
    }

    /// Your seat, from 0.
    pub fn seat(&self) -> usize {
        self.start["seat"].as_u64().unwrap_or(0) as usize
    }

    /// How many seats there are.
    pub fn players(&self) -> usize {
        self.start["players"].as_u64().unwrap_or(0) as usize
    }

    /// The other seats of your side. Another process of your bot plays each of them.
    pub fn partners(&self) -> Vec<usize> {
        partners(Vec::deserialize(&self.start["sides"]).ok().as_deref(), self.seat())
    }

    /// The round in which you were last asked, from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// The time allowed for each reply, if it is limited.
    pub fn timeout(&self) -> Option<Duration> {
        duration(number(&self.start["timeout_ms"]))
    }

    /// The time on your clock for this game when you were last asked, if it has a clock.
    pub fn time_left(&self) -> Option<Duration> {
        duration(self.time_left_ms)
    }

    /// What the clock gains after each reply, if there is a clock.
    pub fn increment(&self) -> Option<Duration> {
        duration(number(&self.start["increment_ms"]))
    }

    /// The whole of `game_start`, with the game's own fields.
    pub fn start(&self) -> &Value {
        &self.start
    }

    /// The notices since then, oldest first.
    pub fn notices(&self) -> &[Value] {
        &self.notices
    }

    /// Keeps a line with your next move. Replays show it only to you.
    pub fn note(&self, line: impl Display) {
        self.notes.add(line);
    }

    /// Random choices that repeat when the run does.
    pub fn rng(&self) -> &Rng {
        &self.rng
    }
}
