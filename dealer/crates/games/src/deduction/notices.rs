//! The notices that end a round. They are most of the traffic, so they are encoded by hand: serde
//! would scan for characters to escape, which no name has.

use dealer_protocol::{Name, deduction::Accusation};

pub struct RoundEnd {
    pub round: u32,
    pub accuser: usize,
    pub accusation: Accusation,
    pub refuter: Option<usize>,
    pub card: Option<Name>,
    pub correct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Accuser,
    Refuter,
    Bystander,
}

impl RoundEnd {
    /// Adds `refuted` for the accuser, and `other_accusation` for the rest.
    pub fn write(&self, reader: Reader, line: &mut Vec<u8>) {
        let mut put =
            |parts: &[&str]| parts.iter().for_each(|part| line.extend_from_slice(part.as_bytes()));
        let [mut round, mut seat] = [itoa::Buffer::new(); 2];
        let round = round.format(self.round);
        if reader == Reader::Accuser {
            put(&[r#"{"type":"refuted","round":"#, round]);
        } else {
            put(&[
                r#"{"type":"other_accusation","round":"#,
                round,
                r#","accuser":"#,
                seat.format(self.accuser),
            ]);
        }
        let Accusation { person, weapon, location, .. } = &self.accusation;
        put(&[
            r#","accusation":{"person":""#,
            person,
            r#"","weapon":""#,
            weapon,
            r#"","location":""#,
            location,
        ]);
        put(&[r#""},"refuter":"#, self.refuter.map_or("null", |refuter| seat.format(refuter))]);
        match (reader, &self.card) {
            (Reader::Accuser | Reader::Refuter, Some(card)) => put(&[r#","card":""#, card, "\""]),
            (Reader::Accuser, None) => put(&[r#","card":null"#]),
            _ => {}
        }
        put(&[if self.correct { ",\"correct\":true}\n" } else { ",\"correct\":false}\n" }]);
    }
}

#[cfg(test)]
mod tests {
    use dealer_protocol::deduction::{Message, OtherAccusation, Refuted};

    use super::*;
    use dealer_common::json::write_line;

    #[test]
    fn the_bytes_are_those_of_the_protocol_crate() {
        let accusation: Accusation =
            ["Zoë", "Cable", "Dean's Office"].map(|it| it.parse().unwrap()).into();
        for (refuter, card, correct) in
            [(Some(10), Some(accusation.person), false), (None, None, true)]
        {
            let end = RoundEnd { round: 12, accuser: 3, accusation, refuter, card, correct };
            let other = |card| {
                Message::OtherAccusation(OtherAccusation::new(
                    12, 3, accusation, refuter, card, correct,
                ))
            };
            let own = Message::Refuted(Refuted::new(12, accusation, refuter, card, correct));
            for (reader, message) in [
                (Reader::Accuser, own),
                (Reader::Refuter, other(card)),
                (Reader::Bystander, other(None)),
            ] {
                let (mut by_hand, mut by_serde) = (Vec::new(), Vec::new());
                end.write(reader, &mut by_hand);
                write_line(&mut by_serde, &message);
                assert_eq!(String::from_utf8(by_hand), String::from_utf8(by_serde));
            }
        }
    }
}
