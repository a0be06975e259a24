//! One game in progress, with no I/O. Playing, replaying, checking and the keyboard all drive it.

use std::{any::Any, ops::ControlFlow};

use dealer_common::{Error, Result};
use dealer_protocol::Seating;

use crate::{
    MoveVisitor,
    fault::Fault,
    game::{DirectAsk, Referee, Sides, Turn},
    outbox::{Notice, Outbox},
    outcome::Outcome,
    play::{Play, SeatFault, Step},
    seed::SeededRng,
    state::{State, add_field, add_state},
};

/// How one seat takes part.
pub struct Seat {
    pub seating: Seating,
    pub sides: Sides,
    /// Whether the dealer shows a card for this seat when there is no choice to make.
    pub auto_reveal: bool,
    /// Whether each of the seat's requests repeats everything that it has been told.
    pub full_state: bool,
    /// Whether the seat is given messages as values and not as JSON, as built-in bots are. Drive
    /// such a match with [`Match::poll_notices`] and [`Match::ask_directly`].
    pub takes_values: bool,
    /// Why it forfeits before the first turn, if it does.
    pub absent: Option<Fault>,
}

#[derive(Clone)]
struct SeatState {
    auto_reveal: bool,
    state: Option<State>,
    has_forfeited: bool,
}

/// What is kept of a game that is over.
#[derive(Debug, PartialEq)]
pub struct Finished {
    pub outcome: Outcome,
    pub play: Play,
    pub faults: Vec<SeatFault>,
    /// The faults for which a default move was played.
    pub forgiven: Vec<SeatFault>,
}

/// Call [`Self::poll`], then [`Self::reply`] or [`Self::forfeit`] for a seat that it names, until
/// it names none.
///
/// A move can be given as JSON ([`Self::reply`]), as the protocol's own type
/// ([`Self::reply_value`]), or as the numbers that the journal stores ([`Self::play`]). All three are
/// checked and recorded alike. A game with an outside referee has no typed moves and cannot be
/// copied, since its state is in another process. It lists its moves only where the referee does.
pub struct Match {
    referee: Box<dyn Referee>,
    has_json_moves: bool,
    seats: Vec<SeatState>,
    /// Picks the moves of seats that have forfeited. `None` in a replay, where the record has them.
    stand_in: Option<SeededRng>,
    /// The seats that are still to be forfeited before the first turn, in reverse order.
    absent: Vec<(usize, Fault)>,
    waiting: Vec<Turn>,
    is_simultaneous: bool,
    /// The simultaneous steps so far, with their seats. They are recorded in seat order, whatever
    /// order they came in.
    held: Vec<(usize, Step<Vec<u32>>)>,
    outbox: Outbox,
    numbers: Vec<u32>,
    play: Play,
    faults: Vec<SeatFault>,
    forgiven: Vec<SeatFault>,
    outcome: Option<Outcome>,
}

impl Match {
    /// Starts a match. `referee` must have been made from `deal`.
    pub fn new(
        referee: Box<dyn Referee>,
        deal: &[u32],
        seats: impl Iterator<Item = Seat>,
        stand_in: SeededRng,
    ) -> Self {
        Self { stand_in: Some(stand_in), ..Self::for_replay(referee, deal, seats) }
    }

    /// A match that makes no move by itself. Every step comes from [`Self::replay_step`].
    pub fn for_replay(
        referee: Box<dyn Referee>,
        deal: &[u32],
        seats: impl Iterator<Item = Seat>,
    ) -> Self {
        Self::with_outbox(referee, deal, seats, Outbox::default())
    }

    /// Works like [`Self::for_replay`], but is quicker because it writes no notices.
    pub fn for_outcome(
        referee: Box<dyn Referee>,
        deal: &[u32],
        seats: impl Iterator<Item = Seat>,
    ) -> Self {
        Self::with_outbox(referee, deal, seats, Outbox::muted())
    }

