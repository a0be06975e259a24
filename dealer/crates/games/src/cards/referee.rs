//! The rules that Deduction and Clue share: a seat names three cards, and the others are asked in
//! turn to show one.

use std::{any::Any, ops::ControlFlow, sync::Arc};

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, GameEnd, PlayerExit, Reveal, Seating,
    clue::Decision,
    deduction::{Accusation, Deck},
};
use serde::Serialize;

use super::{
    dealing::Dealing,
    deck::CATEGORIES,
    impossible_deal,
    moves::{Text, check_reveal, describe_reveal, find_name, visit_reveals},
    turn_order::TurnOrder,
};
use crate::{
    DirectAsk, Hands, MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    fault::Fault,
    reply::{ask_for, downcast_reply, parse_reply},
};

/// The rules in which Deduction and Clue differ.
pub trait Variant: Clone + Send + 'static {
    /// What a seat does when it names three cards on its turn, as in "accuses".
    const VERB: &str;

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

    /// Whether `seat` may name these cards, which are one of each category.
    fn check_named(
        &self,
        _position: &Position,
        _seat: usize,
        _named: [u32; 3],
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether the rules let `seat` make this move when it names cards or decides whether to accuse.
    /// It gives the same verdict as the checks, without the cost of wording a fault.
    fn allows(&self, _position: &Position, _seat: usize, _named: Option<[u32; 3]>) -> bool {
        true
    }

    /// Whether [`Self::allows`] may refuse anything.
    fn is_strict(&self) -> bool {
        false
    }

    /// Tells the seats what came of the cards that were named, and gives the next phase.
    fn answered(&mut self, position: &mut Position, answer: Answer, outbox: &mut Outbox) -> Phase;

    /// Checks and makes the move of [`Phase::Deciding`], and gives the next phase.
    fn decided(
        &mut self,
        _position: &mut Position,
        _seat: usize,
        _accusation: Option<[u32; 3]>,
        _outbox: &mut Outbox,
    ) -> Result<Phase, Fault> {
        Ok(Phase::BetweenRounds)
    }
}

#[derive(Clone, Copy)]
pub enum Phase {
    BetweenRounds,
    Naming {
        seat: usize,
    },
    Checking {
        asker: usize,
        named: [u32; 3],
        seat: usize,
    },
    /// The seat whose cards have been answered may accuse.
    Deciding {
        seat: usize,
    },
    Forced {
        seat: usize,
    },
    Over,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub asker: usize,
    pub named: [u32; 3],
    /// The refuter and its card.
    pub shown: Option<(usize, u32)>,
}

/// The state of a game in progress.
#[derive(Clone)]
pub struct Position {
    pub dealing: Arc<Dealing>,
    owners: Vec<u32>,
    pub solution: [u32; 3],
    pub turn_order: TurnOrder,
    pub phase: Phase,
    /// The named cards that the seat being asked holds.
    options: Vec<u32>,
    /// Forfeits to announce once this round's other notices are out.
    unannounced: Vec<usize>,
}

impl Position {
    /// Makes a referee for `variant`. Fails if the deal does not fit the settings.
    pub fn referee(
        dealing: Arc<Dealing>,
        deal: &[u32],
        variant: impl Variant,
    ) -> Result<Box<dyn Referee>> {
        let position = Self::new(dealing, deal).ok_or_else(impossible_deal)?;
        Ok(Box::new(CardReferee { position, variant }))
    }

    fn new(dealing: Arc<Dealing>, owners: &[u32]) -> Option<Self> {
        let held = |seat: usize| owners.iter().filter(|&&owner| owner as usize == seat).count();
        if owners.len() != dealing.cards.names.len()
            || (0..dealing.seats).any(|seat| held(seat) != dealing.hand_size(seat))
        {
            return None;
        }
        let [person, weapon, location] = (dealing.cards.categories.clone())
            .map(|mut cards| cards.find(|&card| owners[card as usize] as usize == dealing.seats));
        Some(Self {
            owners: owners.to_vec(),
            solution: [person?, weapon?, location?],
            turn_order: TurnOrder::new(dealing.seats, dealing.max_rounds),
            dealing,
            phase: Phase::BetweenRounds,
            options: Vec::new(),
            unannounced: Vec::new(),
        })
    }

    pub fn holds(&self, seat: usize, card: u32) -> bool {
        self.owners[card as usize] as usize == seat
    }

    pub fn name(&self, card: u32) -> wire::Name {
        self.dealing.cards.name(card)
    }

    pub fn names(&self, cards: [u32; 3]) -> Accusation {
        cards.map(|card| self.name(card)).into()
    }

    pub fn option_names(&self) -> Vec<wire::Name> {
        self.options.iter().map(|&card| self.name(card)).collect()
    }

