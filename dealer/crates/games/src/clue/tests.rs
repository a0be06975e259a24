//! The rules, on a fixed deal.

use dealer_protocol::Seating;
use serde_json::{Value, json};

use super::Clue;
use crate::{Match, Rules, Seat, fault::Fault, seed::SeededRng, set_up};

/// Seat 0 holds the cards that end in 0, and so on. The solution is `p`, `w`, `l`.
struct Played {
    game: Match,
    sent: [Vec<Value>; 3],
}

impl Played {
    fn new(strict: bool, max_rounds: u32) -> Self {
        let deck = json!({
            "person": ["p0", "p1", "p"], "weapon": ["w0", "w2", "w"], "location": ["l1", "l2", "l"],
        });
        let rules = Rules::from([("deck".into(), deck), ("strict".into(), strict.into())]);
        let deal = [0, 1, 3, 0, 2, 3, 1, 2, 3];
        let referee = set_up(&Clue, 3, &rules, Some(max_rounds)).unwrap().referee(&deal).unwrap();
        let seats = (0..3).map(|seat| Seat {
            seating: Seating::new(1, seat, 3, max_rounds, None, 0),
            sides: None,
            auto_reveal: true,
            full_state: false,
            takes_values: false,
            absent: None,
        });
        let game = Match::new(referee, &deal, seats, SeededRng::new([0; 32], 0));
        Self { game, sent: Default::default() }
    }

    /// The seat that must move, and the type of its request.
    fn asked(&mut self) -> Option<(usize, String)> {
        let mut deliver = |seat: usize, line: &[u8]| {
            self.sent[seat].push(serde_json::from_slice(line).unwrap());
        };
        let (seat, mut line) = (self.game.poll(&mut deliver).unwrap().first()?.seat, Vec::new());
        self.game.write_request(seat, 2, &mut line);
        let request: Value = serde_json::from_slice(&line).unwrap();
        Some((seat, request["type"].as_str().unwrap().to_owned()))
    }

    #[track_caller]
    fn reply(&mut self, seat: usize, request: &str, reply: Value) -> Result<(), String> {
        assert_eq!(self.asked(), Some((seat, request.to_owned())));
        self.game.reply(seat, &reply.to_string()).map_err(|it| format!("{}: {}", it.kind, it.cause))
    }

    #[track_caller]
    fn suggest(&mut self, seat: usize, named: &str) -> Result<(), String> {
        self.reply(seat, "make_suggestion", cards(named))
    }

    /// Makes `seat` accuse, or pass if `named` is empty.
    #[track_caller]
    fn accuse(&mut self, seat: usize, named: &str) -> Result<(), String> {
        let reply = if named.is_empty() { json!({}) } else { json!({"accusation": cards(named)}) };
        self.reply(seat, "may_accuse", reply)
    }

    #[track_caller]
    fn turn(&mut self, seat: usize, suggestion: &str, accusation: &str) {
        self.suggest(seat, suggestion).unwrap();
        self.accuse(seat, accusation).unwrap();
    }

    /// The ranks and the winners.
    #[track_caller]
    fn end(mut self) -> Value {
        assert_eq!(self.asked(), None);
        let outcome = self.game.finish().unwrap().outcome;
        json!([outcome.ranks, outcome.winners])
    }
}

fn cards(named: &str) -> Value {
    let named: Vec<_> = named.split(' ').collect();
    json!({"person": named[0], "weapon": named[1], "location": named[2]})
}

#[test]
fn only_the_two_seats_see_the_card_and_everyone_hears_an_accusation() {
    let mut game = Played::new(false, 9);
    game.turn(0, "p w2 l", "p w l1");
    game.asked();
    let mut suggested = json!({
        "type": "suggested", "round": 1, "suggester": 0, "suggestion": cards("p w2 l"), "refuter": 2,
    });
    let accused = json!({
        "type": "accused", "round": 1, "accuser": 0, "accusation": cards("p w l1"), "correct": false,
    });
    assert_eq!(game.sent[1][1..], [suggested.clone(), accused.clone()]);
    suggested["card"] = json!("w2");
    for seat in [0, 2] {
        assert_eq!(game.sent[seat][1..], [suggested.clone(), accused.clone()]);
    }
}