    fn with_outbox(
        referee: Box<dyn Referee>,
        deal: &[u32],
        seats: impl Iterator<Item = Seat>,
        mut outbox: Outbox,
    ) -> Self {
        let mut absent = Vec::new();
        let seats = seats.map(
            |Seat { seating, sides, auto_reveal, full_state, takes_values, absent: fault }| {
                outbox.takes_values.push(takes_values);
                referee.start(seating, sides, &mut outbox);
                let has_forfeited = fault.is_some();
                absent.extend(fault.map(|fault| (seating.seat, fault)));
                SeatState { auto_reveal, state: full_state.then(State::default), has_forfeited }
            },
        );
        let seats = seats.collect();
        absent.reverse();
        Self {
            has_json_moves: referee.has_json_moves(),
            referee,
            seats,
            stand_in: None,
            absent,
            waiting: Vec::new(),
            is_simultaneous: false,
            held: Vec::new(),
            outbox,
            numbers: Vec::new(),
            play: Play::new(deal),
            faults: Vec::new(),
            forgiven: Vec::new(),
            outcome: None,
        }
    }

    /// Plays on until some seats must answer, and returns their turns. An empty list means that the
    /// game is over. `deliver` is called with each notice and its seat. Nothing is delivered until
    /// all simultaneous moves are in, so that no seat learns of another's move before making its
    /// own.
    pub fn poll(&mut self, deliver: &mut dyn FnMut(usize, &[u8])) -> Result<&[Turn]> {
        self.poll_notices(&mut |seat, notice| {
            if let Notice::Line(line) = notice {
                deliver(seat, line);
            }
        })
    }

    /// Works like [`Self::poll`] for a match in which some seats take values.
    pub fn poll_notices(&mut self, deliver: &mut dyn FnMut(usize, Notice)) -> Result<&[Turn]> {
        while self.waiting.is_empty() && self.outcome.is_none() {
            self.record_held_steps();
            self.advance()?;
            self.outbox.drain(|seat, notice| {
                if let Some(own) = self.seats.get_mut(seat).filter(|own| !own.has_forfeited) {
                    if let (Some(state), Notice::Line(line)) = (&mut own.state, &notice) {
                        state.add(line);
                    }
                    deliver(seat, notice);
                }
            });
            if self.stand_in.is_some() {
                self.make_dealers_moves()?;
            }
        }
        Ok(&self.waiting)
    }

    fn advance(&mut self) -> Result<()> {
        match self.absent.last() {
            Some(&(seat, _)) => self.waiting.push(Turn { seat, round: 0 }),
            None => self.referee.advance(&mut self.waiting, &mut self.outbox)?,
        }
        self.is_simultaneous = self.waiting.len() > 1;
        if self.waiting.is_empty() {
            self.outcome = Some(self.referee.finish(&mut self.outbox));
        }
        Ok(())
    }

    /// Moves for the waiting seats that need not, or cannot, be asked.
    fn make_dealers_moves(&mut self) -> Result<()> {
        if let Some((seat, fault)) = self.absent.pop() {
            self.forfeit(seat, fault);
        }
        let mut place = 0;
        while let Some(&Turn { seat, .. }) = self.waiting.get(place) {
            let SeatState { auto_reveal, has_forfeited, .. } = self.seats[seat];
            let is_formality = auto_reveal && self.referee.is_response();
            if has_forfeited
                && let Some(rng) = &mut self.stand_in
                && let Some(numbers) = self.referee.random_move(seat, rng)
            {
                self.make_dealers_move(seat, &numbers)?;
                continue;
            }
            let choice = match (self.referee.choices(seat), &mut self.stand_in) {
                (Some(choices @ ([] | [_])), _) if is_formality || has_forfeited => {
                    choices.first().copied()
                }
                (Some(choices), Some(rng)) if has_forfeited => {
                    Some(choices[rng.below(choices.len())])
                }
                _ if has_forfeited => {
                    return Err(Error::Game("the rules asked a seat that has forfeited".into()));
                }
                _ => {
                    place += 1;
                    continue;
                }
            };
            self.make_dealers_move(seat, choice.as_slice())?;
        }
        Ok(())
    }

