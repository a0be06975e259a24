//! The messages of the Speed Clue contest, and those of `clue` that they stand for.

use dealer_games::fault::Fault;
use dealer_protocol::{
    Name,
    clue::{Accusation, GameStart, Message, NAME},
};
use serde_json::{Value, json};

/// The first argument of an entry, which it must send back when it connects. Some entries name a
/// log file after it.
pub const IDENTIFIER: &str = "speedclue";
/// The contest's cards, in deck order. Any deck with as many cards in each category is mapped to
/// these by position.
const CARDS: [&str; 21] = [
    "Gr", "Mu", "Pe", "Pl", "Sc", "Wh", "Ca", "Kn", "Pi", "Re", "Ro", "Wr", "Ba", "Bi", "Co", "Di",
    "Ha", "Ki", "Li", "Lo", "St",
];
const CATEGORY_SIZES: [usize; 3] = [6, 6, 9];

/// Why an entry cannot sit at such a table, and what to do about it.
pub fn objection(seats: usize, category_sizes: [usize; 3]) -> Option<(String, &'static str)> {
    if category_sizes != CATEGORY_SIZES {
        let why = "a Speed Clue entry knows only a deck of 6 people, 6 weapons and 9 locations";
        Some((why.to_owned(), "leave out the rule `deck`"))
    } else if !(3..=6).contains(&seats) {
        let why = format!("a Speed Clue entry plays at 3 to 6 seats, not {seats}");
        Some((why, "change the number of seats"))
    } else {
        None
    }
}

/// What an entry must answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Alive,
    Ok,
    Suggestion,
    Card,
    Decision,
    /// The contest has no forced guess, so the entry is asked whether it accuses.
    Guess,
}

/// What to do about one of the dealer's messages.
#[derive(Debug, PartialEq)]
pub enum Step {
    Skip,
    /// The dealer knows the reply, so the entry is not asked.
    Reply(Value),
    Send(String, Expected),
}

/// What has been received so far.
#[derive(Debug, PartialEq)]
pub enum Answer {
    /// The numbers of the cards that it names.
    Whole(Vec<usize>),
    Unfinished,
    Wrong,
}

impl Expected {
    /// The answer's keyword, and how many cards follow it.
    fn form(self) -> (String, usize) {
        match self {
            Self::Alive => (format!("{IDENTIFIER} alive"), 0),
            Self::Ok => ("ok".to_owned(), 0),
            Self::Suggestion => ("suggest".to_owned(), 3),
            Self::Card => ("show".to_owned(), 1),
            Self::Decision | Self::Guess => ("accuse".to_owned(), 3),
        }
    }

    pub fn advice(self) -> String {
        const THREE: &str = "the first two letters of a person, a weapon and a location";
        match self {
            Self::Alive => "once connected, send the first argument, a blank and `alive`".into(),
            Self::Ok => "answer `ok`, once".into(),
            Self::Suggestion => format!("answer as in `suggest Pl Kn Li`, with {THREE}"),
            Self::Card => "answer as in `show Re`, with the first two letters of a card".into(),
            Self::Decision | Self::Guess => {
                format!("answer `-`, or as in `accuse Pl Kn Li`, with {THREE}")
            }
        }
    }

    /// Reads the answer so far. The protocol has no message boundaries, so an answer counts as
    /// complete as soon as it makes sense.
    pub fn read(self, received: &[u8]) -> Answer {
        let text =
            String::from_utf8_lossy(received).to_lowercase().replace(['\0', '\u{feff}'], " ");
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (keyword, wanted) = self.form();
        if text == "-" && matches!(self, Self::Decision | Self::Guess) {
            return Answer::Whole(Vec::new());
        }
        let Some(rest) = text.strip_prefix(&keyword) else {
            return if keyword.starts_with(&text) { Answer::Unfinished } else { Answer::Wrong };
        };
        let words: Vec<&str> = rest.split_whitespace().collect();
        let number = |word: &&str| CARDS.iter().position(|card| card.eq_ignore_ascii_case(word));
        let mut cards: Vec<usize> = words.iter().map_while(number).collect();
        cards.sort_unstable();
        let is_one_of_each = cards.iter().map(|card| (card / 6).min(2)).eq(0..3);
        match &words[cards.len()..] {
            [] if cards.len() == wanted && (wanted < 3 || is_one_of_each) => Answer::Whole(cards),
            [] if cards.len() < wanted => Answer::Unfinished,
            [half] if cards.len() < wanted && half.len() == 1 => Answer::Unfinished,
            _ => Answer::Wrong,
        }
    }
}

/// Follows one seat's game.
#[derive(Default)]
pub struct Translator {
    deck: Vec<Name>,
    /// The cards that the entry holds or was shown.
    seen: Vec<Name>,
    /// The cards that it has suggested, oldest first.
    suggested: Vec<usize>,
}

impl Translator {
    pub fn step(&mut self, message: &Message) -> Result<Step, Fault> {
        let (text, expected) = match message {
            Message::Hello(_) => (String::new(), Expected::Alive),
            Message::GameStart(start) => (self.reset(start)?, Expected::Ok),
            Message::MakeSuggestion(_) => ("suggest".to_owned(), Expected::Suggestion),
            Message::CheckSuggestion(check) if check.options.len() < 2 => {
                return Ok(Step::Reply(json!({"card": check.options.first()})));
            }
            Message::CheckSuggestion(check) => {
                let cards = self.short(&check.suggestion.cards());
                (format!("disprove {} {cards}", check.suggester), Expected::Card)
            }
            Message::Suggested(it) => {
                self.seen.extend(it.card);
                let refuter = it.refuter.map_or("-".to_owned(), |seat| seat.to_string());
                let (cards, shown) =
                    (self.short(&it.suggestion.cards()), self.short(it.card.as_slice()));
                let text = format!("suggestion {} {cards} {refuter} {shown}", it.suggester);
                (text.trim_end().to_owned(), Expected::Ok)
            }
            Message::MayAccuse(_) => ("accuse".to_owned(), Expected::Decision),
            Message::ForcedGuess(_) => ("accuse".to_owned(), Expected::Guess),
            Message::Accused(it) => {
                let (cards, sign) =
                    (self.short(&it.accusation.cards()), if it.correct { '+' } else { '-' });
                (format!("accusation {} {cards} {sign}", it.accuser), Expected::Ok)
            }
            _ => return Ok(Step::Skip),
        };
        Ok(Step::Send(text, expected))
    }

