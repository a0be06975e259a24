//! Three of a Crime.
//!
//! Suspects are numbered from 0, and a card is the set of their bits. A deal is the solution and
//! two numbers that seed the draw, since the deck can be too large to list. A move is the suspects
//! guessed.

mod analysis;
mod drills;
mod keyboard;
mod referee;
pub(crate) mod request;

use std::sync::Arc;

use dealer_common::{Result, bad_input, text::excerpt};
use dealer_protocol::{Name, three_of_a_crime::NAME};
use dealer_sdk::rules::crime::{Deck, names_on};
use serde_json::Value;

use crate::{
    Game, Referee, RuleInfo, Rules, Setup,
    analysis::Analysis,
    arrays::{CrimeEncoder, Encoder},
    cards::impossible_deal,
    drills::Drills,
    keyboard::Keyboard,
    rules::{check_seats, positive},
    seed::SeededRng,
};

const SUSPECTS: &str = "pto,nnn,jco,lel,lsl,kca,hbu";
const MAX_SUSPECTS: usize = 32;

pub struct ThreeOfACrime;

impl Game for ThreeOfACrime {
    fn name(&self) -> &str {
        NAME
    }

    fn summary(&self) -> &str {
        "Three of a Crime: every clue is public, and every turn is a guess; 1 to 32 seats"
    }

    fn rules(&self) -> Vec<RuleInfo> {
        vec![
            RuleInfo::new(
                "suspects",
                SUSPECTS,
                "a count, or names with commas between them; at most 32",
            ),
            RuleInfo::new("match_length", "3", "suspects on each card and in the solution"),
        ]
    }

    fn encoder(&self) -> Option<Box<dyn Encoder>> {
        Some(Box::new(CrimeEncoder::default()))
    }

    fn analysis(&self) -> &dyn Analysis {
        self
    }

    fn drills(&self) -> &dyn Drills {
        self
    }

    fn keyboard(&self) -> &dyn Keyboard {
        self
    }

    fn set_up(&self, seats: usize, rules: &Rules, rounds: Option<u32>) -> Result<Arc<dyn Setup>> {
        check_seats(NAME, seats, 1..=32)?;
        let suspects = suspects(rules)?;
        let match_length = positive(rules, "match_length", 3)?;
        if match_length >= suspects.len() {
            return Err(bad_input!(
                "match_length is {match_length}, but must be below the number of suspects, {}",
                suspects.len()
            ));
        }
        let deck = Deck { suspects: suspects.len(), match_length };
        let max_rounds = rounds.unwrap_or(deck.drawable().min(1000));
        Ok(Arc::new(Settings { seats, suspects, match_length, max_rounds }))
    }
}

fn suspects(rules: &Rules) -> Result<Vec<Name>> {
    let is_count = |text: &str| text.trim().trim_start_matches('-').parse::<u64>().is_ok();
    let texts: Vec<String> = match rules.get("suspects") {
        None => SUSPECTS.split(',').map(str::to_owned).collect(),
        Some(Value::String(names)) if !is_count(names) => {
            let with_commas = || names.split(',').map(|name| name.trim().to_owned()).collect();
            // A list from Python comes as JSON.
            serde_json::from_str(names).unwrap_or_else(|_| with_commas())
        }
        Some(_) => {
            let further = (SUSPECTS.split(',').count() + 1..).map(|number| format!("s{number:02}"));
            let wanted = positive(rules, "suspects", 0)?.min(MAX_SUSPECTS + 1);
            SUSPECTS.split(',').map(str::to_owned).chain(further).take(wanted).collect()
        }
    };
    if !(2..=MAX_SUSPECTS).contains(&texts.len()) {
        return Err(bad_input!("the rule `suspects` must give 2 to {MAX_SUSPECTS} suspects"));
    }
    let mut names = Vec::new();
    for text in texts {
        let shown = excerpt(text.as_bytes(), 80);
        let name = text.parse().map_err(|why| bad_input!("bad suspect `{shown}`: {why}"))?;
        if names.contains(&name) {
            return Err(bad_input!("the rule `suspects` names `{shown}` twice"));
        }
        names.push(name);
    }
    Ok(names)
}

struct Settings {
    seats: usize,
    suspects: Vec<Name>,
    match_length: usize,
    max_rounds: u32,
}

impl Settings {
    fn deck(&self) -> Deck {
        Deck { suspects: self.suspects.len(), match_length: self.match_length }
    }

    fn names_on(&self, card: u32) -> Vec<Name> {
        names_on(card, &self.suspects)
    }
}

impl Setup for Settings {
    fn max_rounds(&self) -> u32 {
        self.max_rounds
    }

    fn rules(&self) -> Rules {
        let names: Vec<&str> = self.suspects.iter().map(Name::as_str).collect();
        Rules::from([
            ("suspects".to_owned(), names.join(",").into()),
            ("match_length".to_owned(), self.match_length.into()),
        ])
    }

    fn deal(&self, rng: &mut SeededRng) -> Vec<u32> {
        vec![self.deck().random_card(|bound| rng.below(bound)), rng.word(), rng.word()]
    }

    fn referee(self: Arc<Self>, deal: &[u32]) -> Result<Box<dyn Referee>> {
        let &[solution, high, low] = deal else { return Err(impossible_deal()) };
        let fits = u64::from(solution) >> self.suspects.len() == 0
            && solution.count_ones() as usize == self.match_length;
        let pile = SeededRng::new([0; 32], u64::from(high) << 32 | u64::from(low));
        if !fits {
            return Err(impossible_deal());
        }
        Ok(Box::new(referee::CrimeReferee::new(self, solution, pile)))
    }
}
