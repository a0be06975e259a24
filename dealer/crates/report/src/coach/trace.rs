//! Tracks what each seat knew during one game. This is most of the coach's work, so it is done once
//! for all the entrants at the table.

use std::sync::Arc;

use dealer_games::{
    Game,
    analysis::{Chances, Choice, Judgement},
};
use dealer_results::{
    Record,
    replay::{Event, Replay},
};

pub struct Trace<'a> {
    pub record: &'a Record,
    pub replay: &'a Replay,
    /// The deck, if chances were worked out.
    pub cards: Vec<String>,
    /// The moves of the tracked seats, in order. Moves that the dealer made for a seat are left
    /// out.
    pub moves: Vec<Move<'a>>,
}

pub struct Move<'a> {
    pub event: &'a Event,
    pub choice: Choice,
    pub judgement: Judgement,
    /// The probabilities that the seat could compute. They are set only for a move that names
    /// cards.
    pub facts: Option<Arc<Chances>>,
}

impl<'a> Trace<'a> {
    /// Tracks `seats`, or every seat if `with_chances` is set. Returns `None` if the game cannot be
    /// analysed or one of its messages is refused.
    pub fn new(
        game: &dyn Game,
        record: &'a Record,
        replay: &'a Replay,
        seats: &[usize],
        with_chances: bool,
    ) -> Option<Self> {
        let trackers = record.seats.iter().map(|_| Some((game.analysis().tracker()?, 0)));
        let mut trackers: Vec<_> = trackers.collect::<Option<_>>()?;
        let mut trace = Self { record, replay, cards: Vec::new(), moves: Vec::new() };
        for event in &replay.events {
            let is_wanted = !event.by_dealer && (with_chances || seats.contains(&event.seat));
            let (true, Some(numbers)) = (is_wanted, &event.numbers) else { continue };
            let (tracker, taken) = &mut trackers[event.seat];
            let request = event.sent_before[event.seat];
            for line in replay.sent[event.seat].get(*taken..=request)? {
                tracker.take(line).ok()?;
            }
            *taken = request + 1;
            let choice = tracker.choice(numbers);
            let facts = (with_chances && choice.named().is_some()).then(|| {
                let sheet = tracker.sheet();
                let chances = Chances::new(&sheet, &tracker.categories());
                trace.cards = sheet.cards;
                Arc::new(chances)
            });
            trace.moves.push(Move { event, choice, judgement: tracker.judge(numbers), facts });
        }
        Some(trace)
    }
}
