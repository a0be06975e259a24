//! Checks the SDK's `view.sample_state()` against [`Match`], at every request of random games.
//!
//! Each sampled state is played to its end. A match with that state's deal then repeats the game so
//! far, which must send the seat the very same messages, and must go on just as the state did.

use std::collections::BTreeSet;

use dealer_protocol::{Name, Seating};
use dealer_sdk::{Position, Rng, State, clue, cluedo, deduction, three_of_a_crime as crime};
use serde_json::{Value, json};

use crate::{
    Game, Match, Rules, Seat, Step,
    fault::Fault,
    score,
    seed::{Purpose, Seed},
    set_up,
};

struct Case<'a> {
    game: &'a dyn Game,
    rules: Rules,
    seats: usize,
    max_rounds: u32,
    absent: Option<usize>,
}

/// A match, and all that each seat has been sent.
struct Table {
    game: Match,
    lines: Vec<Vec<String>>,
}

/// A step of the true game, and the type of the request that it answered.
#[derive(Clone)]
struct Past {
    seat: usize,
    request: String,
    is_response: bool,
    step: Step<Vec<u32>>,
}

fn fault() -> Fault {
    Fault::illegal("test", "it gave up")
}

impl Table {
    fn new(case: &Case, deal: &[u32]) -> Self {
        let setup = set_up(case.game, case.seats, &case.rules, Some(case.max_rounds)).unwrap();
        let seats = (0..case.seats).map(|seat| Seat {
            seating: Seating::new(1, seat, case.seats, case.max_rounds, None, 0),
            sides: None,
            auto_reveal: false,
            full_state: false,
            takes_values: false,
            absent: (case.absent == Some(seat)).then(fault),
        });
        let game = Match::for_replay(setup.referee(deal).unwrap(), deal, seats);
        Self { game, lines: vec![Vec::new(); case.seats] }
    }

    /// Sends the next request, and gives its seat and type.
    fn ask(&mut self) -> Option<(usize, String)> {
        let mut deliver = |seat: usize, line: &[u8]| {
            self.lines[seat].push(String::from_utf8(line.to_vec()).unwrap());
        };
        let (seat, mut line) = (self.game.poll(&mut deliver).unwrap().first()?.seat, Vec::new());
        self.game.write_request(seat, 2, &mut line);
        let request: Value = serde_json::from_slice(&line).unwrap();
        self.lines[seat].push(String::from_utf8(line).unwrap());
        Some((seat, request["type"].as_str().unwrap().to_owned()))
    }

    fn take(&mut self, step: &Step<Vec<u32>>) {
        self.game.replay_step(step, Some(&fault())).expect("a legal step");
    }
}

/// Mostly passes where that is allowed, so that games of Clue last.
fn choose(moves: &[Vec<u32>], rng: &Rng) -> Vec<u32> {
    if moves[0].is_empty() && rng.below(4) > 0 { Vec::new() } else { rng.pick(moves) }
}

/// Gives the types of the requests at which states were sampled. `sample` gives a state and its deal.
fn check<P: Position>(
    game: &dyn Game,
    rules: Value,
    sample: impl Fn(&[String], &Rng) -> (State<P>, Vec<u32>),
) -> BTreeSet<String> {
    let (rng, mut requests) = (Rng::new(30), BTreeSet::new());
    for index in 0..60 {
        let seats = if game.name() == "cluedo" { 2 + index % 3 } else { 1 + index % 4 };
        let (max_rounds, absent) = ([2, 5, 12][rng.below(3)], (index % 7 == 6).then_some(0));
        let rules = serde_json::from_value(rules.clone()).unwrap();
        let case = Case { game, rules, seats, max_rounds, absent };
        let setup = set_up(game, seats, &case.rules, Some(max_rounds)).unwrap();
        let deal = setup.deal(&mut Seed::new("sampled").rng(Purpose::Deal, index as u64));
        let (mut table, mut history) = (Table::new(&case, &deal), Vec::<Past>::new());
        while let Some((seat, request)) = table.ask() {
            let has_left = history.iter().any(|past| past.step == Step::Forfeit(seat));
            // An absent seat forfeits before the first turn, without being sent a request.
            let is_absent = !has_left && absent == Some(seat);
            let request = if is_absent { String::new() } else { request };
            let step = if is_absent || (!has_left && rng.below(40) == 0) {
                Step::Forfeit(seat)
            } else {
                Step::Move(choose(&table.game.legal_moves(seat, 200).unwrap(), &rng))
            };
            let is_response = table.game.referee().is_response();
            if !has_left && !is_absent {
                let (state, deal) = sample(&table.lines[seat], &rng);
                assert_eq!(state.seat(), Some(seat));
                let mut other = Table::new(&case, &deal);
                repeat(&mut other, known_part(&history, is_response), &state);
                // The draws of Three of a Crime depend on the solution, so its own test checks them.
                let lines = (game.name() != "three-of-a-crime").then_some(&table.lines[seat][..]);
                play_on(other, state, lines, &rng);
                requests.insert(request.clone());
            }
            table.take(&step);
            history.push(Past { seat, request, is_response, step });
        }
    }
    requests
}

