//! Finds which of the people that a ladder knows each row of a new roster is.

use std::collections::{HashMap, HashSet};

use dealer_common::{Result, bad_input};

use super::{Interview, Question};
use crate::{
    HandIn, Site, Student,
    ladder::people::Person,
    roster::{Roster, is_same_name, plain_id, spellings, squeezed},
};

/// Two names that are at least this similar, from 0 to 1, are one name with a typing mistake.
const MIN_SIMILARITY: f64 = 0.75;

/// Who one row is. The numbers are places in the list of people.
#[derive(Clone, Default)]
pub struct Identity {
    /// `None` for a student who is new.
    pub person: Option<usize>,
    /// People from downloads who turn out to be this student too, or are only their team's name.
    /// They give up their bots, and are forgotten.
    pub merged: Vec<usize>,
}

/// The people who have been on a roster, by the keys that each of them has.
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn new(people: &[Person], keys: impl Fn(&Student) -> Vec<String>) -> Self {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, person) in people.iter().enumerate() {
            for key in person.listed.iter().flat_map(&keys) {
                index.entry(key).or_default().push(place);
            }
        }
        Self(index)
    }

    /// Those who have any of the keys, in order and once each.
    fn find(&self, keys: Vec<String>) -> Vec<usize> {
        let mut found: Vec<usize> =
            keys.iter().filter_map(|key| self.0.get(key)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn ids(student: &Student) -> Vec<String> {
    student.ids().map(plain_id).collect()
}

fn names(student: &Student) -> Vec<String> {
    spellings(&student.name).into_iter().collect()
}

/// Whether two rows that share an id are surely one student, perhaps with a corrected name.
fn is_same_student(one: &Student, other: &Student) -> bool {
    let words = |it: &Student| -> HashSet<String> {
        it.name.split([' ', ',', '-']).map(squeezed).filter(|word| !word.is_empty()).collect()
    };
    let (own_words, other_words) = (words(one), words(other));
    let digits = |it: &Student| it.name.chars().filter(char::is_ascii_digit).collect::<String>();
    let similarity =
        strsim::normalized_damerau_levenshtein(&squeezed(&one.name), &squeezed(&other.name));
    [one, other].iter().any(|it| it.name.is_empty() || it.name == it.id)
        || (!one.email.is_empty() && one.email.eq_ignore_ascii_case(&other.email))
        || is_same_name(&one.name, &other.name)
        || own_words.is_subset(&other_words)
        || other_words.is_subset(&own_words)
        || (similarity >= MIN_SIMILARITY && digits(one) == digits(other))
}

pub fn identify(
    people: &[Person],
    roster: &[Student],
    site: Option<Site>,
    interview: &mut Interview,
) -> Result<Vec<Identity>> {
    check_distinct(roster)?;
    let (by_id, by_name) = (Index::new(people, ids), Index::new(people, names));
    let listed = |place: usize| people[place].listed.clone().unwrap_or_default();
    let (mut found, mut taken) = (vec![None; roster.len()], HashSet::new());

    for (row, student) in roster.iter().enumerate() {
        let (mut fits, namesakes) = (by_id.find(ids(student)), by_name.find(names(student)));
        // A name that is exactly somebody else's is no correction of this person's name.
        fits.retain(|place| {
            is_same_student(&listed(*place), student)
                && (namesakes.is_empty() || namesakes.contains(place))
        });
        if let [only] = fits[..]
            && taken.insert(only)
        {
            found[row] = Some(only);
        }
    }

    // If no id is known any more, the roster has another kind of id, and the names must decide.
    let has_new_kind_of_id = taken.is_empty();
    let left: Vec<usize> = (0..roster.len()).filter(|&row| found[row].is_none()).collect();
    let free = |all: Vec<usize>| Vec::from_iter(all.into_iter().filter(|it| !taken.contains(it)));
    let candidates: Vec<[Vec<usize>; 2]> = (left.iter().map(|&row| &roster[row]))
        .map(|it| [free(by_id.find(ids(it))), free(by_name.find(names(it)))])
        .collect();
    let mut claims: HashMap<usize, usize> = HashMap::new();
    candidates.iter().flatten().flatten().for_each(|&it| *claims.entry(it).or_default() += 1);
    for (&row, [with_id, with_name]) in left.iter().zip(candidates) {
        let student = &roster[row];
        let is_sure = |only: usize| {
            let earlier = listed(only);
            let ids_can_differ =
                has_new_kind_of_id || earlier.id.is_empty() || student.id.is_empty();
            claims[&only] == 1 && ids_can_differ
        };
        found[row] = match (&with_id[..], &with_name[..]) {
            ([], []) => None,
            ([], &[only]) if is_sure(only) => Some(only),
            _ => {
                let mut options = with_id;
                options.extend(
                    with_name.into_iter().filter(|it| !options.contains(it)).collect::<Vec<_>>(),
                );
                ask(student, &options, &listed, interview)?
            }
        };
        if let Some(person) = found[row].filter(|&person| !taken.insert(person)) {
            return Err(bad_input!(
                "{} was chosen for two rows of the roster",
                listed(person).label()
            ));
        }
    }
    let mut identities: Vec<Identity> =
        found.into_iter().map(|person| Identity { person, merged: Vec::new() }).collect();
    add_people_from_downloads(people, roster, site, &mut identities);
    Ok(identities)
}

/// Fails if two rows could not be told apart on the next roster, or in a sheet of marks.
fn check_distinct(roster: &[Student]) -> Result<()> {
    let key = |it: &Student| it.ids().next().unwrap_or(&it.name).to_lowercase();
    let mut seen = HashSet::new();
    match roster.iter().find(|student| !seen.insert(key(student))) {
        None => Ok(()),
        Some(Student { name, .. }) => Err(bad_input!(
            "{name} cannot be told apart from another student on the roster; give each an id"
        )),
    }
}

fn ask(
    student: &Student,
    options: &[usize],
    listed: &dyn Fn(usize) -> Student,
    interview: &mut Interview,
) -> Result<Option<usize>> {
    let option = |&place: &usize| {
        let label = listed(place).label();
        (label.clone(), format!("the same person as {label}, with their link and their bot"))
    };
    let new = ("new".to_owned(), "a new student, who gets nobody's link or bot".to_owned());
    let question = Question {
        key: student.label(),
        text: format!(
            "Who is {}? The id and the name do not fit one earlier student.",
            student.label()
        ),
        options: options.iter().map(option).chain([new]).collect(),
    };
    let answer = interview.answer(&question)?;
    interview.open.extend(answer.is_none().then_some(question));
    Ok(answer.and_then(|place| options.get(place).copied()))
}

/// Finds the rows of those who have handed in work without ever being on a roster.
fn add_people_from_downloads(
    people: &[Person],
    roster: &[Student],
    site: Option<Site>,
    identities: &mut [Identity],
) {
    let unlisted: Vec<usize> =
        (0..people.len()).filter(|&it| people[it].listed.is_none()).collect();
    if unlisted.is_empty() {
        return;
    }
    let alone =
        |&place: &usize| HandIn { students: vec![people[place].details()], ..HandIn::default() };
    let hand_ins: Vec<HandIn> = unlisted.iter().map(alone).collect();
    let hand_ins: Vec<&HandIn> = hand_ins.iter().collect();
    let roster = Roster { students: roster.to_vec(), ..Roster::default() };
    let (rows, teams) = (roster.identify(site, &hand_ins), roster.owners(site, &hand_ins));
    for ((place, row), team) in unlisted.into_iter().zip(rows).zip(teams) {
        match row {
            Some(row) if identities[row].person.is_none() => identities[row].person = Some(place),
            Some(row) => identities[row].merged.push(place),
            None => team.iter().for_each(|&row| identities[row].merged.push(place)),
        }
    }
}
