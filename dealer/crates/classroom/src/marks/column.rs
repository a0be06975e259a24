//! Finds the column of a course site's sheet that takes the marks, and how it writes numbers.

use dealer_common::{
    Result, bad_input,
    files::Sheet,
    text::{is_digits, list, printable, suggestion},
};
use dealer_results::roster::Roster;

/// In a sheet of no known site, the titles that mean a mark.
#[rustfmt::skip]
const PLAIN_TITLES: &[&str] = &[
    "grade", "mark", "score", "total score", "points", "bewertung", "calificación", "cijfer", "nota",
    "valutazione",
];

pub struct Column {
    pub index: usize,
    pub title: String,
    /// The highest mark, if the sheet says.
    pub maximum: Option<f64>,
    has_decimal_commas: bool,
}

impl Column {
    /// The column called `wanted`, or else the only one that can take marks.
    pub fn find(sheet: &Sheet, roster: &Roster, wanted: Option<&str>) -> Result<Self> {
        let (name, titles) = (sheet.name(), sheet.row(0));
        let candidates = match wanted {
            Some(wanted) => called(&titles, wanted.trim()),
            None => for_marks(sheet, roster),
        };
        let quoted = |index: &usize| format!("`{}`", printable(titles[*index]));
        let index = match (&candidates[..], wanted) {
            ([only], _) => *only,
            ([], Some(wanted)) => {
                let advice = printable(&suggestion(wanted, titles.iter().copied()));
                return Err(bad_input!("{name} has no column `{}`; {advice}", printable(wanted)));
            }
            ([], None) => {
                let titles = printable(&list(&titles));
                return Err(bad_input!(
                    "cannot tell which column of {name} takes the marks; pass --column with one of {titles}"
                ));
            }
            (several, _) => {
                let titles = list(several.iter().map(quoted));
                return Err(bad_input!(
                    "{name} has several columns that could take the marks; pass --column with one of {titles}"
                ));
            }
        };
        if is_read_only(sheet, index) {
            return Err(bad_input!("the column {} of {name} is read only", quoted(&index)));
        }
        if is_moodle(sheet, roster) && titles.get(index + 1) == Some(&"Scale") {
            return Err(bad_input!(
                "{name} is graded on a scale of words, so Moodle would ignore numbers; set the assignment's grade type to points"
            ));
        }
        Ok(Self {
            index,
            title: printable(titles[index]),
            maximum: maximum(sheet, roster, index),
            has_decimal_commas: has_decimal_commas(sheet, index),
        })
    }

    /// A mark as this sheet writes numbers.
    pub fn write(&self, mark: f64) -> String {
        let text = mark.to_string();
        if self.has_decimal_commas { text.replace('.', ",") } else { text }
    }
}

pub fn number(cell: &str) -> Option<f64> {
    // With both signs, the first separates thousands.
    let signs = cell.find('.').zip(cell.find(','));
    let thousands = signs.map_or(' ', |(point, comma)| if point < comma { '.' } else { ',' });
    let plain = cell.replace(thousands, "").replace(',', ".");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The assignment's own name, if `title` is how a course site heads its marks.
fn assignment(title: &str) -> Option<&str> {
    let blackboard = || blackboard_assignment(title).filter(|_| !title.contains(": up to "));
    let brightspace =
        || Some(title.split_once(" Points Grade").or(title.split_once(" <Numeric"))?.0);
    let moodle = || Some(title.strip_suffix(" (Real)")?.split_once(": ")?.1);
    canvas_assignment(title).or_else(blackboard).or_else(brightspace).or_else(moodle)
}

pub fn canvas_assignment(title: &str) -> Option<&str> {
    let (name, id) = title.strip_suffix(')')?.rsplit_once(" (")?;
    (is_digits(id) && !name.starts_with("Override ")).then_some(name)
}

/// This also names a calculated column, such as a total.
pub fn blackboard_assignment(title: &str) -> Option<&str> {
    let (name, id) = title.rsplit_once('|')?;
    let name = name.rsplit_once('[').map_or(name, |(name, _)| name);
    is_digits(id).then_some(name.trim())
}

/// The names that `title` may have in Moodle's export of the gradebook, in any language. That
/// writes `Kind: Name (Display)`, and leaves out the kind of an item that was made by hand.
fn moodle_names(title: &str) -> impl Iterator<Item = &str> {
    let takes_points =
        |(_, display): &(&str, &str)| !["Percentage", "Letter", "Feedback"].contains(display);
    let whole = moodle_item(title).filter(takes_points).map(|(whole, _)| whole);
    whole.into_iter().chain(whole.and_then(|it| Some(it.split_once(": ")?.1)))
}

/// The item and the kind of display, if `title` is how Moodle's gradebook heads a grade.
pub fn moodle_item(title: &str) -> Option<(&str, &str)> {
    title.strip_suffix(')')?.rsplit_once(" (").filter(|(_, display)| !is_digits(display))
}

fn called(titles: &[&str], wanted: &str) -> Vec<usize> {
    let is_alike = |title: &str| title.to_lowercase() == wanted.to_lowercase();
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|title| title == wanted,
        &is_alike,
        &|title| assignment(title).is_some_and(is_alike),
        &|title| moodle_names(title).any(is_alike),
    ];
    let passing = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..titles.len()).filter(|&index| test(titles[index])).collect()
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