    fn hand(&self, seat: usize) -> impl Iterator<Item = wire::Name> + '_ {
        let cards = self.owners.iter().zip(&self.dealing.cards.names);
        cards.filter(move |(owner, _)| **owner as usize == seat).map(|(_, name)| *name)
    }

    fn one_of_each(&self, numbers: &[u32]) -> Result<[u32; 3], Fault> {
        let cards = &self.dealing.cards;
        let named = <[u32; 3]>::try_from(numbers).map_err(|_| {
            Fault::illegal("wrong number of cards", "an accusation has three cards")
        })?;
        match (0..3).find(|&index| !cards.categories[index].contains(&named[index])) {
            None => Ok(named),
            Some(index) => {
                let (card, category) = (cards.label(named[index]), CATEGORIES[index]);
                Err(Fault::illegal("wrong category", format!("`{card}` is not a {category}"))
                    .with_fix(format!("take `{category}` from `deck.{category}` of game_start")))
            }
        }
    }

    fn announce_forfeits<V: Variant>(&mut self, outbox: &mut Outbox) {
        for seat in self.unannounced.drain(..) {
            let exit = PlayerExit::new(self.turn_order.round(), seat, ExitReason::Forfeit, None);
            outbox.send_value(self.turn_order.finishers(), || V::PLAYER_EXIT(exit.clone()));
        }
    }

    fn next_turn(&mut self) -> Option<Turn> {
        if let Phase::BetweenRounds = self.phase {
            self.phase = match self.turn_order.next_round() {
                Some(seat) => Phase::Naming { seat },
                None => self
                    .turn_order
                    .playing()
                    .next()
                    .map_or(Phase::Over, |seat| Phase::Forced { seat }),
            };
        }
        match self.phase {
            Phase::Naming { seat }
            | Phase::Checking { seat, .. }
            | Phase::Deciding { seat }
            | Phase::Forced { seat } => Some(self.turn_order.turn(seat)),
            Phase::BetweenRounds | Phase::Over => None,
        }
    }
}

#[derive(Clone)]
struct CardReferee<V> {
    position: Position,
    variant: V,
}

impl<V: Variant> CardReferee<V> {
    /// Asks the seat after `previous`, unless all have been asked.
    fn pass_on(&mut self, asker: usize, named: [u32; 3], previous: usize, outbox: &mut Outbox) {
        let Position { turn_order, options, owners, phase, .. } = &mut self.position;
        let seat = turn_order.after(previous);
        if seat == asker {
            return self.answer(Answer { asker, named, shown: None }, outbox);
        }
        options.clear();
        options.extend(named.iter().filter(|&&card| owners[card as usize] as usize == seat));
        *phase = Phase::Checking { asker, named, seat };
    }

    fn visit_moves(&self, seat: usize, visit: MoveVisitor) -> ControlFlow<()> {
        let allows = |named| self.variant.allows(&self.position, seat, named);
        match self.position.phase {
            Phase::Checking { .. } => return visit_reveals(&self.position.options, visit),
            Phase::Deciding { .. } if allows(None) => visit(&[])?,
            _ => {}
        }
        let [people, weapons, locations] = &self.position.dealing.cards.categories;
        for person in people.clone() {
            for weapon in weapons.clone() {
                for named in locations.clone().map(|location| [person, weapon, location]) {
                    if allows(Some(named)) {
                        visit(&named)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn answer(&mut self, answer: Answer, outbox: &mut Outbox) {
        self.position.phase = self.variant.answered(&mut self.position, answer, outbox);
        self.position.announce_forfeits::<V>(outbox);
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
        matches!(self.position.phase, Phase::Checking { .. })
    }

    fn continues_turn(&self) -> bool {
        matches!(self.position.phase, Phase::Deciding { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.position.options)
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        turns.extend(self.position.next_turn());
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        write_line(line, &self.variant.request(&self.position, id));
    }

    fn ask_directly(&mut self, ask: DirectAsk, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let request = &mut self.variant.request(&self.position, 0);
        match self.position.phase {
            Phase::Checking { .. } => {
                self.read_value(&ask_for::<Reveal<wire::Name>>(ask, request)?, numbers)
            }
            Phase::Deciding { .. } => self.read_value(&ask_for::<Decision>(ask, request)?, numbers),
            _ => self.read_value(&ask_for::<Accusation>(ask, request)?, numbers),
        }
    }

    fn read_value(&self, reply: &dyn Any, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let cards = &self.position.dealing.cards;
        let named = match self.position.phase {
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

    fn visit_legal_moves(&self, seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        Some(self.visit_moves(seat, visit))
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
        match self.position.phase {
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
        let position = &mut self.position;
        match position.phase {
            Phase::Naming { seat } => {
                let named = position.one_of_each(numbers)?;
                self.variant.check_named(position, seat, named)?;
                self.pass_on(seat, named, seat, outbox);
            }
            Phase::Checking { asker, named, seat } => {
                match check_reveal(numbers, &position.options, |c| position.dealing.cards.label(c))?
                {
                    Some(card) => {
                        self.answer(Answer { asker, named, shown: Some((seat, card)) }, outbox);
                    }
                    None => self.pass_on(asker, named, seat, outbox),
                }
            }
            Phase::Deciding { seat } => {
                let named =
                    (!numbers.is_empty()).then(|| position.one_of_each(numbers)).transpose()?;
                position.phase = self.variant.decided(position, seat, named, outbox)?;
            }
            Phase::Forced { seat } => {
                let right = position.one_of_each(numbers)? == position.solution;
                position.turn_order.was_forced(seat, right);
                position.phase = Phase::BetweenRounds;
            }
            Phase::BetweenRounds | Phase::Over => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        let position = &mut self.position;
        position.turn_order.forfeit(seat);
        match position.phase {
            Phase::Checking { .. } => position.unannounced.push(seat),
            Phase::Forced { .. } => position.phase = Phase::BetweenRounds,
            _ => {
                position.unannounced.push(seat);
                position.announce_forfeits::<V>(outbox);
                position.phase = Phase::BetweenRounds;
            }
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let Position { turn_order, solution, .. } = &self.position;
        let (outcome, end) = turn_order.end(self.position.names(*solution));
        outbox.send_value(turn_order.finishers(), || V::GAME_END(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let label = |card| self.position.dealing.cards.label(card);
        let named = list(numbers.iter().copied().map(label));
        match self.position.phase {
            Phase::Checking { .. } => describe_reveal(numbers, in_public, label),
            Phase::Deciding { .. } if numbers.is_empty() => "does not accuse".to_owned(),
            Phase::Deciding { .. } if numbers == self.position.solution => {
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
