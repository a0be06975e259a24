//! What sets Deduction apart: the cards that a seat names win if they are the solution.

use dealer_common::json::write_line;
use dealer_protocol::{
    Turn,
    deduction::{CheckAccusation, Message},
};

use super::notices::{Reader, RoundEnd};
use crate::{
    Outbox,
    cards::table::{Answer, Phase, Table, Variant},
};

pub struct Accusations;

impl Variant for Accusations {
    const VERB: &str = "accuses";

    fn write_request(&self, table: &Table, id: u32, line: &mut Vec<u8>) {
        let round = table.turn_order.round();
        let request = match table.phase {
            Phase::Checking { asker, named, .. } => {
                let (named, options) = (table.names(named), table.option_names());
                Message::CheckAccusation(CheckAccusation::new(id, round, asker, named, options))
            }
            _ => Message::MakeAccusation(Turn::new(id, round)),
        };
        write_line(line, &request);
    }

    fn answered(&mut self, table: &mut Table, answer: Answer, outbox: &mut Outbox) -> Phase {
        let Answer { asker: accuser, named, shown } = answer;
        let (round, accusation) = (table.turn_order.round(), table.names(named));
        let (refuter, card) = shown.map(|(seat, card)| (seat, table.name(card))).unzip();
        let correct = named == table.solution;
        let end = RoundEnd { round, accuser, accusation, refuter, card, correct };
        let bystanders = table.turn_order.playing().filter(|&s| s != accuser && Some(s) != refuter);
        outbox.send_with([accuser], |line| end.write(Reader::Accuser, line));
        outbox.send_with(refuter.filter(|&seat| table.turn_order.is_playing(seat)), |line| {
            end.write(Reader::Refuter, line)
        });
        outbox.send_with(bystanders, |line| end.write(Reader::Bystander, line));
        if !correct {
            return Phase::BetweenRounds;
        }
        table.turn_order.guessed(accuser, true);
        Phase::Over
    }
}
