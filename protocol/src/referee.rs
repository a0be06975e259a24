//! The messages between `dealer` and a referee: a program that holds the rules of a game.
//!
//! The referee answers each [`Request`] with one line: a [`Description`] for `hello`, and otherwise a
//! [`Step`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

wire_structs! {
    /// A game begins. Whatever came before is to be forgotten.
    pub struct NewGame {
        /// How many seats there are.
        pub seats: usize,
        /// The value of every rule.
        pub rules: BTreeMap<String, Value>,
        /// 32 hex digits, from which all chance in the game must come.
        pub seed: String,
        /// The most steps that may ask for moves.
        pub max_rounds: u32,
    }
    optional {
        /// The seats of each side. It is absent if every seat plays for itself.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub sides: Option<Vec<Vec<usize>>>,
    }

    /// A notice for some seats.
    pub struct Tell {
        /// Who is told.
        pub seats: Vec<usize>,
        /// An object with a `type`.
        pub message: Value,
    }

    /// A request to one seat.
    pub struct Ask {
        /// Who is asked.
        pub seat: usize,
        /// An object with a `type`.
        pub message: Value,
        /// The moves that it may make. If they are listed, the dealer checks the move.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub legal: Option<Vec<Value>>,
    }
    optional {
        /// The move that is played if the bot is late, crashes or moves illegally.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub default: Option<Value>,
        /// What a person in this seat sees.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub show: Option<Show>,
    }

    /// The game as spectators see it, or as a person in one seat does. No bot is sent this.
    pub struct Show {
        /// Plain text.
        #[serde(default)]
        pub text: String,
        /// An SVG picture.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub svg: Option<String>,
    }

    /// A move that the referee refuses.
    pub struct Illegal {
        /// Who made it.
        pub seat: usize,
        /// What the bot's author is told.
        #[serde(default)]
        pub why: String,
    }
}

/// What a seat that was asked has done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Move {
    /// The seat.
    pub seat: usize,
    /// Its move; null with `forfeit`.
    #[serde(default, rename = "move")]
    pub value: Value,
    /// It has left the game, and must not be asked again.
    #[serde(default)]
    pub forfeit: bool,
    /// It has forfeited, and the dealer has picked one of the `legal` moves in its place. It may
    /// be asked again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stand_in: bool,
}

impl Move {
    /// A move that the dealer did not pick.
    pub fn new(seat: usize, value: Value, forfeit: bool) -> Self {
        Self { seat, value, forfeit, stand_in: false }
    }
}

/// Anything that the dealer sends to a referee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// The first line.
    Hello {
        /// The version of the protocol.
        protocol: u32,
    },
    /// A game begins.
    NewGame(NewGame),
    /// The answers to the latest step's requests.
    Moves {
        /// One for each seat that was asked, in seat order.
        moves: Vec<Move>,
    },
    /// The round limit is reached, and the next step must end the game.
    Stop,
}

/// The answer to `hello`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The game's name, as bots are told it.
    pub name: String,
    /// The fewest players.
    pub min_seats: usize,
    /// The most players.
    pub max_seats: usize,
    /// What the game is, in a line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Each rule's default, which also gives its type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<BTreeMap<String, Value>>,
    /// The round after which the game is stopped and scored, unless the organiser sets another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_rounds: Option<u32>,
    /// The seats of each side. One entrant plays all the seats of a side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Vec<Vec<usize>>>,
    /// The rules, as text for students.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Every move that can occur. A bot that learns names a move by its place in this list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Value>>,
}

impl Description {
    /// A game without rules to set.
    pub fn new(name: impl Into<String>, seats: std::ops::RangeInclusive<usize>) -> Self {
        let (min_seats, max_seats) = seats.into_inner();
        Self {
            name: name.into(),
            min_seats,
            max_seats,
            summary: None,
            rules: None,
            max_rounds: None,
            sides: None,
            description: None,
            actions: None,
        }
    }

    /// Says what the game is.
    #[must_use]
    pub fn with_summary(self, summary: impl Into<String>) -> Self {
        Self { summary: Some(summary.into()), ..self }
    }

    /// Gives the game a round limit of its own.
    #[must_use]
    pub fn with_max_rounds(self, max_rounds: u32) -> Self {
        Self { max_rounds: Some(max_rounds), ..self }
    }

    /// Adds a rule that `--rule` can set.
    #[must_use]
    pub fn with_rule(mut self, key: impl Into<String>, default: impl Into<Value>) -> Self {
        self.rules.get_or_insert_default().insert(key.into(), default.into());
        self
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct End {
    /// By seat; higher is better.
    pub points: Vec<f64>,
}

/// What happens next. It has one of `ask`, `end`, `illegal` and `error`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Step {
    /// In the first step: an object for each seat, whose fields are added to its `game_start`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<Value>,
    /// In the first step: the game's own round limit, where that depends on the rules or the seats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rounds: Option<u32>,
    /// Notices, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tell: Vec<Tell>,
    /// Requests. Several are simultaneous.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ask: Vec<Ask>,
    /// For replays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub show: Option<Show>,
    /// The game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
    /// These moves are refused, and nothing has changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub illegal: Vec<Illegal>,
    /// Why the settings of `new_game` are refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Step {
    /// Gives each seat further fields for its `game_start`.
    #[must_use]
    pub fn start(self, fields: impl IntoIterator<Item = Value>) -> Self {
        Self { start: fields.into_iter().collect(), ..self }
    }

    /// Adds a notice.
    #[must_use]
    pub fn tell(mut self, seats: impl IntoIterator<Item = usize>, message: Value) -> Self {
        self.tell.push(Tell::new(seats.into_iter().collect(), message));
        self
    }

    /// Asks `seat` for one of the `legal` moves.
    #[must_use]
    pub fn ask(
        mut self,
        seat: usize,
        message: Value,
        legal: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        self.ask.push(Ask::new(seat, message, Some(legal.into_iter().map(Into::into).collect())));
        self
    }

    /// Asks `seat` for a move that the referee will check itself.
    #[must_use]
    pub fn ask_freely(mut self, seat: usize, message: Value) -> Self {
        self.ask.push(Ask::new(seat, message, None));
        self
    }

    /// Describes the game for spectators.
    #[must_use]
    pub fn show(self, text: impl Into<String>, svg: Option<String>) -> Self {
        Self { show: Some(Show::new(text.into(), svg)), ..self }
    }

    /// Ends the game with each seat's points.
    #[must_use]
    pub fn end(self, points: impl IntoIterator<Item = f64>) -> Self {
        Self { end: Some(End { points: points.into_iter().collect() }), ..self }
    }

    /// Refuses a seat's move. The dealer then sends the round's moves again, with its forfeit.
    #[must_use]
    pub fn illegal(mut self, seat: usize, why: impl Into<String>) -> Self {
        self.illegal.push(Illegal::new(seat, why.into()));
        self
    }
}
