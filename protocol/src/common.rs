//! What every game sends and expects.

use serde::{Deserialize, Serialize};

requests! {
    /// A request that carries nothing but its round.
    pub struct Turn {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
    }
}

wire_structs! {
    /// The first request to a process.
    pub struct Hello {
        /// To be repeated in the reply.
        pub id: u32,
        /// The version of the protocol.
        pub protocol: u32,
        /// The game that will be played.
        pub game: String,
    }
    optional {
        /// True if the organiser has forbidden the notebook.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub no_notebook: Option<bool>,
    }

    /// A seat has left the game.
    pub struct PlayerExit {
        /// The round in which it left; 0 if it never started.
        pub round: u32,
        /// The seat that left.
        pub seat: usize,
        /// Why it left.
        pub reason: ExitReason,
        /// Its hand, in games that make it public.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub hand: Option<Vec<u32>>,
    }

    /// The game is over.
    pub struct GameEnd<Solution> {
        /// Each seat's rank: 1 is best, and ties share a rank.
        pub ranks: Vec<u32>,
        /// The rank-1 seats that named the solution.
        pub winners: Vec<usize>,
        /// How many rounds were played.
        pub rounds: u32,
        /// What was hidden.
        pub solution: Solution,
    }

    /// An answer under the id of its request.
    pub struct Reply<Body> {
        /// The id of the request.
        pub id: u32,
        /// The other fields.
        #[serde(flatten)]
        pub body: Body,
    }
    optional {
        /// What the bot was thinking, for its authors. Anything beyond 1 KiB is cut off.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub note: Option<String>,
    }

    /// The body of a reply that shows a card.
    pub struct Reveal<Card> {
        /// One of the request's options; null or absent if there are none.
        pub card: Option<Card>,
    }

    /// The fields of `game_start` that every game has.
    #[derive(Copy)]
    pub struct Seating {
        /// The game's number in the run, from 1.
        pub number: u32,
        /// The seat that is addressed, from 0.
        pub seat: usize,
        /// How many seats there are.
        pub players: usize,
        /// The last round that may be played.
        pub max_rounds: u32,
        /// The time allowed for each reply.
        pub timeout_ms: Option<u32>,
        /// For the bot's own random choices.
        pub seed: u32,
    }
    optional {
        /// The time allowed for all of the seat's replies in the game.
        pub game_time_ms: Option<u32>,
        /// What is added to that time after each reply.
        pub increment_ms: Option<u32>,
    }
}

/// Why a seat left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExitReason {
    /// Its bot committed a fault.
    Forfeit,
    /// It made its guess.
    Guessed,
    /// A reason from a later version.
    #[serde(other)]
    Other,
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for ExitReason {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ExitReason".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        // An open list, since reasons may be added.
        schemars::json_schema!({"type": "string", "examples": ["forfeit", "guessed"]})
    }
}

/// The body of the reply to `hello`. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// A name for display.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A colour for display, as `#rrggbb`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// The games that the bot can play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<Vec<String>>,
    /// Lets the dealer show a card for the bot when there is no choice to make.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_reveal: Option<bool>,
    /// Asks for `state` in every request of a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_state: Option<bool>,
    /// Asks for `notebook` in every request for a move or guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notebook: Option<bool>,
    /// Asks for `observation` and `actions` in every request, which may then be answered by `action`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrays: Option<bool>,
}

impl Profile {
    /// A profile with a display name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Adds a colour, as `#rrggbb`.
    #[must_use]
    pub fn with_color(self, color: impl Into<String>) -> Self {
        Self { color: Some(color.into()), ..self }
    }
}
