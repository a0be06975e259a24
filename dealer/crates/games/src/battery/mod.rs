//! Invariants that every game must keep, at every number of seats. A failure panics.

mod matches;

use std::{collections::BTreeSet, sync::Arc};

use dealer_protocol::Seating;
use dealer_sdk::Session;

use crate::{
    Game, Outbox, Outcome, Referee, Rules, Setup, Turn,
    messages::hello,
    seed::{Purpose, Seed, SeededRng},
    set_up,
};

pub use matches::check_matches;

/// Seats forfeit with a chance of one in `mishaps`. With this value, that never happens in practice.
const NEVER: usize = 1 << 30;

/// Starts a bot that can play the game. The battery asks for `naive` and `random`; a game that has
/// only one bot may return it for both.
pub type StartBot<'a> = &'a dyn Fn(&str) -> Session;

/// Checks every invariant of `game`, and returns how many different numbers of seats it accepts.
pub fn check(game: &dyn Game, bots: StartBot) -> usize {
    let sizes = (0..=33).filter(|&seats| check_tables(game, bots, seats)).count();
    (0..60).for_each(|index| check_secrecy(game, bots, 2 + index % 4, index as u64));
    check_matches(game, bots, &Rules::new());
    sizes
}

/// Plays a short game with forfeits, and returns all its messages and moves for a person to read.
pub fn playthrough(game: &dyn Game, bots: StartBot) -> String {
    let setup = set_up(game, 3, &Rules::new(), Some(4)).expect("three seats");
    let rng = &mut Seed::new("story").rng(Purpose::Deal, 2);
    let deal = setup.deal(rng);
    play(game, bots, &setup, 3, &deal, rng, 9).game.story
}

#[derive(Clone, Debug, PartialEq)]
enum Action {
    Play(Vec<u32>),
    Forfeit,
}

/// A referee that is driven directly, with all that each seat was sent. A `Match` would hide some
/// of a referee's mistakes, such as notices to a seat that has forfeited.
struct Driven {
    referee: Box<dyn Referee>,
    waiting: Vec<Turn>,
    sent: Vec<Vec<String>>,
    /// Every move in words, and every line, in order.
    story: String,
    actions: Vec<Action>,
}

impl Driven {
    fn new(setup: &Arc<dyn Setup>, seats: usize, deal: &[u32], seed: u32) -> Option<Self> {
        let mut game = Self {
            referee: setup.clone().referee(deal).ok()?,
            waiting: vec![],
            sent: vec![vec![]; seats],
            story: String::new(),
            actions: vec![],
        };
        for seat in 0..seats {
            let seating =
                Seating::new(1, seat, seats, setup.max_rounds(), None, seed + seat as u32);
            game.with_outbox(|referee, outbox| referee.start(seating, None, outbox));
        }
        Some(game)
    }

    fn with_outbox<T>(&mut self, act: impl FnOnce(&mut dyn Referee, &mut Outbox) -> T) -> T {
        let mut outbox = Outbox::default();
        let result = act(&mut *self.referee, &mut outbox);
        outbox.drain(|seat, notice| {
            let crate::Notice::Line(line) = notice else { panic!("no seat takes values") };
            let line = String::from_utf8(line.to_vec()).expect("UTF-8");
            self.story += &format!("  {seat} > {line}");
            self.sent[seat].push(line);
        });
        result
    }

    fn next_turn(&mut self) -> Option<Turn> {
        if self.waiting.is_empty() {
            let mut turns = Vec::new();
            self.with_outbox(|referee, outbox| referee.advance(&mut turns, outbox)).expect("rules");
            assert!(turns.is_sorted_by(|a, b| a.seat < b.seat), "turns are in seat order");
            self.waiting = turns;
        }
        self.waiting.first().copied()
    }

    fn request(&self, seat: usize) -> String {
        let mut line = Vec::new();
        self.referee.write_request(seat, 2, &mut line);
        String::from_utf8(line).expect("UTF-8")
    }

    /// The requests that are open for seats other than `seat`.
    fn other_requests(&self, seat: usize) -> Vec<String> {
        let others = self.waiting.iter().filter(|turn| turn.seat != seat);
        others.map(|turn| self.request(turn.seat)).collect()
    }