#[test]
fn suggesting_the_solution_wins_nothing_and_any_cards_may_be_accused() {
    let mut game = Played::new(false, 9);
    game.turn(0, "p w l", "");
    game.turn(1, "p0 w l", "p w l");
    assert_eq!(game.end(), json!([[2, 1, 2], [1]]));
}

#[test]
fn a_wrong_accuser_still_refutes_and_hears_and_the_last_seat_plays_on() {
    let mut game = Played::new(false, 9);
    game.turn(0, "p w l", "p0 w l");
    game.turn(1, "p w l", "p w l1");
    game.suggest(2, "p0 w0 l").unwrap();
    game.reply(0, "check_suggestion", json!({"card": "w0"})).unwrap();
    game.accuse(2, "").unwrap();
    game.turn(2, "p w l", "p w l");
    game.asked();
    assert_eq!(game.sent[0].len(), game.sent[2].len());
    assert_eq!(game.end(), json!([[2, 2, 1], [2]]));
}

#[test]
fn a_wrong_forced_guess_ranks_above_a_wrong_accusation_and_that_above_a_forfeit() {
    let mut game = Played::new(false, 2);
    game.turn(0, "p w l", "p0 w l");
    game.suggest(1, "p w l").unwrap();
    game.asked();
    game.game.forfeit(1, Fault::illegal("", ""));
    game.reply(2, "forced_guess", cards("p1 w l")).unwrap();
    assert_eq!(game.sent[0].last().unwrap()["type"], "player_exit");
    assert_eq!(game.end(), json!([[2, 3, 1], []]));
}

#[test]
fn nobody_wins_if_all_accuse_wrongly() {
    let mut game = Played::new(false, 9);
    (0..3).for_each(|seat| game.turn(seat, "p w l", "p0 w l"));
    assert_eq!(game.end(), json!([[1, 1, 1], []]));
}

#[test]
fn strict_adds_three_rules() {
    let illegal = |cause: &str| Err(format!("illegal: {cause}"));
    let mut game = Played::new(true, 9);
    // Nobody refutes a bluff, and passing after it is legal.
    game.turn(0, "p0 w l", "");
    game.suggest(1, "p0 w l").unwrap();
    assert_eq!(game.accuse(1, "p0 w l"), illegal("accusation with a seen card"));
    assert_eq!(game.accuse(1, "p w l1"), illegal("accusation with a seen card"));
    game.accuse(1, "").unwrap();
    // It was seat 1 that saw this card.
    game.turn(2, "p1 w l", "p0 w l");
    assert_eq!(game.suggest(0, "p0 w l"), illegal("repeated suggestion"));
    game.suggest(0, "p w l").unwrap();
    assert_eq!(game.accuse(0, ""), illegal("missed accusation"));
    game.accuse(0, "p w l").unwrap();
    assert_eq!(game.end(), json!([[1, 2, 3], [0]]));

    let mut game = Played::new(false, 9);
    (0..4).for_each(|round| game.turn(round % 3, "p w l", ""));
}

#[test]
fn a_bad_accusation_is_a_fault_and_not_a_pass() {
    let mut game = Played::new(false, 9);
    game.suggest(0, "p w l").unwrap();
    for (accusation, fault) in [
        (cards("w w l"), "illegal: wrong category"),
        (cards("p w x"), "illegal: unknown card"),
        (json!({"person": "p"}), "malformed: missing field"),
        (json!(true), "malformed: wrong type"),
    ] {
        assert_eq!(
            game.reply(0, "may_accuse", json!({"accusation": accusation})),
            Err(fault.into())
        );
    }
    game.reply(0, "may_accuse", json!({"accusation": null})).unwrap();
}
