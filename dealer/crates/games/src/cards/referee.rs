//! The messages and faults that Deduction and Clue share.

use std::{any::Any, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, GameEnd, PlayerExit, Reveal, Seating,
    clue::Decision,
    deduction::{Accusation, Deck},
};
use dealer_sdk::rules::{
    TurnOrder,
    cards::{Answer, Event, Game, Illegal, Naming, Phase, Verdict},
};
use serde::Serialize;

use super::{
    dealing::Dealing,
    deck::CATEGORIES,
    end, impossible_deal,
    moves::{Text, describe_reveal, find_name, wrong_reveal},
    turn,
};
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
};

/// The ways in which Deduction and Clue differ.
pub trait Variant: Clone + Send + 'static {
    /// What a seat does when it names three cards on its turn, as in "accuses".
    const VERB: &str;
    const NAMING: Naming;

    type Message: Serialize + Clone + Send + 'static;

    /// The two games have these three notices in common, but each has its own type for them.
    const PLAYER_EXIT: fn(PlayerExit) -> Self::Message;
    const GAME_END: fn(GameEnd<Accusation>) -> Self::Message;
    fn game_start(
        seating: Seating,
        sides: Sides,
        deck: Deck,
        hand: Vec<wire::Name>,
        hand_sizes: Vec<usize>,
    ) -> Self::Message;

    /// The request of any phase in which a seat must move.
    fn request(&self, position: &Position, id: u32) -> Self::Message;

    /// Applies the variant's own rules to a move that names cards or declines to accuse.
    fn check(
        &self,
        _position: &Position,
        _seat: usize,
        _named: Option<[u32; 3]>,
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether the rules let `seat` make this move when it names cards or decides whether to accuse.
    /// It gives the same verdict as [`Self::check`], without the cost of wording a fault.
    fn allows(&self, _position: &Position, _seat: usize, _named: Option<[u32; 3]>) -> bool {
        true
    }

    /// Whether [`Self::allows`] may refuse anything.
    fn is_strict(&self) -> bool {
        false
    }

    /// Tells the seats what came of the cards that were named.
    fn answered(&mut self, position: &Position, answer: Answer, outbox: &mut Outbox);

    /// Tells the seats what came of the accusation of [`Phase::Deciding`].
    fn accused(&self, _position: &Position, _verdict: Verdict, _outbox: &mut Outbox) {}
}

/// The state of a game in progress.
#[derive(Clone)]
pub struct Position {
    pub dealing: Arc<Dealing>,
    pub game: Game,
    /// Forfeits to announce once this round's other notices are out.
    unannounced: Vec<usize>,
}

impl Position {
    /// Makes a referee for `variant`. Fails if the deal does not fit the settings.
    pub fn referee<V: Variant>(
        dealing: Arc<Dealing>,
        deal: &[u32],
        variant: V,
    ) -> Result<Box<dyn Referee>> {
        let position = Self::new(V::NAMING, dealing, deal).ok_or_else(impossible_deal)?;
        Ok(Box::new(CardReferee { position, variant }))
    }

    fn new(naming: Naming, dealing: Arc<Dealing>, owners: &[u32]) -> Option<Self> {
        let held = |seat: usize| owners.iter().filter(|&&owner| owner as usize == seat).count();
        if owners.len() != dealing.cards.names.len()
            || (0..dealing.seats).any(|seat| held(seat) != dealing.hand_size(seat))
        {
            return None;
        }
        let turn_order = TurnOrder::new(dealing.seats, dealing.max_rounds);
        let game =
            Game::new(naming, dealing.cards.categories.clone(), owners.to_vec(), turn_order)?;
        Some(Self { dealing, game, unannounced: Vec::new() })
    }

    pub fn name(&self, card: u32) -> wire::Name {
        self.dealing.cards.name(card)
    }

    pub fn names(&self, cards: [u32; 3]) -> Accusation {
        cards.map(|card| self.name(card)).into()
    }

