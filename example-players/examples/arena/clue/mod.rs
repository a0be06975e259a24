//! Standard Clue in the arena, with the scripted rivals of Deduction.

use std::any::Any;

use dealer_example_players::{
    clue::{Expert, Logic, Naive, Random, as_in_deduction, master},
    master::{Knowledge, Mind, Model},
};
use dealer_sdk::{
    Name, Session,
    clue::{Accusation, Bot, CheckSuggestion, Message, Suggestion, View, session},
    deduction,
};

use crate::{deduction::Deduction, game::Game, style::Style};

pub struct Clue;

impl Game for Clue {
    const NAME: &str = "clue";
    const TRAITS: &[&str] = Deduction::TRAITS;
    const POOL: &[(&str, &str)] = &[
        ("counter", "logic=1,odds=1,keep=0.05,greed=1,discreet=1"),
        ("coverer", "logic=1,keep=0.3,cover=1,most-decoys=1,discreet=1"),
        Deduction::POOL[1],
        Deduction::POOL[2],
        Deduction::POOL[3],
        Deduction::POOL[4],
    ];
    /// In place of the watcher, a player that follows the notebook's odds, as careful bots do here.
    const HABITS: [&str; 6] = {
        let mut habits = Deduction::HABITS;
        habits[2] = "logic=1,odds=0.3..1,keep=0.02..0.5,greed=0.95..1,discreet=1";
        habits
    };
    type Bot = dyn Bot;
    type View = View;

    fn model() -> &'static Model {
        &master::MODEL
    }

    fn master(mind: Mind) -> Box<dyn Bot> {
        Box::new(master::Master::new(mind))
    }

    fn builtin(name: &str) -> Option<Box<dyn Bot>> {
        let all: [(_, Box<dyn Bot>); 4] = [
            ("random", Box::new(Random)),
            ("naive", Box::new(Naive)),
            ("logic", Box::new(Logic)),
            ("expert", Box::new(Expert)),
        ];
        all.into_iter().find(|bot| bot.0 == name).map(|bot| bot.1)
    }

    fn scripted(style: Style) -> Box<dyn Bot> {
        Box::new(Rival(Deduction::scripted(style)))
    }

    fn session(bots: Vec<Box<dyn Bot>>) -> Session {
        session(BySeats { bots, current: 0 })
    }

    fn observe(view: &mut Option<View>, notice: &dyn Any) {
        match (notice.downcast_ref(), view) {
            (Some(Message::GameStart(start)), view) => *view = Some(View::new(start.clone())),
            (Some(message), Some(view)) => view.observe(message),
            _ => {}
        }
    }

    fn knowledge(view: &View) -> Knowledge {
        dealer_example_players::deduction::master::knowledge(view)
    }
}

/// Suggests what a rival of Deduction would accuse, and accuses on proof.
struct Rival(Box<dyn deduction::Bot>);

impl Bot for Rival {
    fn suggest(&mut self, view: &View) -> Suggestion {
        self.0.accuse(view)
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        view.notebook().solution()
    }

    fn show(&mut self, view: &View, request: &CheckSuggestion) -> Name {
        self.0.show(view, &as_in_deduction(request))
    }
}

struct BySeats {
    bots: Vec<Box<dyn Bot>>,
    current: usize,
}

impl Bot for BySeats {
    fn game_start(&mut self, view: &View) {
        self.current = view.players().saturating_sub(2).min(self.bots.len() - 1);
        self.bots[self.current].game_start(view);
    }

    fn suggest(&mut self, view: &View) -> Suggestion {
        self.bots[self.current].suggest(view)
    }

    fn may_accuse(&mut self, view: &View) -> Option<Accusation> {
        self.bots[self.current].may_accuse(view)
    }

    fn forced_guess(&mut self, view: &View) -> Accusation {
        self.bots[self.current].forced_guess(view)
    }

    fn show(&mut self, view: &View, request: &CheckSuggestion) -> Name {
        self.bots[self.current].show(view, request)
    }
}
