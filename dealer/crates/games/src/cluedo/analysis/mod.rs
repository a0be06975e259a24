//! Follows a seat of Generalized Clue with the SDK's notebook.

mod critic;

use dealer_protocol::cluedo::GameStart;
use dealer_sdk::cluedo::{Card, Message, Move, View};
use serde_json::{Value, json};

use super::MAX_CARDS;
use crate::{
    Rules,
    analysis::{
        Advisor, Analysis, BadMessage, Choice, Judgement, Outlook, SeatTracker, Sheet, Written,
        check_seat, names, parse, parse_written,
    },
};

impl Analysis for super::Cluedo {
    fn tracker(&self) -> Option<Box<dyn SeatTracker>> {
        Some(Box::new(Seat { view: None, last: Message::Unknown }))
    }

    fn review_cost(&self, rules: &Rules, seats: u64, rounds: u64) -> u64 {
        20 + rounds * (8 + seats + deck_size(rules, seats) / 4 + rounds / seats / 200)
    }

    fn sheet_cost(&self, rules: &Rules, seats: u64) -> Option<u64> {
        Some(20 + (seats * deck_size(rules, seats)).pow(2) * seats.saturating_sub(2).max(1) / 80)
    }
}

fn deck_size(rules: &Rules, seats: u64) -> u64 {
    let rule = |key| rules.get(key).and_then(serde_json::Value::as_u64).unwrap_or(1);
    seats * rule("cards_per_player") + rule("hidden")
}

struct Seat {
    view: Option<View>,
    last: Message,
}

impl SeatTracker for Seat {
    fn take(&mut self, line: &str) -> Result<(), BadMessage> {
        self.last = parse(line)?;
        match &self.last {
            Message::GameStart(start) => self.view = Some(View::new(start.clone())),
            message => self.view.as_mut().ok_or_else(BadMessage::not_started)?.observe(message),
        }
        Ok(())
    }

    fn take_written(&mut self, written: &Written) -> Result<Option<String>, BadMessage> {
        if matches!(written.kind(), "make_move" | "question" | "forced_guess") {
            return Ok(None);
        }
        let message = parse_written(written)?;
        if let Message::GameStart(start) = message {
            check_start(&start)?;
            self.view = Some(View::new(start));
            return Ok(None);
        }
        let view = self.view.as_mut().ok_or_else(BadMessage::not_started)?;
        let (seats, cards, card) = match &message {
            Message::Answer(own) => ([view.seat(), own.asked], &own.cards[..], own.card),
            Message::OtherQuestion(one) => ([one.asker, one.asked], &one.cards[..], one.card),
            Message::PlayerExit(exit) => {
                ([exit.seat; 2], exit.hand.as_deref().unwrap_or_default(), None)
            }
            _ => return Ok(Some(written.skipped())),
        };
        seats.into_iter().try_for_each(|seat| check_seat(seat, view.players()))?;
        check_cards(cards, view.num_cards())?;
        check_cards(card.as_slice(), view.num_cards())?;
        view.observe(&message);
        let doubt = "there is no `card`, which is taken to mean that none was shown";
        let is_doubtful = written.kind() == "answer" && !written.fields.contains_key("card");
        Ok(is_doubtful.then(|| doubt.to_owned()))
    }

    fn contradiction(&self) -> Option<String> {
        self.view.as_ref()?.notebook().contradiction().map(str::to_owned)
    }

    fn sheet(&self) -> Sheet {
        let Some(view) = &self.view else { return Sheet::default() };
        Sheet::of(view.notebook(), &(1..=view.num_cards()).collect::<Vec<_>>(), view.players())
    }

    fn advise(&self, advisor: &Advisor) -> Option<Outlook> {
        let view = self.view.as_ref()?;
        let ((likeliest, chance), best) = (self.likeliest()?, (advisor.cluedo)(view));
        let advice = match &best {
            Move::Ask { ask, cards, .. } => format!("ask seat {ask} about {}", in_ranges(cards)),
            Move::Guess { guess, .. } => format!("guess {}", in_ranges(guess)),
            _ => return None,
        };
        Some(Outlook { categories: Vec::new(), likeliest, chance, best_move: json!(best), advice })
    }

    fn likeliest(&self) -> Option<(Vec<String>, f64)> {
        let (likeliest, chance) = self.view.as_ref()?.notebook().likeliest()?;
        Some((names(&likeliest), chance))
    }

    fn is_own_turn(&self) -> bool {
        matches!(self.last, Message::MakeMove(_) | Message::ForcedGuess(_))
    }

    fn reply(&self, numbers: &[u32]) -> Option<Value> {
        let players = self.view.as_ref()?.players();
        Some(match (&self.last, numbers) {
            (Message::Question(_), _) | (_, []) => json!({"card": numbers.first()}),
            (_, [head, cards @ ..]) if *head as usize == players => json!({"guess": cards}),
            (_, [asked, cards @ ..]) => json!({"ask": asked, "cards": cards}),
        })
    }

    fn judge(&self, numbers: &[u32]) -> Judgement {
        self.view.as_ref().map(|view| critic::judge(view, &self.last, numbers)).unwrap_or_default()
    }

    fn choice(&self, numbers: &[u32]) -> Choice {
        let place = |&card: &Card| (card as usize).saturating_sub(1);
        let places = |cards: &[Card]| cards.iter().map(place).collect();
        let players = self.view.as_ref().map_or(0, View::players);
        match (&self.last, numbers) {
            (Message::Question(question), [shown]) => Choice::Show {
                asker: question.asker,
                listed: places(&question.cards),
                shown: place(shown),
            },
            (Message::MakeMove(_), [seat, cards @ ..]) if (*seat as usize) < players => {
                Choice::Question(places(cards))
            }
            (request @ (Message::MakeMove(_) | Message::ForcedGuess(_)), [_, cards @ ..]) => {
                let is_forced = matches!(request, Message::ForcedGuess(_));
                Choice::Guess { cards: places(cards), is_forced }
            }
            _ => Choice::Other,
        }
    }
}

fn check_start(start: &GameStart) -> Result<(), BadMessage> {
    let GameStart { players, num_cards, hidden, cards_per_player, .. } = *start;
    if !(2..=32).contains(&players) || num_cards as usize > MAX_CARDS {
        return Err(BadMessage(format!(
            "cluedo takes 2 to 32 players and at most {MAX_CARDS} cards"
        )));
    }
    let total = players.saturating_mul(cards_per_player).saturating_add(hidden);
    if hidden == 0 || cards_per_player == 0 || total != num_cards as usize {
        let rule = "`num_cards` must be `players` × `cards_per_player` + `hidden`, each at least 1";
        return Err(BadMessage(rule.to_owned()));
    }
    check_seat(start.seat, players)?;
    check_cards(&start.hand, num_cards)
}

fn check_cards(cards: &[Card], last: Card) -> Result<(), BadMessage> {
    match cards.iter().find(|card| !(1..=last).contains(card)) {
        Some(card) => {
            Err(BadMessage(format!("there is no card {card}; the cards are 1 to {last}")))
        }
        None if cards.len() > last as usize => {
            Err(BadMessage("a list is longer than the deck".into()))
        }
        None => Ok(()),
    }
}

/// Writes the cards in rising order and without repeats, as in "1, 2, 5-9".
pub fn in_ranges(cards: &[Card]) -> String {
    let mut cards = cards.to_vec();
    cards.sort_unstable();
    cards.dedup();
    dealer_common::text::list(cards.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        short => dealer_common::text::list(short),
    }))
}
