//! A game of Deduction among trusted bots, with no text and no checks.

use std::sync::LazyLock;

use dealer_example_players::deduction::master;
use dealer_sdk::{
    Name, Rng,
    deduction::{Bot, CheckAccusation, Deck, Message, View},
    protocol::deduction::{GameStart, OtherAccusation, Refuted},
};

use crate::game::{Outcome, Wanted, seating};

static DECK: LazyLock<Deck> = LazyLock::new(|| {
    let names =
        |kind, count| (0..count).map(|n| format!("{kind}{n}").parse().expect("a name")).collect();
    Deck::new(names('p', 6), names('w', 6), names('l', 9))
});

pub fn play(bots: &mut [Box<dyn Bot>], rng: &Rng, wanted: Wanted) -> Outcome {
    let (seats, deck) = (bots.len(), DECK.cards().collect::<Vec<_>>());
    let solution = DECK.categories().map(|cards| rng.pick(cards));
    let dealt: Vec<_> = (0..deck.len()).filter(|&card| !solution.contains(&deck[card])).collect();
    let mut owners = vec![seats; deck.len()];
    for (turn, card) in rng.sample(&dealt, dealt.len()).into_iter().enumerate() {
        owners[card] = turn % seats;
    }
    let hand = |seat| deck.iter().zip(&owners).filter(move |it| *it.1 == seat).map(|it| *it.0);
    let sizes: Vec<_> = (0..seats).map(|seat| hand(seat).count()).collect();
    let start = |seat| {
        let seating = seating(seat, seats, deck.len(), rng);
        View::new(GameStart::new(seating, DECK.clone(), hand(seat).collect(), sizes.clone()))
    };
    let mut views: Vec<_> = (0..seats).map(start).collect();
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
    let answer = (1..seats).map(|step| (accuser + step) % seats).find_map(|seat| {
        let mut options = accusation.cards().to_vec();
        options.retain(|card| views[seat].hand().contains(card));
        let request = CheckAccusation::new(0, round, accuser, accusation, options);
        match request.options[..] {
            [] => None,
            [card] => Some((seat, card)),
            _ => Some((seat, bots[seat].show(&views[seat], &request))),
        }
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
