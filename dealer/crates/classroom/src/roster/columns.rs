//! Finds the columns that say who a row is.

use dealer_common::{
    Result, bad_input,
    files::Sheet,
    text::{printable, some_of},
};

use dealer_results::{Student, roster::squeezed};

use super::team_column::{self, is_no_team};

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
/// What Google Classroom puts in place of a name in the rows about the assignments.
#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    "date", "points", "datum", "punkte", "punten", "fecha", "puntos", "data", "pontos",
    "punti",
];
/// Those rows come directly after the titles.
const LAST_HEADING_ROW: usize = 3;
/// The account behind Canvas's Student View.
const TEST_STUDENT: &[&str] = &["studenttest", "teststudent"];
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
    /// In a Canvas export, the column `ID`, which only the rows about the assignments leave empty.
    canvas_id: Option<usize>,
    /// Canvas's column `SIS User ID`.
    sis_id: Option<usize>,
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
        let team = team_column::find(sheet, is_moodle)?;
        let is_canvas = find(&["student", "lastname"]) == Some(0) && place(&"section").is_some();
        let (canvas_id, sis_id) = (place(&"id").filter(|_| is_canvas), place(&"sisuserid"));
        Ok(Self { name, ids, email, team, is_moodle, canvas_id, sis_id })
    }

    /// The columns of names and ids.
    pub fn identifying(self) -> Vec<usize> {
        [self.name, self.ids].concat()
    }

    /// `None` for a row that is nobody, such as Canvas's `Points Possible`.
    pub fn student(&self, sheet: &Sheet, row: usize) -> Result<Option<Student>> {
        let cell = |column: &usize| printable(sheet.cell(row, *column));
        let name = self.name.iter().map(cell).collect::<Vec<_>>().join(" ").trim().to_owned();
        // Brightspace writes `#` before an id, so that Excel keeps it as text.
        let mut ids: Vec<String> =
            self.ids.iter().map(|it| cell(it).trim_start_matches('#').to_owned()).collect();
        if self.is_moodle {
            ids[0] = participant(&ids[0]).unwrap_or_default().1.to_owned();
        }
        ids.retain(|id| !id.is_empty());
        let email = self.email.as_ref().map(cell).unwrap_or_default();
        if self.is_nobody(sheet, row, &name, ids.is_empty() && email.is_empty()) {
            return Ok(None);
        }
        let id = if ids.is_empty() { String::new() } else { ids.remove(0) };
        let name = [&name, &id, &email].into_iter().find(|it| !it.is_empty()).ok_or_else(|| {
            let cells: Vec<&str> = sheet.row(row).into_iter().filter(|it| !it.is_empty()).collect();
            bad_input!(
                "{}, line {}: this row ({}) has no name, id or email; fill one in, or delete the row",
                sheet.name(),
                sheet.line(row),
                printable(&some_of(&cells))
            )
        })?;
        let team = self.team.as_ref().map(cell).filter(|team| !is_no_team(team));
        Ok(Some(Student {
            name: name.clone(),
            id,
            other_ids: ids,
            email,
            team: team.unwrap_or_default(),
            uploads: Vec::new(),
        }))
    }

    /// Whether a site wrote this row for something other than a student.
    fn is_nobody(&self, sheet: &Sheet, row: usize, name: &str, lacks_ids: bool) -> bool {
        let is_empty = |column: usize| sheet.cell(row, column).is_empty();
        let name = squeezed(name);
        // Canvas's own headings are in the course's language, and come before the first id.
        let is_canvas_heading = self.canvas_id.is_some_and(|id| {
            let has_id = |row| !sheet.cell(row, id).is_empty();
            row <= 2 && !(1..=row).any(has_id) && sheet.row(0).iter().any(|it| it.ends_with(')'))
        });
        let is_heading = name == "pointspossible"
            || is_canvas_heading
            || row <= LAST_HEADING_ROW && HEADINGS.contains(&&*name);
        // In another language, the test student is known by coming last, with no SIS id and a hash
        // for its login.
        let is_hash =
            |cell: &&str| cell.len() == 40 && cell.bytes().all(|it| it.is_ascii_hexdigit());
        let is_test_student = || {
            TEST_STUDENT.contains(&&*name)
                || self.sis_id.is_some_and(is_empty)
                    && sheet.row(row).iter().any(is_hash)
                    && row + 1 == sheet.rows()
        };
        lacks_ids && is_heading || self.canvas_id.is_some() && is_test_student()
    }
}

/// The word and the number of `Participant 123`, or of `Teilnehmer/in123`.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.chars().count() >= 3 && (word.len() >= 6 || word.ends_with(' '));
    (is_word && word.len() < cell.len()).then(|| (word, &cell[word.len()..]))
}
