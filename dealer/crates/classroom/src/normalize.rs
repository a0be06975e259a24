//! Fixes harmless problems in the copy of a submission: names, encodings and line ends.

use dealer_common::text::some_of;

use crate::{
    languages::{c, notebook, python},
    paths::{self, OWN_FOLDER},
    programs::{self, Language},
    signs, sites, source,
    tree::{self, Tree},
};

const MANIFESTS: &[&str] = &["makefile", "gnumakefile", "cmakelists.txt", "go.mod", "package.json"];

/// Adds to `choices` a sentence for each change that a student might not expect.
pub fn normalize(tree: &mut Tree, choices: &mut Vec<String>) {
    tree.remove(OWN_FOLDER);
    convert_utf_16(tree, choices);
    restore_names(tree, choices);
    let is_own = |path: &str| !programs::is_third_party(path);
    for path in tree.select(|path| is_own(path) && tree.bytes(path).len() <= tree::MAX_TEXT_BYTES) {
        let is_makefile = c::MAKEFILES.contains(&&*paths::file_name(&path).to_lowercase());
        let language = programs::language(tree, &path);
        let text = match language {
            Some(Language::Jar | Language::Native) => continue,
            None if !is_makefile => continue,
            _ => tree.text(&path),
        };
        let normalized = match language {
            Some(Language::Python) if text.lines().take(2).any(|l| l.contains("coding")) => {
                continue;
            }
            // Re-encoding C source would change the bytes of its string literals.
            Some(Language::C | Language::Cpp) => continue,
            Some(Language::Script) if text.contains('\0') => continue,
            _ => text.replace("\r\n", "\n"),
        };
        tree.set(&path, normalized);
    }
    notebook::convert_all(tree, choices);
    python::supply_sdk(tree);
}

fn is_source_name(path: &str) -> bool {
    Language::by_extension(path).is_some_and(|language| language != Language::Jar)
        || programs::is_header(path)
        || MANIFESTS.contains(&&*paths::file_name(path).to_lowercase())
}

/// Converts UTF-16 sources to UTF-8. PowerShell's `>` and Visual Studio save UTF-16, which few
/// compilers read.
fn convert_utf_16(tree: &mut Tree, choices: &mut Vec<String>) {
    let mut converted = Vec::new();
    let is_source =
        |it: &str| is_source_name(it) || it.strip_suffix(".txt").is_some_and(is_source_name);
    for path in tree.select(|it| is_source(it) && tree.bytes(it).len() <= tree::MAX_TEXT_BYTES) {
        let Some(text) = source::utf_16_text(tree.bytes(&path)) else { continue };
        // Remove any line that declares the old encoding, since Python would obey it.
        let declares = |line: &str| line.starts_with('#') && line.contains("coding");
        let lines = text.split_inclusive('\n').enumerate();
        let lines =
            lines.map(|(place, line)| if place < 2 && declares(line) { "\n" } else { line });
        tree.set(&path, lines.collect::<String>());
        converted.push(path);
    }
    if !converted.is_empty() {
        choices.push(format!("{} is converted from UTF-16.", some_of(&converted)));
    }
}

/// Undoes accidental renaming. Notepad and some course sites turn `bot.py` into `bot.py.txt`, and a
/// browser turns `helper.py` into `helper (1).py`.
fn restore_names(tree: &mut Tree, choices: &mut Vec<String>) {
    let mut rename = |tree: &mut Tree, path: &str, meant: &str| {
        if !tree.has(meant) && tree.under(meant).next().is_none() {
            tree.set(meant, tree.bytes(path).to_vec());
            tree.remove(path);
            choices.push(format!("{path} is taken as {meant}."));
        }
    };
    if tree.paths().all(|path| !signs::is_code(tree, path) || programs::is_header(path)) {
        for path in tree.select(|path| paths::extension(path) == "txt") {
            let meant = &path[..path.len() - ".txt".len()];
            if is_source_name(meant) {
                rename(tree, &path, meant);
            }
        }
    }
    let is_renamed =
        |path: &str| original_name(path) != path && is_source_name(&original_name(path));
    let renamed = tree.select(|path| is_renamed(path) && !path.contains("node_modules/"));
    if renamed.is_empty() {
        return;
    }
    let loaded = signs::loaded_names(tree);
    // Go in reverse order, since the copy with the highest number is the newest.
    for path in renamed.iter().rev().filter(|path| !loaded.includes(path)) {
        if loaded.includes(&original_name(path)) {
            rename(tree, path, &original_name(path));
        }
    }
}

/// Returns a renamed file's original path, such as `a/helper.py` for `a/helper (1).py`,
/// `a/helper-1.py` or `a/helper.py.txt`.
fn original_name(path: &str) -> String {
    let name = paths::file_name(path);
    let name = sites::without_repeat_mark(name.strip_suffix(".txt").unwrap_or(name));
    let unnumbered = name.split_once('(').and_then(|(stem, rest)| {
        let (number, extension) = rest.split_once(')')?;
        number.parse::<u8>().ok().map(|_| format!("{}{extension}", stem.trim_end()))
    });
    paths::join(paths::parent(path), &unnumbered.unwrap_or(name))
}
