//! Reads the usual messages without serde.

use dealer_protocol::{
    GameEnd, Name, Seating, Turn,
    deduction::{Accusation, CheckAccusation, Deck, GameStart, Message, OtherAccusation, Refuted},
};

use crate::line::Rest;

pub(super) fn parse(line: &str) -> Option<Message> {
    let mut rest = Rest(line.strip_prefix(r#"{"type":""#)?);
    let message = if rest.skip(r#"other_accusation","round":"#).is_some() {
        Message::OtherAccusation(OtherAccusation::new(
            rest.number()?,
            rest.skip(r#","accuser":"#)?.count()?,
            rest.skip(r#","accusation":"#)?.accusation()?,
            rest.refuter()?,
            match rest.skip(r#","card":"#) {
                Some(rest) => Some(rest.name()?),
                None => None,
            },
            rest.correct()?,
        ))
    } else if rest.skip(r#"refuted","round":"#).is_some() {
        Message::Refuted(Refuted::new(
            rest.number()?,
            rest.skip(r#","accusation":"#)?.accusation()?,
            rest.refuter()?,
            rest.skip(r#","card":"#)?.or_null(Rest::name)?,
            rest.correct()?,
        ))
    } else if rest.skip(r#"make_accusation","id":"#).is_some() {
        Message::MakeAccusation(Turn::new(rest.number()?, rest.skip(r#","round":"#)?.number()?))
    } else if rest.skip(r#"game_start","game":"deduction","number":"#).is_some() {
        Message::GameStart(rest.game_start()?)
    } else if rest.skip(r#"game_end","ranks":"#).is_some() {
        Message::GameEnd(GameEnd::new(
            rest.list(6, Rest::number)?,
            rest.skip(r#","winners":"#)?.list(1, Rest::count)?,
            rest.skip(r#","rounds":"#)?.number()?,
            rest.skip(r#","solution":"#)?.accusation()?,
        ))
    } else {
        Message::CheckAccusation(CheckAccusation::new(
            rest.skip(r#"check_accusation","id":"#)?.number()?,
            rest.skip(r#","round":"#)?.number()?,
            rest.skip(r#","accuser":"#)?.count()?,
            rest.skip(r#","accusation":"#)?.accusation()?,
            rest.skip(r#","options":"#)?.names()?,
        ))
    };
    rest.is_at_end().then_some(message)
}

impl Rest<'_> {
    fn game_start(&mut self) -> Option<GameStart> {
        let seating = Seating::new(
            self.number()?,
            self.skip(r#","seat":"#)?.count()?,
            self.skip(r#","players":"#)?.count()?,
            self.skip(r#","max_rounds":"#)?.number()?,
            self.skip(r#","timeout_ms":"#)?.or_null(Rest::number)?,
            self.skip(r#","seed":"#)?.number()?,
        );
        let deck = Deck::new(
            self.skip(r#","deck":{"person":"#)?.cards()?,
            self.skip(r#","weapon":"#)?.cards()?,
            self.skip(r#","location":"#)?.cards()?,
        );
        let hand = self.skip(r#"},"hand":"#)?.cards()?;
        let hand_sizes = self.skip(r#","hand_sizes":"#)?.list(6, Rest::count)?;
        Some(GameStart::new(seating, deck, hand, hand_sizes))
    }

    /// In the usual deck, a category or a hand has up to nine.
    fn cards(&mut self) -> Option<Vec<Name>> {
        self.list(9, Rest::name)
    }

    fn count(&mut self) -> Option<usize> {
        Some(self.number()? as usize)
    }

    fn or_null<T>(&mut self, value: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.skip("null").is_some() { Some(None) } else { value(self).map(Some) }
    }

    fn accusation(&mut self) -> Option<Accusation> {
        let accusation = Accusation::new(
            self.skip(r#"{"person":"#)?.name()?,
            self.skip(r#","weapon":"#)?.name()?,
            self.skip(r#","location":"#)?.name()?,
        );
        self.skip("}").map(|_| accusation)
    }

    fn refuter(&mut self) -> Option<Option<usize>> {
        self.skip(r#","refuter":"#)?.or_null(Rest::count)
    }

    fn correct(&mut self) -> Option<bool> {
        let is_correct = self.skip(r#","correct":"#)?.skip("true").is_some();
        (is_correct || self.skip("false").is_some()).then_some(is_correct)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_serde_or_leaves_the_line_alone() {
        let [person, weapon, location] =
            ["Zoë", "Cable", "Dean's Office"].map(|it| it.parse().unwrap());
        let named = Accusation::new(person, weapon, location);
        let deck = Deck::new(vec![person], vec![weapon, person], vec![location]);
        let start = |timeout_ms| {
            let seating = Seating::new(7, 1, 2, 42, timeout_ms, u32::MAX);
            GameStart::new(seating, deck.clone(), vec![weapon], vec![3, 4])
        };
        for message in [
            Message::GameStart(start(Some(2000))),
            Message::GameStart(start(None)),
            Message::GameEnd(GameEnd::new(vec![2, 1], vec![1], 6, named)),
            Message::MakeAccusation(Turn::new(20, 1)),
            Message::CheckAccusation(CheckAccusation::new(3, 12, 0, named, vec![person, weapon])),
            Message::Refuted(Refuted::new(1, named, Some(0), Some(weapon), false)),
            Message::Refuted(Refuted::new(1, named, None, None, true)),
            Message::OtherAccusation(OtherAccusation::new(
                9,
                2,
                named,
                Some(1),
                Some(person),
                false,
            )),
            Message::OtherAccusation(OtherAccusation::new(9, 2, named, None, None, true)),
        ] {
            let line = serde_json::to_string(&message).unwrap();
            assert_eq!(parse(&format!("{line}\n")), Some(message));
            for (place, _) in line.char_indices() {
                for extra in ["7", " ", "\"", "\\u00e9", ",\"later\":1"] {
                    let changed = format!("{}{extra}{}", &line[..place], &line[place..]);
                    let quickly = parse(&changed);
                    assert!(
                        quickly.is_none() || quickly == serde_json::from_str(&changed).ok(),
                        "{changed}"
                    );
                }
                assert_eq!(parse(&line[..place]), None);
            }
        }
    }
}
