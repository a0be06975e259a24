//! Sampled games of Deduction and Clue.

use std::{ops::ControlFlow, sync::Arc};

use dealer_protocol::deduction::Accusation;

use super::{Notebook, View};
use crate::{
    Name, Rng,
    rules::{
        MoveVisitor, TurnOrder,
        cards::{Game, Naming, Phase},
    },
    state::{Position, number_of},
};

/// A [sampled game](crate::State) of Deduction or Clue.
pub type State = crate::State<Sampled>;

/// A move in a [`State`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Accuse, suggest or make a forced guess, whichever is asked for.
    Name(Accusation),
    /// Show this card.
    Show(Name),
    /// Do not accuse, or have no card to show.
    Pass,
}

impl Action {
    /// The three cards that the move names, if it names any.
    pub fn named(self) -> Option<Accusation> {
        if let Self::Name(cards) = self { Some(cards) } else { None }
    }

    /// The card that the move shows, if it shows one.
    pub fn shown(self) -> Option<Name> {
        if let Self::Show(card) = self { Some(card) } else { None }
    }
}

/// What a seat is being asked for.
#[derive(Clone, Copy, Debug)]
// Boxing the cards would cost an allocation for each request.
#[allow(clippy::large_enum_variant)]
pub(crate) enum Request {
    Name,
    Show { asker: usize, named: Accusation },
    Decide,
    ForcedGuess,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Sampled {
    names: Arc<[Name]>,
    game: Game,
}

/// The notebook of a seat that is asked to show a card. It would not be asked if a seat between the
/// asker and itself held one of the named cards.
pub(super) fn notebook_when_asked(view: &View, asker: usize, named: Accusation) -> Notebook {
    let mut notebook = view.notebook().clone();
    let (deck, seat) = (view.deck(), view.seat());
    super::notebook::note_passes(&mut notebook, deck, asker, named, Some(seat));
    notebook
}

pub(super) fn sample(
    view: &View,
    notebook: &Notebook,
    naming: Naming,
    request: Request,
    rng: &Rng,
) -> Option<State> {
    // There is a sample only if the seats and cards that the notebook was told of all exist.
    let owners = notebook.sample_owners(rng)?;
    let (seat, names) = (view.seat(), view.deck().cards().collect::<Arc<[Name]>>());
    let mut end = 0;
    let categories = view.deck().categories().map(|cards| {
        end += cards.len() as u32;
        end - cards.len() as u32..end
    });
    let mut game = Game::new(naming, categories, owners, turn_order(view, request)?)?;
    match request {
        Request::Name => game.phase = Phase::Naming { seat },
        Request::Decide => game.phase = Phase::Deciding { seat },
        Request::ForcedGuess => game.phase = Phase::Forced { seat },
        Request::Show { asker, named } => {
            let [person, weapon, location] = named.cards().map(|card| number_of(&names, &card));
            game.ask(asker, [person?, weapon?, location?], seat);
        }
    }
    Some(crate::State(Sampled { names, game }))
}

fn turn_order(view: &View, request: Request) -> Option<TurnOrder> {
    let mut order = TurnOrder::new(view.players(), view.max_rounds());
    view.verdicts().iter().for_each(|verdict| order.accused_wrongly(verdict.accuser));
    order.forfeit_all(view.forfeits())?;
    let mover = if let Request::Show { asker, .. } = request { asker } else { view.seat() };
    order.resume(view.round(), mover);
    Some(order)
}

impl Position for Sampled {
    type Move = Action;
    type Card = Name;

    fn seat(&self) -> Option<usize> {
        self.game.seat()
    }

    fn turn_order(&self) -> &TurnOrder {
        &self.game.turn_order
    }

    fn hand(&self, place: usize) -> Vec<Name> {
        self.game.hand(place).map(|card| self.names[card as usize]).collect()
    }

    fn visit_moves(&self, visit: MoveVisitor) -> ControlFlow<()> {
        self.game.visit_moves(visit)
    }

    fn decode(&self, numbers: &[u32]) -> Action {
        let name = |card: u32| self.names[card as usize];
        match *numbers {
            [person, weapon, location] => Action::Name([person, weapon, location].map(name).into()),
            [card] => Action::Show(name(card)),
            _ => Action::Pass,
        }
    }

    fn encode(&self, action: &Action) -> Option<Vec<u32>> {
        let number = |card| number_of(&self.names, card);
        match action {
            Action::Name(Accusation { person, weapon, location }) => {
                Some(vec![number(person)?, number(weapon)?, number(location)?])
            }
            Action::Show(card) => Some(vec![number(card)?]),
            Action::Pass => Some(Vec::new()),
        }
    }

    fn play(&mut self, numbers: &[u32]) -> Option<()> {
        let game = &mut self.game;
        game.play(numbers).ok()?;
        while matches!(game.phase, Phase::Checking { .. }) && game.options.len() < 2 {
            let only = game.options.first().copied();
            game.play(only.as_slice()).ok()?;
        }
        game.advance();
        Some(())
    }
}
