//! A game of Clue among trusted bots, with no text and no checks. They are sure to end it before
//! the last round, so there is no forced guess.

use dealer_example_players::deduction::master;
use dealer_sdk::{
    Name, Rng,
    clue::{Accused, Bot, CheckSuggestion, Message, Suggested, View},
    protocol::clue::GameStart,
};

use crate::{
    deduction::referee::{Deal, refute},
    game::{Outcome, Wanted},
};

pub fn play(bots: &mut [Box<dyn Bot>], rng: &Rng, wanted: Wanted) -> Outcome {
    let deal = Deal::new(bots.len(), rng);
    let mut views: Vec<_> = deal.starts(rng, GameStart::new).map(View::new).collect();
    bots.iter_mut().zip(&views).for_each(|(bot, view)| bot.game_start(view));

    let mut places = vec![None; bots.len()];
    for (round, seat) in (1..=views[0].max_rounds()).zip((0..bots.len()).cycle()) {
        if views[seat].is_playing(seat) && wins(bots, &mut views, round, seat, deal.solution) {
            places[seat] = Some(0);
            break;
        }
    }
    let tables = views.iter().filter(|_| wanted == Wanted::Tables).map(|it| master::table(it));
    Outcome {
        places,
        moves: views[0].history().len(),
        tables: tables.collect(),
        owners: deal.owners,
    }
}

/// Plays one turn of `seat`.
fn wins(
    bots: &mut [Box<dyn Bot>],
    views: &mut [View],
    round: u32,
    seat: usize,
    solution: [Name; 3],
) -> bool {
    let named = bots[seat].suggest(&views[seat]);
    let hands: Vec<_> = views.iter().map(|view| view.hand()).collect();
    let (refuter, card) = refute(&hands, seat, named, |other, options| {
        bots[other].show(&views[other], &CheckSuggestion::new(0, round, seat, named, options))
    })
    .unzip();
    for (reader, view) in views.iter_mut().enumerate() {
        let card = card.filter(|_| reader == seat || Some(reader) == refuter);
        view.observe(&Message::Suggested(Suggested::new(round, seat, named, refuter, card)));
    }
    let Some(named) = bots[seat].may_accuse(&views[seat]) else { return false };
    let accused = Accused::new(round, seat, named, named.cards() == solution);
    views.iter_mut().for_each(|view| view.observe(&Message::Accused(accused)));
    accused.correct
}
