//! Deduction: Clue without the board.

use crate::{GameEnd, Hello, Name, PlayerExit, Turn};

/// The game's name on the wire and on the command line.
pub const NAME: &str = "deduction";

messages! {
    /// Asks for a [`Profile`](crate::Profile).
    "hello" => Hello(Hello) -> crate::Profile,
    /// A new game begins.
    "game_start" => GameStart(GameStart),
    /// Asks for an [`Accusation`].
    "make_accusation" => MakeAccusation(Turn) -> Accusation,
    /// Asks for a [`Reveal`](crate::Reveal).
    "check_accusation" => CheckAccusation(CheckAccusation) -> crate::Reveal<Name>,
    /// What came of your accusation.
    "refuted" => Refuted(Refuted),
    /// What came of another seat's accusation.
    "other_accusation" => OtherAccusation(OtherAccusation),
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
    /// You are asked to refute an accusation.
    pub struct CheckAccusation {
        /// To be repeated in the reply.
        pub id: u32,
        /// The round, from 1.
        pub round: u32,
        /// Who accuses.
        pub accuser: usize,
        /// What it names.
        pub accusation: Accusation,
        /// The named cards that you hold, in deck order.
        pub options: Vec<Name>,
    }
}

wire_structs! {
    /// The cards, by category.
    pub struct Deck {
        /// The people.
        pub person: Vec<Name>,
        /// The weapons.
        pub weapon: Vec<Name>,
        /// The locations.
        pub location: Vec<Name>,
    }

    /// What came of your accusation.
    pub struct Refuted {
        /// The round, from 1.
        pub round: u32,
        /// What you named.
        pub accusation: Accusation,
        /// Who showed you a card; null if nobody could.
        pub refuter: Option<usize>,
        /// The card shown.
        pub card: Option<Name>,
        /// Whether you named the solution.
        pub correct: bool,
    }

    /// What came of another seat's accusation.
    pub struct OtherAccusation {
        /// The round, from 1.
        pub round: u32,
        /// Who accused.
        pub accuser: usize,
        /// What it named.
        pub accusation: Accusation,
        /// Who showed it a card; null if nobody could.
        pub refuter: Option<usize>,
        /// The card shown, sent to the refuter alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub card: Option<Name>,
        /// Whether it named the solution.
        pub correct: bool,
    }
}

/// One card of each category.
// Unlike a message, this can never gain a field, so it may be written as a struct expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Accusation<Card = Name> {
    /// Who did it.
    pub person: Card,
    /// With what.
    pub weapon: Card,
    /// Where.
    pub location: Card,
}

impl Deck {
    /// The people, the weapons and the locations.
    pub fn categories(&self) -> [&[Name]; 3] {
        [&self.person, &self.weapon, &self.location]
    }

    /// Every card, in deck order.
    pub fn cards(&self) -> impl Iterator<Item = Name> + '_ {
        self.categories().into_iter().flatten().copied()
    }
}

impl<Card> Accusation<Card> {
    /// Takes the fields in the order listed.
    ///
    /// ```
    /// use dealer_protocol::deduction::Accusation;
    ///
    /// let best = Accusation::new("Jung", "Cable", "UC");
    /// assert_eq!(Accusation { person: "Galles", ..best }.cards(), ["Galles", "Cable", "UC"]);
    /// ```
    pub fn new(person: Card, weapon: Card, location: Card) -> Self {
        Self { person, weapon, location }
    }

    /// The person, the weapon and the location.
    pub fn cards(self) -> [Card; 3] {
        [self.person, self.weapon, self.location]
    }
}

impl<Card> From<[Card; 3]> for Accusation<Card> {
    fn from([person, weapon, location]: [Card; 3]) -> Self {
        Self { person, weapon, location }
    }
}
