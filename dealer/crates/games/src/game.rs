//! The traits that a game implements.
//!
//! A deal and a move are each a list of numbers whose meaning is up to the game. The journal stores
//! them, so their meaning may never change.

use std::{
    any::Any,
    ops::{ControlFlow, RangeInclusive},
    sync::Arc,
};

use dealer_common::{Result, bad_input, files::TomlFile, text::list};
use dealer_protocol::{Seating, referee::Show};
use serde_json::Value;

use crate::{
    MoveVisitor,
    analysis::Analysis,
    arrays::Encoder,
    drills::Drills,
    fault::{Fault, Kind},
    keyboard::Keyboard,
    outbox::Outbox,
    outcome::Outcome,
    rules::{RuleInfo, Rules},
    seed::SeededRng,
};

pub type SharedGame = Arc<dyn Game>;

/// The seats of each side, or `None` if every seat plays for itself.
pub type Sides = Option<Vec<Vec<usize>>>;

/// Gives a built-in bot a request as the protocol's own `Message`, and an `Option` of the reply's
/// type to fill in.
pub type DirectAsk<'a> = &'a mut dyn FnMut(&mut dyn Any, &mut dyn Any) -> Result<(), Fault>;

/// A game, before any settings are chosen. Only the first three methods are required.
pub trait Game: Any + Send + Sync {
    fn name(&self) -> &str;

    /// What it is and how many can play, in a line.
    fn summary(&self) -> &str;

    /// Checks the settings. The caller has made sure that every key of `rules` is one of
    /// [`Self::rules`].
    fn set_up(
        &self,
        seats: usize,
        rules: &Rules,
        max_rounds: Option<u32>,
    ) -> Result<Arc<dyn Setup>>;

    /// The allowed numbers of seats. A game needs to give them only if the default of three may not
    /// be allowed.
    fn seats(&self) -> Option<RangeInclusive<usize>> {
        None
    }

    /// The seats of each side, in a game that is always played by sides.
    fn sides(&self) -> Option<Vec<Vec<usize>>> {
        None
    }

    /// The rules, as text for students.
    fn description(&self) -> Option<&str> {
        None
    }

    fn rules(&self) -> Vec<RuleInfo> {
        Vec::new()
    }

    /// The value of a rule that the user gave as a file. The caller has read the file.
    fn rule_from_file(&self, key: &str, _file: &TomlFile) -> Result<Value> {
        Err(bad_input!("the rule `{key}` does not take a file"))
    }

    /// The notebook and the coach.
    fn analysis(&self) -> &dyn Analysis {
        &Defaults
    }

    /// The layout of a seat's arrays, if the game has one.
    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        None
    }

    /// The situations through which `dealer check` takes a bot.
    fn drills(&self) -> &dyn Drills {
        &Defaults
    }

    /// How a person plays.
    fn keyboard(&self) -> &dyn Keyboard {
        &Defaults
    }
}

struct Defaults;

impl Analysis for Defaults {}
impl Drills for Defaults {}
impl Keyboard for Defaults {}

/// A game with its settings checked.
pub trait Setup: Send + Sync {
    fn max_rounds(&self) -> u32;

    /// [`Self::max_rounds`], or `None` if that is only a safety limit, at which no game is scored.
    fn chosen_max_rounds(&self) -> Option<u32> {
        Some(self.max_rounds())
    }

    /// The value of every rule, with no reference to a file.
    fn rules(&self) -> Rules {
        Rules::new()
    }

    /// The same settings for a table with these sides, or `None` if the rules take no notice of them.
    fn with_sides(&self, _sides: &[Vec<usize>]) -> Option<Arc<dyn Setup>> {
        None
    }

    /// Draws everything that chance decides in one game.
    fn deal(&self, _rng: &mut SeededRng) -> Vec<u32> {
        Vec::new()
    }

    /// Fails if [`Self::deal`] could not have made `deal`.
    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>>;
}

