//! A seat's knowledge as numbers, and its moves as numbered actions, for bots that learn.
//!
//! The training environment, the `arrays` of the protocol and `dealer export` all go through
//! [`Arrays`]. It is given only what its seat is sent, so it cannot leak a secret. A trained policy
//! depends on every number's place, so the layouts may never change.

mod cards;
mod cluedo;
mod crime;
mod ledger;
mod outside;

use std::{any::Any, collections::BTreeMap, ops::ControlFlow};

pub(crate) use cards::CardEncoder;
pub(crate) use cluedo::CluedoEncoder;
pub(crate) use crime::CrimeEncoder;
use dealer_common::{Result, bad_input, json::write_line};
pub use outside::OutsideEncoder;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Game, Match, analysis::SeatTracker, fault::Fault, messages::message};

/// Every request carries a mask or a list of this many entries at most.
pub const MAX_ACTIONS: usize = 100_000;

/// One game's layout. `game_start` begins it anew.
pub trait Encoder: Send {
    /// Takes any message of the seat, as a line of JSON.
    fn take_line(&mut self, line: &str);

    fn takes_values(&self) -> bool {
        true
    }

    /// The same for the protocol's own type, in a game that sends it.
    fn take_value(&mut self, _message: &dyn Any) {}

    /// The seat that `game_start` named. Other seats are counted on from it.
    fn seat(&self) -> usize;

    fn observation(&self) -> &[f32];

    /// How many actions there are. It is the same throughout a game.
    fn actions(&self) -> usize;

    /// Sets to 1 the entries of the actions that the latest request allows.
    fn mark_legal(&self, mask: &mut [i8]);

    /// Takes an action below [`Self::actions`]. Gives the numbers of the move, as the journal has
    /// them, or `None` if the move needs further actions.
    fn choose(&mut self, action: usize) -> Option<Vec<u32>>;

    /// The actions that make up a legal move.
    fn actions_of(&self, numbers: &[u32]) -> Vec<usize>;
}

pub struct Arrays {
    encoder: Box<dyn Encoder>,
    /// This is set if the observation ends with the notebook's chances.
    tracker: Option<Box<dyn SeatTracker>>,
    chances: Vec<f32>,
    mask: Vec<i8>,
}

impl Arrays {
    pub fn new(game: &dyn Game, with_notebook: bool) -> Result<Self> {
        let encoder = game.encoder().ok_or_else(|| {
            bad_input!("{} has no arrays; its referee must list `actions`, in Python as `run(…, actions=[…])`", game.name())
        })?;
        let tracker = game.analysis().tracker().filter(|_| with_notebook);
        Ok(Self { encoder, tracker, chances: Vec::new(), mask: Vec::new() })
    }

    /// Whether [`Self::take_value`] can be used. The notebook reads only JSON.
    pub fn takes_values(&self) -> bool {
        self.tracker.is_none() && self.encoder.takes_values()
    }

    /// Takes a notice or a request. After a request, call [`Self::prepare`].
    pub fn take_line(&mut self, line: &[u8]) {
        let line = str::from_utf8(line).unwrap_or_default();
        self.encoder.take_line(line);
        // As for a bot, a notice that is not understood is ignored.
        let _ = self.tracker.as_mut().map(|tracker| tracker.take(line));
    }

    /// Takes the request that `seat` must answer now, by the quickest way.
    pub fn take_request(&mut self, game: &mut Match, seat: usize, as_value: bool) -> Result<()> {
        if as_value {
            // The fault leaves the match as it is. It has no words, since making them would take time.
            let _ = game.ask_directly(seat, &mut |request, _| {
                self.take_value(request);
                Err(Fault::illegal("no reply", ""))
            });
        } else {
            let mut line = Vec::new();
            game.write_request(seat, 0, &mut line);
            self.take_line(&line);
        }
        self.prepare(Some((game, seat)))
    }

    pub fn take_value(&mut self, message: &dyn Any) {
        self.encoder.take_value(message);
    }

