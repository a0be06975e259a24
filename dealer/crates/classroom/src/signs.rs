//! What a file's text suggests about whether it is a bot, and which other files it uses.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    paths,
    programs::{self, Language},
    source,
    tree::Tree,
};

#[rustfmt::skip]
const PROTOCOL_MARKERS: &[&str] = &[
    "dealer_sdk", "./game\"", "./game'", "./game.js", "\"game.h", "extends Player", "*View",
    "\"hello\"", "'hello'", "make_accusation", "make_move", "make_guess", "make_suggestion",
];
#[rustfmt::skip]
const STDIN_MARKERS: &[&str] = &[
    "stdin", "Stdin", "STDIN", "input(", "open(0", "read(0", "readline", "readFileSync(0", "read ",
    "System.in", "scanf", "getline", "getchar", "cin", "gets", "io.read", "io.lines", "<>",
];
/// At most this many imported files are followed, since a submission may have thousands.
const MAX_REACHED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signs {
    None,
    ReadsInput,
    KnowsTheProtocol,
}

/// Whether the file is source code, a header or a program, and not part of a third-party library.
pub fn is_code(tree: &Tree, path: &str) -> bool {
    (programs::language(tree, path).is_some() || programs::is_header(path))
        && !programs::is_third_party(path)
}

pub struct Reader<'a> {
    /// Each file's own signs, and the stems of the files that it uses.
    files: HashMap<&'a str, (Signs, BTreeSet<&'a str>)>,
    by_stem: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut by_stem: HashMap<&str, Vec<&str>> = HashMap::new();
        for path in tree.paths().filter(|path| is_code(tree, path)) {
            // A package is imported by the name of its folder.
            let is_package = matches!(paths::stem(path), "__init__" | "index" | "mod")
                || (paths::extension(path) == "go" && !source::has_main(&tree.text(path)));
            let stem =
                if is_package { paths::file_name(paths::parent(path)) } else { paths::stem(path) };
            by_stem.entry(stem).or_default().push(path);
        }
        let read = |path: &'a str| {
            let mut names = names_used(tree, path);
            if paths::extension(path) == "go" {
                names.push(paths::file_name(paths::parent(path)).to_owned());
            }
            let stems = names.iter().filter_map(|name| Some(*by_stem.get_key_value(&**name)?.0));
            (path, (own_signs(tree, path), stems.collect()))
        };
        Self { files: by_stem.values().flatten().copied().map(read).collect(), by_stem }
    }

    /// Returns the strongest signs of a bot in `path` and in the files that it uses.
    pub fn of(&self, path: &str) -> Signs {
        self.strongest(self.reach(path, |_| true))
    }

    pub fn strongest(&self, paths: impl IntoIterator<Item = &'a str>) -> Signs {
        paths.into_iter().map(|path| self.files[path].0).max().unwrap_or(Signs::None)
    }

    /// Returns `path` and the files that it uses directly or indirectly. Only files that pass
    /// `test` are followed.
    pub fn reach(&self, path: &str, test: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let mut reached = Vec::from_iter(self.files.get_key_value(path).map(|(path, _)| *path));
        let mut next = 0;
        while let Some(user) = reached.get(next) {
            let used = self.files[user].1.iter().flat_map(|stem| &self.by_stem[stem]);
            for &file in used.take(MAX_REACHED) {
                if reached.len() < MAX_REACHED && !reached.contains(&file) && test(file) {
                    reached.push(file);
                }
            }
            next += 1;
        }
        reached
    }
}

fn own_signs(tree: &Tree, path: &str) -> Signs {
    if matches!(programs::language(tree, path), Some(Language::Jar | Language::Native)) {
        return Signs::ReadsInput;
    }
    let text = tree.text(path);
    let starts_a_word = |sign: &&str| {
        let is_in_a_word = |place: usize| text[..place].ends_with(char::is_alphabetic);
        text.match_indices(sign).any(|(place, _)| sign.len() > 5 || !is_in_a_word(place))
    };
    if PROTOCOL_MARKERS.iter().any(|sign| text.contains(sign)) {
        Signs::KnowsTheProtocol
    } else if STDIN_MARKERS.iter().any(starts_a_word) || text.contains("fgets") {
        Signs::ReadsInput
    } else {
        Signs::None
    }
}

/// Returns the words that may refer to other files. In a language with imports, only the import
/// lines are read.
pub fn names_used(tree: &Tree, path: &str) -> Vec<String> {
    let text = tree.text(path);
    let parts: Vec<&str> = match programs::language(tree, path) {
        Some(Language::Jar | Language::Native) => Vec::new(),
        Some(Language::Python | Language::JavaScript) => {
            let signs = ["import", "from ", "require(", "exec(", "run_path(", "run_module("];
            let is_comment = |line: &str| line.trim_start().starts_with(['#', '/']);
            let loads = |line: &&str| !is_comment(line) && signs.iter().any(|it| line.contains(it));
            text.lines().filter(loads).collect()
        }
        Some(Language::Script) => source::script_tokens(&text),
        Some(Language::C | Language::Cpp) | None => {
            text.lines().filter(|line| line.contains("include") && line.contains('"')).collect()
        }
        Some(Language::Java | Language::Rust | Language::Go) => source::tokens(&text),
    };
    let words = parts.iter().flat_map(|part| part.split(|it| !source::is_word(it) && it != '-'));
    let words: BTreeSet<&str> = words.filter(|word| !word.is_empty()).collect();
    words.into_iter().map(str::to_owned).collect()
}

/// What a submission's code imports, includes or names in quotes.
pub struct LoadedNames {
    words: HashSet<String>,
    quoted_files: HashSet<String>,
}

pub fn loaded_names(tree: &Tree) -> LoadedNames {
    let (mut words, mut quoted_files) = (HashSet::new(), HashSet::new());
    for path in tree.paths().filter(|path| is_code(tree, path)) {
        words.extend(names_used(tree, path).into_iter().filter(|word| word != paths::stem(path)));
        let text = tree.text(path);
        let quoted = text.split(['"', '\'']).filter(|part| part.len() < 200 && part.contains('.'));
        quoted_files.extend(quoted.map(|part| paths::file_name(part).to_owned()));
    }
    LoadedNames { words, quoted_files }
}

impl LoadedNames {
    pub fn includes(&self, path: &str) -> bool {
        let is_source = Language::by_extension(path).is_some() || programs::is_header(path);
        self.quoted_files.contains(paths::file_name(path))
            || (is_source && self.words.contains(paths::stem(path)))
    }
}
