//! What sets Deduction apart: the cards that a seat names win if they are the solution.

use dealer_protocol::{
    GameEnd, Name, PlayerExit, Seating, Turn,
    deduction::{Accusation, CheckAccusation, Deck, GameStart, Message, OtherAccusation, Refuted},
};
use dealer_sdk::rules::cards::{Answer, Naming, Phase};

use crate::{
    Outbox, Sides,
    cards::referee::{Position, Variant},
};

#[derive(Clone)]
pub struct Accusations;

impl Variant for Accusations {
    const VERB: &str = "accuses";
    const NAMING: Naming = Naming::Accuses;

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
        let round = position.game.turn_order.round();
        match position.game.phase {
            Phase::Checking { asker, named, .. } => {
                let (named, options) = (position.names(named), position.option_names());
                Message::CheckAccusation(CheckAccusation::new(id, round, asker, named, options))
            }
            Phase::Forced { .. } => Message::ForcedGuess(Turn::new(id, round)),
            _ => Message::MakeAccusation(Turn::new(id, round)),
        }
    }

    fn answered(&mut self, position: &Position, answer: Answer, outbox: &mut Outbox) {
        let Answer { asker: accuser, named, shown, correct } = answer;
        let round = position.game.turn_order.round();
        let (refuter, card) = shown.unzip();
        let name = |card: Option<u32>| card.map(|card| position.name(card));
        outbox.send_value([accuser], || {
            Message::Refuted(Refuted::new(
                round,
                position.names(named),
                refuter,
                name(card),
                correct,
            ))
        });
        let other = |card| {
            let (named, card) = (position.names(named), name(card));
            let notice = OtherAccusation::new(round, accuser, named, refuter, card, correct);
            Message::OtherAccusation(notice)
        };
        let bystanders =
            position.game.turn_order.playing().filter(|&s| s != accuser && Some(s) != refuter);
        outbox.send_value(refuter.filter(|&it| position.game.turn_order.is_playing(it)), || {
            other(card)
        });
        outbox.send_value(bystanders, || other(None));
    }
}