    fn make_dealers_move(&mut self, seat: usize, numbers: &[u32]) -> Result<()> {
        self.make_move(seat, numbers, Step::ByDealer)
            .map_err(|fault| Error::Game(format!("the rules refused their own move: {fault}")))
    }

    /// Adds the request for a waiting seat, as one line, to `line`.
    pub fn write_request(&self, seat: usize, id: u32, line: &mut Vec<u8>) {
        self.write_timed_request(seat, id, None, line);
    }

    /// Works like [`Self::write_request`], and tells a seat that has a clock how much time is left.
    pub fn write_timed_request(
        &self,
        seat: usize,
        id: u32,
        time_left_ms: Option<u32>,
        line: &mut Vec<u8>,
    ) {
        self.referee.write_request(seat, id, line);
        if let Some(millis) = time_left_ms {
            add_field(line, br#","time_left_ms":"#, itoa::Buffer::new().format(millis).as_bytes());
        }
        match (&self.seats[seat].state, self.referee.own_state(seat)) {
            (Some(state), own) => state.attach_to(line, own),
            (None, Some(own)) => add_state(line, own),
            (None, None) => {}
        }
    }

    /// Takes a seat's reply. After a fault nothing has changed, so a person may try again.
    pub fn reply(&mut self, seat: usize, reply: &str) -> Result<(), Fault> {
        self.take_move(seat, |referee, numbers| referee.read(seat, reply, numbers))
    }

    /// Takes a seat's reply as the type that the protocol gives for its request, such as an
    /// [`Accusation`](dealer_protocol::deduction::Accusation).
    pub fn reply_value(&mut self, seat: usize, reply: &dyn Any) -> Result<(), Fault> {
        self.take_move(seat, |referee, numbers| referee.read_value(reply, numbers))
    }

    /// Makes a move that is given as numbers, as [`Self::legal_moves`] lists them.
    pub fn play(&mut self, seat: usize, numbers: &[u32]) -> Result<(), Fault> {
        self.take_move(seat, |_, read| {
            read.extend_from_slice(numbers);
            Ok(())
        })
    }

    /// Calls `visit` with each legal move of `seat` until it breaks off, without allocating for each
    /// move. Returns `None` if the game cannot list them. A seat that is not waiting has no moves.
    pub fn visit_legal_moves(&self, seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        match self.turn_of(seat) {
            Some(_) => self.referee.visit_legal_moves(seat, visit),
            None => Some(ControlFlow::Continue(())),
        }
    }

    /// The first `limit` legal moves of `seat`, or `None` if the game cannot list them. The limit is
    /// needed because a question in Generalized Clue may be any subset of the deck.
    pub fn legal_moves(&self, seat: usize, limit: usize) -> Option<Vec<Vec<u32>>> {
        let mut moves = Vec::new();
        let _ = self.visit_legal_moves(seat, &mut |numbers| {
            if moves.len() == limit {
                return ControlFlow::Break(());
            }
            moves.push(numbers.to_vec());
            ControlFlow::Continue(())
        })?;
        Some(moves)
    }

    /// A copy that plays on independently, or `None` if the game cannot be copied. The copy has the
    /// hidden cards and the future draws too, so it must not be handed to a player.
    pub fn try_clone(&self) -> Option<Self> {
        Some(Self {
            referee: self.referee.try_clone()?,
            has_json_moves: self.has_json_moves,
            seats: self.seats.clone(),
            stand_in: self.stand_in.clone(),
            absent: self.absent.clone(),
            waiting: self.waiting.clone(),
            is_simultaneous: self.is_simultaneous,
            held: self.held.clone(),
            outbox: self.outbox.clone(),
            numbers: Vec::new(),
            play: self.play.clone(),
            faults: self.faults.clone(),
            forgiven: self.forgiven.clone(),
            outcome: self.outcome.clone(),
        })
    }

    /// Asks a waiting seat that takes values, and makes its move.
    pub fn ask_directly(&mut self, seat: usize, ask: DirectAsk) -> Result<(), Fault> {
        self.take_move(seat, |referee, numbers| referee.ask_directly(ask, numbers))
    }

    fn take_move(
        &mut self,
        seat: usize,
        read: impl FnOnce(&mut dyn Referee, &mut Vec<u32>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.turn_of(seat).is_none() {
            return Err(Fault::illegal("out of turn", "it is not this seat's turn"));
        }
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.clear();
        let read = read(&mut *self.referee, &mut numbers);
        let played = read.and_then(|()| self.make_move(seat, &numbers, Step::Move));
        self.numbers = numbers;
        played
    }

    /// Takes a waiting seat out of the game. It does nothing for any other seat.
    pub fn forfeit(&mut self, seat: usize, fault: Fault) {
        let Some(Turn { round, .. }) = self.turn_of(seat) else { return };
        self.seats[seat].has_forfeited = true;
        self.faults.push(SeatFault { seat, round, fault });
        self.referee.forfeit(seat, &mut self.outbox);
        self.record(seat, Step::Forfeit(seat));
    }

    /// Plays a waiting seat's [default move](Referee::default_move) because of `fault`. The rules
    /// are not told of the fault, so that it cannot earn the seat more than choosing that move would.
    pub fn play_default(&mut self, seat: usize, numbers: &[u32], fault: Fault) -> Result<()> {
        let Some(Turn { round, .. }) = self.turn_of(seat) else { return Ok(()) };
        self.forgiven.push(SeatFault { seat, round, fault });
        self.make_move(seat, numbers, Step::Default)
            .map_err(|fault| Error::Game(format!("the rules refused their own default: {fault}")))
    }

    /// Repeats a recorded step for the first waiting seat, with the recorded fault that caused it.
    /// `None` if it does not fit.
    pub fn replay_step(&mut self, step: &Step<Vec<u32>>, fault: Option<&Fault>) -> Option<()> {
        let seat = self.waiting.first()?.seat;
        let may_move = self.absent.pop().is_none();
        match step {
            Step::Forfeit(forfeiter) if *forfeiter == seat => self.forfeit(seat, fault?.clone()),
            Step::Move(numbers) if may_move => self.make_move(seat, numbers, Step::Move).ok()?,
            Step::ByDealer(numbers) if may_move => {
                self.make_move(seat, numbers, Step::ByDealer).ok()?
            }
            Step::Default(numbers) if may_move => {
                self.play_default(seat, numbers, fault?.clone()).ok()?
            }
            _ => return None,
        }
        Some(())
    }

    /// The referee, which can describe the game as it stands.
    pub fn referee(&self) -> &dyn Referee {
        &*self.referee
    }

    /// Returns the result, or `None` if [`Self::poll`] has not yet reported the end of the game.
    pub fn finish(self) -> Option<Finished> {
        Some(Finished {
            outcome: self.outcome?,
            play: self.play,
            faults: self.faults,
            forgiven: self.forgiven,
        })
    }

    fn turn_of(&self, seat: usize) -> Option<Turn> {
        self.waiting.iter().copied().find(|turn| turn.seat == seat)
    }

    fn make_move<'a>(
        &mut self,
        seat: usize,
        numbers: &'a [u32],
        step: impl Fn(&'a [u32]) -> Step<&'a [u32]>,
    ) -> Result<(), Fault> {
        self.referee.play(seat, numbers, &mut self.outbox)?;
        self.record(seat, step(numbers));
        Ok(())
    }

    fn record(&mut self, seat: usize, step: Step<&[u32]>) {
        self.waiting.retain(|turn| turn.seat != seat);
        if self.is_simultaneous {
            self.held.push((seat, step.map(|numbers| numbers.to_vec())));
        } else {
            self.play.push(step, self.has_json_moves);
        }
    }

    fn record_held_steps(&mut self) {
        if self.held.is_empty() {
            return;
        }
        self.held.sort_by_key(|(seat, _)| *seat);
        for (_, step) in self.held.drain(..) {
            self.play.push(step.map(Vec::as_slice), self.has_json_moves);
        }
    }
}
