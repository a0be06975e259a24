//! Generalized Clue: numbered cards, questions of any length, one guess each.

use serde::Serialize;

use crate::{GameEnd, Hello, PlayerExit, Turn};

/// The game's name on the wire and on the command line.
pub const NAME: &str = "cluedo";

/// A card's number, from 1.
pub type Card = u32;

messages! {
    /// Asks for a [`Profile`](crate::Profile).
    "hello" => Hello(Hello) -> crate::Profile,
    /// A new game begins.
    "game_start" => GameStart(GameStart),
    /// Asks for a [`Move`].
    "make_move" => MakeMove(MakeMove) -> Move,
    /// Asks for a [`Reveal`](crate::Reveal).
    "question" => Question(Question) -> crate::Reveal<Card>,
    /// What came of your question.
    "answer" => Answer(Answer),
    /// What came of another seat's question.
    "other_question" => OtherQuestion(OtherQuestion),
    /// You are alone or the rounds are used up: asks for a [`Guess`].
    "forced_guess" => ForcedGuess(Turn) -> Guess,
    /// A seat has guessed or forfeited, and its hand is public.
    "player_exit" => PlayerExit(PlayerExit),
    /// The game is over.
    "game_end" => GameEnd(GameEnd<Vec<Card>>),
}

game_start! {
    /// The cards are the numbers from 1 to this.
    pub num_cards: u32,
    /// How many cards the solution has.
    pub hidden: usize,
    /// How many cards each seat holds.
    pub cards_per_player: usize,
    /// Your cards, in rising order.
    pub hand: Vec<Card>,
}

requests! {
    /// It is your turn.
    pub struct MakeMove {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
        /// The other seats still playing.
        pub opponents: Vec<usize>,
    }

    /// You are asked to show a card.
    pub struct Question {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
        /// Who asks.
        pub asker: usize,
        /// What it asks about.
        pub cards: Vec<Card>,
        /// The listed cards that you hold, in rising order.
        pub options: Vec<Card>,
    }
}

wire_structs! {
    /// What came of your question.
    pub struct Answer {
        /// The round, from 1.
        pub round: u32,
        /// Whom you asked.
        pub asked: usize,
        /// What you asked about.
        pub cards: Vec<Card>,
        /// The card shown; null if it holds none of them.
        pub card: Option<Card>,
    }

    /// What came of another seat's question.
    pub struct OtherQuestion {
        /// The round, from 1.
        pub round: u32,
        /// Who asked.
        pub asker: usize,
        /// Who answered.
        pub asked: usize,
        /// What was asked about.
        pub cards: Vec<Card>,
        /// Whether a card was shown.
        pub shown: bool,
        /// The card shown, sent to the asked seat alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub card: Option<Card>,
    }

    /// The body of the reply to `forced_guess`.
    pub struct Guess {
        /// As many distinct cards as are hidden.
        pub guess: Vec<Card>,
    }
}

/// The body of the reply to `make_move`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Move {
    /// Interrogate a seat.
    #[non_exhaustive]
    Ask {
        /// Another seat that is still playing.
        ask: usize,
        /// At least one card, and none twice.
        cards: Vec<Card>,
    },
    /// Guess the solution and leave the game.
    #[non_exhaustive]
    Guess {
        /// As many distinct cards as are hidden.
        guess: Vec<Card>,
    },
}

impl Move {
    /// Asks `seat` to show one of `cards`.
    pub fn ask(seat: usize, cards: Vec<Card>) -> Self {
        Self::Ask { ask: seat, cards }
    }

    /// Names the solution.
    pub fn guess(cards: Vec<Card>) -> Self {
        Self::Guess { guess: cards }
    }
}
