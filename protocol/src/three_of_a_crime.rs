//! Three of a Crime: every clue is public, and every turn is a guess.

use crate::{GameEnd, Hello, Name, PlayerExit};

/// The game's name on the wire and on the command line.
pub const NAME: &str = "three-of-a-crime";

messages! {
    /// Asks for a [`Profile`](crate::Profile).
    "hello" => Hello(Hello) -> crate::Profile,
    /// A new game begins.
    "game_start" => GameStart(GameStart),
    /// Asks for a [`Guess`].
    "make_guess" => MakeGuess(MakeGuess) -> Guess,
    /// A seat has forfeited.
    "player_exit" => PlayerExit(PlayerExit),
    /// The game is over.
    "game_end" => GameEnd(GameEnd<Vec<Name>>),
}

game_start! {
    /// Every suspect.
    pub base_suspects: Vec<Name>,
    /// How many suspects the solution has.
    pub match_length: usize,
}

requests! {
    /// It is your turn. All that is public is here.
    pub struct MakeGuess {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
        /// Every suspect.
        pub base_suspects: Vec<Name>,
        /// How many suspects the solution has.
        pub match_length: usize,
        /// The cards drawn so far, this turn's last.
        pub cards: Vec<Clue>,
        /// The wrong guesses so far.
        pub previous_guesses: Vec<Vec<Name>>,
    }
}

wire_structs! {
    /// A drawn card.
    pub struct Clue {
        /// The suspects on it.
        pub suspects: Vec<Name>,
        /// How many of them are in the solution.
        pub match_count: usize,
    }

    /// The body of the reply to `make_guess`.
    pub struct Guess<Suspect = Name> {
        /// As many distinct suspects as the solution has, in any order.
        pub suspects: Vec<Suspect>,
    }
}