    /// Works out the observation and the mask for the latest request. The seat's match lets the
    /// mask follow rules that the seat is not told of, such as Clue's `strict`.
    pub fn prepare(&mut self, rules: Option<(&Match, usize)>) -> Result<()> {
        let actions = self.encoder.actions();
        if actions > MAX_ACTIONS {
            return Err(bad_input!("with these rules there are more than {MAX_ACTIONS} actions"));
        }
        self.mask.clear();
        self.mask.resize(actions, 0);
        match rules.filter(|(game, _)| game.referee().forbids_unannounced()) {
            None => self.encoder.mark_legal(&mut self.mask),
            Some((game, seat)) => drop(game.visit_legal_moves(seat, &mut |numbers| {
                self.encoder.actions_of(numbers).into_iter().for_each(|it| self.mask[it] = 1);
                ControlFlow::Continue(())
            })),
        }
        if let Some(sheet) = self.tracker.as_ref().map(|tracker| tracker.sheet()) {
            let (seat, seats) = (self.encoder.seat(), sheet.seats.first().map_or(0, Vec::len));
            let hand = |offset| sheet.seats.iter().map(move |card| card[(seat + offset) % seats]);
            let all = sheet.solution.iter().copied().chain((0..seats).flat_map(hand));
            self.chances = all.map(|chance| chance as f32).collect();
        }
        Ok(())
    }

    pub fn observation_size(&self) -> usize {
        self.encoder.observation().len() + self.chances.len()
    }

    /// The two parts of the observation, which follow each other.
    pub fn observation(&self) -> [&[f32]; 2] {
        [self.encoder.observation(), &self.chances]
    }

    pub fn mask(&self) -> &[i8] {
        &self.mask
    }

    /// Gives the numbers of the move, or `None` if it needs a further action. The mask is then that
    /// of the next one.
    pub fn choose(&mut self, action: i64) -> Result<Option<Vec<u32>>, Fault> {
        let legal = usize::try_from(action).ok().filter(|&it| self.mask.get(it) == Some(&1));
        let action = legal.ok_or_else(|| {
            Fault::illegal("illegal action", format!("the action {action} is not legal now"))
                .with_fix("choose one of `actions`, which are those that the mask allows")
        })?;
        let numbers = self.encoder.choose(action);
        if numbers.is_none() {
            self.mask.fill(0);
            self.encoder.mark_legal(&mut self.mask);
        }
        Ok(numbers)
    }

    pub fn actions_of(&self, numbers: &[u32]) -> Vec<usize> {
        self.encoder.actions_of(numbers)
    }

    /// Adds `observation` and `actions` to the request that fills `buffer` from `start` on. They
    /// replace any fields of the same names.
    pub fn attach_to(&self, buffer: &mut Vec<u8>, start: usize) {
        #[derive(Serialize)]
        struct Fields<'a> {
            #[serde(flatten)]
            others: BTreeMap<String, &'a RawValue>,
            observation: Vec<f32>,
            actions: Vec<usize>,
        }

        let line = buffer.split_off(start);
        let mut others: BTreeMap<String, &RawValue> =
            serde_json::from_slice(&line).unwrap_or_default();
        let kind =
            others.remove("type").and_then(|it| serde_json::from_str::<String>(it.get()).ok());
        others.retain(|key, _| key != "observation" && key != "actions");
        let actions = (0..self.mask.len()).filter(|&action| self.mask[action] == 1).collect();
        let fields = Fields { others, observation: self.observation().concat(), actions };
        write_line(buffer, &message(&kind.unwrap_or_default(), fields));
    }
}

/// The `action` of a reply, if it has one.
pub fn action_in(reply: &str) -> Result<Option<i64>, Fault> {
    #[derive(Deserialize)]
    struct Reply {
        action: Option<i64>,
    }

    Ok(crate::parse_reply::<Reply>(reply, r#"{"id":…,"action":12}"#)?.action)
}
