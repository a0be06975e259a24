//! Checks what a [`Match`] offers to code that searches or learns: legal moves, copies and typed play.

use std::collections::BTreeSet;

use dealer_protocol::Seating;
use dealer_sdk::Session;

use super::StartBot;
use crate::{
    Finished, Game, Match, Notice, Rules, Seat,
    fault::Fault,
    messages::hello,
    seed::{Purpose, Seed, SeededRng},
    set_up,
};

/// A longer list of moves is checked only this far. Generalized Clue at two seats still fits.
const MAX_LISTED: usize = 9000;

/// Checks legal moves, copies and typed play under `rules`, at two to four seats.
pub fn check_matches(game: &dyn Game, bots: StartBot, rules: &Rules) {
    for index in 0..12 {
        // Short games reach the forced guess, and an absent seat needs the dealer to move for it.
        let max_rounds = if index % 2 == 0 { 3 } else { 30 };
        let case = Case { game, rules, seats: 2 + index % 3, max_rounds, index: index as u64 };
        let Some(start) = case.start(false) else { continue };
        if index < 6 {
            check_moves_and_copies(start, &mut case.rng());
        }
        if bots("naive").takes_values() {
            assert_eq!(case.play(bots, true), case.play(bots, false), "typed and JSON play agree");
        }
    }
}

struct Case<'a> {
    game: &'a dyn Game,
    rules: &'a Rules,
    seats: usize,
    max_rounds: u32,
    index: u64,
}

impl Case<'_> {
    fn rng(&self) -> SeededRng {
        Seed::new("matches").rng(Purpose::Deal, self.index)
    }

    /// Returns `None` if the game refuses this number of seats.
    fn start(&self, takes_values: bool) -> Option<Match> {
        let setup = set_up(self.game, self.seats, self.rules, Some(self.max_rounds)).ok()?;
        let mut rng = self.rng();
        let deal = setup.deal(&mut rng);
        let seats = (0..self.seats).map(|seat| Seat {
            seating: Seating::new(1, seat, self.seats, self.max_rounds, None, seat as u32),
            sides: None,
            auto_reveal: false,
            full_state: false,
            takes_values,
            absent: (seat == 3).then(|| Fault::illegal("absent", "it is absent")),
        });
        Some(Match::new(setup.referee(&deal).expect("its own deal"), &deal, seats, rng))
    }

    /// Lets bots play the game, either with values alone or with JSON alone.
    fn play(&self, start: StartBot, takes_values: bool) -> Finished {
        let mut game = self.start(takes_values).expect("a game");
        let mut bots: Vec<Session> = (0..self.seats).map(|_| start("naive")).collect();
        for bot in &mut bots {
            bot.receive(&hello(self.game.name()), &mut Vec::new()).expect("an answer to hello");
        }
        let receive = |bot: &mut Session, line: &[u8]| {
            assert!(!takes_values, "a seat that takes values is sent no JSON");
            let mut reply = Vec::new();
            bot.receive(str::from_utf8(line).expect("UTF-8"), &mut reply).expect("a message");
            String::from_utf8(reply).expect("UTF-8")
        };
        loop {
            // Playing on in a copy shows that a copy keeps the notices that are not yet delivered.
            game = game.try_clone().expect("a copy");
            let mut deliver = |seat: usize, notice: Notice| match notice {
                Notice::Line(line) => drop(receive(&mut bots[seat], line)),
                Notice::Value(value) => bots[seat].receive_value(value, &mut ()).expect("a notice"),
            };
            let Some(&turn) = game.poll_notices(&mut deliver).expect("rules").first() else {
                return game.finish().expect("an outcome");
            };
            let (seat, bot) = (turn.seat, &mut bots[turn.seat]);
            let played = if takes_values {
                assert!(game.reply_value(seat, &"no move").is_err(), "a wrong type is refused");
                game.ask_directly(seat, &mut |request, reply| {
                    bot.receive_value(request, reply).ok_or_else(|| Fault::illegal("", "no reply"))
                })
            } else {
                let mut request = Vec::new();
                game.write_request(seat, 2, &mut request);
                game.reply(seat, &receive(bot, &request))
            };
            played.expect("a legal move");
        }
    }
}

fn next_seat(game: &mut Match) -> Option<usize> {
    game.poll(&mut |_, _| {}).expect("rules").first().map(|turn| turn.seat)
}

/// Plays random moves, and at every turn tries the listed moves and some others in copies.
fn check_moves_and_copies(mut game: Match, rng: &mut SeededRng) {
    let mut untouched = game.try_clone().expect("a copy");
    let mut moves = Vec::new();
    while let Some(seat) = next_seat(&mut game) {
        let listed = game.legal_moves(seat, MAX_LISTED).expect("a list of moves");
        assert_eq!(
            listed.iter().collect::<BTreeSet<_>>().len(),
            listed.len(),
            "no move is listed twice"
        );
        for numbers in &listed {
            let played = game.try_clone().expect("a copy").play(seat, numbers);
            assert_eq!(played, Ok(()), "the listed move {numbers:?} is accepted");
        }
        if listed.len() < MAX_LISTED {
            check_unlisted_moves(&mut game, seat, &listed, rng);
        }
        // Passing, where it is allowed, makes the game last long enough to be worth checking.
        let passes = listed[0].is_empty() && rng.below(8) > 0;
        let numbers = listed[if passes { 0 } else { rng.below(listed.len()) }].clone();
        game.play(seat, &numbers).expect("a listed move");
        assert_eq!(
            game.legal_moves(seat, 1),
            Some(Vec::new()),
            "a seat that has moved has no moves"
        );
        moves.push((seat, numbers));
    }
    for (seat, numbers) in moves {
        assert_eq!(next_seat(&mut untouched), Some(seat));
        untouched.play(seat, &numbers).expect("the same move");
    }
    assert_eq!(next_seat(&mut untouched), None);
    assert_eq!(game.finish(), untouched.finish(), "neither copies nor refused moves change a game");
}

/// Changes listed moves a little. Whatever is then unlisted, in any order, must be refused.
fn check_unlisted_moves(game: &mut Match, seat: usize, listed: &[Vec<u32>], rng: &mut SeededRng) {
    let sorted = |numbers: &Vec<u32>| {
        let mut numbers = numbers.clone();
        numbers.sort_unstable();
        numbers
    };
    let known: BTreeSet<_> = listed.iter().map(sorted).collect();
    for attempt in 0..200 {
        let mut numbers = listed[rng.below(listed.len())].clone();
        let (place, other) = (rng.below(numbers.len().max(1)), rng.below(24) as u32);
        match (attempt % 8, numbers.get_mut(place)) {
            (0, _) => numbers.truncate(place),
            (1, _) | (_, None) => numbers.push(other),
            (_, Some(number)) => *number = other,
        }
        if !known.contains(&sorted(&numbers)) {
            assert!(game.play(seat, &numbers).is_err(), "the unlisted move {numbers:?} is refused");
        }
    }
}
