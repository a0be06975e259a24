//! Follows a seat of Three of a Crime with the SDK's notebook.

mod critic;

use std::cell::OnceCell;

use dealer_common::text::list;
use dealer_protocol::{
    Name,
    three_of_a_crime::{Clue, GameStart, Guess, MakeGuess, Message, NAME},
};
use dealer_sdk::three_of_a_crime::{View, best_guess};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::MAX_SUSPECTS;
use crate::{
    Rules,
    analysis::{
        Advisor, Analysis, BadMessage, Judgement, Outlook, SeatTracker, Sheet, Written,
        check_cards, names, parse, parse_written,
    },
};

/// The most cards, and the most guesses, in a written position: twice a game's default limit.
const MAX_FACTS: usize = 2000;

/// What a one-shot player is given.
#[derive(Deserialize)]
struct Document<'a> {
    base_suspects: Value,
    #[serde(default)]
    match_length: Value,
    #[serde(borrow, default)]
    cards: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    previous_guesses: Vec<&'a RawValue>,
}

impl Analysis for super::ThreeOfACrime {
    fn tracker(&self) -> Option<Box<dyn SeatTracker>> {
        Some(Box::<Seat>::default())
    }

    fn unpack<'a>(&self, text: &'a str) -> Option<Vec<Written<'a>>> {
        let document: Document = serde_json::from_str(text).ok()?;
        let written = |source, message: Value| {
            let Value::Object(fields) = message else { return None };
            Some(Written { source, fields })
        };
        let start = json!({
            "type": "game_start", "game": NAME, "seat": 0, "players": 1,
            "base_suspects": document.base_suspects, "match_length": document.match_length,
        });
        let mut messages = vec![written(text, start)?];
        for (key, facts) in
            [("cards", document.cards), ("previous_guesses", document.previous_guesses)]
        {
            for fact in facts {
                let value: Value = fact.get().parse().ok()?;
                messages.push(written(fact.get(), json!({"type": "make_guess", key: [value]}))?);
            }
        }
        messages.sort_by_key(|message| message.source.as_ptr().addr());
        Some(messages)
    }

    fn review_cost(&self, rules: &Rules, seats: u64, rounds: u64) -> u64 {
        let suspects = rules.get("suspects").and_then(Value::as_str).unwrap_or_default();
        let suspects = suspects.split(',').count().min(MAX_SUSPECTS) as u64;
        let notebook = (1 << suspects.div_ceil(2)) / 12 + rounds * suspects / 16;
        // Each request repeats all earlier cards and guesses.
        40 + rounds * (8 + rounds * suspects / 24) + rounds.div_ceil(seats) * notebook
    }
}

#[derive(Default)]
struct Seat {
    start: Option<GameStart>,
    clues: Vec<Clue>,
    guesses: Vec<Vec<Name>>,
    /// Made when it is first needed after each message.
    view: OnceCell<View>,
}

impl Seat {
    fn view(&self) -> Option<&View> {
        let start = self.start.as_ref()?;
        Some(self.view.get_or_init(|| {
            let (suspects, length) = (start.base_suspects.clone(), start.match_length);
            let (clues, guesses) = (self.clues.clone(), self.guesses.clone());
            let mut view = View::new(start.clone());
            view.observe(&Message::MakeGuess(MakeGuess::new(
                1, 1, suspects, length, clues, guesses,
            )));
            view
        }))
    }

    /// Keeps what earlier requests said, so that a later one can contradict them.
    fn add(&mut self, written: &Written) -> Result<(), BadMessage> {
        #[derive(Deserialize)]
        struct Facts {
            #[serde(default)]
            cards: Vec<Clue>,
            #[serde(default)]
            previous_guesses: Vec<Vec<Name>>,
        }

        let suspects = &self.start.as_ref().ok_or_else(BadMessage::not_started)?.base_suspects;
        let Facts { cards, previous_guesses } = parse_written(written)?;
        for named in cards.iter().map(|card| &card.suspects).chain(&previous_guesses) {
            check_cards(named, suspects, "suspect")?;
        }
        self.view.take();
        add_new(&mut self.clues, cards)?;
        add_new(&mut self.guesses, previous_guesses)
    }
}

fn add_new<Fact: PartialEq>(known: &mut Vec<Fact>, facts: Vec<Fact>) -> Result<(), BadMessage> {
    for (place, fact) in facts.into_iter().enumerate() {
        // A fact usually has the same index as in the last request, so look there first.
        if known.get(place) != Some(&fact) && !known.contains(&fact) {
            known.push(fact);
        }
        if known.len() > MAX_FACTS {
            return Err(BadMessage(format!("there are more than {MAX_FACTS} cards or guesses")));
        }
    }
    Ok(())
}

impl SeatTracker for Seat {
    fn take(&mut self, line: &str) -> Result<(), BadMessage> {
        match parse(line)? {
            Message::GameStart(start) => *self = Self { start: Some(start), ..Self::default() },
            _ if self.start.is_none() => return Err(BadMessage::not_started()),
            Message::MakeGuess(request) => {
                (self.clues, self.guesses) = (request.cards, request.previous_guesses);
                self.view.take();
            }
            _ => {}
        }
        Ok(())
    }

    fn take_written(&mut self, written: &Written) -> Result<Option<String>, BadMessage> {
        match written.kind() {
            "game_start" => {
                let start: GameStart = parse_written(written)?;
                let suspects = start.base_suspects.len();
                if suspects > MAX_SUSPECTS || !(1..suspects).contains(&start.match_length) {
                    return Err(BadMessage(format!(
                        "there are at most {MAX_SUSPECTS} suspects, and `match_length` is at \
                         least 1 and below their number"
                    )));
                }
                *self = Self { start: Some(start), ..Self::default() };
            }
            "make_guess" => self.add(written)?,
            "player_exit" => {}
            _ => return Ok(Some(written.skipped())),
        }
        Ok(None)
    }

    fn contradiction(&self) -> Option<String> {
        self.view()?.notebook().contradiction().map(str::to_owned)
    }

    fn sheet(&self) -> Sheet {
        let Some(view) = self.view() else { return Sheet::default() };
        Sheet {
            cards: names(view.suspects()),
            solution: view.suspects().iter().map(|&one| view.notebook().probability(one)).collect(),
            seats: vec![Vec::new(); view.suspects().len()],
            exact: view.notebook().is_exact(),
        }
    }

    fn advise(&self, _: &Advisor) -> Option<Outlook> {
        let view = self.view()?;
        // Every solution that fits is equally likely, so the best guess has the same chance.
        let ((_, chance), best) = (view.notebook().likeliest()?, best_guess(view));
        Some(Outlook {
            categories: Vec::new(),
            likeliest: names(&best),
            chance,
            advice: format!("guess {}", list(&best)),
            best_move: json!(Guess::new(best)),
        })
    }

    fn likeliest(&self) -> Option<(Vec<String>, f64)> {
        let view = self.view()?;
        let (_, chance) = view.notebook().likeliest()?;
        Some((names(&best_guess(view)), chance))
    }

    fn reply(&self, numbers: &[u32]) -> Option<Value> {
        let suspects = &self.start.as_ref()?.base_suspects;
        let guess = numbers.iter().filter_map(|&number| suspects.get(number as usize));
        Some(json!({"suspects": guess.collect::<Vec<_>>()}))
    }

    fn judge(&self, numbers: &[u32]) -> Judgement {
        let Some(view) = self.view() else { return Judgement::default() };
        let guess = numbers.iter().filter_map(|&number| view.suspects().get(number as usize));
        critic::judge(view, &guess.copied().collect::<Vec<_>>())
    }
}
