//! Tells a starter from a student's own work, and gives the same code the same fingerprint.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::{
    cache::digest,
    paths,
    programs::{self, Language},
    signs, source,
    starters::LANGUAGES,
    tree::Tree,
};

/// How closely a file matches a starter's main file, which is the one that students edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Own,
    StarterButForComments,
    Untouched,
}

pub fn likeness(tree: &Tree, path: &str) -> Likeness {
    let (language, text) = (programs::language(tree, path), tree.text(path));
    let starters = LANGUAGES.iter().filter(|it| Language::by_extension(it.main_file) == language);
    let compare = |starter: &str| {
        if text.len() > 100 * starter.len() || code(language, &text) != code(language, starter) {
            Likeness::Own
        } else if adds_nothing(&text, starter) {
            Likeness::Untouched
        } else {
            Likeness::StarterButForComments
        }
    };
    starters.flat_map(|it| it.main_texts()).map(compare).max().unwrap_or(Likeness::Own)
}

/// Whether the words of `text` all appear in `starter`, in the same order. Deleting a comment
/// therefore does not count as an edit.
fn adds_nothing(text: &str, starter: &str) -> bool {
    let mut words = starter.split_whitespace();
    text.split_whitespace().all(|word| words.any(|own| own == word))
}

/// Returns the tokens of the code, without whitespace and comments.
fn code(language: Option<Language>, text: &str) -> Vec<&str> {
    match language {
        Some(Language::Python | Language::Script) => source::script_tokens(text),
        _ => source::tokens(text),
    }
}

/// Whether `path` is one of a starter's helper files, rather than the student's own work.
///
/// The starter may have been written by any version of the dealer. Helpers mostly grow from one
/// version to the next, so a file counts if it has a helper's name, at least four fifths of its
/// statements are in today's helper, and it has at least a quarter of that helper's statements.
pub fn is_starter_helper(tree: &Tree, path: &str) -> bool {
    let helpers = LANGUAGES.iter().flat_map(|it| it.helpers());
    helpers.filter(|(name, _)| *name == paths::file_name(path)).any(|(_, stock)| {
        let (own, stock) = (statements(&tree.text(path)), statements(stock));
        let shared = own.intersection(&stock).count();
        5 * shared >= 4 * own.len() && 4 * shared >= stock.len()
    })
}

/// Splits a helper's code at semicolons and braces, so that formatting and comments do not count.
fn statements(text: &str) -> BTreeSet<String> {
    source::tokens(text).split(|token| [";", "{", "}"].contains(token)).map(<[_]>::concat).collect()
}

/// Returns the files that hold the student's code, leaving out the starter's helpers and empty
/// files.
pub fn own_files(tree: &Tree) -> Vec<&str> {
    let is_own = |path: &&str| {
        !code(programs::language(tree, path), &tree.text(path)).is_empty()
            && !is_starter_helper(tree, path)
    };
    let mut files: Vec<&str> = tree.paths().filter(|path| signs::is_code(tree, path)).collect();
    let is_built =
        |it: &str| matches!(programs::language(tree, it), Some(Language::Jar | Language::Native));
    programs::prefer(&mut files, |path| !is_built(path));
    files.into_iter().filter(is_own).collect()
}

/// Returns a hash that ignores the files' names, whitespace and comments. It is empty if there are
/// no files.
pub fn fingerprint(tree: &Tree, files: &[&str]) -> String {
    let of_file = |path: &&str| match programs::language(tree, path) {
        Some(Language::Jar | Language::Native) => Sha256::digest(tree.bytes(path)),
        language => Sha256::digest(code(language, &tree.text(path)).join("\0")),
    };
    let hashes: BTreeSet<Vec<u8>> = files.iter().map(|path| of_file(path).to_vec()).collect();
    if hashes.is_empty() { String::new() } else { digest(Vec::from_iter(hashes).concat()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_helper(name: &str, text: &str) -> bool {
        let mut tree = Tree::default();
        tree.set(name, text);
        is_starter_helper(&tree, name)
    }

    #[test]
    fn a_helper_of_any_age_is_recognised_but_a_students_work_in_one_is_not() {
        for (name, text) in LANGUAGES.iter().flat_map(|it| it.helpers()) {
            let lines: Vec<&str> = text.lines().collect();
            let older = lines[..lines.len() * 4 / 5].join("\r\n") + "*/ since_removed();";
            assert!(is_helper(name, text) && is_helper(name, &older), "{name}");
            let strategy: String = lines.iter().zip(0..).map(|(_, n)| format!("f({n});")).collect();
            assert!(!is_helper(name, &format!("{text}{strategy}")), "{name}");
            assert!(!is_helper(name, "int own;") && !is_helper("mine.c", text), "{name}");
        }
    }
}
