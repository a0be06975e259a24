//! Follows a seat of Deduction with the SDK's notebook.

mod critic;

use dealer_common::text::list;
use dealer_example_players::deduction::best_move;
use dealer_protocol::{Name, deduction::GameStart};
use dealer_sdk::deduction::{Message, View};
use serde_json::{Value, json};

use super::deck::{CATEGORIES, MOST_CARDS};
use crate::{
    Rules,
    analysis::{
        Analysis, BadMessage, Choice, Judgement, Outlook, SeatTracker, Sheet, Written, check_cards,
        check_seat, names, parse, parse_written,
    },
};

impl Analysis for super::Deduction {
    fn tracker(&self) -> Option<Box<dyn SeatTracker>> {
        Some(Box::new(Seat { view: None, last: Message::Unknown }))
    }

    fn review_cost(&self, rules: &Rules, seats: u64, rounds: u64) -> u64 {
        30 + rounds * (10 + seats + deck_size(rules) / 10 + rounds / seats / 200)
    }

    fn sheet_cost(&self, rules: &Rules, seats: u64) -> Option<u64> {
        Some(20 + (seats * deck_size(rules)).pow(2) * seats.saturating_sub(2).max(1) / 400)
    }
}

fn deck_size(rules: &Rules) -> u64 {
    let size = |category| Some(rules.get("deck")?.get(category)?.as_array()?.len() as u64);
    CATEGORIES.into_iter().filter_map(size).sum()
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
        if matches!(written.kind(), "make_accusation" | "check_accusation" | "forced_guess") {
            return Ok(None);
        }
        let message = parse_written(written)?;
        if let Message::GameStart(start) = message {
            check_start(&start)?;
            self.view = Some(View::new(start));
            return Ok(None);
        }
        let view = self.view.as_mut().ok_or_else(BadMessage::not_started)?;
        let (accuser, accusation, refuter, card) = match &message {
            Message::Refuted(own) => (view.seat(), own.accusation, own.refuter, own.card),
            Message::OtherAccusation(one) => (one.accuser, one.accusation, one.refuter, one.card),
            Message::PlayerExit(exit) => {
                check_seat(exit.seat, view.players())?;
                view.observe(&message);
                return Ok(None);
            }
            _ => return Ok(Some(written.skipped())),
        };
        for seat in refuter.into_iter().chain([accuser]) {
            check_seat(seat, view.players())?;
        }
        let categories = view.deck().categories().into_iter().zip(CATEGORIES);
        for (named, (cards, category)) in accusation.cards().into_iter().zip(categories) {
            check_cards(&[named], cards, category)?;
        }
        check_cards(card.as_slice(), &deck(view), "card")?;
        if written.fields.get("correct").is_some_and(Value::is_boolean) {
            view.observe(&message);
        } else {
            view.observe_unjudged(&message);
        }
        let doubt = "there is no `refuter`, which is taken to mean that nobody refuted";
        Ok((!written.fields.contains_key("refuter")).then(|| doubt.to_owned()))
    }

    fn contradiction(&self) -> Option<String> {
        self.view.as_ref()?.notebook().contradiction().map(str::to_owned)
    }

    fn sheet(&self) -> Sheet {
        let sheet = |view: &View| Sheet::of(view.notebook(), &deck(view), view.players());
        self.view.as_ref().map(sheet).unwrap_or_default()
    }

    fn outlook(&self) -> Option<Outlook> {
        let view = self.view.as_ref()?;
        let (likeliest, chance) = self.likeliest()?;
        let best = best_move(view);
        Some(Outlook {
            categories: self.categories(),
            likeliest,
            chance,
            best_move: json!(best),
            advice: format!("accuse {}", list(best.cards())),
        })
    }

    fn likeliest(&self) -> Option<(Vec<String>, f64)> {
        let (likeliest, chance) = self.view.as_ref()?.notebook().likeliest()?;
        Some((names(&likeliest.cards()), chance))
    }

    fn is_own_turn(&self) -> bool {
        matches!(self.last, Message::MakeAccusation(_) | Message::ForcedGuess(_))
    }

    fn judge(&self, numbers: &[u32]) -> Judgement {
        let Some(view) = &self.view else { return Judgement::default() };
        let cards = numbers.iter().filter_map(|&card| view.deck().cards().nth(card as usize));
        critic::judge(view, &self.last, &cards.collect::<Vec<_>>())
    }

    fn choice(&self, numbers: &[u32]) -> Choice {
        let cards: Vec<usize> = numbers.iter().map(|&card| card as usize).collect();
        match (&self.last, &self.view, &cards[..]) {
            (Message::MakeAccusation(_), ..) => Choice::Accusation(cards),
            (Message::ForcedGuess(_), ..) => Choice::Guess { cards, is_forced: true },
            (Message::CheckAccusation(check), Some(view), &[shown]) => {
                let place = |named| view.deck().cards().position(|card| card == named);
                let listed = check.accusation.cards().into_iter().filter_map(place).collect();
                Choice::Show { asker: check.accuser, listed, shown }
            }
            _ => Choice::Other,
        }
    }

    fn categories(&self) -> Vec<usize> {
        let Some(view) = &self.view else { return Vec::new() };
        let [people, weapons, _] = view.deck().categories();
        vec![people.len(), people.len() + weapons.len()]
    }
}

fn deck(view: &View) -> Vec<Name> {
    view.deck().cards().collect()
}

fn check_start(start: &GameStart) -> Result<(), BadMessage> {
    let deck: Vec<Name> = start.deck.cards().collect();
    if deck.len() > MOST_CARDS || start.deck.categories().iter().any(|cards| cards.is_empty()) {
        return Err(BadMessage(format!(
            "a deck has cards of each category, and at most {MOST_CARDS} in all"
        )));
    }
    let (players, dealt) = (start.players, deck.len() - CATEGORIES.len());
    if !(1..=dealt.max(1)).contains(&players) {
        return Err(BadMessage(format!(
            "this deck takes 1 to {} players, not {players}",
            dealt.max(1)
        )));
    }
    check_seat(start.seat, players)?;
    check_cards(&start.hand, &deck, "card")
}