/// Leaves out what no seat has been told of: forced guesses, and forfeits in the open question.
fn known_part(history: &[Past], is_response: bool) -> Vec<Past> {
    let open = history.iter().rev().take_while(|past| is_response && past.is_response).count();
    let is_known = |(place, past): &(usize, &Past)| {
        let is_unannounced =
            *place >= history.len() - open && past.step == Step::Forfeit(past.seat);
        past.request != "forced_guess" && !is_unannounced
    };
    history.iter().enumerate().filter(is_known).map(|(_, past)| past.clone()).collect()
}

/// Repeats the game so far with the deal of `state`, changing only moves that were made in secret.
fn repeat<P: Position>(table: &mut Table, history: Vec<Past>, state: &State<P>) {
    let (scores, own) = (state.scores(), state.seat().unwrap());
    for Past { seat, request, mut step, .. } in history {
        assert_eq!(table.ask().map(|(seat, _)| seat), Some(seat));
        if let Step::Move(numbers) = &mut step {
            if let Some(options) = table.game.referee().choices(seat) {
                if !numbers.first().is_some_and(|card| options.contains(card)) {
                    *numbers = options.iter().copied().take(1).collect();
                }
            } else if request == "make_move" && numbers[0] as usize == scores.len() {
                *numbers = guess(table, seat, scores[seat] > scores[own]);
            }
        }
        table.take(&step);
    }
}

/// A right or a wrong guess in Generalized Clue.
fn guess(table: &Table, seat: usize, is_right: bool) -> Vec<u32> {
    let hands = table.game.referee().hands().unwrap();
    let cards = if is_right { &hands.solution } else { &hands.seats[seat] };
    let numbers = cards.iter().map(|card| card.parse().unwrap());
    [hands.seats.len() as u32].into_iter().chain(numbers).collect()
}

/// Plays `state` to its end, and then the same moves at `table`. `lines` is what the state's seat
/// must have been sent when it is first asked.
fn play_on<P: Position>(
    mut table: Table,
    mut state: State<P>,
    lines: Option<&[String]>,
    rng: &Rng,
) {
    let (own, mut played) = (state.seat(), Vec::new());
    while let Some(seat) = state.seat() {
        let mut listed = Vec::new();
        state.for_each_listed(|numbers| listed.push(numbers.to_vec()));
        let numbers = choose(&listed, rng);
        let place = listed.iter().position(|other| *other == numbers).unwrap();
        state.copy().play(&state.legal()[0]).unwrap();
        state.play(&state.legal()[place]).unwrap();
        played.push((seat, listed, numbers));
    }
    let mut has_begun = false;
    while let Some((seat, request)) = table.ask() {
        let is_first = Some(seat) == own && !std::mem::replace(&mut has_begun, true);
        if let (true, Some(lines)) = (is_first, lines) {
            assert_eq!(
                table.lines[seat], lines,
                "the sampled deal fits all that the seat was sent"
            );
        }
        if let (false, Some(only @ ([] | [_]))) = (is_first, table.game.referee().choices(seat)) {
            table.take(&Step::Move(only.to_vec()));
            continue;
        }
        let place = played.iter().position(|(mover, ..)| *mover == seat).expect("a move");
        assert!(place == 0 || request == "forced_guess", "the seats move in the same order");
        let (_, listed, numbers) = played.remove(place);
        let mut legal = table.game.legal_moves(seat, listed.len() + 1).unwrap();
        let seats = table.lines.len() as u32;
        legal.retain(|it| request != "make_move" || it[0] == seats || it.len() == 2);
        assert_eq!(BTreeSet::from_iter(legal), BTreeSet::from_iter(listed));
        table.take(&Step::Move(numbers));
    }
    assert!(played.is_empty(), "both games end at the same move");
    let crate::Finished { outcome, faults, .. } = table.game.finish().unwrap();
    let has_forfeited = |seat| faults.iter().any(|fault| fault.seat == seat);
    let score = |seat| score(&outcome.ranks, &outcome.winners, seat, has_forfeited(seat));
    assert_eq!(state.scores(), (0..outcome.ranks.len()).map(score).collect::<Vec<_>>());
    assert_eq!(state.position().turn_order().round(), outcome.rounds);
}

