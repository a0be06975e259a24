//! Moodle uses `Ada Byron_123_assignsubmission_file_` as a folder's name, or as the start of a
//! file's name.
//!
//! Newer versions drop the folder's last underscore, and give a group's files once, under its name.
//! Older ones give them once for each member, as `Team 1-Ada Byron_123_…`.

use std::collections::BTreeMap;

use dealer_common::text::is_digits;
use dealer_results::roster::squeezed;

use super::{ContentHash, Item, Label};

pub fn read(items: &[Item], hash: ContentHash) -> Vec<Option<Label>> {
    let mut labels: Vec<_> = items.iter().map(|item| label(&item.name)).collect();
    let teams = teams(items, &labels, hash);
    for label in labels.iter_mut().flatten() {
        let student = &mut label.students[0];
        if let Some(team) = teams.get(&student.name) {
            student.name = student.name[team.len() + 1..].trim().to_owned();
            label.team = team.trim().to_owned();
        }
    }
    labels
}

pub fn is_folder(name: &str) -> bool {
    label(name).is_some()
}

/// Whether an upload is the one that newer versions give for a whole group, under its name.
pub fn is_of_group(upload: &str, team: &str) -> bool {
    label(upload)
        .is_some_and(|it| !team.is_empty() && squeezed(&it.students[0].name) == squeezed(team))
}

fn label(name: &str) -> Option<Label> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let numbered = who.rsplit_once('_').filter(|(_, id)| is_digits(id));
    let (student, id) = numbered.unwrap_or((who, ""));
    let file = match rest.split_once('_').unwrap_or((rest, "")) {
        ("file", file) => file,
        _ => rest,
    };
    let student = Some(student.trim_matches(['_', ' '])).filter(|name| !name.is_empty());
    Some(Label::new(student.unwrap_or(who), id, file))
}

/// Finds the team prefix of each name, as in `Team 1-Ada Byron`. Names may contain hyphens too, so
/// the team is the shortest prefix for which all students have the same files.
fn teams(items: &[Item], labels: &[Option<Label>], hash: ContentHash) -> BTreeMap<String, String> {
    let labelled = || items.iter().zip(labels).filter_map(|(item, it)| Some((item, it.as_ref()?)));
    let mut work: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    for (item, label) in labelled() {
        let (name, id) = (&label.students[0].name, &label.students[0].id);
        if starts(name).next().is_some() {
            work.entry((name, id)).or_default().push(hash(item));
        }
    }
    let work = Vec::from_iter(work);
    let members = |team: &str| {
        let start = format!("{team}-");
        let first = work.partition_point(|((name, _), _)| *name < &*start);
        let those = work[first..].iter().take_while(move |((name, _), _)| name.starts_with(&start));
        those.map(|(_, files)| files)
    };
    let team_of = |&((name, _), ref files): &((&str, &str), Vec<String>)| {
        let team = starts(name).find(|team| members(team).all(|other| other == files))?;
        Some((name.to_owned(), team.to_owned()))
    };
    let mut teams: BTreeMap<String, String> = work.iter().filter_map(team_of).collect();
    let is_numbered = |team: &String| team.contains(|letter: char| letter.is_ascii_digit());
    let all_have_one = labelled().all(|(_, label)| teams.contains_key(&label.students[0].name));
    if !(all_have_one && teams.values().any(|it| is_numbered(it) || members(it).count() > 1)) {
        // Require a digit in the team's name, so that Jean-Luc and Jean-Paul do not become a team
        // called Jean when their files are the same.
        teams.retain(|_, team| is_numbered(team) && members(team).count() > 1);
    }
    teams
}

/// Returns each prefix of `name` that ends before a hyphen and could be a team's name.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices('-').map(|(end, _)| end).filter(|&end| {
        let next = name[end + 1..].split('-').next().unwrap_or_default().trim();
        end > 0 && next.starts_with(char::is_alphabetic) && (next.len() > 1 || name.ends_with(next))
    });
    ends.map(|end| &name[..end])
}

#[cfg(test)]
mod tests {
    use super::{super::parts, Item, Label};

    fn read(items: &[Item]) -> Vec<Option<Label>> {
        super::read(items, |_| String::new())
    }

    #[test]
    fn names_come_apart() {
        let (names, expected): (Vec<_>, Vec<_>) = [
            ("Ada Byron_12_assignsubmission_file_", "Ada Byron|12|"),
            ("Mary-Ann Lee_13_assignsubmission_file", "Mary-Ann Lee|13|"),
            ("Mary-Jo Lee_14_assignsubmission_file", "Mary-Jo Lee|14|"),
            ("Ada_12_assignsubmission_file_my_bot.py", "Ada|12|my_bot.py"),
            ("Ada_12_assignsubmission_onlinetext", "Ada|12|onlinetext"),
            ("Ada_12_bot.py", ""),
        ]
        .into_iter()
        .unzip();
        assert_eq!(parts(read, &names), expected);
    }

    #[test]
    fn a_group_and_a_member_may_both_have_hyphens() {
        let names =
            ["Team-1-Mary-Ann Lee_1_assignsubmission_file_", "Team-2-Bo_2_assignsubmission_file_"];
        assert_eq!(parts(read, &names), ["Mary-Ann Lee|1|", "Bo|2|"]);
    }
}
