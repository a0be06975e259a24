//! One game of Deduction.

use std::sync::Arc;

use dealer_common::{Result, json::write_line, text::list};
use dealer_protocol::{
    self as wire, ExitReason, PlayerExit, Reveal, Seating,
    deduction::{Accusation, CheckAccusation, GameStart, Message},
};

use super::{
    Settings,
    deck::CATEGORIES,
    notices::{Reader, RoundEnd},
};
use crate::{
    Hands, Outbox, Outcome, Referee, Turn,
    cards::{
        moves::{Text, check_reveal, describe_reveal, find_name},
        turn_order::TurnOrder,
    },
    fault::Fault,
    reply::parse_reply,
};

#[derive(Clone, Copy)]
enum Phase {
    BetweenRounds,
    Accusing { seat: usize },
    Checking { accuser: usize, named: [u32; 3], seat: usize },
    Forced { seat: usize },
    Over,
}

pub struct DeductionReferee {
    settings: Arc<Settings>,
    owners: Vec<u32>,
    solution: [u32; 3],
    turn_order: TurnOrder,
    phase: Phase,
    /// The named cards that the seat being asked holds.
    options: Vec<u32>,
    /// Forfeits to announce once this round's other notices are out.
    unannounced: Vec<usize>,
}

impl DeductionReferee {
    pub fn new(settings: Arc<Settings>, owners: &[u32]) -> Option<Self> {
        let held = |seat: usize| owners.iter().filter(|&&owner| owner as usize == seat).count();
        if owners.len() != settings.cards.names.len()
            || (0..settings.seats).any(|seat| held(seat) != settings.hand_size(seat))
        {
            return None;
        }
        let [person, weapon, location] =
            settings.cards.categories.clone().map(|mut cards| {
                cards.find(|&card| owners[card as usize] as usize == settings.seats)
            });
        Some(Self {
            owners: owners.to_vec(),
            solution: [person?, weapon?, location?],
            turn_order: TurnOrder::new(settings.seats, settings.max_rounds),
            settings,
            phase: Phase::BetweenRounds,
            options: Vec::new(),
            unannounced: Vec::new(),
        })
    }

    fn hand(&self, seat: usize) -> impl Iterator<Item = wire::Name> + '_ {
        let cards = self.owners.iter().zip(&self.settings.cards.names);
        cards.filter(move |(owner, _)| **owner as usize == seat).map(|(_, name)| *name)
    }

    fn accusation(&self, named: [u32; 3]) -> Accusation {
        named.map(|card| self.settings.cards.name(card)).into()
    }

    fn check_accusation(&self, numbers: &[u32]) -> Result<[u32; 3], Fault> {
        let cards = &self.settings.cards;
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

    /// Asks the seat after `previous`, or ends the round if all have been asked.
    fn pass_on(&mut self, accuser: usize, named: [u32; 3], previous: usize, outbox: &mut Outbox) {
        let seat = self.turn_order.after(previous);
        if seat == accuser {
            return self.end_round(accuser, named, None, outbox);
        }
        self.options.clear();
        self.options.extend(named.iter().filter(|&&c| self.owners[c as usize] as usize == seat));
        self.phase = Phase::Checking { accuser, named, seat };
    }

    fn end_round(
        &mut self,
        accuser: usize,
        named: [u32; 3],
        shown: Option<(usize, u32)>,
        outbox: &mut Outbox,
    ) {
        let (round, accusation) = (self.turn_order.round(), self.accusation(named));
        let refuter = shown.map(|(seat, _)| seat);
        let card = shown.map(|(_, card)| self.settings.cards.name(card));
        let correct = named == self.solution;
        let end = RoundEnd { round, accuser, accusation, refuter, card, correct };
        let bystanders = self.turn_order.playing().filter(|&s| s != accuser && Some(s) != refuter);
        outbox.send_with([accuser], |line| end.write(Reader::Accuser, line));
        outbox.send_with(refuter.filter(|&seat| self.turn_order.is_playing(seat)), |line| {
            end.write(Reader::Refuter, line)
        });
        outbox.send_with(bystanders, |line| end.write(Reader::Bystander, line));
        self.announce_forfeits(outbox);
        self.phase = Phase::BetweenRounds;
        if correct {
            self.turn_order.guessed(accuser, true);
            self.phase = Phase::Over;
        }
    }

    fn announce_forfeits(&mut self, outbox: &mut Outbox) {
        for seat in self.unannounced.drain(..) {
            let exit = PlayerExit::new(self.turn_order.round(), seat, ExitReason::Forfeit, None);
            outbox.send(self.turn_order.playing(), &Message::PlayerExit(exit));
        }
    }

    fn next_turn(&mut self) -> Option<Turn> {
        if let Phase::BetweenRounds = self.phase {
            self.phase = match self.turn_order.next_round() {
                Some(seat) => Phase::Accusing { seat },
                None => self
                    .turn_order
                    .playing()
                    .next()
                    .map_or(Phase::Over, |seat| Phase::Forced { seat }),
            };
        }
        match self.phase {
            Phase::Accusing { seat } | Phase::Checking { seat, .. } | Phase::Forced { seat } => {
                Some(self.turn_order.turn(seat))
            }
            Phase::BetweenRounds | Phase::Over => None,
        }
    }
}

