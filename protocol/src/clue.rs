//! Standard Clue, without the board: suggesting and accusing are different acts.

pub use crate::deduction::{Accusation, Deck};
use crate::{GameEnd, Hello, Name, PlayerExit, Turn};

/// The game's name on the wire and on the command line.
pub const NAME: &str = "clue";

/// One card of each category, as in an accusation.
pub type Suggestion<Card = Name> = Accusation<Card>;

messages! {
    /// Asks for a [`Profile`](crate::Profile).
    "hello" => Hello(Hello) -> crate::Profile,
    /// A new game begins.
    "game_start" => GameStart(GameStart),
    /// Asks for a [`Suggestion`].
    "make_suggestion" => MakeSuggestion(Turn) -> Suggestion,
    /// Asks for a [`Reveal`](crate::Reveal).
    "check_suggestion" => CheckSuggestion(CheckSuggestion) -> crate::Reveal<Name>,
    /// What came of a suggestion, yours or another seat's.
    "suggested" => Suggested(Suggested),
    /// Your suggestion has been answered: asks for a [`Decision`].
    "may_accuse" => MayAccuse(Turn) -> Decision,
    /// What came of an accusation, yours or another seat's.
    "accused" => Accused(Accused),
    /// The rounds are used up: asks for a last [`Accusation`].
    "forced_guess" => ForcedGuess(Turn) -> Accusation,
    /// A seat has forfeited.
    "player_exit" => PlayerExit(PlayerExit),
    /// The game is over.
    "game_end" => GameEnd(GameEnd<Accusation>),
}

game_start! {
    /// Every card in play.
    pub deck: Deck,
    /// Your cards, in deck order.
    pub hand: Vec<Name>,
    /// How many cards each seat holds.
    pub hand_sizes: Vec<usize>,
}

requests! {
    /// You are asked to refute a suggestion.
    pub struct CheckSuggestion {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
        /// Who suggests.
        pub suggester: usize,
        /// What it names.
        pub suggestion: Suggestion,
        /// The named cards that you hold, in deck order.
        pub options: Vec<Name>,
    }
}

wire_structs! {
    /// What came of a suggestion.
    #[derive(Copy)]
    pub struct Suggested {
        /// The round, from 1.
        pub round: u32,
        /// Who suggested.
        pub suggester: usize,
        /// What it named.
        pub suggestion: Suggestion,
        /// Who showed it a card; null if nobody could. The seats in between hold none of the three.
        pub refuter: Option<usize>,
        /// The card shown, sent to the suggester and the refuter alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub card: Option<Name>,
    }

    /// Whether to accuse.
    pub struct Decision<Card = Name> {
        /// The cards that you take for the solution; null or absent to pass.
        pub accusation: Option<Accusation<Card>>,
    }

    /// What came of an accusation.
    #[derive(Copy)]
    pub struct Accused {
        /// The round, from 1.
        pub round: u32,
        /// Who accused.
        pub accuser: usize,
        /// What it named.
        pub accusation: Accusation,
        /// Whether that is the solution. If not, the accuser takes no more turns.
        pub correct: bool,
    }
}

/// The two games start alike.
impl From<GameStart> for crate::deduction::GameStart {
    fn from(start: GameStart) -> Self {
        let GameStart { number, seat, players, max_rounds, timeout_ms, seed, .. } = start;
        let mut seating = crate::Seating::new(number, seat, players, max_rounds, timeout_ms, seed);
        (seating.game_time_ms, seating.increment_ms) = (start.game_time_ms, start.increment_ms);
        Self::new(seating, start.deck, start.hand, start.hand_sizes).with_sides(start.sides)
    }
}
