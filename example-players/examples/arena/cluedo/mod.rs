//! Generalized Clue in the arena.

mod rival;

use std::any::Any;

use dealer_example_players::{
    cluedo::{Expert, Logic, Naive, Random, master},
    master::{Knowledge, Mind, Model},
};
use dealer_sdk::{
    Session,
    cluedo::{Bot, Card, Message, Move, Question, View, session},
};

use crate::{game::Game, style::Style};

pub struct Cluedo;

impl Game for Cluedo {
    const NAME: &str = "cluedo";
    const TRAITS: &[&str] = &rival::TRAITS;
    const POOL: &[(&str, &str)] = &[
        ("watcher", "length=0.4,watch=1,nerve=0.5"),
        ("blanket", "length=1,pad-own=1,pad-known=1,nerve=0.5"),
        ("decoy", "length=0.4,pad-own=0.4,pad-known=0.4,loyal=1,watch=0.5,nerve=0.5"),
        ("padding-reader", "length=0.6,pad-own=0.6,pad-known=0.6,omissions=1,padding=1,nerve=0.6"),
        ("liar", "length=1,pad-known=1,lie=1,omissions=1,nerve=0.5"),
    ];
    const HABITS: [&str; 6] = [
        "length=1,pad-known=0..0.1,nerve=0..0.6,focus=0..1",
        "length=0..0.8,watch=0..1,keep=0..1,nerve=0..0.6,focus=0..1",
        "length=0.9..1,pad-own=0.9..1,pad-known=0.3..1,nerve=0..0.6,focus=0..1",
        "length=0..0.6,pad-own=0.75..1,pad-known=0..1,keep=0..1,omissions=0..1,nerve=0..0.6,\
         focus=0..1",
        "length=0.3..1,pad-own=0.2..0.7,pad-known=0..1,loyal=0..1,lie=0..0.7,keep=0..0.5,\
         omissions=0..1,nerve=0..0.6,focus=0..1",
        "expert",
    ];
    const HAS_PLACES: bool = true;
    type Bot = dyn Bot;
    type View = View;

    fn model() -> &'static Model {
        &master::MODEL
    }

    fn master(mind: Mind) -> Box<dyn Bot> {
        Box::new(master::Master::new(mind))
    }

    fn builtin(name: &str) -> Option<Box<dyn Bot>> {
        Some(match name {
            "random" => Box::new(Random),
            "naive" => Box::new(Naive),
            "logic" => Box::new(Logic),
            "expert" => Box::new(Expert),
            _ => return None,
        })
    }

    fn scripted(style: Style) -> Box<dyn Bot> {
        Box::new(rival::Rival::new(style))
    }

    fn session(bots: Vec<Box<dyn Bot>>) -> Session {
        session(BySeats(bots))
    }

    fn observe(view: &mut Option<View>, notice: &dyn Any) {
        match (notice.downcast_ref(), view) {
            (Some(Message::GameStart(start)), view) => *view = Some(View::new(start.clone())),
            (Some(message), Some(view)) => view.observe(message),
            _ => {}
        }
    }

    fn knowledge(view: &View) -> Knowledge {
        master::knowledge(view)
    }
}

struct BySeats(Vec<Box<dyn Bot>>);

impl BySeats {
    fn bot(&mut self, view: &View) -> &mut dyn Bot {
        let index = view.players().saturating_sub(2).min(self.0.len() - 1);
        &mut *self.0[index]
    }
}

impl Bot for BySeats {
    fn game_start(&mut self, view: &View) {
        self.bot(view).game_start(view);
    }

    fn make_move(&mut self, view: &View) -> Move {
        self.bot(view).make_move(view)
    }

    fn forced_guess(&mut self, view: &View) -> Vec<Card> {
        self.bot(view).forced_guess(view)
    }

    fn show(&mut self, view: &View, question: &Question) -> Card {
        self.bot(view).show(view, question)
    }
}