fn for_marks(sheet: &Sheet, roster: &Roster) -> Vec<usize> {
    let titles = sheet.row(0);
    let tests: [&dyn Fn(usize) -> bool; 3] = [
        &|index| moodle_maximum(sheet, roster, index).is_some(),
        &|index| assignment(titles[index]).is_some() && !is_read_only(sheet, index),
        &|index| PLAIN_TITLES.contains(&&*titles[index].to_lowercase()),
    ];
    let passing = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..titles.len()).filter(|&index| test(index)).collect()
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Moodle's rows start `Participant 123`, in the site's language.
pub fn is_moodle(sheet: &Sheet, roster: &Roster) -> bool {
    let (cell, id) = (sheet.cell(roster.rows[0], 0), &roster.students[0].id);
    is_digits(id) && cell.starts_with(char::is_alphabetic) && cell.ends_with(id)
}

/// In any language, Moodle follows the marks with a column that repeats their maximum.
fn moodle_maximum(sheet: &Sheet, roster: &Roster, index: usize) -> Option<f64> {
    let maximum = number(sheet.cell(roster.rows[0], index + 1)).filter(|it| *it > 0.0)?;
    let fits = |&row: &usize| {
        let mark = sheet.cell(row, index);
        (mark.is_empty() || number(mark).is_some())
            && number(sheet.cell(row, index + 1)) == Some(maximum)
    };
    (is_moodle(sheet, roster) && roster.rows.iter().all(fits)).then_some(maximum)
}

/// What Canvas's row `Points Possible` says. A row about posting may come before it.
pub fn points_possible(sheet: &Sheet, index: usize) -> Option<&str> {
    let row = (1..4).find(|&row| sheet.row(row).contains(&"Points Possible"))?;
    Some(sheet.cell(row, index))
}

fn is_read_only(sheet: &Sheet, index: usize) -> bool {
    points_possible(sheet, index).is_some_and(|cell| cell.contains("read only"))
}

fn maximum(sheet: &Sheet, roster: &Roster, index: usize) -> Option<f64> {
    let in_title = |label| {
        let (_, rest) = sheet.cell(0, index).split_once(label)?;
        let text = rest.split([' ', ']', '>']).next()?;
        // Blackboard writes a thousand points as `1,000`.
        match text.split_once(['.', ',']) {
            Some((start, end)) if start != "0" && end.len() == 3 && is_digits(end) => {
                number(&format!("{start}{end}"))
            }
            _ => number(text),
        }
    };
    let in_google_classroom = || {
        let row = (1..roster.rows[0]).find(|&row| sheet.cell(row, 0) == "Points")?;
        number(sheet.cell(row, index))
    };
    (points_possible(sheet, index).and_then(number))
        .or_else(|| moodle_maximum(sheet, roster, index))
        .or_else(|| ["Total Pts: ", "MaxPoints:"].into_iter().find_map(in_title))
        .or_else(in_google_classroom)
}

