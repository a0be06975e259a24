//! What sets Deduction apart: the cards that a seat names win if they are the solution.

use dealer_protocol::{
    Turn,
    deduction::{CheckAccusation, Message, OtherAccusation, Refuted},
};

use crate::{
    Outbox,
    cards::table::{Answer, Phase, Table, Variant},
};

pub struct Accusations;

impl Variant for Accusations {
    const VERB: &str = "accuses";

    type Message = Message;

    fn request(&self, table: &Table, id: u32) -> Message {
        let round = table.turn_order.round();
        match table.phase {
            Phase::Checking { asker, named, .. } => {
                let (named, options) = (table.names(named), table.option_names());
                Message::CheckAccusation(CheckAccusation::new(id, round, asker, named, options))
            }
            Phase::Forced { .. } => Message::ForcedGuess(Turn::new(id, round)),
            _ => Message::MakeAccusation(Turn::new(id, round)),
        }
    }

    fn answered(&mut self, table: &mut Table, answer: Answer, outbox: &mut Outbox) -> Phase {
        let Answer { asker: accuser, named, shown } = answer;
        let (round, correct) = (table.turn_order.round(), named == table.solution);
        let (refuter, card) = shown.unzip();
        let name = |card: Option<u32>| card.map(|card| table.name(card));
        outbox.send_value([accuser], || {
            Message::Refuted(Refuted::new(round, table.names(named), refuter, name(card), correct))
        });
        let other = |card| {
            let (named, card) = (table.names(named), name(card));
            let notice = OtherAccusation::new(round, accuser, named, refuter, card, correct);
            Message::OtherAccusation(notice)
        };
        let bystanders = table.turn_order.playing().filter(|&s| s != accuser && Some(s) != refuter);
        outbox.send_value(refuter.filter(|&it| table.turn_order.is_playing(it)), || other(card));
        outbox.send_value(bystanders, || other(None));
        if !correct {
            return Phase::BetweenRounds;
        }
        table.turn_order.guessed(accuser, true);
        Phase::Over
    }
}