/// The rules of one game in progress. Only a [`Match`](crate::Match) calls these methods. An
/// [`Error`](dealer_common::Error) is a failure of the rules, and a [`Fault`] is a bot's mistake.
pub trait Referee: Send {
    /// Sends `game_start` to the seat of `seating`.
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox);

    /// Adds the seats that must move now to `turns`, in seat order, or none if the game is over.
    /// Several seats move simultaneously, and may do so in any order. This is called again once
    /// each of them has moved or forfeited.
    fn advance(&mut self, turns: &mut Vec<Turn>, outbox: &mut Outbox) -> Result<()>;

    /// Adds the request to `seat`, as one line, to `line`.
    fn write_request(&self, seat: usize, id: u32, line: &mut Vec<u8>);

    /// Adds the move in `reply` to `numbers`, without checking that it is legal.
    fn read(&self, seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault>;

    /// Does the work of [`Self::read`] for a reply of the protocol's own type. The default refuses
    /// every such reply.
    fn read_value(&self, _reply: &dyn Any, _numbers: &mut Vec<u32>) -> Result<(), Fault> {
        Err(Fault::malformed("wrong type", "this game takes its replies only as JSON"))
    }

    /// Does the work of [`Self::write_request`] and [`Self::read`] without JSON. A game needs this
    /// only if its built-in bots [take values](crate::Seat::takes_values).
    fn ask_directly(&mut self, _ask: DirectAsk, _numbers: &mut Vec<u32>) -> Result<(), Fault> {
        Err(Fault::new(Kind::Crash, "built-in", "this game sends its requests only as JSON"))
    }

    /// Calls `visit` with each legal move of `seat`, which must move now. Returns `None` if the
    /// moves cannot be listed. A move whose cards may come in any order is listed once.
    fn visit_legal_moves(&self, _seat: usize, _visit: MoveVisitor) -> Option<ControlFlow<()>> {
        None
    }

    /// Whether some moves are forbidden by a rule that no message tells the seats of.
    fn forbids_unannounced(&self) -> bool {
        false
    }

    /// An independent copy of the game as it stands, or `None` if it cannot be copied.
    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        None
    }

    /// Checks and makes a move. It must cope with any numbers, and a refused move must change
    /// nothing.
    fn play(&mut self, seat: usize, numbers: &[u32], outbox: &mut Outbox) -> Result<(), Fault>;

    /// Takes `seat` out of the game. It is a seat that must move now, or any seat before the first
    /// turn.
    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox);

    /// Sends `game_end`.
    fn finish(&self, outbox: &mut Outbox) -> Outcome;

    /// The moves, of one number each, from which the dealer may pick on behalf of `seat`. If the
    /// list is empty, the dealer makes the empty move. A seat that has forfeited may be given a
    /// turn only if this or [`Self::random_move`] returns something.
    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        None
    }

    /// A move for a seat that has forfeited, where moves are not single numbers.
    fn random_move(&self, _seat: usize, _rng: &mut SeededRng) -> Option<Vec<u32>> {
        None
    }

    /// The move that is played if `seat`, which must move now, commits a fault. Without one, the
    /// seat forfeits. Only a game that [has JSON moves](Self::has_json_moves) may have defaults.
    fn default_move(&self, _seat: usize) -> Option<Vec<u32>> {
        None
    }

    /// Whether a move's numbers are the bytes of a JSON value, which the journal stores as text.
    fn has_json_moves(&self) -> bool {
        false
    }

    /// Why the last move of `seat` was refused after all, once every simultaneous move was in. In
    /// that case [`Self::advance`] has given the seat another turn, in which it forfeits or moves
    /// again.
    fn objection(&self, _seat: usize) -> Option<Fault> {
        None
    }

    /// The JSON of a `state` field in the request to `seat`. [`Self::write_request`] leaves it out,
    /// since `full_state` uses the same name.
    fn own_state(&self, _seat: usize) -> Option<&[u8]> {
        None
    }

    /// What spectators see now.
    fn show(&self) -> Option<&Show> {
        None
    }

    /// What a person in `seat`, which must move now, may see.
    fn seat_show(&self, _seat: usize) -> Option<&Show> {
        None
    }

    /// Whether the turn only answers another seat's move, as showing a card does. With
    /// `auto_reveal`, the dealer makes such a move itself unless there is a real choice.
    fn is_response(&self) -> bool {
        false
    }

    /// Whether the turn is a later part of one that its seat has begun, as accusing is in Clue.
    fn continues_turn(&self) -> bool {
        false
    }

    /// Describes a move in words that follow the seat's name, such as "shows Laptop". It must cope
    /// with any numbers. With `in_public`, it leaves out what bystanders are not told.
    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        if in_public { "moves".to_owned() } else { format!("plays {}", list(numbers)) }
    }

    /// What is hidden, for replays of games that have cards.
    fn hands(&self) -> Option<Hands> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub seat: usize,
    pub round: u32,
}

/// The names of the cards in each place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hands {
    pub seats: Vec<Vec<String>>,
    pub solution: Vec<String>,
}

impl Hands {
    /// Collects the hands. `cards_of` returns the cards of a seat, or those of the solution when it
    /// is called with the number of seats.
    pub(crate) fn new<Card: ToString, Cards: IntoIterator<Item = Card>>(
        seats: usize,
        cards_of: impl Fn(usize) -> Cards,
    ) -> Self {
        let names = |place| cards_of(place).into_iter().map(|card| card.to_string()).collect();
        Self { seats: (0..seats).map(names).collect(), solution: names(seats) }
    }
}
