//! Builds `make_guess`. Each request repeats every public fact, so a fact is encoded once and its
//! bytes are reused.

use dealer_protocol::{Name, three_of_a_crime::Clue};

#[derive(Clone)]
pub struct Request {
    /// The fields that never change, and the cards so far.
    settings_and_cards: Vec<u8>,
    guesses: Vec<u8>,
}

impl Request {
    pub fn new(suspects: &[Name], match_length: usize) -> Self {
        let mut start = br#","base_suspects":"#.to_vec();
        put_names(&mut start, suspects);
        put_number(&mut start, r#","match_length":"#, match_length);
        start.extend_from_slice(br#","cards":["#);
        Self { settings_and_cards: start, guesses: br#"],"previous_guesses":["#.to_vec() }
    }

    pub fn add_card(&mut self, clue: &Clue) {
        let cards = next_item(&mut self.settings_and_cards);
        cards.extend_from_slice(br#"{"suspects":"#);
        put_names(cards, &clue.suspects);
        put_number(cards, r#","match_count":"#, clue.match_count);
        cards.push(b'}');
    }

    pub fn add_guess(&mut self, suspects: &[Name]) {
        put_names(next_item(&mut self.guesses), suspects);
    }

    pub fn write(&self, id: u32, round: u32, line: &mut Vec<u8>) {
        put_number(line, r#"{"type":"make_guess","id":"#, id);
        put_number(line, r#","round":"#, round);
        for part in [&self.settings_and_cards[..], &self.guesses, b"]}\n"] {
            line.extend_from_slice(part);
        }
    }
}

/// Prepares an unclosed JSON list for one more item, by adding a comma if it needs one.
fn next_item(list: &mut Vec<u8>) -> &mut Vec<u8> {
    if !list.ends_with(b"[") {
        list.push(b',');
    }
    list
}

/// Writes a list of names. They need no escaping, since a `Name` cannot contain such characters.
fn put_names(text: &mut Vec<u8>, names: &[Name]) {
    text.push(b'[');
    for name in names {
        next_item(text).push(b'"');
        text.extend_from_slice(name.as_bytes());
        text.push(b'"');
    }
    text.push(b']');
}

fn put_number(text: &mut Vec<u8>, key: &str, number: impl itoa::Integer) {
    text.extend_from_slice(key.as_bytes());
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[cfg(test)]
mod tests {
    use dealer_protocol::three_of_a_crime::{MakeGuess, Message};

    use super::*;
    use dealer_common::json::write_line;

    #[test]
    fn the_bytes_are_those_of_the_protocol_crate() {
        let suspects = ["Zoë", "open [", "d'Arc"].map(|it| it.parse::<Name>().unwrap()).to_vec();
        let mut request = Request::new(&suspects, 2);
        let mut expected = MakeGuess::new(41, 7, suspects.clone(), 2, vec![], vec![]);
        for (matches, pair) in suspects.windows(2).cycle().take(3).enumerate() {
            let (mut by_hand, mut by_serde) = (Vec::new(), Vec::new());
            request.write(41, 7, &mut by_hand);
            write_line(&mut by_serde, &Message::MakeGuess(expected.clone()));
            assert_eq!(String::from_utf8(by_hand), String::from_utf8(by_serde));

            let clue = Clue::new(pair.to_vec(), matches);
            request.add_card(&clue);
            request.add_guess(pair);
            expected.cards.push(clue);
            expected.previous_guesses.push(pair.to_vec());
        }
    }
}
