//! A game of Deduction among trusted bots, with no text and no checks.

use std::sync::LazyLock;

use dealer_example_players::deduction::master;
use dealer_sdk::{
    Name, Rng,
    deduction::{Accusation, Bot, CheckAccusation, Deck, Message, View},
    protocol::{
        Seating,
        deduction::{GameStart, OtherAccusation, Refuted},
    },
};

use crate::game::{Outcome, Wanted, seating};

static DECK: LazyLock<Deck> = LazyLock::new(|| {
    let names =
        |kind, count| (0..count).map(|n| format!("{kind}{n}").parse().expect("a name")).collect();
    Deck::new(names('p', 6), names('w', 6), names('l', 9))
});

pub struct Deal {
    seats: usize,
    pub solution: [Name; 3],
    pub owners: Vec<usize>,
}

impl Deal {
    pub fn new(seats: usize, rng: &Rng) -> Self {
        let deck: Vec<_> = DECK.cards().collect();
        let solution = DECK.categories().map(|cards| rng.pick(cards));
        let dealt: Vec<_> =
            (0..deck.len()).filter(|&card| !solution.contains(&deck[card])).collect();
        let mut owners = vec![seats; deck.len()];
        for (turn, card) in rng.sample(&dealt, dealt.len()).into_iter().enumerate() {
            owners[card] = turn % seats;
        }
        Self { seats, solution, owners }
    }

    /// Each seat's `game_start`, as `new` makes it.
    pub fn starts<Start>(
        &self,
        rng: &Rng,
        new: fn(Seating, Deck, Vec<Name>, Vec<usize>) -> Start,
    ) -> impl Iterator<Item = Start> {
        let hand = |seat| DECK.cards().zip(&self.owners).filter(move |it| *it.1 == seat);
        let sizes: Vec<_> = (0..self.seats).map(|seat| hand(seat).count()).collect();
        (0..self.seats).map(move |seat| {
            let seating = seating(seat, self.seats, self.owners.len(), rng);
            new(seating, DECK.clone(), hand(seat).map(|it| it.0).collect(), sizes.clone())
        })
    }
}

/// The first seat after `asker` that holds a named card, and the card that it shows. It is asked to
/// `choose` if it holds several.
pub fn refute(
    hands: &[&[Name]],
    asker: usize,
    named: Accusation,
    mut choose: impl FnMut(usize, Vec<Name>) -> Name,
) -> Option<(usize, Name)> {
    (1..hands.len()).map(|step| (asker + step) % hands.len()).find_map(|seat| {
        let mut options = named.cards().to_vec();
        options.retain(|card| hands[seat].contains(card));
        match options[..] {
            [] => None,
            [card] => Some((seat, card)),
            _ => Some((seat, choose(seat, options))),
        }
    })
}

pub fn play(bots: &mut [Box<dyn Bot>], rng: &Rng, wanted: Wanted) -> Outcome {
    let deal = Deal::new(bots.len(), rng);
    let mut views: Vec<_> = deal.starts(rng, GameStart::new).map(View::new).collect();
    let Deal { seats, solution, owners } = deal;
    bots.iter_mut().zip(&views).for_each(|(bot, view)| bot.game_start(view));

    let mut places = vec![None; seats];
    let winner =
        (1..=views[0].max_rounds()).find_map(|round| turn(bots, &mut views, round, solution));
    for seat in 0..seats {
        let mut guesses_right = || bots[seat].forced_guess(&views[seat]).cards() == solution;
        places[seat] = winner.map_or_else(&mut guesses_right, |it| it == seat).then_some(0);
    }
    let tables = views.iter().filter(|_| wanted == Wanted::Tables).map(master::table).collect();
    Outcome { places, moves: views[0].history().len(), owners, tables }
}

/// Plays one round, and returns the seat that wins with it.
fn turn(
    bots: &mut [Box<dyn Bot>],
    views: &mut [View],
    round: u32,
    solution: [Name; 3],
) -> Option<usize> {
    let seats = bots.len();
    let accuser = (round as usize - 1) % seats;
    let accusation = bots[accuser].accuse(&views[accuser]);
    let hands: Vec<_> = views.iter().map(View::hand).collect();
    let answer = refute(&hands, accuser, accusation, |seat, options| {
        bots[seat].show(&views[seat], &CheckAccusation::new(0, round, accuser, accusation, options))
    });
    let ((refuter, card), correct) = (answer.unzip(), accusation.cards() == solution);
    for (seat, view) in views.iter_mut().enumerate() {
        view.observe(&if seat == accuser {
            Message::Refuted(Refuted::new(round, accusation, refuter, card, correct))
        } else {
            let card = card.filter(|_| refuter == Some(seat));
            Message::OtherAccusation(OtherAccusation::new(
                round, accuser, accusation, refuter, card, correct,
            ))
        });
    }
    correct.then_some(accuser)
}
