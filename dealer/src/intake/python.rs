//! Python submissions.

use std::collections::BTreeSet;

use super::{
    paths,
    programs::{self, Language, PYTHON_SDK},
    recipe::Recipe,
    tree::Tree,
};
use crate::starters;

const MOST_SDK_COPIES: usize = 20;

/// Adds the SDK to a submission that imports it and left it out.
pub fn supply_sdk(tree: &mut Tree) {
    if tree.paths().any(|path| paths::file_name(path) == PYTHON_SDK) {
        return;
    }
    let importers = tree.select(|path| {
        matches!(programs::language(tree, path), Some(Language::Python | Language::Script))
            && tree.text(path).lines().any(|l| l.contains("import") && l.contains("dealer_sdk"))
    });
    // Python looks beside the main file, which may lie above the one that imports.
    let folders: BTreeSet<&str> =
        importers.iter().flat_map(|path| paths::folders_of(path).chain([""])).collect();
    for folder in folders.into_iter().take(MOST_SDK_COPIES) {
        tree.set(&paths::join(folder, PYTHON_SDK), starters::PYTHON_SDK);
    }
}

/// A file in a package runs as a module, so that its relative imports work.
pub fn adapt(tree: &Tree, main: &str, mut recipe: Recipe) -> Recipe {
    let folder = paths::parent(main);
    let module = paths::join(folder, paths::stem(main));
    if !folder.is_empty() && tree.has(&paths::join(folder, "__init__.py")) && !module.contains('.')
    {
        let (search, module) = (format!("PYTHONPATH={folder}"), module.replace('/', "."));
        recipe.launch.words = vec![search, "python3".into(), "-m".into(), module];
    }
    recipe
}
