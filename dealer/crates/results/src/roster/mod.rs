//! Who is in a class: the students of a roster or of a course site's sheet, and whose work is whose.

mod columns;
mod matching;
#[cfg(test)]
mod tests;

use dealer_common::{Result, bad_input, files::Sheet};
pub use matching::{is_same_id, is_same_name, is_same_team};

use crate::Student;

const MAX_STUDENTS: usize = 20_000;

#[derive(Default)]
pub struct Roster {
    pub students: Vec<Student>,
    /// Each student's row in the sheet.
    pub rows: Vec<usize>,
}

impl Roster {
    pub fn of(sheet: &Sheet) -> Result<Self> {
        let name = sheet.name();
        if sheet.rows() > MAX_STUDENTS {
            return Err(bad_input!("{name} has more than {MAX_STUDENTS} rows"));
        }
        let columns = columns::Columns::of(sheet)?;
        let (rows, students): (Vec<_>, Vec<_>) =
            (1..sheet.rows()).filter_map(|row| Some((row, columns.student(sheet, row)?))).unzip();
        if students.is_empty() {
            return Err(bad_input!("{name} lists no students"));
        }
        let mut seen = std::collections::HashMap::new();
        for (student, &row) in students.iter().zip(&rows).filter(|(it, _)| !it.id.is_empty()) {
            if let Some(first) = seen.insert(student.id.to_lowercase(), row) {
                let (id, first, line) = (&student.id, sheet.line(first), sheet.line(row));
                return Err(bad_input!("{name}, line {line}: the id {id} is on line {first} too"));
            }
        }
        Ok(Self { students, rows })
    }
}
