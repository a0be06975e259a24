//! Whose mark has moved since the last grading.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use dealer_common::{
    Monitor, Result, bad_input,
    csv::escape_formula,
    files::Sheet,
    text::{count, table},
};

use super::{Mark, column::number};

/// A row of an earlier `marks.csv`.
struct Earlier {
    name: String,
    id: String,
    entrant: String,
    mark: String,
}

/// Lists the students whose mark differs from that in `path`, an earlier `marks.csv`.
pub fn since(path: &Path, marks: &[Mark], monitor: &Monitor) -> Result<String> {
    let earlier = read(path, monitor)?;
    let now: Vec<[String; 3]> = (marks.iter())
        .map(|it| [&it.student.name, &it.student.id, &it.entrant].map(|it| escape_formula(it)))
        .collect();
    let before = earlier.iter().map(|it| [&it.name, &it.id, &it.entrant].map(String::clone));
    let matches = match_rows(&Vec::from_iter(before), &now);
    let (mut rows, namesakes) = (Vec::new(), super::namesakes(marks));
    let shown = |mark: &str| if mark.is_empty() { "none".to_owned() } else { mark.to_owned() };
    for (Mark { student, mark, .. }, matched) in marks.iter().zip(&matches) {
        let was = matched.first().map_or("", |&row| &earlier[row].mark);
        if number(was) != *mark || (mark.is_none() && !was.is_empty()) {
            let now = mark.map(|it| it.to_string()).unwrap_or_default();
            rows.push(vec![namesakes.label(student), shown(was), shown(&now)]);
        }
    }
    let matched: HashSet<usize> = matches.into_iter().flatten().collect();
    for (_, gone) in earlier.iter().enumerate().filter(|(row, _)| !matched.contains(row)) {
        if !gone.mark.is_empty() {
            rows.push(vec![gone.name.clone(), gone.mark.clone(), shown("")]);
        }
    }
    let path = path.display();
    Ok(match rows.len() {
        0 => format!("\nNo mark has moved since {path}.\n"),
        moved => format!(
            "\n{} moved since {path}:\n{}",
            count(moved, "mark"),
            table(&["Student", ">Was", ">Now"], rows)
        ),
    })
}

/// For each row of `now`, the rows of `before` that it stands for. A row has a name, an id and an entrant.
fn match_rows(before: &[[String; 3]], now: &[[String; 3]]) -> Vec<Vec<usize>> {
    // What a student is known by from one grading to the next, the surest first. A sheet can change
    // both the name and the id that `marks.csv` shows.
    const KEYS: [&[usize]; 6] = [&[0, 1, 2], &[1, 2], &[0, 1], &[0, 2], &[1], &[0]];
    let (mut matches, mut is_taken) = (vec![Vec::new(); now.len()], vec![false; before.len()]);
    for columns in KEYS {
        let key = |row: &[String; 3]| {
            let key = Vec::from_iter(columns.iter().map(|&column| row[column].clone()));
            (columns.len() == 3 || !key.contains(&String::new())).then_some(key)
        };
        let free = before.iter().enumerate().filter(|(index, _)| !is_taken[*index]);
        let mut free: HashMap<_, _> =
            free.filter_map(|(index, row)| Some((key(row)?, index))).collect();
        for (row, matched) in now.iter().zip(&mut matches).filter(|(_, it)| it.is_empty()) {
            matched.extend(key(row).and_then(|key| free.remove(&key)));
            matched.iter().for_each(|&index| is_taken[index] = true);
        }
    }
    // Without a sheet, a team may have one row under its own name, which stands for all its members.
    let rows_of = |all: &[[String; 3]], entrant: &str| {
        Vec::from_iter((0..all.len()).filter(|&index| all[index][2] == entrant))
    };
    for ([.., entrant], matched) in now.iter().zip(&mut matches) {
        if matched.is_empty() && !entrant.is_empty() {
            let earlier = rows_of(before, entrant);
            let is_one_row = earlier.len() == 1 || rows_of(now, entrant).len() == 1;
            if is_one_row && earlier.iter().all(|&index| !is_taken[index]) {
                *matched = earlier;
            }
        }
    }
    matches
}

fn read(path: &Path, monitor: &Monitor) -> Result<Vec<Earlier>> {
    let sheet = Sheet::read(path, monitor)?;
    let column = |title: &str| {
        let found = sheet.row(0).iter().position(|it| *it == title);
        found.ok_or_else(|| bad_input!("{} has no column `{title}`", path.display()))
    };
    let columns = [column("name")?, column("id")?, column("entrant")?, column("mark")?];
    let row = |row| {
        let [name, id, entrant, mark] = columns.map(|column| sheet.cell(row, column).to_owned());
        Earlier { name, id, entrant, mark }
    };
    Ok((1..sheet.rows()).map(row).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(before: &str, now: &str) -> Vec<Vec<usize>> {
        let row = |row: &str| Vec::from_iter(row.split(',').map(str::to_owned)).try_into().unwrap();
        let [before, now] = [before, now].map(|rows| Vec::from_iter(rows.split(' ').map(row)));
        match_rows(&before, &now)
    }

    #[test]
    fn nobody_inherits_a_team_mates_row() {
        assert_eq!(matches("ada,1,red bo,2,red", "ada,1,red fay,6,red"), [vec![0], vec![]]);
        assert_eq!(matches("ada,1,red", "ada,1,red fay,6,red"), [vec![0], vec![]]);
        assert_eq!(matches("ada,,red eve,,", "ada,,red eve,,red"), [[0], [1]]);
    }

    #[test]
    fn a_sheet_may_rename_a_student_or_list_a_teams_members() {
        assert_eq!(matches("ab,,ab bo,2,b", "Ada,1,ab Bo,2,b"), [[0], [1]]);
        assert_eq!(matches("red,,red", "ada,1,red bo,2,red"), [[0], [0]]);
        assert_eq!(matches("ada,1,red bo,2,red", "red,,red"), [[0, 1]]);
    }
}