    fn reset(&mut self, start: &GameStart) -> Result<String, Fault> {
        if let Some((why, fix)) = objection(start.players, start.deck.categories().map(<[_]>::len))
        {
            return Err(Fault::illegal("other table", why).with_fix(fix));
        }
        let (deck, seen) = (start.deck.cards().collect(), start.hand.clone());
        *self = Self { deck, seen, suggested: Vec::new() };
        Ok(format!("reset {} {} {}", start.players, start.seat, self.short(&start.hand)))
    }

    fn short(&self, cards: &[Name]) -> String {
        let place = |card: &Name| self.deck.iter().position(|other| other == card);
        cards.iter().filter_map(place).map(|place| CARDS[place]).collect::<Vec<_>>().join(" ")
    }

    /// The reply, without its id, that a [whole](Answer::Whole) answer stands for.
    pub fn reply(&mut self, expected: Expected, cards: &[usize]) -> Value {
        let three = |cards: &[usize]| match cards {
            &[person, weapon, location] => {
                json!(Accusation::from([person, weapon, location].map(|it| self.deck.get(it))))
            }
            _ => Value::Null,
        };
        match expected {
            Expected::Alive => json!({"auto_reveal": true, "games": [NAME]}),
            Expected::Ok => json!({}),
            Expected::Card => json!({"card": cards.first().and_then(|&card| self.deck.get(card))}),
            Expected::Decision => json!({"accusation": three(cards)}),
            Expected::Guess if cards.is_empty() => three(&self.guess()),
            Expected::Guess => three(cards),
            Expected::Suggestion => {
                self.suggested.extend(cards);
                three(cards)
            }
        }
    }

    /// In each category, the unseen card that it suggested last, or else the first unseen card.
    fn guess(&self) -> [usize; 3] {
        [0..6, 6..12, 12..21].map(|category| {
            let cards = self.suggested.iter().rev().copied().chain(category.clone());
            let is_unseen =
                |card: &usize| self.deck.get(*card).is_some_and(|it| !self.seen.contains(it));
            cards.filter(|card| category.contains(card)).find(is_unseen).unwrap_or(category.start)
        })
    }
}

#[cfg(test)]
mod tests {
    use dealer_protocol::{
        Seating,
        clue::{CheckSuggestion, Deck},
    };

    use super::*;

    fn name(card: &str) -> Name {
        format!("the {card}").parse().unwrap()
    }

    fn start(seats: usize) -> Message {
        let [people, weapons, locations] =
            [0..6, 6..12, 12..21].map(|range| CARDS[range].iter().copied().map(name).collect());
        let (deck, hand) = (Deck::new(people, weapons, locations), vec![name("Gr"), name("Kn")]);
        Message::GameStart(GameStart::new(
            Seating::new(1, 1, seats, 9, None, 0),
            deck,
            hand,
            vec![],
        ))
    }

    #[test]
    fn an_answer_is_whole_as_soon_as_it_makes_sense() {
        assert_eq!(
            Expected::Suggestion.read(b"SUGGEST li Pl kn\r\n\0"),
            Answer::Whole(vec![3, 7, 18])
        );
        assert_eq!(Expected::Decision.read(b"-"), Answer::Whole(vec![]));
        for unfinished in ["", "sugg", "suggest Pl K"] {
            assert_eq!(Expected::Suggestion.read(unfinished.as_bytes()), Answer::Unfinished);
        }
        for wrong in ["-", "ok", "suggest Pl Gr Li", "suggest Pl Kn Xx"] {
            assert_eq!(Expected::Suggestion.read(wrong.as_bytes()), Answer::Wrong);
        }
    }

    #[test]
    fn an_entry_is_asked_to_disprove_only_if_it_has_a_choice() {
        let mut translator = Translator::default();
        assert_eq!(
            translator.step(&start(3)),
            Ok(Step::Send("reset 3 1 Gr Kn".into(), Expected::Ok))
        );
        let mut check = |options: &[&str]| {
            let (named, options) =
                (["Gr", "Kn", "Li"].map(name), options.iter().copied().map(name));
            let request = CheckSuggestion::new(2, 1, 0, named.into(), options.collect());
            translator.step(&Message::CheckSuggestion(request)).unwrap()
        };
        assert_eq!(check(&["Gr"]), Step::Reply(json!({"card": "the Gr"})));
        assert_eq!(check(&["Gr", "Kn"]), Step::Send("disprove 0 Gr Kn Li".into(), Expected::Card));
        assert_eq!(translator.step(&start(2)).unwrap_err().cause, "other table");
    }

    #[test]
    fn an_entry_that_passes_a_forced_guess_names_the_unseen_cards_that_it_suggested_last() {
        let mut translator = Translator::default();
        translator.step(&start(3)).unwrap();
        translator.reply(Expected::Suggestion, &[3, 7, 18]);
        let guess = json!({"person": "the Pl", "weapon": "the Ca", "location": "the Li"});
        assert_eq!(translator.reply(Expected::Guess, &[]), guess);
    }
}
