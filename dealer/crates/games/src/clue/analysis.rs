//! Follows a seat of Clue with the SDK's notebook.

use dealer_common::text::list;
use dealer_protocol::clue::{Decision, Suggested};
use dealer_sdk::clue::{Message, View};
use serde_json::{Value, json};

use super::critic;
use crate::{
    Rules,
    analysis::{
        Advisor, Analysis, BadMessage, Choice, Judgement, Outlook, SeatTracker, Sheet, Written,
        check_seat, parse, parse_written,
    },
    deduction::{Deduction, analysis::shared},
};

/// A round of Clue has two decisions where Deduction has one, so the costs are doubled.
impl Analysis for super::Clue {
    fn tracker(&self) -> Option<Box<dyn SeatTracker>> {
        Some(Box::new(Seat { view: None, last: Message::Unknown }))
    }

    fn review_cost(&self, rules: &Rules, seats: u64, rounds: u64) -> u64 {
        Deduction.review_cost(rules, seats, 2 * rounds)
    }

    fn sheet_cost(&self, rules: &Rules, seats: u64) -> Option<u64> {
        Some(2 * Deduction.sheet_cost(rules, seats)?)
    }
}

struct Seat {
    view: Option<View>,
    last: Message,
}

impl Seat {
    fn observe(&mut self, message: Message) -> Result<(), BadMessage> {
        match &message {
            Message::GameStart(start) => self.view = Some(View::new(start.clone())),
            _ => self.view.as_mut().ok_or_else(BadMessage::not_started)?.observe(&message),
        }
        self.last = message;
        Ok(())
    }
}

impl SeatTracker for Seat {
    fn take(&mut self, line: &str) -> Result<(), BadMessage> {
        self.observe(parse(line)?)
    }

    fn take_written(&mut self, written: &Written) -> Result<Option<String>, BadMessage> {
        // A request carries no fact, but it says which move is wanted.
        let turn = dealer_protocol::Turn::new(0, 1);
        let message = match written.kind() {
            "check_suggestion" => return Ok(None),
            "make_suggestion" => Message::MakeSuggestion(turn),
            "may_accuse" => Message::MayAccuse(turn),
            "forced_guess" => Message::ForcedGuess(turn),
            _ => parse_written(written)?,
        };
        let (view, mut warning) = (self.view.as_ref().ok_or_else(BadMessage::not_started), None);
        match message {
            Message::GameStart(ref start) => shared::check_start(&start.clone().into())?,
            Message::Suggested(Suggested { suggester, suggestion, refuter, card, .. }) => {
                shared::check_round(view?, suggester, suggestion, refuter, card)?;
                warning = shared::without_refuter(written);
            }
            Message::Accused(accused) => {
                shared::check_round(view?, accused.accuser, accused.accusation, None, None)?;
                let doubt = "there is no `correct`, which is taken to mean that it was wrong";
                warning = (!written.fields.contains_key("correct")).then(|| doubt.to_owned());
            }
            Message::PlayerExit(ref exit) => check_seat(exit.seat, view?.players())?,
            Message::Unknown => return Ok(Some(written.skipped())),
            _ => {}
        }
        self.observe(message).map(|()| warning)
    }

    fn contradiction(&self) -> Option<String> {
        self.view.as_ref()?.notebook().contradiction().map(str::to_owned)
    }

    fn sheet(&self) -> Sheet {
        self.view.as_deref().map(shared::sheet).unwrap_or_default()
    }

    fn advise(&self, advisor: &Advisor) -> Option<Outlook> {
        let (view, (likeliest, chance)) = (self.view.as_ref()?, self.likeliest()?);
        let (best_move, advice) = match self.last {
            Message::MayAccuse(_) => {
                let best = (advisor.clue_accusation)(view);
                let advice = best.map(|named| format!("accuse {}", list(named.cards())));
                (json!(Decision::new(best)), advice.unwrap_or_else(|| "do not accuse yet".into()))
            }
            Message::ForcedGuess(_) => {
                (json!(view.notebook().likeliest()?.0), format!("guess {}", list(&likeliest)))
            }
            _ => {
                let best = (advisor.clue_suggestion)(view);
                let verb = if chance == 1.0 { "suggest, and then accuse," } else { "suggest" };
                (json!(best), format!("{verb} {}", list(best.cards())))
            }
        };
        Some(Outlook { categories: self.categories(), likeliest, chance, best_move, advice })
    }

    fn likeliest(&self) -> Option<(Vec<String>, f64)> {
        shared::likeliest(self.view.as_ref()?)
    }

    fn is_own_turn(&self) -> bool {
        use Message::{ForcedGuess, MakeSuggestion, MayAccuse};
        matches!(self.last, MakeSuggestion(_) | MayAccuse(_) | ForcedGuess(_))
    }

    fn reply(&self, numbers: &[u32]) -> Option<Value> {
        let cards = shared::cards(self.view.as_ref()?, numbers);
        Some(match self.last {
            Message::MayAccuse(_) => {
                json!({"accusation": (!cards.is_empty()).then(|| shared::reply(&cards))})
            }
            _ => shared::reply(&cards),
        })
    }

    fn judge(&self, numbers: &[u32]) -> Judgement {
        let judge = |view: &View| critic::judge(view, &self.last, &shared::cards(view, numbers));
        self.view.as_ref().map(judge).unwrap_or_default()
    }

    fn choice(&self, numbers: &[u32]) -> Choice {
        let cards: Vec<usize> = numbers.iter().map(|&card| card as usize).collect();
        match (&self.last, &self.view, &cards[..]) {
            (Message::MakeSuggestion(_), ..) => Choice::Suggestion(cards),
            (Message::MayAccuse(_), _, []) => Choice::Pass,
            (Message::MayAccuse(_), ..) => Choice::Guess { cards, is_forced: false },
            (Message::ForcedGuess(_), ..) => Choice::Guess { cards, is_forced: true },
            (Message::CheckSuggestion(check), Some(view), &[shown]) => {
                shared::show(view, check.suggester, check.suggestion, shown)
            }
            _ => Choice::Other,
        }
    }

    fn categories(&self) -> Vec<usize> {
        self.view.as_deref().map(shared::categories).unwrap_or_default()
    }
}
