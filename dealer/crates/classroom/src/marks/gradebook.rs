//! Fills in a course site's own sheet.

use std::path::Path;

use dealer_common::{Monitor, Result, bad_input, files::Sheet};
use dealer_results::roster::Roster;

use super::{
    assignment::Mark,
    column::{Column, is_moodle, number},
    import,
    warnings::Warnings,
};
use crate::read_roster;

/// Canvas's mark for a student who is excused.
const EXCUSED: &str = "EX";

pub struct Gradebook {
    sheet: Sheet,
    pub roster: Roster,
    pub column: Column,
}

impl Gradebook {
    pub fn read(path: &Path, column: Option<&str>, monitor: &Monitor) -> Result<Self> {
        let sheet = Sheet::read(path, monitor)?;
        let roster = read_roster(&sheet)?;
        let column = Column::find(&sheet, &roster, column)?;
        Ok(Self { sheet, roster, column })
    }

    pub fn is_moodle_worksheet(&self) -> bool {
        is_moodle(&self.sheet, &self.roster)
    }

    /// Gives the file to upload, and the number of marks in it. It changes nothing for a student
    /// without a mark.
    pub fn fill(&mut self, marks: &[Mark], warnings: &mut Warnings) -> Result<(Vec<u8>, usize)> {
        let (Self { sheet, roster, column }, mut filled) = (self, Vec::new());
        for Mark { student, mark, place, is_doubled, .. } in marks {
            let Some(row) = place.map(|place| roster.rows[place]) else { continue };
            let (old, name) = (sheet.cell(row, column.index).to_owned(), &student.name);
            let new = mark.filter(|_| !is_doubled && !old.eq_ignore_ascii_case(EXCUSED));
            let Some(new) = new else {
                // Moodle's gradebook writes `-` where there is no mark.
                if !matches!(&*old, "" | "-") {
                    warnings.add("the sheet keeps what it had for", format!("{name} ({old})"));
                }
                continue;
            };
            if number(&old).is_some_and(|old| old != new) {
                warnings.add("a mark on the sheet is replaced for", format!("{name} (was {old})"));
            }
            if column.maximum.is_some_and(|maximum| new > maximum) {
                warnings.add("the mark is above the sheet's maximum for", name);
            }
            sheet.set(row, column.index, &column.write(new));
            filled.push(row);
        }
        if !read_roster(sheet).is_ok_and(|now| now.students == roster.students) {
            return Err(bad_input!(
                "the column `{}` says who a row is; choose another",
                column.title
            ));
        }
        Ok((import::file(sheet, roster, column.index, &filled)?, filled.len()))
    }
}