    pub fn option_names(&self) -> Vec<wire::Name> {
        self.game.options.iter().map(|&card| self.name(card)).collect()
    }

    fn hand(&self, seat: usize) -> impl Iterator<Item = wire::Name> + '_ {
        self.game.hand(seat).map(|card| self.name(card))
    }

    fn fault(&self, illegal: Illegal, numbers: &[u32]) -> Fault {
        let label = |card| self.dealing.cards.label(card);
        match illegal {
            Illegal::NotThreeCards => {
                Fault::illegal("wrong number of cards", "an accusation has three cards")
            }
            Illegal::WrongCategory(index) => {
                let (card, category) = (label(numbers[index]), CATEGORIES[index]);
                Fault::illegal("wrong category", format!("`{card}` is not a {category}"))
                    .with_fix(format!("take `{category}` from `deck.{category}` of game_start"))
            }
            Illegal::WrongReveal => wrong_reveal(numbers, &self.game.options, label),
        }
    }

    fn announce_forfeits<V: Variant>(&mut self, outbox: &mut Outbox) {
        for seat in self.unannounced.drain(..) {
            let exit =
                PlayerExit::new(self.game.turn_order.round(), seat, ExitReason::Forfeit, None);
            outbox.send_value(self.game.turn_order.finishers(), || V::PLAYER_EXIT(exit.clone()));
        }
    }
}

#[derive(Clone)]
struct CardReferee<V> {
    position: Position,
    variant: V,
}

impl<V: Variant> CardReferee<V> {
    /// The seat and its cards, if the move is one that a variant may forbid.
    fn for_variant(&self, numbers: &[u32]) -> Option<(usize, Option<[u32; 3]>)> {
        let game = &self.position.game;
        match game.phase {
            Phase::Deciding { seat } if numbers.is_empty() => Some((seat, None)),
            Phase::Naming { seat } | Phase::Deciding { seat } => {
                Some((seat, Some(game.one_of_each(numbers).ok()?)))
            }
            _ => None,
        }
    }
}

