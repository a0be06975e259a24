//! Fixes harmless problems in the copy of a submission: `.txt` suffixes, encodings and line ends.

use crate::{
    languages::{c, python},
    paths::{self, OWN_FOLDER},
    programs::{self, Language},
    tree::{self, Tree},
};

pub fn normalize(tree: &mut Tree) {
    tree.remove(OWN_FOLDER);
    if tree.paths().all(|path| programs::language(tree, path).is_none()) {
        // Notepad, and course sites that take only text, make `bot.py.txt`.
        for path in tree.select(|path| paths::extension(path) == "txt") {
            let meant = &path[..path.len() - ".txt".len()];
            if programs::language(tree, meant).is_some() {
                tree.set(meant, tree.bytes(&path).to_vec());
                tree.remove(&path);
            }
        }
    }
    let is_own = |path: &str| !programs::is_third_party(path);
    for path in tree.select(|path| is_own(path) && tree.bytes(path).len() <= tree::LONGEST_TEXT) {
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
    python::supply_sdk(tree);
}
