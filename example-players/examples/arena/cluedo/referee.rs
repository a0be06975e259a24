//! A game of Generalized Clue among trusted bots, with no text and no checks.

use dealer_example_players::cluedo::master;
use dealer_sdk::{
    PlayerExit, Rng,
    cluedo::{Bot, Card, Message, Move, Question, View},
    protocol::{
        ExitReason,
        cluedo::{Answer, GameStart, OtherQuestion},
    },
};

use crate::game::{Outcome, Wanted, seating};

const EACH: usize = 5;
const HIDDEN: usize = 3;

pub fn play(bots: &mut [Box<dyn Bot>], rng: &Rng, wanted: Wanted) -> Outcome {
    let (seats, cards) = (bots.len(), bots.len() * EACH + HIDDEN);
    let owners = rng.sample(&(0..cards).map(|card| card / EACH).collect::<Vec<_>>(), cards);
    let hand = |owner| (1..=cards as Card).filter(|&it| owners[it as usize - 1] == owner).collect();
    let start = |seat| {
        GameStart::new(seating(seat, seats, cards, rng), cards as u32, HIDDEN, EACH, hand(seat))
    };
    let mut views: Vec<_> = (0..seats).map(start).map(View::new).collect();
    bots.iter_mut().zip(&views).for_each(|(bot, view)| bot.game_start(view));
    let is_right = |guess: &[Card]| guess.iter().all(|&card| owners[card as usize - 1] == seats);

    // The seats still playing, the next to move first.
    let mut playing: Vec<_> = (0..seats).collect();
    let (mut places, mut right, mut round) = (vec![None; seats], 0, 0);
    while playing.len() > 1 && round < views[0].max_rounds() {
        round += 1;
        let seat = playing[0];
        playing.rotate_left(1);
        match bots[seat].make_move(&views[seat]) {
            Move::Ask { ask, cards, .. } => {
                let mut options = views[ask].hand().to_vec();
                options.retain(|card| cards.contains(card));
                let question = Question::new(0, round, seat, cards, options);
                let card = match question.options[..] {
                    [_, _, ..] => Some(bots[ask].show(&views[ask], &question)),
                    _ => question.options.first().copied(),
                };
                playing.iter().for_each(|&it| views[it].observe(&notice(it, &question, ask, card)));
            }
            Move::Guess { guess, .. } => {
                places[seat] = is_right(&guess).then_some(right);
                right += usize::from(is_right(&guess));
                playing.pop();
                if right > 0 && wanted == Wanted::Winners {
                    playing.clear();
                }
                let exit = Message::PlayerExit(PlayerExit::new(
                    round,
                    seat,
                    ExitReason::Guessed,
                    Some(hand(seat)),
                ));
                playing.iter().for_each(|&it| views[it].observe(&exit));
            }
            _ => unreachable!("there are two kinds of move"),
        }
    }
    for seat in playing {
        places[seat] = is_right(&bots[seat].forced_guess(&views[seat])).then_some(right);
    }
    let tables = views.iter().filter(|_| wanted == Wanted::Tables).map(master::table).collect();
    Outcome { places, moves: round as usize, owners, tables }
}

/// What `reader` is told of an answer.
fn notice(reader: usize, question: &Question, asked: usize, card: Option<Card>) -> Message {
    let (round, asker, cards) = (question.round, question.asker, question.cards.clone());
    if reader == asker {
        return Message::Answer(Answer::new(round, asked, cards, card));
    }
    let seen = card.filter(|_| reader == asked);
    Message::OtherQuestion(OtherQuestion::new(round, asker, asked, cards, card.is_some(), seen))
}