impl<V: Variant> Referee for CardReferee<V> {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        let dealing = &self.position.dealing;
        outbox.send_value([seating.seat], || {
            let sizes = (0..dealing.seats).map(|seat| dealing.hand_size(seat)).collect();
            let mut hand = Vec::with_capacity(dealing.hand_size(seating.seat));
            hand.extend(self.position.hand(seating.seat));
            V::game_start(seating, sides.clone(), dealing.cards.deck.clone(), hand, sizes)
        });
    }

    fn is_response(&self) -> bool {
        matches!(self.position.game.phase, Phase::Checking { .. })
    }

    fn continues_turn(&self) -> bool {
        matches!(self.position.game.phase, Phase::Deciding { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.position.game.options)
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        let seat = self.position.game.advance();
        turns.extend(turn(&self.position.game.turn_order, seat));
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        write_line(line, &self.variant.request(&self.position, id));
    }

    fn ask_directly(&mut self, ask: DirectAsk, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let request = &mut self.variant.request(&self.position, 0);
        match self.position.game.phase {
            Phase::Checking { .. } => {
                self.read_value(&ask_for::<Reveal<wire::Name>>(ask, request)?, numbers)
            }
            Phase::Deciding { .. } => self.read_value(&ask_for::<Decision>(ask, request)?, numbers),
            _ => self.read_value(&ask_for::<Accusation>(ask, request)?, numbers),
        }
    }

    fn read_value(&self, reply: &dyn Any, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let cards = &self.position.dealing.cards;
        let named = match self.position.game.phase {
            Phase::Checking { .. } => {
                if let Some(card) = &downcast_reply::<Reveal<wire::Name>>(reply)?.card {
                    numbers.push(find_name(&cards.names, card, "card")?);
                }
                None
            }
            Phase::Deciding { .. } => downcast_reply::<Decision>(reply)?.accusation.as_ref(),
            _ => Some(downcast_reply::<Accusation>(reply)?),
        };
        if let Some(Accusation { person, weapon, location, .. }) = named {
            for (category, card) in [person, weapon, location].into_iter().enumerate() {
                numbers.push(cards.find(category, card)?);
            }
        }
        Ok(())
    }

    fn visit_legal_moves(&self, _seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        if !self.variant.is_strict() {
            return Some(self.position.game.visit_moves(visit));
        }
        Some(self.position.game.visit_moves(&mut |numbers| match self.for_variant(numbers) {
            Some((seat, named)) if !self.variant.allows(&self.position, seat, named) => {
                ControlFlow::Continue(())
            }
            _ => visit(numbers),
        }))
    }

    fn forbids_unannounced(&self) -> bool {
        self.variant.is_strict()
    }

    fn try_clone(&self) -> Option<Box<dyn Referee>> {
        Some(Box::new(self.clone()))
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let mut add = |Text(card): Text| {
            find_name(&self.position.dealing.cards.names, &card, "card").map(|it| numbers.push(it))
        };
        match self.position.game.phase {
            Phase::Checking { .. } => {
                let reveal: Reveal<Text> = parse_reply(reply, r#"{"id":…,"card":"…"}"#)?;
                reveal.card.map_or(Ok(()), &mut add)
            }
            Phase::Deciding { .. } => {
                let shape = r#"{"id":…,"accusation":{"person":"…","weapon":"…","location":"…"}}, or {"id":…,"accusation":null} to pass"#;
                let decision: Decision<Text> = parse_reply(reply, shape)?;
                decision.accusation.into_iter().flat_map(Accusation::cards).try_for_each(add)
            }
            _ => {
                let shape = r#"{"id":…,"person":"…","weapon":"…","location":"…"}"#;
                parse_reply::<Accusation<Text>>(reply, shape)?.cards().into_iter().try_for_each(add)
            }
        }
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], outbox: &mut Outbox) -> Result<(), Fault> {
        if self.variant.is_strict()
            && let Some((seat, named)) = self.for_variant(numbers)
        {
            self.variant.check(&self.position, seat, named)?;
        }
        let position = &mut self.position;
        match position.game.play(numbers).map_err(|illegal| position.fault(illegal, numbers))? {
            Some(Event::Answered(answer)) => {
                self.variant.answered(position, answer, outbox);
                position.announce_forfeits::<V>(outbox);
            }
            Some(Event::Accused(verdict)) => self.variant.accused(position, verdict, outbox),
            None => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        let position = &mut self.position;
        let phase = position.game.phase;
        position.game.forfeit(seat);
        match phase {
            Phase::Checking { .. } => position.unannounced.push(seat),
            Phase::Forced { .. } => {}
            _ => {
                position.unannounced.push(seat);
                position.announce_forfeits::<V>(outbox);
            }
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let Game { turn_order, solution, .. } = &self.position.game;
        let (outcome, end) = end(turn_order, self.position.names(*solution));
        outbox.send_value(turn_order.finishers(), || V::GAME_END(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let label = |card| self.position.dealing.cards.label(card);
        let named = list(numbers.iter().copied().map(label));
        match self.position.game.phase {
            Phase::Checking { .. } => describe_reveal(numbers, in_public, label),
            Phase::Deciding { .. } if numbers.is_empty() => "does not accuse".to_owned(),
            Phase::Deciding { .. } if numbers == self.position.game.solution => {
                format!("accuses {named}, and is right")
            }
            Phase::Deciding { .. } => format!("accuses {named}, and is wrong"),
            Phase::Forced { .. } if in_public => "has to guess".to_owned(),
            Phase::Forced { .. } => format!("has to guess: {named}"),
            _ => format!("{} {named}", V::VERB),
        }
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.position.dealing.seats, |place| self.position.hand(place)))
    }
}
