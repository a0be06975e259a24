//! Reads only what is new in `make_guess`, which repeats every card and guess so far.

use dealer_protocol::{Name, three_of_a_crime::Clue};

use super::line::Rest;

/// The text of the last request, up to the end of each list that grows.
#[derive(Clone, Debug, Default)]
pub(super) struct Reader {
    settings_and_cards: String,
    guesses: String,
}

pub(super) struct News {
    pub(super) id: u32,
    pub(super) round: u32,
    /// Whether the lists start from the beginning, since no earlier request was read this way.
    pub(super) is_whole: bool,
    pub(super) cards: Vec<Clue>,
    pub(super) guesses: Vec<Vec<Name>>,
}

impl Reader {
    /// `None`, with nothing changed, unless `line` is a request that continues the last one.
    pub(super) fn read(&mut self, line: &str) -> Option<News> {
        let mut rest = Rest(line);
        let id = rest.skip(r#"{"type":"make_guess","id":"#)?.number()?;
        let round = rest.skip(r#","round":"#)?.number()?;
        let is_whole = self.settings_and_cards.is_empty();

        let from_cards = rest.skip(&self.settings_and_cards)?.0;
        if is_whole {
            rest.skip(r#","base_suspects":"#)?.names()?;
            rest.skip(r#","match_length":"#)?.number()?;
            rest.skip(r#","cards":["#)?;
        }
        let has_cards = self.settings_and_cards.ends_with('}');
        let cards = items(&mut rest, has_cards, |rest| {
            let suspects = rest.skip(r#"{"suspects":"#)?.names()?;
            let count = rest.skip(r#","match_count":"#)?.number()?;
            rest.skip("}").map(|_| Clue::new(suspects, count as usize))
        })?;
        let cards_text = &from_cards[..from_cards.len() - rest.0.len()];

        let from_guesses = rest.skip(r#"],"previous_guesses":["#)?.skip(&self.guesses)?.0;
        let guesses = items(&mut rest, !self.guesses.is_empty(), |rest| rest.names())?;
        let guesses_text = &from_guesses[..from_guesses.len() - rest.0.len()];

        rest.skip("]")?.is_at_end().then(|| {
            self.settings_and_cards += cards_text;
            self.guesses += guesses_text;
            News { id, round, is_whole, cards, guesses }
        })
    }
}

/// The items up to a list's closing bracket. `has_begun` says that some came before them.
fn items<T>(
    rest: &mut Rest,
    has_begun: bool,
    item: impl Fn(&mut Rest) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = Vec::new();
    while !rest.0.starts_with(']') {
        if has_begun || !items.is_empty() {
            rest.skip(",")?;
        }
        items.push(item(rest)?);
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    use dealer_protocol::three_of_a_crime::{MakeGuess, Message};

    use super::*;

    #[test]
    fn it_agrees_with_serde_or_leaves_the_line_alone() {
        let suspects = ["Zoë", "shut ]", "d'Arc}"].map(|it| it.parse::<Name>().unwrap()).to_vec();
        let mut request = MakeGuess::new(41, 7, suspects.clone(), 2, vec![], vec![]);
        let (mut reader, mut cards, mut guesses) = (Reader::default(), Vec::new(), Vec::new());
        for (matches, pair) in suspects.windows(2).cycle().take(4).enumerate() {
            let line = serde_json::to_string(&Message::MakeGuess(request.clone())).unwrap();
            for (place, _) in line.char_indices() {
                assert!(reader.clone().read(&line[..place]).is_none());
                for extra in ["7", " ", ",", "\"", "\\u00e9", ",\"later\":1"] {
                    let changed = format!("{}{extra}{}", &line[..place], &line[place..]);
                    let Some(news) = reader.clone().read(&changed) else { continue };
                    let Ok(Message::MakeGuess(read)) = changed.parse() else { panic!("{changed}") };
                    assert_eq!((news.id, news.round), (read.id, read.round));
                    assert_eq!([cards.clone(), news.cards].concat(), read.cards);
                    assert_eq!([guesses.clone(), news.guesses].concat(), read.previous_guesses);
                }
            }
            let news = reader.read(&format!("{line}\n")).unwrap();
            assert_eq!(news.is_whole, matches == 0);
            cards.extend(news.cards);
            guesses.extend(news.guesses);
            assert_eq!((&cards, &guesses), (&request.cards, &request.previous_guesses));

            request.cards.push(Clue::new(pair.to_vec(), matches));
            request.previous_guesses.extend(vec![pair.to_vec(); matches]);
        }
    }
}
