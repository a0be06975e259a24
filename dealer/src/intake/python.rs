//! Python submissions.

use std::{collections::BTreeSet, env, path::Path};

use anyhow::Result;

use super::{
    cache::{Cache, digest},
    disk, paths,
    programs::{self, Language, PYTHON_SDK},
    recipe::Recipe,
    starter_files,
    tree::{LONGEST_TEXT, Tree},
};
use crate::{files, os::Program, starters};

const MOST_SDK_COPIES: usize = 20;

/// Adds the SDK to a submission that imports it and left it out.
pub fn supply_sdk(tree: &mut Tree) {
    if tree.paths().any(|path| paths::file_name(path) == PYTHON_SDK) {
        return;
    }
    let importers = tree.select(|path| {
        matches!(programs::language(tree, path), Some(Language::Python | Language::Script))
            && imports_sdk(&tree.text(path))
    });
    // Python looks beside the main file, which may lie above the one that imports.
    let folders: BTreeSet<&str> =
        importers.iter().flat_map(|path| paths::folders_of(path).chain([""])).collect();
    for folder in folders.into_iter().take(MOST_SDK_COPIES) {
        tree.set(&paths::join(folder, PYTHON_SDK), starters::PYTHON_SDK);
    }
}

/// As [`supply_sdk`], for a script that runs where it lies: `program` finds the SDK in the cache.
/// A confined script cannot read even the copy beside it.
pub fn lend_sdk(script: &Path, is_confined: bool, program: &mut Program) -> Result<()> {
    let is_needed = Language::by_extension(&script.to_string_lossy()) == Some(Language::Python)
        && (is_confined || !script.with_file_name(PYTHON_SDK).exists())
        && files::read_text(script, LONGEST_TEXT as u64).is_ok_and(|text| imports_sdk(&text));
    if !is_needed {
        return Ok(());
    }
    starter_files::warn_if_passed_over(script, PYTHON_SDK, starters::PYTHON_SDK);
    let entry = Cache::open()?.lock("python", &digest(starters::PYTHON_SDK))?;
    if !entry.path().join(PYTHON_SDK).exists() {
        let mut sdk = Tree::default();
        sdk.set(PYTHON_SDK, starters::PYTHON_SDK);
        entry.fill(|draft| disk::write(&sdk, draft))?;
    }
    // Last, so that a copy which the user has put on the path still counts.
    let own = env::var("PYTHONPATH").ok().filter(|own| !own.is_empty());
    let folders: Vec<String> =
        own.into_iter().chain([entry.path().display().to_string()]).collect();
    program.env.push(("PYTHONPATH".to_owned(), folders.join(":")));
    program.readable.push(entry.path().to_owned());
    Ok(())
}

fn imports_sdk(text: &str) -> bool {
    text.lines().any(|line| line.contains("import") && line.contains("dealer_sdk"))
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
