//! Deduction in the arena.

mod rival;

use std::any::Any;

use dealer_example_players::{
    deduction::{Expert, Logic, Naive, Random, master},
    master::{Knowledge, Mind, Model},
};
use dealer_sdk::{
    Name, Session,
    deduction::{Accusation, Bot, CheckAccusation, Message, View, session},
};

use crate::{game::Game, style::Style};

pub struct Deduction;

impl Game for Deduction {
    const NAME: &str = "deduction";
    const TRAITS: &[&str] = &rival::TRAITS;
    const POOL: &[(&str, &str)] = &[
        ("watcher", "watch=1,greed=1"),
        ("logical-watcher", "logic=1,watch=0.5,keep=0.3,greed=0.6,discreet=1"),
        ("bluffer", "logic=1,decoy=0.33,most-decoys=1"),
        ("decoy", "logic=1,watch=1,greed=1,decoy=1,loyal=1,honest-end=0.2,discreet=1"),
        (
            "prober",
            "logic=1,odds=1,watch=0.4,unrefuted=0.5,greed=0.8,decoy=0.3,most-decoys=0.5,\
             cover=1,loyal=1,honest-end=0.3,discreet=1",
        ),
    ];
    const HABITS: [&str; 6] = [
        "naive",
        "logic=0.7..1,discreet=0..1",
        "logic=0..1,watch=0..1,keep=0..1,unrefuted=0..1,greed=0.4..1,discreet=0..1",
        "logic=0.3..1,watch=0..0.4,greed=0..0.6,decoy=0.15..0.7,most-decoys=0..1,cover=0..1,\
         honest-end=0..0.3,discreet=0..1",
        "logic=0.3..1,watch=0..1,keep=0..0.7,unrefuted=0..1,greed=0.4..1,decoy=0.3..1,\
         most-decoys=0..0.6,cover=0..1,loyal=0.8..1,honest-end=0..0.4,discreet=0..1",
        "expert",
    ];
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
        Box::new(rival::Rival(style))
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

    fn accuse(&mut self, view: &View) -> Accusation {
        self.bot(view).accuse(view)
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        self.bot(view).forced_guess(view)
    }

    fn show(&mut self, view: &View, request: &CheckAccusation) -> Name {
        self.bot(view).show(view, request)
    }
}
