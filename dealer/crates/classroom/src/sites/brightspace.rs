//! Brightspace names each upload like `397063-2557369 - Ada Byron - Sep 24, 2026 926 PM`. The
//! numbers are the ids of the user and the assignment.
//!
//! The upload is either a folder of that name, or a file whose name goes on with ` - FILE`. A
//! group's name comes before the name of the member who uploaded.

use dealer_common::text::is_digits;

use super::{Item, Label};

/// How each month starts in English, French, Spanish, Portuguese, Dutch and German.
#[rustfmt::skip]
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"], &["feb", "fév", "fev"], &["mar", "maa", "mrt", "mär"], &["apr", "avr", "abr"],
    &["may", "mai", "mei"], &["jun", "juin"], &["jul", "juil"], &["aug", "aoû", "ago"],
    &["sep", "set"], &["oct", "okt", "out"], &["nov"], &["dec", "déc", "dic", "dez"],
];

pub fn read(items: &[Item]) -> Vec<Option<Label>> {
    items.iter().map(|item| label(&item.name)).collect()
}

fn label(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, _) = parts[0].split_once('-').filter(|(a, b)| is_digits(a) && is_digits(b))?;
    let date = (2..parts.len()).find(|&place| numbers(parts[place]).len() >= 3)?;
    let (time, file) = (minute(parts[date]), parts[date + 1..].join(" - "));
    let label = match &parts[1..date] {
        [team @ .., member] if !team.is_empty() => {
            Label { team: team.join(" - "), ..Label::new(member.trim(), "", &file) }
        }
        _ => Label::new(parts[1].trim(), id, &file),
    };
    // If the date cannot be parsed, its digits still distinguish one upload from another.
    let attempt = time.or_else(|| numbers(parts[date]).concat().parse().ok()).unwrap_or(0);
    Some(Label { attempt, is_undated: time.is_none(), ..label })
}

fn numbers(date: &str) -> Vec<&str> {
    date.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty()).collect()
}

/// Parses a date into the number YYYYMMDDhhmm. The order of its parts depends on the user's
/// settings.
fn minute(date: &str) -> Option<u64> {
    let lower = date.to_lowercase().replace('.', "");
    let words: Vec<&str> = lower.split(|letter: char| !letter.is_alphabetic()).collect();
    let is_named =
        |starts: &&[&str]| words.iter().any(|it| starts.iter().any(|s| it.starts_with(s)));
    let named = MONTHS.iter().position(is_named).map(|month| (month + 1).to_string());
    let numbers = numbers(date);
    let (year, month, day, time) = match (&named, &numbers[..]) {
        (Some(month), [day, year, time @ ..]) if year.len() == 4 => (year, &**month, day, time),
        (Some(month), [year, day, time @ ..]) => (year, &**month, day, time),
        (None, [year, month, day, time @ ..]) if year.len() == 4 => (year, *month, day, time),
        _ => return None,
    };
    let [year, month, day, time] = [*year, month, *day, &time.concat()]
        .map(|number| number.parse::<u16>().ok().map(u64::from));
    let time = match (words.contains(&"am"), words.contains(&"pm")) {
        (_, true) => time? % 1200 + 1200,
        (true, _) => time? % 1200,
        _ => time?,
    };
    Some(((year? * 100 + month?) * 100 + day?) * 10_000 + time)
}

#[cfg(test)]
mod tests {
    use super::{super::parts, *};

    #[test]
    fn names_come_apart() {
        let names = [
            "39-25 - Mary-Ann Lee - Sep 24, 2026 926 PM",
            "39-25 - Bo - Sep 24, 2026 926 PM - bot - Copy.py",
            "7-25 - Group 1 - Bo - Sep 24, 2026 926 PM",
            "1-2 - notes.txt",
        ];
        assert_eq!(parts(read, &names), ["Mary-Ann Lee|39|", "Bo|39|bot - Copy.py", "Bo||", ""]);
    }

    #[test]
    fn dates_are_put_in_order() {
        let dates = [
            "Sep 9, 2026 1205 AM",
            "Sep 9, 2026 926 AM",
            "9 September 2026 1201 PM",
            "9 sept. 2026 13 h 05",
            "Sep 9, 2026 9_26 p.m.",
            "2026-09-10 0800",
            "Oct 1, 2026 100 AM",
            "Jan 1, 2027 100 AM",
        ];
        assert!(dates.map(|date| minute(date).unwrap()).is_sorted_by(|a, b| a < b));
    }
}
