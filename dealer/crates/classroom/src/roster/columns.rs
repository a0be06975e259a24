//! Finds the columns that say who a row is.

use dealer_common::{
    Result, bad_input,
    files::Sheet,
    text::{printable, some_of},
};

use dealer_results::{Student, roster::squeezed};

// Titles are squeezed: in lower case, without blanks, signs or accents.
const NAMES: &[&str] = &["name", "fullname", "studentname", "student"];
const FIRST_NAMES: &[&str] = &["firstname", "givenname", "vorname", "prenom", "nombre"];
const LAST_NAMES: &[&str] =
    &["lastname", "surname", "familyname", "nachname", "nom", "apellidos", "apellido"];
/// The first that a sheet has is the one in that site's download.
#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "canvasuserid", "sid", "username", "userid", "studentid", "orgdefinedid", "idnumber", "studentnumber",
    "sisuserid", "sisloginid", "login", "benutzername", "nomdutilisateur", "nombredeusuario",
];
const TEAMS: &[&str] = &["team", "teamname", "groupname"];
/// Only in Moodle's worksheet is a group surely a team. Elsewhere it may be a whole lab section.
#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa", "skupina", "ryhma",
    "группа", "グループ", "小组",
];
/// Moodle's worksheet has at least an identifier, a status, a grade, its maximum and two more.
const MOODLE_COLUMNS: usize = 6;

pub struct Columns {
    /// The whole name, or the first and the last.
    name: Vec<usize>,
    ids: Vec<usize>,
    email: Option<usize>,
    team: Option<usize>,
    /// Whether the first id is written as `Participant 123`.
    is_moodle: bool,
}

impl Columns {
    pub fn of(sheet: &Sheet) -> Result<Self> {
        let titles: Vec<String> = sheet.row(0).into_iter().map(squeezed).collect();
        let place = |name: &&str| titles.iter().position(|title| title == name);
        let find = |names: &[&str]| names.iter().find_map(place);
        let cells = |column| (1..sheet.rows()).map(move |row| sheet.cell(row, column));
        let holds_addresses = |column: &usize| {
            cells(*column).any(|cell| !cell.is_empty())
                && cells(*column).all(|it| it.is_empty() || it.contains('@') && !it.contains(' '))
        };
        let email = find(&["email", "emailaddress"]).or((0..titles.len()).find(holds_addresses));
        let parts = find(FIRST_NAMES).zip(find(LAST_NAMES).or(find(&["name"])));
        let mut name = parts.map_or(Vec::from_iter(find(NAMES)), |(first, last)| vec![first, last]);
        let mut ids: Vec<usize> = IDS.iter().filter_map(place).collect();

        // Moodle's titles are in the site's language, so its sheet is known by its first column.
        let word = participant(sheet.cell(1, 0)).map(|(word, _)| word);
        let is_moodle = (titles.len() >= MOODLE_COLUMNS || place(&"identifier") == Some(0))
            && !name.contains(&0)
            && word.is_some()
            && cells(0).all(|cell| participant(cell).map(|(word, _)| word) == word);
        if is_moodle {
            ids.retain(|&column| column != 0);
            ids.insert(0, 0);
            // With blind marking there are neither names nor addresses.
            if name.is_empty() && email.is_some_and(|column| column > 1) {
                name.push(1);
            }
        }
        if name.is_empty() && ids.is_empty() {
            return Err(bad_input!(
                "{} has no column `name` or `id`; its first row must hold the titles, but has {}",
                sheet.name(),
                printable(&some_of(&sheet.row(0)))
            ));
        }
        let team = find(TEAMS).or(find(GROUPS).filter(|_| is_moodle));
        Ok(Self { name, ids, email, team, is_moodle })
    }

    /// `None` for a row that is nobody, such as Canvas's `Points Possible`.
    pub fn student(&self, sheet: &Sheet, row: usize) -> Option<Student> {
        let cell = |column: &usize| printable(sheet.cell(row, *column));
        let name = self.name.iter().map(cell).collect::<Vec<_>>().join(" ").trim().to_owned();
        // Brightspace writes `#` before an id, so that Excel keeps it as text.
        let mut ids: Vec<String> =
            self.ids.iter().map(|it| cell(it).trim_start_matches('#').to_owned()).collect();
        if self.is_moodle {
            ids[0] = participant(&ids[0])?.1.to_owned();
        }
        ids.retain(|id| !id.is_empty());
        let is_canvas = sheet.row(0).contains(&"Section") && sheet.row(0).contains(&"ID");
        if ids.is_empty() && (is_canvas || matches!(&*squeezed(&name), "" | "pointspossible")) {
            return None;
        }
        let id = if ids.is_empty() { String::new() } else { ids.remove(0) };
        let team = self.team.as_ref().map(cell).filter(|team| !is_no_team(team));
        Some(Student {
            name: if name.is_empty() { id.clone() } else { name },
            id,
            other_ids: ids,
            email: self.email.as_ref().map(cell).unwrap_or_default(),
            team: team.unwrap_or_default(),
            uploads: Vec::new(),
        })
    }
}

/// The word and the number of `Participant 123`, or of `Teilnehmer/in123`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.chars().count() >= 3 && (word.len() >= 6 || word.ends_with(' '));
    (is_word && word.len() < cell.len()).then(|| (word, &cell[word.len()..]))
}

/// What people write for a student who works alone, who must not share a mark with the others.
fn is_no_team(team: &str) -> bool {
    let words = ["", "none", "na", "no", "noteam", "nogroup", "solo", "individual", "alone"];
    words.contains(&&*squeezed(team))
}
