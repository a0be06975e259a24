//! Reads the students from a roster, or from a course site's own sheet.

mod columns;
mod team_column;

#[cfg(test)]
mod tests;

use dealer_common::{Result, bad_input, files::Sheet};

use dealer_results::roster::Roster;

const MAX_STUDENTS: usize = 20_000;

pub fn read_roster(sheet: &Sheet) -> Result<Roster> {
    let name = sheet.name();
    if sheet.rows() > MAX_STUDENTS {
        return Err(bad_input!("{name} has more than {MAX_STUDENTS} rows"));
    }
    let columns = columns::Columns::of(sheet)?;
    let (mut rows, mut students) = (Vec::new(), Vec::new());
    for row in 1..sheet.rows() {
        if let Some(student) = columns.student(sheet, row)? {
            rows.push(row);
            students.push(student);
        }
    }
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
    Ok(Roster { students, rows })
}

/// The columns that hold names and ids.
pub(crate) fn identifying_columns(sheet: &Sheet) -> Result<Vec<usize>> {
    Ok(columns::Columns::of(sheet)?.identifying())
}
