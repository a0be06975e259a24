//! Python submissions.

use std::{collections::BTreeSet, env, path::Path};

use dealer_common::{Monitor, files};
use dealer_process::Program;

use crate::{
    cache::{Cache, digest},
    disk,
    error::Result,
    paths,
    programs::{self, Language, PYTHON_SDK},
    recipe::Recipe,
    starter_files, starters,
    tree::{LONGEST_TEXT, Tree},
};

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

/// Like [`supply_sdk`], but for a script that runs in place: adds the cached SDK to `PYTHONPATH`. A
/// confined script always needs this, since it cannot read even a copy beside it.
pub fn add_sdk_to_path(
    monitor: &Monitor,
    script: &Path,
    is_confined: bool,
    program: &mut Program,
) -> Result<()> {
    let is_needed = Language::by_extension(&script.to_string_lossy()) == Some(Language::Python)
        && (is_confined || !script.with_file_name(PYTHON_SDK).exists())
        && files::read_text(script, LONGEST_TEXT as u64).is_ok_and(|text| imports_sdk(&text));
    if !is_needed {
        return Ok(());
    }
    starter_files::warn_if_helper_ignored(monitor, script, PYTHON_SDK, starters::PYTHON_SDK);
    let entry = Cache::open()?.lock("python", &digest(starters::PYTHON_SDK), monitor)?;
    if !entry.path().join(PYTHON_SDK).exists() {
        let mut sdk = Tree::default();
        sdk.set(PYTHON_SDK, starters::PYTHON_SDK);
        entry.fill(|draft| disk::write(&sdk, draft))?;
    }
    // Append it, so that a copy on the user's own `PYTHONPATH` takes priority.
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
