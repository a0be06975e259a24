//! What sets Clue apart: the cards that a seat names are a suggestion, after which it may accuse.

use std::collections::BTreeSet;

use dealer_common::text::list;
use dealer_protocol::{
    Turn,
    clue::{Accused, CheckSuggestion, Message, Suggested},
};

use crate::{
    Outbox,
    cards::table::{Answer, Phase, Table, Variant},
    fault::Fault,
};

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

    type Message = Message;

    fn request(&self, table: &Table, id: u32) -> Message {
        let turn = Turn::new(id, table.turn_order.round());
        match table.phase {
            Phase::Checking { asker, named, .. } => Message::CheckSuggestion(CheckSuggestion::new(
                id,
                turn.round,
                asker,
                table.names(named),
                table.option_names(),
            )),
            Phase::Deciding { .. } => Message::MayAccuse(turn),
            Phase::Forced { .. } => Message::ForcedGuess(turn),
            _ => Message::MakeSuggestion(turn),
        }
    }

    fn check_named(&self, table: &Table, seat: usize, named: [u32; 3]) -> Result<(), Fault> {
        self.strict.as_ref().map_or(Ok(()), |strict| strict.check_suggestion(table, seat, named))
    }

    fn answered(&mut self, table: &mut Table, answer: Answer, outbox: &mut Outbox) -> Phase {
        let Answer { asker, named, shown } = answer;
        let (refuter, card) = shown.map(|(seat, card)| (seat, table.name(card))).unzip();
        for sees_card in [true, false] {
            let (round, card) = (table.turn_order.round(), card.filter(|_| sees_card));
            let notice = Suggested::new(round, asker, table.names(named), refuter, card);
            let readers = (table.turn_order.finishers())
                .filter(|&seat| (seat == asker || Some(seat) == refuter) == sees_card);
            outbox.send(readers, &Message::Suggested(notice));
        }
        if let Some(strict) = &mut self.strict {
            strict.note(table, answer);
        }
        Phase::Deciding { seat: asker }
    }

    fn decided(
        &mut self,
        table: &mut Table,
        seat: usize,
        accusation: Option<[u32; 3]>,
        outbox: &mut Outbox,
    ) -> Result<Phase, Fault> {
        if let Some(strict) = &self.strict {
            strict.check_decision(table, seat, accusation)?;
        }
        let Some(named) = accusation else { return Ok(Phase::BetweenRounds) };
        let correct = named == table.solution;
        let notice = Accused::new(table.turn_order.round(), seat, table.names(named), correct);
        outbox.send(table.turn_order.finishers(), &Message::Accused(notice));
        if correct {
            table.turn_order.guessed(seat, true);
            return Ok(Phase::Over);
        }
        table.turn_order.accused_wrongly(seat);
        Ok(Phase::BetweenRounds)
    }
}

/// The three rules of the Speed Clue contest, and what they need to remember.
#[derive(Default)]
struct Strict {
    suggestions: BTreeSet<(usize, [u32; 3])>,
    /// Each seat with each card that it was shown.
    seen: BTreeSet<(usize, u32)>,
    /// Nobody refuted the latest suggestion, and its maker holds none of its cards.
    must_accuse: bool,
}

impl Strict {
    fn note(&mut self, table: &Table, Answer { asker, named, shown }: Answer) {
        self.suggestions.insert((asker, named));
        self.seen.extend(shown.map(|(_, card)| (asker, card)));
        self.must_accuse = named == table.solution;
    }

    fn check_suggestion(&self, table: &Table, seat: usize, named: [u32; 3]) -> Result<(), Fault> {
        if !self.suggestions.contains(&(seat, named)) {
            return Ok(());
        }
        let detail = format!("it suggested {} again", list(table.names(named).cards()));
        Err(Fault::illegal("repeated suggestion", detail)
            .with_fix("with the rule `strict`, make each suggestion at most once in a game"))
    }

    fn check_decision(
        &self,
        table: &Table,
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
            let how = match () {
                () if table.holds(seat, card) => "holds",
                () if self.seen.contains(&(seat, card)) => "was shown",
                () => continue,
            };
            let detail = format!("it accused with {}, which it {how}", table.name(card));
            return Err(Fault::illegal("accusation with a seen card", detail).with_fix(
                "with the rule `strict`, accuse only with cards that you have not seen",
            ));
        }
        Ok(())
    }
}
