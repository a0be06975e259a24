//! What sets Clue apart: the cards that a seat names are a suggestion, after which it may accuse.

use std::collections::BTreeSet;

use dealer_common::text::list;
use dealer_protocol::{
    GameEnd, Name, PlayerExit, Seating, Turn,
    clue::{Accusation, Accused, CheckSuggestion, Deck, GameStart, Message, Suggested},
};
use dealer_sdk::rules::cards::{Answer, Naming, Phase, Verdict};

use crate::{
    Outbox, Sides,
    cards::referee::{Position, Variant},
    fault::Fault,
};

#[derive(Clone)]
pub struct Suggestions {
    strict: Option<Strict>,
}

impl Suggestions {
    pub fn new(is_strict: bool) -> Self {
        Self { strict: is_strict.then(Strict::default) }
    }
}

impl Variant for Suggestions {
    const VERB: &str = "suggests";
    const NAMING: Naming = Naming::Suggests;

    type Message = Message;

    const PLAYER_EXIT: fn(PlayerExit) -> Message = Message::PlayerExit;
    const GAME_END: fn(GameEnd<Accusation>) -> Message = Message::GameEnd;

    fn game_start(
        seating: Seating,
        sides: Sides,
        deck: Deck,
        hand: Vec<Name>,
        sizes: Vec<usize>,
    ) -> Message {
        Message::GameStart(GameStart::new(seating, deck, hand, sizes).with_sides(sides))
    }

    fn request(&self, position: &Position, id: u32) -> Message {
        let turn = Turn::new(id, position.game.turn_order.round());
        match position.game.phase {
            Phase::Checking { asker, named, .. } => Message::CheckSuggestion(CheckSuggestion::new(
                id,
                turn.round,
                asker,
                position.names(named),
                position.option_names(),
            )),
            Phase::Deciding { .. } => Message::MayAccuse(turn),
            Phase::Forced { .. } => Message::ForcedGuess(turn),
            _ => Message::MakeSuggestion(turn),
        }
    }

    fn check(
        &self,
        position: &Position,
        seat: usize,
        named: Option<[u32; 3]>,
    ) -> Result<(), Fault> {
        let Some(strict) = &self.strict else { return Ok(()) };
        match (position.game.phase, named) {
            (Phase::Naming { .. }, Some(named)) => strict.check_suggestion(position, seat, named),
            _ => strict.check_decision(position, seat, named),
        }
    }

    fn is_strict(&self) -> bool {
        self.strict.is_some()
    }

    fn allows(&self, position: &Position, seat: usize, named: Option<[u32; 3]>) -> bool {
        let Some(strict) = &self.strict else { return true };
        match (position.game.phase, named) {
            (Phase::Naming { .. }, Some(named)) => !strict.suggestions.contains(&(seat, named)),
            (Phase::Deciding { .. }, Some(named)) => {
                named.iter().all(|&card| strict.how_seen(position, seat, card).is_none())
            }
            (Phase::Deciding { .. }, None) => !strict.must_accuse,
            _ => true,
        }
    }

    fn answered(&mut self, position: &Position, answer: Answer, outbox: &mut Outbox) {
        let Answer { asker, named, shown, .. } = answer;
        let (refuter, card) = shown.map(|(seat, card)| (seat, position.name(card))).unzip();
        for sees_card in [true, false] {
            let (round, card) = (position.game.turn_order.round(), card.filter(|_| sees_card));
            let notice = Suggested::new(round, asker, position.names(named), refuter, card);
            let readers = (position.game.turn_order.finishers())
                .filter(|&seat| (seat == asker || Some(seat) == refuter) == sees_card);
            outbox.send_value(readers, || Message::Suggested(notice));
        }
        if let Some(strict) = &mut self.strict {
            strict.note(answer);
        }
    }

    fn accused(&self, position: &Position, verdict: Verdict, outbox: &mut Outbox) {
        let Verdict { seat, named, correct } = verdict;
        let notice =
            Accused::new(position.game.turn_order.round(), seat, position.names(named), correct);
        outbox.send_value(position.game.turn_order.finishers(), || Message::Accused(notice));
    }
}

/// The three rules of the Speed Clue contest, and what they need to remember.
#[derive(Clone, Default)]
struct Strict {
    suggestions: BTreeSet<(usize, [u32; 3])>,
    /// Each seat with each card that it was shown.
    seen: BTreeSet<(usize, u32)>,
    /// Nobody refuted the latest suggestion, and its maker holds none of its cards.
    must_accuse: bool,
}

impl Strict {
    fn note(&mut self, Answer { asker, named, shown, correct }: Answer) {
        self.suggestions.insert((asker, named));
        self.seen.extend(shown.map(|(_, card)| (asker, card)));
        self.must_accuse = correct;
    }

    /// How `seat` knows `card`, in words for a fault, or `None` if it has not seen the card.
    fn how_seen(&self, position: &Position, seat: usize, card: u32) -> Option<&'static str> {
        if position.game.holds(seat, card) {
            return Some("holds");
        }
        self.seen.contains(&(seat, card)).then_some("was shown")
    }

    fn check_suggestion(
        &self,
        position: &Position,
        seat: usize,
        named: [u32; 3],
    ) -> Result<(), Fault> {
        if !self.suggestions.contains(&(seat, named)) {
            return Ok(());
        }
        let detail = format!("it suggested {} again", list(position.names(named).cards()));
        Err(Fault::illegal("repeated suggestion", detail)
            .with_fix("with the rule `strict`, make each suggestion at most once in a game"))
    }

    fn check_decision(
        &self,
        position: &Position,
        seat: usize,
        accusation: Option<[u32; 3]>,
    ) -> Result<(), Fault> {
        if accusation.is_none() && self.must_accuse {
            let detail =
                "it passed, though nobody refuted its suggestion and it holds none of the cards";
            return Err(Fault::illegal("missed accusation", detail).with_fix(
                "that suggestion is the solution; with the rule `strict`, accuse with it",
            ));
        }
        for card in accusation.into_iter().flatten() {
            let Some(how) = self.how_seen(position, seat, card) else { continue };
            let detail = format!("it accused with {}, which it {how}", position.name(card));
            return Err(Fault::illegal("accusation with a seen card", detail).with_fix(
                "with the rule `strict`, accuse only with cards that you have not seen",
            ));
        }
        Ok(())
    }
}
