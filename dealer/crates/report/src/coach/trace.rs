//! Follows seats through one game. It is most of the coach's work, so all entrants at the table share it.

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
    /// What the seats that were followed chose themselves, in order.
    pub moves: Vec<Move<'a>>,
}

pub struct Move<'a> {
    pub event: &'a Event,
    pub choice: Choice,
    pub judgement: Judgement,
    /// What the seat knew. Only for a move that names cards.
    pub facts: Option<Arc<Chances>>,
}

impl<'a> Trace<'a> {
    /// Follows `seats`, or with `with_chances` every seat. `None` if the game has no analysis, or
    /// that refuses a line.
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
