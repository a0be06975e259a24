//! Blackboard names each file `ASSIGNMENT_USER_attempt_2026-10-01-23-59-01_FILE`, where `attempt`
//! is in the site's language.
//!
//! Each attempt also has a receipt, whose name ends with the time and `.txt`. The receipt starts
//! with `Name: Ada Byron (USER)`, and lists each file's original name with its name in the
//! download.

use std::{collections::HashMap, io::Read};

use dealer_common::files::decode;
use dealer_process::files::open_regular;

use super::{Content, Item, Label};

const TIME: &str = "_0000-00-00-00-00-00";
const MAX_RECEIPT_BYTES: u64 = 1 << 20;

struct Name<'a> {
    /// The `ASSIGNMENT_USER` part of the name. Either half may contain underscores.
    head: &'a str,
    word: &'a str,
    time: u64,
    /// The student's name for the file, or `None` if this is the receipt.
    file: Option<&'a str>,
}

pub fn read(items: &[Item]) -> Vec<Option<Label>> {
    let mut names: Vec<Option<Name>> = items.iter().map(|item| split(&item.name)).collect();
    let mut receipts: HashMap<&str, Vec<String>> = HashMap::new();
    for (item, name) in items.iter().zip(&names) {
        if let Some(Name { head, file: None, .. }) = name {
            receipts.entry(head).or_default().push(text_of(item));
        }
    }
    for name in &mut names {
        name.take_if(|name| name.word != "attempt" && !receipts.contains_key(name.head));
    }
    let assignment = assignment(names.iter().flatten().map(|name| name.head).collect());
    let label = |(item, name): (&Item, &Option<Name>)| {
        let Name { head, time, file, .. } = *name.as_ref()?;
        let receipts = receipts.get(head).map_or(&[][..], Vec::as_slice);
        let user = &head[assignment.len()..];
        let user = if assignment.is_empty() { head.rsplit('_').next()? } else { user };
        let (person, id) = receipts.iter().find_map(|it| author(it, head)).unwrap_or((user, user));
        let listed = receipts.iter().find_map(|receipt| own_name(receipt, &item.name));
        let content =
            file.map_or(Content::Receipt, |it| Content::Work(listed.unwrap_or(it).into()));
        Some(Label { content, attempt: time, ..Label::new(person, id, "") })
    };
    items.iter().zip(&names).map(label).collect()
}

fn split(name: &str) -> Option<Name<'_>> {
    name.match_indices('_').find_map(|(start, _)| {
        let time = name.get(start..start + TIME.len())?;
        let fits =
            |(given, form): (u8, u8)| given == form || form == b'0' && given.is_ascii_digit();
        time.bytes().zip(TIME.bytes()).all(fits).then_some(())?;
        let (head, word) = name[..start].rsplit_once('_').filter(|(head, _)| head.contains('_'))?;
        let file = match &name[start + TIME.len()..] {
            ".txt" => None,
            rest => Some(rest.strip_prefix('_').filter(|file| !file.is_empty())?),
        };
        Some(Name { head, word, time: time.replace(['_', '-'], "").parse().ok()?, file })
    })
}

/// Returns the `ASSIGNMENT_` prefix that all the names share. It is empty if there is only one
/// user, since the prefix cannot then be found.
fn assignment(heads: Vec<&str>) -> &str {
    let Some(first) = heads.first().filter(|first| heads.iter().any(|it| it != *first)) else {
        return "";
    };
    let mut starts = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    starts.find(|start| heads.iter().all(|head| head.starts_with(start))).unwrap_or("")
}

/// Reads a receipt. An unreadable one counts as empty, so that the file names alone are used.
fn text_of(receipt: &Item) -> String {
    let mut bytes = Vec::new();
    let _ = open_regular(&receipt.path)
        .and_then(|it| it.take(MAX_RECEIPT_BYTES).read_to_end(&mut bytes));
    decode(&bytes).into_owned()
}

/// Returns the part of a line after the colon. The label before it is in the site's language.
fn value(line: &str) -> Option<&str> {
    Some(line.split_once([':', '：'])?.1.trim())
}

/// The name and the user name in a receipt's first line.
fn author<'a>(receipt: &'a str, head: &str) -> Option<(&'a str, &'a str)> {
    let (name, user) = value(receipt.lines().next()?)?.strip_suffix(')')?.rsplit_once('(')?;
    let is_named = !name.trim().is_empty() && head.ends_with(&format!("_{user}"));
    is_named.then_some((name.trim(), user))
}

/// The name that the student gave the file which the download calls `given`.
fn own_name<'a>(receipt: &'a str, given: &str) -> Option<&'a str> {
    // Search from the end, since the list of files follows text that the student typed.
    let mut lines = receipt.lines().rev().skip_while(|line| value(line) != Some(given));
    let own = value(lines.nth(1)?)?.rsplit(['/', '\\']).next()?;
    Some(own).filter(|own| !own.trim_matches('.').is_empty())
}

#[cfg(test)]
mod tests {
    use super::{super::parts, *};

    #[test]
    fn names_come_apart_without_a_receipt_too() {
        let (names, expected): (Vec<_>, Vec<_>) = [
            ("HW_3_ada_b_attempt_2026-10-01-23-59-01_my_bot.py", "ada_b|ada_b|my_bot.py"),
            ("HW_3_bo_poging_2026-10-01-23-59-01.txt", "bo|bo|receipt"),
            ("HW_3_bo_poging_2026-10-01-23-59-01_notes.txt", "bo|bo|notes.txt"),
            ("my_own_bot_2026-10-01-23-59-01_final.py", ""),
        ]
        .into_iter()
        .unzip();
        assert_eq!(parts(read, &names), expected);
    }
}
