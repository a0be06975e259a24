//! A game as a list of turns, each with what its seat knew.

use std::sync::Arc;

use dealer_games::analysis::{Chances, Choice};

use super::signs::{QuestionTrail, Signs, mark_shown};
use crate::coach::trace::{Move, Trace};

/// One game of the bot under review.
pub struct StudiedGame {
    pub number: u32,
    /// The bot's seat.
    pub seat: usize,
    pub seats: usize,
    pub won: bool,
    pub score: f64,
    /// A rival that won, if the bot did not.
    pub winner: Option<usize>,
    /// The deck. Everywhere else a card is its place in this list.
    pub cards: Vec<String>,
    /// The seat that holds each card. A card in the solution has the value `seats`.
    pub owners: Vec<usize>,
    pub solution: Vec<usize>,
    /// The turns of all seats in order, for as long as the bot could still win.
    pub positions: Vec<Position>,
}

/// One turn of one seat. In Clue, a suggestion and the decision that follows it are separate
/// positions.
pub struct Position {
    pub seat: usize,
    pub round: u32,
    pub choice: Choice,
    pub facts: Arc<Chances>,
    pub was_provable: bool,
    /// The move was an error of logic, which has its own finding.
    pub is_lapse: bool,
    /// On the bot's turns, this has the signs from each rival's questions so far. On a rival's
    /// turns, it has those from the bot's.
    pub questions: Vec<Signs>,
    /// On a rival's turns, this has the signs from the cards that the bot could have shown to that
    /// rival but did not.
    pub shows: Vec<Signs>,
}

impl Position {
    pub fn named(&self) -> &[usize] {
        self.choice.named().unwrap_or_default()
    }
}

impl StudiedGame {
    /// Returns `None` if the game has no hands, or if the bot forfeited, since its strategy did not
    /// then decide the game.
    pub fn new(Trace { record, replay, cards, moves }: &Trace, seat: usize) -> Option<Self> {
        let seats = record.seats.len();
        if seats < 2 || record.fault(seat).is_some() {
            return None;
        }
        let places = || replay.hands.seats.iter().chain([&replay.hands.solution]);
        let owner = |card| places().position(|place| place.contains(card));
        let owners: Vec<usize> = cards.iter().map(owner).collect::<Option<_>>()?;
        let won = record.winners.contains(&seat);
        let mut studied = Self {
            number: record.number,
            seat,
            seats,
            won,
            score: record.score(seat),
            winner: record.winners.first().copied().filter(|_| !won),
            cards: cards.clone(),
            solution: (0..cards.len()).filter(|&card| owners[card] == seats).collect(),
            owners,
            positions: Vec::new(),
        };
        let mut trails = vec![QuestionTrail::default(); seats];
        let mut passed_over = vec![Vec::new(); seats];
        for Move { event, choice, judgement, facts } in moves {
            let mover = event.seat;
            if let Choice::Show { asker, listed, shown } = choice
                && mover == seat
            {
                mark_shown(passed_over.get_mut(*asker)?, cards.len(), listed, *shown);
            }
            let Some(facts) = facts else { continue };
            let watched = (0..seats).filter(|&other| (other == seat) != (mover == seat));
            let shows = Some(&passed_over[mover]).filter(|signs| !signs.is_empty());
            let position = Position {
                seat: mover,
                round: event.round,
                facts: facts.clone(),
                was_provable: judgement.was_provable,
                is_lapse: judgement.lapse.is_some(),
                questions: watched.filter_map(|other| trails[other].signs(other)).collect(),
                shows: shows.map(|it| Signs { seat, by_card: it.clone() }).into_iter().collect(),
                choice: choice.clone(),
            };
            let is_decided = match &position.choice {
                Choice::Guess { cards, is_forced } => {
                    !is_forced && (mover == seat || studied.is_solution(cards))
                }
                Choice::Pass => false,
                _ => {
                    trails[mover].add(studied.cards.len(), position.named());
                    false
                }
            };
            studied.positions.push(position);
            if is_decided {
                break;
            }
        }
        (!studied.positions.is_empty()).then_some(studied)
    }

    pub fn is_solution(&self, cards: &[usize]) -> bool {
        self.solution.iter().all(|card| cards.contains(card))
    }

    pub fn turns_of(&self, seat: usize) -> impl DoubleEndedIterator<Item = &Position> + Clone {
        self.positions.iter().filter(move |position| position.seat == seat)
    }

    /// Returns the bot's turns if `is_own` is set, and otherwise its rivals' turns.
    pub fn turns_by(&self, is_own: bool) -> impl Iterator<Item = &Position> {
        self.positions.iter().filter(move |position| (position.seat == self.seat) == is_own)
    }

    /// Lists the cards' names, as in "Jung, Cable, UC".
    pub fn names(&self, cards: &[usize]) -> String {
        dealer_common::text::list(cards.iter().map(|&card| &self.cards[card]))
    }
}