/// The view of the seat that was sent `$lines`.
macro_rules! view {
    ($game:ident, $lines:expr) => {{
        let Ok($game::Message::GameStart(start)) = $lines[0].parse() else { panic!("no start") };
        let mut view = $game::View::new(start);
        assert!(view.sample_state().is_none(), "no request is open yet");
        $lines[1..].iter().for_each(|line| view.observe(&line.parse().unwrap()));
        view
    }};
}

/// Each card's seat, with the number of seats standing for the solution.
fn owners<Card: PartialEq>(deck: impl Iterator<Item = Card>, hands: Vec<Vec<Card>>) -> Vec<u32> {
    let owner = |card| hands.iter().position(|hand| hand.contains(&card)).unwrap_or(hands.len());
    deck.map(|card| owner(card) as u32).collect()
}

fn sample_cards(view: &deduction::View, rng: &Rng) -> (deduction::State, Vec<u32>) {
    let state = view.sample_state_with(rng).unwrap();
    let deal = owners(view.deck().cards(), state.hands());
    (state, deal)
}

fn small_deck() -> Value {
    json!({"deck": {
        "person": ["p1", "p2", "p3"], "weapon": ["w1", "w2", "w3"], "location": ["l1", "l2", "l3", "l4"],
    }})
}

#[test]
fn a_sampled_game_of_deduction_fits_and_plays_as_a_match() {
    let sample = |lines: &[String], rng: &Rng| sample_cards(&view!(deduction, lines), rng);
    assert_eq!(check(&crate::deduction::Deduction, small_deck(), sample).len(), 3);
}

#[test]
fn a_sampled_game_of_clue_fits_and_plays_as_a_match() {
    let sample = |lines: &[String], rng: &Rng| {
        let view = view!(clue, lines);
        sample_cards(&view, rng)
    };
    assert_eq!(check(&crate::clue::Clue, small_deck(), sample).len(), 4);
}

#[test]
fn a_sampled_game_of_generalized_clue_fits_and_plays_as_a_match() {
    let rules = json!({"cards_per_player": 2, "hidden": 2});
    let requests = check(&crate::cluedo::Cluedo, rules, |lines, rng| {
        let view = view!(cluedo, lines);
        let state = view.sample_state_with(rng).unwrap();
        let deal = owners(1..=view.num_cards(), state.hands());
        (state, deal)
    });
    assert_eq!(requests.len(), 3);
}

#[test]
fn a_sampled_game_of_three_of_a_crime_fits_and_plays_as_a_match() {
    // The ten cards run out before the twelve rounds of the longer games do.
    let rules = json!({"suspects": 5, "match_length": 2});
    let requests = check(&crate::three_of_a_crime::ThreeOfACrime, rules, |lines, rng| {
        let view = view!(crime, lines);
        let state = view.sample_state_with(rng).unwrap();
        let solution = state.solution();
        assert_eq!(state.clues(), view.clues());
        assert!(!view.was_guessed(&solution));

        let wrong = state.legal().into_iter().find(|guess| *guess != solution).unwrap();
        let [drawn, again] = [state.copy(), state.copy()].map(|mut state| {
            while state.play(&wrong).is_ok() {}
            state.clues()
        });
        assert_eq!(drawn, again, "a copy has the same future draws");
        let cards: BTreeSet<_> = drawn.iter().map(|clue| &clue.suspects).collect();
        assert_eq!(cards.len(), view.max_rounds().min(9) as usize, "each round draws a new card");
        assert!(cards.len() == drawn.len() && !cards.contains(&solution));

        let bit = |name: &Name| 1 << view.suspects().iter().position(|it| it == name).unwrap();
        (state, vec![solution.iter().map(bit).sum(), 0, 0])
    });
    assert_eq!(requests.len(), 1);
}
