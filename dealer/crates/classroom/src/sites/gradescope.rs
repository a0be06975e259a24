//! Gradescope has a folder `submission_N` for each submission, and an index that names its
//! students.
//!
//! The index is YAML as Ruby writes it. Only a few lines of it matter, and the rest can be a huge
//! history of autograder output, so it is read line by line.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader},
};

use dealer_common::files::decode;
use dealer_process::files::open_regular;
use dealer_results::Student;

use super::{Item, Label};

pub const INDEX: &str = "submission_metadata.yml";

pub fn read(items: &[Item]) -> Vec<Option<Label>> {
    let index = items.iter().find(|item| item.name == INDEX);
    let index = index.and_then(|index| open_regular(&index.path).ok());
    let mut submitters = index.map(|file| submitters(BufReader::new(file))).unwrap_or_default();
    let label = |item: &Item| {
        let mut students = submitters.remove(&item.name).filter(|all| !all.is_empty())?;
        for student in &mut students {
            if student.name.is_empty() {
                let name = student.ids().next().unwrap_or(&item.name).to_owned();
                student.name = name;
            }
        }
        // Gradescope lists a team in the order of joining. Sort it, so that the team's name is the
        // same in every submission.
        students.sort_by(|a, b| a.name.cmp(&b.name));
        let names: Vec<&str> = students.iter().map(|student| &*student.name).collect();
        let team = if names.len() > 1 { names.join(" + ") } else { String::new() };
        let attempt = item.name.rsplit('_').next().and_then(|it| it.parse().ok()).unwrap_or(0);
        let file = if item.path.is_dir() { "" } else { &item.name };
        Some(Label { students, team, attempt, ..Label::new("", "", file) })
    };
    items.iter().map(label).collect()
}

fn submitters(index: impl BufRead) -> HashMap<String, Vec<Student>> {
    let mut all: HashMap<String, Vec<Student>> = HashMap::new();
    // `own_indent` is the indent of the submission's own keys. Its history repeats those keys at a
    // deeper indent, and must be skipped.
    let (mut submission, mut own_indent, mut is_listing) = (String::new(), None, false);
    for line in index.split(b'\n').map_while(Result::ok) {
        let line = decode(&line);
        let (text, indent) = (line.trim(), line.len() - line.trim_start().len());
        if text.is_empty() {
            continue;
        }
        if indent == 0 {
            (submission, own_indent, is_listing) =
                (scalar(text.trim_end_matches(':')), None, false);
        } else if indent == *own_indent.get_or_insert(indent) && !text.starts_with('-') {
            is_listing = text.starts_with(":submitters:");
        } else if is_listing {
            let students = all.entry(submission.clone()).or_default();
            students.extend(text.starts_with('-').then(Student::default));
            let field = text.trim_start_matches(['-', ' ', ':']).split_once(':');
            match (students.last_mut(), field) {
                (Some(student), Some(("name", value))) => student.name = scalar(value),
                (Some(student), Some(("sid", value))) => student.id = scalar(value),
                (Some(student), Some(("email", value))) => student.email = scalar(value),
                _ => {}
            }
        }
    }
    all
}

/// A YAML value on one line, without its quotes.
fn scalar(value: &str) -> String {
    let value = value.trim();
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('\''), inside('"')) {
        (Some(text), _) => text.replace("''", "'"),
        // YAML has a few escapes that JSON lacks. A name that uses one is left as it is written.
        (_, Some(text)) => {
            serde_json::from_str(&value.replace("\\x", "\\u00")).unwrap_or(text.into())
        }
        _ if matches!(value, "~" | "null") => String::new(),
        _ => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_submissions_own_submitters_count() {
        let index = r#"---
submission_1:
  :submitters:
  - :name: 'Ada O''Hara'
    :sid: '007'
  - :email: jose@example.org
    :name: "Jos\xE9"
    :sid:
  :results:
    output: |-
      :submitters:
      - :name: Printed
  :history:
  - :submitters:
    - :name: Earlier
"#;
        let jose = Student { email: "jose@example.org".into(), ..Student::new("José", "") };
        assert_eq!(
            submitters(index.as_bytes())["submission_1"],
            [Student::new("Ada O'Hara", "007"), jose]
        );
    }
}
