//! The rules that Deduction and Clue share: a seat names three cards, and the others are asked in
//! turn to show one.

use std::sync::Arc;

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, PlayerExit, Reveal, Seating,
    clue::Decision,
    deduction::{Accusation, GameStart, Message},
};
use serde::Serialize;

use super::{
    dealing::Dealing,
    deck::CATEGORIES,
    impossible_deal,
    moves::{Text, check_reveal, describe_reveal, find_name},
    turn_order::TurnOrder,
};
use crate::{DirectAsk, Hands, Outbox, Outcome, Referee, Turn, fault::Fault, reply::parse_reply};

/// What sets one of the two games apart.
pub trait Variant: Send + 'static {
    /// What a seat does when it names three cards on its turn, as in "accuses".
    const VERB: &str;

    type Message: Serialize + 'static;

    /// The request of any phase in which a seat must move.
    fn request(&self, table: &Table, id: u32) -> Self::Message;

    /// Whether `seat` may name these cards, which are one of each category.
    fn check_named(&self, _table: &Table, _seat: usize, _named: [u32; 3]) -> Result<(), Fault> {
        Ok(())
    }

    /// Tells the seats what came of the cards that were named, and gives the next phase.
    fn answered(&mut self, table: &mut Table, answer: Answer, outbox: &mut Outbox) -> Phase;

    /// Checks and makes the move of [`Phase::Deciding`], and gives the next phase.
    fn decided(
        &mut self,
        _table: &mut Table,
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

/// One game in progress.
pub struct Table {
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

impl Table {
    /// The referee of `variant`, unless the deal does not fit.
    pub fn referee(
        dealing: Arc<Dealing>,
        deal: &[u32],
        variant: impl Variant,
    ) -> Result<Box<dyn Referee>> {
        let table = Self::new(dealing, deal).ok_or_else(impossible_deal)?;
        Ok(Box::new(TableReferee { table, variant }))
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

    fn announce_forfeits(&mut self, outbox: &mut Outbox) {
        for seat in self.unannounced.drain(..) {
            let exit = PlayerExit::new(self.turn_order.round(), seat, ExitReason::Forfeit, None);
            outbox.send(self.turn_order.finishers(), &Message::PlayerExit(exit));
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

/// It writes the messages that both games have with the types of Deduction.
struct TableReferee<V> {
    table: Table,
    variant: V,
}

impl<V: Variant> TableReferee<V> {
    /// Asks the seat after `previous`, unless all have been asked.
    fn pass_on(&mut self, asker: usize, named: [u32; 3], previous: usize, outbox: &mut Outbox) {
        let Table { turn_order, options, owners, phase, .. } = &mut self.table;
        let seat = turn_order.after(previous);
        if seat == asker {
            return self.answer(Answer { asker, named, shown: None }, outbox);
        }
        options.clear();
        options.extend(named.iter().filter(|&&card| owners[card as usize] as usize == seat));
        *phase = Phase::Checking { asker, named, seat };
    }

    fn answer(&mut self, answer: Answer, outbox: &mut Outbox) {
        self.table.phase = self.variant.answered(&mut self.table, answer, outbox);
        self.table.announce_forfeits(outbox);
    }
}

impl<V: Variant> Referee for TableReferee<V> {
    fn start(&self, seating: Seating, outbox: &mut Outbox) {
        let dealing = &self.table.dealing;
        outbox.send_value([seating.seat], || {
            let sizes = (0..dealing.seats).map(|seat| dealing.hand_size(seat)).collect();
            let mut hand = Vec::with_capacity(dealing.hand_size(seating.seat));
            hand.extend(self.table.hand(seating.seat));
            let mut start = GameStart::new(seating, dealing.cards.deck.clone(), hand, sizes);
            dealing.game.clone_into(&mut start.game);
            Message::GameStart(start)
        });
    }

    fn is_response(&self) -> bool {
        matches!(self.table.phase, Phase::Checking { .. })
    }

    fn continues_turn(&self) -> bool {
        matches!(self.table.phase, Phase::Deciding { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.table.options)
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        turns.extend(self.table.next_turn());
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        write_line(line, &self.variant.request(&self.table, id));
    }

    fn ask_directly(&self, ask: DirectAsk, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let request = &mut self.variant.request(&self.table, 0);
        let (mut shown, mut named) = (None::<wire::Name>, None::<Accusation>);
        ask(request, if self.is_response() { &mut shown } else { &mut named })?;
        let cards = &self.table.dealing.cards;
        if let Some(card) = &shown {
            numbers.push(find_name(&cards.names, card, "card")?);
        }
        if let Some(Accusation { person, weapon, location, .. }) = &named {
            for (category, card) in [person, weapon, location].into_iter().enumerate() {
                numbers.push(cards.find(category, card)?);
            }
        }
        Ok(())
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let mut add = |Text(card): Text| {
            find_name(&self.table.dealing.cards.names, &card, "card").map(|it| numbers.push(it))
        };
        match self.table.phase {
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
        let table = &mut self.table;
        match table.phase {
            Phase::Naming { seat } => {
                let named = table.one_of_each(numbers)?;
                self.variant.check_named(table, seat, named)?;
                self.pass_on(seat, named, seat, outbox);
            }
            Phase::Checking { asker, named, seat } => {
                match check_reveal(numbers, &table.options, |c| table.dealing.cards.label(c))? {
                    Some(card) => {
                        self.answer(Answer { asker, named, shown: Some((seat, card)) }, outbox);
                    }
                    None => self.pass_on(asker, named, seat, outbox),
                }
            }
            Phase::Deciding { seat } => {
                let named =
                    (!numbers.is_empty()).then(|| table.one_of_each(numbers)).transpose()?;
                table.phase = self.variant.decided(table, seat, named, outbox)?;
            }
            Phase::Forced { seat } => {
                let right = table.one_of_each(numbers)? == table.solution;
                table.turn_order.was_forced(seat, right);
                table.phase = Phase::BetweenRounds;
            }
            Phase::BetweenRounds | Phase::Over => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        let table = &mut self.table;
        table.turn_order.forfeit(seat);
        match table.phase {
            Phase::Checking { .. } => table.unannounced.push(seat),
            Phase::Forced { .. } => table.phase = Phase::BetweenRounds,
            _ => {
                table.unannounced.push(seat);
                table.announce_forfeits(outbox);
                table.phase = Phase::BetweenRounds;
            }
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let Table { turn_order, solution, .. } = &self.table;
        let (outcome, end) = turn_order.end(self.table.names(*solution));
        outbox.send_value(turn_order.finishers(), || Message::GameEnd(end.clone()));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let label = |card| self.table.dealing.cards.label(card);
        let named = list(numbers.iter().copied().map(label));
        match self.table.phase {
            Phase::Checking { .. } => describe_reveal(numbers, in_public, label),
            Phase::Deciding { .. } if numbers.is_empty() => "does not accuse".to_owned(),
            Phase::Deciding { .. } if numbers == self.table.solution => {
                format!("accuses {named}, and is right")
            }
            Phase::Deciding { .. } => format!("accuses {named}, and is wrong"),
            Phase::Forced { .. } if in_public => "has to guess".to_owned(),
            Phase::Forced { .. } => format!("has to guess: {named}"),
            _ => format!("{} {named}", V::VERB),
        }
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.table.dealing.seats, |place| self.table.hand(place)))
    }
}