impl Referee for DeductionReferee {
    fn start(&self, seating: Seating, outbox: &mut Outbox) {
        let Settings { cards, seats, .. } = &*self.settings;
        let sizes = (0..*seats).map(|seat| self.settings.hand_size(seat)).collect();
        let hand = self.hand(seating.seat).collect();
        let start = GameStart::new(seating, cards.deck.clone(), hand, sizes);
        outbox.send([seating.seat], &Message::GameStart(start));
    }

    fn is_response(&self) -> bool {
        matches!(self.phase, Phase::Checking { .. })
    }

    fn choices(&self, _seat: usize) -> Option<&[u32]> {
        self.is_response().then_some(&self.options)
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, _: &mut Outbox) -> Result<()> {
        turns.extend(self.next_turn());
        Ok(())
    }

    fn write_request(&self, _seat: usize, id: u32, line: &mut Vec<u8>) {
        let round = self.turn_order.round();
        let request = match self.phase {
            Phase::Checking { accuser, named, .. } => {
                let options = self.options.iter().map(|&card| self.settings.cards.name(card));
                let (named, options) = (self.accusation(named), options.collect());
                Message::CheckAccusation(CheckAccusation::new(id, round, accuser, named, options))
            }
            Phase::Forced { .. } => Message::ForcedGuess(wire::Turn::new(id, round)),
            _ => Message::MakeAccusation(wire::Turn::new(id, round)),
        };
        write_line(line, &request);
    }

    fn read(&self, _seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        let names = &self.settings.cards.names;
        if let Phase::Checking { .. } = self.phase {
            let reveal: Reveal<Text> = parse_reply(reply, r#"{"id":…,"card":"…"}"#)?;
            numbers.extend(reveal.card.map(|card| find_name(names, &card.0, "card")).transpose()?);
            return Ok(());
        }
        let shape = r#"{"id":…,"person":"…","weapon":"…","location":"…"}"#;
        for Text(card) in parse_reply::<Accusation<Text>>(reply, shape)?.cards() {
            numbers.push(find_name(names, &card, "card")?);
        }
        Ok(())
    }

    fn play(&mut self, _seat: usize, numbers: &[u32], outbox: &mut Outbox) -> Result<(), Fault> {
        match self.phase {
            Phase::Accusing { seat } => {
                let named = self.check_accusation(numbers)?;
                self.pass_on(seat, named, seat, outbox);
            }
            Phase::Checking { accuser, named, seat } => {
                match check_reveal(numbers, &self.options, |c| self.settings.cards.label(c))? {
                    Some(card) => self.end_round(accuser, named, Some((seat, card)), outbox),
                    None => self.pass_on(accuser, named, seat, outbox),
                }
            }
            Phase::Forced { seat } => {
                let right = self.check_accusation(numbers)? == self.solution;
                self.turn_order.was_forced(seat, right);
                self.phase = Phase::BetweenRounds;
            }
            Phase::BetweenRounds | Phase::Over => {}
        }
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, outbox: &mut Outbox) {
        self.turn_order.forfeit(seat);
        match self.phase {
            Phase::Checking { .. } => self.unannounced.push(seat),
            Phase::Forced { .. } => self.phase = Phase::BetweenRounds,
            _ => {
                self.unannounced.push(seat);
                self.announce_forfeits(outbox);
                self.phase = Phase::BetweenRounds;
            }
        }
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        let (outcome, end) = self.turn_order.end(self.accusation(self.solution));
        outbox.send(self.turn_order.finishers(), &Message::GameEnd(end));
        outcome
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        let label = |card| self.settings.cards.label(card);
        let named = list(numbers.iter().copied().map(label));
        match self.phase {
            Phase::Checking { .. } => describe_reveal(numbers, in_public, label),
            Phase::Forced { .. } if in_public => "has to guess".to_owned(),
            Phase::Forced { .. } => format!("has to guess: {named}"),
            _ => format!("accuses {named}"),
        }
    }

    fn hands(&self) -> Option<Hands> {
        Some(Hands::new(self.settings.seats, |place| self.hand(place)))
    }
}