    fn act(&mut self, seat: usize, action: Action) -> bool {
        let others = self.other_requests(seat);
        let accepted = self.with_outbox(|referee, outbox| match &action {
            Action::Play(numbers) => referee.play(seat, numbers, outbox).is_ok(),
            Action::Forfeit => {
                referee.forfeit(seat, outbox);
                true
            }
        });
        assert_eq!(others, self.other_requests(seat), "a simultaneous move stays secret");
        if accepted {
            self.waiting.retain(|turn| turn.seat != seat);
            self.actions.push(action);
        }
        accepted
    }
}

struct Played {
    game: Driven,
    outcome: Outcome,
    forfeited: BTreeSet<usize>,
}

/// Lets bots play a game. One turn in `mishaps` is forfeited, and nonsensical moves are tried
/// before each real one.
fn play(
    game: &dyn Game,
    start: StartBot,
    setup: &Arc<dyn Setup>,
    seats: usize,
    deal: &[u32],
    rng: &mut SeededRng,
    mishaps: usize,
) -> Played {
    let mut driven = Driven::new(setup, seats, deal, rng.word() / 2).expect("its own deal");
    let mut start_bot = |_| {
        let name = ["naive", "naive", "random"][rng.below(3)];
        let mut bot = start(name);
        bot.receive(&hello(game.name()), &mut Vec::new()).expect("an answer to hello");
        bot
    };
    let mut bots: Vec<_> = (0..seats).map(&mut start_bot).collect();
    let (mut told, mut forfeited, mut round) = (vec![0; seats], BTreeSet::new(), 0);
    let mut silenced_at = vec![None; seats];
    for seat in (0..seats).filter(|_| rng.below(mishaps) == 0) {
        forfeited.insert(seat);
        silenced_at[seat] = Some(driven.sent[seat].len());
        driven.act(seat, Action::Forfeit);
    }
    while let Some(turn @ Turn { seat, .. }) = driven.next_turn() {
        assert!((round..=round + 1).contains(&turn.round) && turn.round <= setup.max_rounds());
        round = turn.round;
        let (request, before) = (driven.request(seat), driven.sent.clone());
        for nonsense in [vec![u32::MAX], vec![1, u32::MAX, 2], vec![1; 40]] {
            driven.referee.describe(seat, &nonsense, false);
            assert!(!driven.act(seat, Action::Play(nonsense)));
        }
        assert_eq!((&driven.request(seat), &driven.sent), (&request, &before));

        let mut numbers = Vec::new();
        if forfeited.contains(&seat) {
            let choices = driven.referee.choices(seat);
            numbers
                .extend(choices.expect("a forfeited seat gets a turn only with choices").first());
        } else if rng.below(mishaps) == 0 {
            forfeited.insert(seat);
            silenced_at[seat] = Some(driven.sent[seat].len());
            driven.story += &format!("seat {seat} forfeits\n");
            driven.act(seat, Action::Forfeit);
            continue;
        } else {
            let (sent, mut reply) = (&mut driven.sent[seat], Vec::new());
            sent.push(request.clone());
            for line in &sent[std::mem::replace(&mut told[seat], sent.len())..] {
                bots[seat].receive(line, &mut reply).expect("a line that the bot can read");
            }
            let reply = String::from_utf8(reply).expect("UTF-8");
            driven.story += &format!("  {seat} > {request}  {seat} < {reply}");
            driven.referee.read(seat, &reply, &mut numbers).expect("a well-formed reply");
        }
        driven.story +=
            &format!("seat {seat} {}\n", driven.referee.describe(seat, &numbers, false));
        assert!(driven.act(seat, Action::Play(numbers)));
    }
    let outcome = driven.with_outbox(|referee, outbox| referee.finish(outbox));
    assert_eq!(outcome.rounds, round);
    for (sent, silenced_at) in driven.sent.iter().zip(silenced_at) {
        match silenced_at {
            Some(lines) => assert_eq!(sent.len(), lines, "a forfeit is sent nothing more"),
            None => assert!(sent[sent.len() - 1].starts_with(r#"{"type":"game_end""#)),
        }
    }
    Played { game: driven, outcome, forfeited }
}

/// Plays long and short games, with and without forfeits. Returns false if the game refuses this
/// number of seats.
fn check_tables(game: &dyn Game, bots: StartBot, seats: usize) -> bool {
    for (max_rounds, mishaps) in [(None, NEVER), (Some(3), NEVER), (None, 12), (Some(2), 2)] {
        // Large tables are cut short, for speed.
        let max_rounds = max_rounds.or((seats > 6).then_some(40));
        let Ok(setup) = set_up(game, seats, &Rules::new(), max_rounds) else { return false };
        let rng = &mut Seed::new(game.name()).rng(Purpose::Deal, (seats * mishaps) as u64);
        let deal = setup.deal(rng);
        let Played { game: driven, outcome, forfeited } =
            play(game, bots, &setup, seats, &deal, rng, mishaps);
        let ranks = &outcome.ranks;
        for (seat, &rank) in ranks.iter().enumerate() {
            assert_eq!(rank as usize, 1 + ranks.iter().filter(|&&other| other < rank).count());
            let last = seats - forfeited.len() + 1;
            assert_eq!(rank as usize == last, forfeited.contains(&seat));
            assert!(!outcome.winners.contains(&seat) || (rank == 1 && !forfeited.contains(&seat)));
        }
        let hands = driven.referee.hands().unwrap_or_default();
        let cards: Vec<&String> = hands.seats.iter().flatten().chain(&hands.solution).collect();
        let distinct: BTreeSet<_> = cards.iter().collect();
        assert_eq!(distinct.len(), cards.len(), "no card is in two places");
        let again = game.set_up(seats, &setup.rules(), max_rounds).expect("its own rules");
        assert_eq!(again.rules(), setup.rules());
    }
    true
}

/// In a game with hands, dealing a seat's unseen cards differently changes nothing that it is sent.
fn check_secrecy(game: &dyn Game, bots: StartBot, seats: usize, index: u64) {
    let Ok(setup) = set_up(game, seats, &Rules::new(), Some(25)) else { return };
    let rng = &mut Seed::new("unseen").rng(Purpose::Deal, index);
    let (deal, seat) = (setup.deal(rng), rng.below(seats));
    let played = play(game, bots, &setup, seats, &deal, rng, NEVER).game;
    if played.referee.hands().is_none() {
        return;
    }
    let views = (0..400).filter_map(|_| {
        // Swap the owners of two cards. If the deal is not a list of owners, deal one of its
        // numbers again instead.
        let (mut other, [a, b]) = (deal.clone(), [(); 2].map(|()| rng.below(deal.len())));
        other.swap(a, b);
        if setup.clone().referee(&other).is_err() {
            other.clone_from(&deal);
            other[a] = setup.deal(rng)[a];
        }
        both_views(&setup, [&deal, &other], &played.actions, seats, seat).filter(|_| other != deal)
    });
    assert!(views.take(6).inspect(|[one, two]| assert_eq!(one, two)).count() > 0);
}

/// Plays the same moves on two deals, and returns the lines that `seat` is sent in each. It stops
/// at the first move that is refused or that looks different in public. When one other seat shows a
/// card to another, any card that fits is used.
fn both_views(
    setup: &Arc<dyn Setup>,
    deals: [&[u32]; 2],
    actions: &[Action],
    seats: usize,
    seat: usize,
) -> Option<[Vec<String>; 2]> {
    let [mut first, mut second] =
        [Driven::new(setup, seats, deals[0], 0)?, Driven::new(setup, seats, deals[1], 0)?];
    if first.referee.hands()?.seats[seat] != second.referee.hands()?.seats[seat] {
        return None;
    }
    let (mut on_turn, mut views) = (0, [first.sent[seat].clone(), second.sent[seat].clone()]);
    for action in actions {
        let mover = first.next_turn()?.seat;
        second.next_turn();
        on_turn = if first.referee.is_response() { on_turn } else { mover };
        let Action::Play(numbers) = action else { break };
        let other = match second.referee.choices(mover).filter(|_| second.referee.is_response()) {
            Some([card, ..]) if !numbers.is_empty() && ![on_turn, mover].contains(&seat) => {
                vec![*card]
            }
            _ => numbers.clone(),
        };
        if first.referee.describe(mover, numbers, true)
            != second.referee.describe(mover, &other, true)
        {
            break;
        }
        for game in [&mut first, &mut second].into_iter().filter(|_| mover == seat) {
            let request = game.request(seat);
            game.sent[seat].push(request);
        }
        first.act(mover, action.clone());
        if !second.act(mover, Action::Play(other)) || first.next_turn() != second.next_turn() {
            break;
        }
        views = [first.sent[seat].clone(), second.sent[seat].clone()];
    }
    Some(views)
}
