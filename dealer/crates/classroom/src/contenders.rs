//! The files that could be the bot, in the order in which they are tried.

use std::collections::HashSet;

use crate::{
    languages::notebook,
    likeness::{Likeness, likeness},
    paths,
    programs::{self, Language},
    signs::{self, Signs},
    tree::Tree,
};

/// Bounds the work for a submission with thousands of programs.
const MAX_RANKED: usize = 200;

/// Programs with a lower rank are tried first. The fields are compared in the order below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub is_untouched: bool,
    /// Nothing suggests that it is a bot, though another file looks like one.
    pub is_unlikely: bool,
    pub is_starters_code: bool,
    pub is_notebook: bool,
    pub has_unusual_name: bool,
    pub is_imported: bool,
    pub is_build_script: bool,
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct Contender {
    pub path: String,
    pub rank: Rank,
    /// Whether its own code speaks the protocol, rather than only a starter that it imports.
    pub is_own_bot: bool,
}

impl Contender {
    /// A contender that is ranked by its path alone, without reading the file.
    pub fn named(path: &str) -> Self {
        let has_unusual_name = !programs::has_usual_name(path);
        let rank = Rank { has_unusual_name, depth: paths::depth(path), ..Rank::default() };
        Self { path: path.to_owned(), rank, is_own_bot: false }
    }
}

pub fn find(tree: &Tree, signs: &signs::Reader) -> Vec<Contender> {
    let mut found = programs::candidates(tree);
    let imported: HashSet<String> =
        found.iter().flat_map(|it| programs::imports(tree, it)).collect();
    let is_imported = |path: &str| {
        !programs::is_compiled_source(path)
            && (imported.contains(paths::stem(path)) || paths::stem(path) == "__init__")
    };
    programs::prefer(&mut found, |path| !is_imported(path) || can_start(&tree.text(path)));
    found.sort_by_key(|path| Contender::named(path).rank);
    found.truncate(MAX_RANKED);

    let starters: Vec<(&str, Likeness)> =
        found.iter().map(|it| (*it, likeness(tree, it))).collect();
    let is_starter = |path: &str| starters.iter().any(|it| it.0 == path && it.1 != Likeness::Own);
    let java = found.iter().filter(|path| Language::by_extension(path) == Some(Language::Java));
    let used_classes: HashSet<&str> =
        java.flat_map(|path| signs.reach(path, |_| true).into_iter().skip(1)).collect();
    let with_signs: HashSet<&str> =
        found.iter().copied().filter(|path| signs.of(path) > Signs::None).collect();
    let is_settled = with_signs.iter().any(|path| programs::has_usual_name(path));
    let contender = |&(path, likeness): &(&str, Likeness)| {
        let named = Contender::named(path);
        let is_likely = with_signs.is_empty()
            || with_signs.contains(path)
            || (programs::has_usual_name(path) && !is_settled);
        let rank = Rank {
            is_untouched: likeness == Likeness::Untouched,
            is_unlikely: !is_likely,
            is_starters_code: likeness != Likeness::Own,
            is_notebook: notebook::is_converted(path),
            is_imported: is_imported(path) || used_classes.contains(path),
            is_build_script: matches!(paths::stem(path), "build" | "compile" | "setup"),
            ..named.rank
        };
        let own_signs = signs.strongest(signs.reach(path, |used| !is_starter(used)));
        let is_own_bot = likeness == Likeness::Own && own_signs == Signs::KnowsTheProtocol;
        Contender { rank, is_own_bot, ..named }
    };
    let mut contenders: Vec<Contender> = starters.iter().map(contender).collect();
    contenders.sort_by_key(|contender| contender.rank);
    contenders
}

/// Whether a script that another imports can also be a program of its own.
fn can_start(text: &str) -> bool {
    ["__main__", "require.main", "stdin", "input(", "\nrun(", "\ndealer_sdk.run("]
        .iter()
        .any(|sign| text.contains(sign))
}
