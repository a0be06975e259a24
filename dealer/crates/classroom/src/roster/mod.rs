//! Reads the students from a roster, or from a course site's own sheet.

mod columns;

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
    Ok(Roster { students, rows })
}
