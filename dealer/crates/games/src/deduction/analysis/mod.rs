//! Follows a seat of Deduction with the SDK's notebook.

pub mod critic;
pub mod shared;

use dealer_common::text::list;
use dealer_sdk::deduction::{Message, View};
use serde_json::{Value, json};

use crate::{
    Rules,
    analysis::{
        Advisor, Analysis, BadMessage, Choice, Judgement, Outlook, SeatTracker, Sheet, Written,
        check_seat, parse, parse_written,
    },
    cards::deck::CATEGORIES,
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
            shared::check_start(&start)?;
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
        shared::check_round(view, accuser, accusation, refuter, card)?;
        if written.fields.get("correct").is_some_and(Value::is_boolean) {
            view.observe(&message);
        } else {
            view.observe_unjudged(&message);
        }
        Ok(shared::without_refuter(written))
    }

    fn contradiction(&self) -> Option<String> {
        self.view.as_ref()?.notebook().contradiction().map(str::to_owned)
    }

    fn sheet(&self) -> Sheet {
        self.view.as_ref().map(shared::sheet).unwrap_or_default()
    }

    fn advise(&self, advisor: &Advisor) -> Option<Outlook> {
        let view = self.view.as_ref()?;
        let (likeliest, chance) = self.likeliest()?;
        let best = (advisor.deduction)(view);
        Some(Outlook {
            categories: self.categories(),
            likeliest,
            chance,
            best_move: json!(best),
            advice: format!("accuse {}", list(best.cards())),
        })
    }

    fn likeliest(&self) -> Option<(Vec<String>, f64)> {
        shared::likeliest(self.view.as_ref()?)
    }

    fn is_own_turn(&self) -> bool {
        matches!(self.last, Message::MakeAccusation(_) | Message::ForcedGuess(_))
    }

    fn reply(&self, numbers: &[u32]) -> Option<Value> {
        let cards = shared::cards(self.view.as_ref()?, numbers);
        Some(shared::reply(&cards))
    }

    fn judge(&self, numbers: &[u32]) -> Judgement {
        let Some(view) = &self.view else { return Judgement::default() };
        critic::judge(view, &self.last, &shared::cards(view, numbers))
    }

    fn choice(&self, numbers: &[u32]) -> Choice {
        let cards: Vec<usize> = numbers.iter().map(|&card| card as usize).collect();
        match (&self.last, &self.view, &cards[..]) {
            (Message::MakeAccusation(_), ..) => Choice::Accusation(cards),
            (Message::ForcedGuess(_), ..) => Choice::Guess { cards, is_forced: true },
            (Message::CheckAccusation(check), Some(view), &[shown]) => {
                shared::show(view, check.accuser, check.accusation, shown)
            }
            _ => Choice::Other,
        }
    }

    fn categories(&self) -> Vec<usize> {
        self.view.as_ref().map(shared::categories).unwrap_or_default()
    }
}
