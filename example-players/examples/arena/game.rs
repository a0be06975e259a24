//! The interface of a game in the arena, and the loop that plays one game on the real rules.

use std::any::Any;

use dealer_example_players::master::{Knowledge, Mind, Model};
use dealer_games::{Match, Notice, Rules, Seat, fault::Fault, seed::SeededRng};
use dealer_sdk::{Rng, Session, protocol::Seating};

use crate::style::Style;

pub trait Game {
    const NAME: &str;
    /// The settings of a scripted rival.
    const TRAITS: &[&str];
    /// The scripted rivals: a name and a style.
    const POOL: &[(&str, &str)];
    /// For each habit but the first and the last, the player that shows it: a built-in bot, or a
    /// style in which a trait may have a range.
    const HABITS: [&str; 6];
    /// Whether play goes on after the first right guess, so that there are places behind the winner.
    const HAS_PLACES: bool = false;
    type Bot: ?Sized;
    type View;

    fn model() -> &'static Model;
    fn master(mind: Mind) -> Box<Self::Bot>;
    fn builtin(name: &str) -> Option<Box<Self::Bot>>;
    fn scripted(style: Style) -> Box<Self::Bot>;
    /// Plays the first of `bots` at two seats, the second at three, and the third at more. If there
    /// are too few, the last one plays.
    fn session(bots: Vec<Box<Self::Bot>>) -> Session;
    /// Updates a seat's view with a notice, which is the game's own `Message`.
    fn observe(view: &mut Option<Self::View>, notice: &dyn Any);
    fn knowledge(view: &Self::View) -> Knowledge;
}

/// How much of an outcome is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Ranks,
    /// What each seat saw is needed too, which takes longer.
    Knowledge,
}

/// Plays one game by the default rules.
pub fn play<G: Game>(bots: Vec<Box<G::Bot>>, rng: &Rng, wanted: Wanted) -> Outcome {
    let players = bots.len();
    let rules = dealer_games::find(G::NAME).expect("a built-in game");
    let setup = rules.set_up(players, &Rules::new(), None).expect("2 to 8 seats");
    let mut chance = SeededRng::new([0; 32], rng.bits());
    let (deal, max_rounds) = (setup.deal(&mut chance), setup.max_rounds());
    let seats = (0..players).map(|seat| Seat {
        seating: Seating::new(1, seat, players, max_rounds, None, rng.bits() as u32),
        sides: None,
        auto_reveal: true,
        full_state: false,
        takes_values: true,
        absent: None,
    });
    let mut game = Match::new(setup.referee(&deal).expect("its own deal"), &deal, seats, chance);
    let mut sessions: Vec<_> = bots.into_iter().map(|bot| G::session(vec![bot])).collect();
    let mut views: Vec<_> = (0..players).map(|_| None).collect();
    loop {
        let mut deliver = |seat: usize, notice: Notice| {
            let Notice::Value(notice) = notice else { unreachable!("every seat takes values") };
            if wanted == Wanted::Knowledge {
                G::observe(&mut views[seat], notice);
            }
            sessions[seat].receive_value(notice, &mut ()).expect("a notice of this game");
        };
        let Some(&turn) = game.poll_notices(&mut deliver).expect("sound rules").first() else {
            break;
        };
        let played = game.ask_directly(turn.seat, &mut |request, reply| {
            let answered = sessions[turn.seat].receive_value(request, reply);
            answered.ok_or_else(|| Fault::illegal("no reply", "it did not reply"))
        });
        if let Err(fault) = played {
            game.forfeit(turn.seat, fault);
        }
    }
    let outcome = game.finish().expect("a game that is over").outcome;
    let last = outcome.ranks.iter().max().copied().unwrap_or(1);
    let place = |(seat, &rank): (usize, &u32)| {
        let is_placed = outcome.winners.contains(&seat) || (G::HAS_PLACES && rank < last);
        is_placed.then_some(rank as usize - 1)
    };
    Outcome {
        places: outcome.ranks.iter().enumerate().map(place).collect(),
        moves: outcome.rounds as usize,
        owners: deal.iter().map(|&owner| owner as usize).collect(),
        knowledge: views.iter().flatten().map(G::knowledge).collect(),
    }
}

pub struct Outcome {
    /// For each seat that won or finished ahead of the last, how many seats ranked above it.
    pub places: Vec<Option<usize>>,
    pub moves: usize,
    /// Each card's owner, and what each seat saw.
    pub owners: Vec<usize>,
    pub knowledge: Vec<Knowledge>,
}

impl Outcome {
    pub fn has_won(&self, seat: usize) -> bool {
        self.places[seat] == Some(0)
    }

    /// The reward of a seat, which is mostly for winning and a little for each seat that it beats.
    pub fn reward(&self, seat: usize) -> f64 {
        let rivals = (self.places.len() - 1) as f64;
        let beaten = self.places[seat].map_or(0.0, |place| 1.0 - place as f64 / rivals);
        0.8 * f64::from(self.has_won(seat)) + 0.2 * beaten
    }
}

/// The generator of one game. Each `purpose` has its own deals, so that nothing is measured on the
/// deals that it was fitted to.
pub fn rng(purpose: &str, game: usize) -> Rng {
    let mix = |seed: u64, more: u64| Rng::new(seed ^ more).bits();
    Rng::new(mix(purpose.bytes().map(u64::from).fold(0, mix), game as u64))
}