/// Decides by the numbers nearest to the column. If the sheet has none, semicolons as separators
/// imply decimal commas.
fn has_decimal_commas(sheet: &Sheet, index: usize) -> bool {
    let uses_comma = |cell: &str| {
        let (whole, decimals) = cell.split_once(['.', ','])?;
        // Three digits may follow a separator of thousands.
        (is_digits(whole) && is_digits(decimals) && decimals.len() != 3).then(|| cell.contains(','))
    };
    let mut columns: Vec<usize> = (0..sheet.row(0).len()).collect();
    columns.sort_by_key(|column| (*column < index, column.abs_diff(index)));
    let in_column = |column| (1..sheet.rows()).find_map(|row| uses_comma(sheet.cell(row, column)));
    columns.into_iter().find_map(in_column).unwrap_or(sheet.separator() == ';')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read_roster;

    const CANVAS: &str = "Student,ID,Section,Quiz (7),Cup (9),Current Score\n,,,Manual Posting,,\n  \
                          Points Possible,,,5.00,10.00,(read only)\nAda,11,A,,,80.50";

    fn find(text: &str, wanted: Option<&str>) -> Result<(usize, Option<f64>, String)> {
        let sheet = Sheet::parse(text.as_bytes(), "it")?;
        let column = Column::find(&sheet, &read_roster(&sheet)?, wanted)?;
        Ok((column.index, column.maximum, column.write(7.5)))
    }

    #[test]
    fn each_sites_column_is_found_with_its_maximum_and_its_decimal_sign() {
        for (text, wanted, (index, maximum, written)) in [
            (CANVAS, Some("cup"), (4, Some(10.0), "7.5")),
            ("ID,Student,Cup (9)\n,Points\u{a0}Possible,8\n11,Ada,", None, (2, Some(8.0), "7.5")),
            (&CANVAS.replace(',', ";"), Some("Quiz (7)"), (3, Some(5.0), "7.5")),
            (
                "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,Modifiable\n\
                 Participant11,Ada,a@example.org,Remis,,\"20,00\",Oui",
                None,
                (4, Some(20.0), "7,5"),
            ),
            (
                "Username\tTotal [Total Pts: up to 8] |1\tCup [Total Pts: 8 Score] |2\nada\t\t",
                None,
                (2, Some(8.0), "7.5"),
            ),
            (
                "OrgDefinedId,Cup Points Grade <Numeric MaxPoints:12>,End-of-Line Indicator\n#7,,#",
                None,
                (1, Some(12.0), "7.5"),
            ),
            ("Username,\"Cup [Total Pts: 1,000 Score] |2\"\nada,", None, (1, Some(1000.0), "7.5")),
            (
                "Name,Quiz: Cup 2 (Real),Assignment: Cup (Real),Assignment: Cup (Letter)\nAda,-,-,-",
                Some("cup"),
                (2, None, "7.5"),
            ),
            ("Name,Aufgabe: Cup (Punkte),Kurs (Punkte)\nAda,-,-", Some("Cup"), (1, None, "7.5")),
            (
                "Last Name,First Name,Email Address,Cup\nDate,,,1 May\nPoints,,,9\nLi,Bo,b@example.org,",
                Some("Cup"),
                (3, Some(9.0), "7.5"),
            ),
            ("name;Mark;Note\nAda;;", None, (1, None, "7,5")),
        ] {
            assert_eq!(find(text, wanted).unwrap(), (index, maximum, written.into()), "{text}");
        }
    }

    #[test]
    fn no_column_is_guessed() {
        for (text, wanted, expected) in [
            (CANVAS, None, "one of `Quiz (7)`, `Cup (9)`"),
            (CANVAS, Some("Cup (8)"), "did you mean `Cup (9)`?"),
            (CANVAS, Some("Current Score"), "read only"),
            ("name,Week 1\nAda,", None, "pass --column"),
        ] {
            let problem = find(text, wanted).err().unwrap().to_string();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
