//! Reads the commonest messages without serde.

use dealer_protocol::{
    Turn,
    deduction::{Accusation, CheckAccusation, Message, OtherAccusation, Refuted},
};

use crate::line::Rest;

pub(super) fn parse(line: &str) -> Option<Message> {
    let mut rest = Rest(line.strip_prefix(r#"{"type":""#)?);
    let message = if rest.skip(r#"other_accusation","round":"#).is_some() {
        Message::OtherAccusation(OtherAccusation::new(
            rest.number()?,
            rest.skip(r#","accuser":"#)?.number()? as usize,
            rest.accusation()?,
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
            rest.accusation()?,
            rest.refuter()?,
            rest.skip(r#","card":"#)?.or_null(Rest::name)?,
            rest.correct()?,
        ))
    } else if rest.skip(r#"make_accusation","id":"#).is_some() {
        Message::MakeAccusation(Turn::new(rest.number()?, rest.skip(r#","round":"#)?.number()?))
    } else {
        Message::CheckAccusation(CheckAccusation::new(
            rest.skip(r#"check_accusation","id":"#)?.number()?,
            rest.skip(r#","round":"#)?.number()?,
            rest.skip(r#","accuser":"#)?.number()? as usize,
            rest.accusation()?,
            rest.skip(r#","options":"#)?.names()?,
        ))
    };
    rest.is_at_end().then_some(message)
}

impl Rest<'_> {
    fn or_null<T>(&mut self, value: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.skip("null").is_some() { Some(None) } else { value(self).map(Some) }
    }

    fn accusation(&mut self) -> Option<Accusation> {
        let accusation = Accusation::new(
            self.skip(r#","accusation":{"person":"#)?.name()?,
            self.skip(r#","weapon":"#)?.name()?,
            self.skip(r#","location":"#)?.name()?,
        );
        self.skip("}").map(|_| accusation)
    }

    fn refuter(&mut self) -> Option<Option<usize>> {
        self.skip(r#","refuter":"#)?.or_null(|rest| Some(rest.number()? as usize))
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
        for message in [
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
