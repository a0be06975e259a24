//! Python submissions.

use std::{collections::BTreeSet, env, io::Read, path::Path};

use dealer_common::{Monitor, files};
use dealer_process::{Program, files::open_regular, script::LIST_SEPARATOR};

use super::notebook;
use crate::{
    cache::{Cache, digest},
    disk,
    error::Result,
    paths,
    programs::{self, Language, PYTHON_SDK},
    recipe::Recipe,
    source, starter_files, starters,
    tree::{MAX_TEXT_BYTES, Tree},
};

const MAX_SDK_COPIES: usize = 20;

/// Adds the SDK to a submission that imports it and left it out.
pub fn supply_sdk(tree: &mut Tree) {
    if tree.paths().any(|path| paths::file_name(path) == PYTHON_SDK) {
        return;
    }
    let importers = tree.select(|path| {
        matches!(programs::language(tree, path), Some(Language::Python | Language::Script))
            && imports_sdk(&tree.text(path))
    });
    // Python searches the main file's folder, which may be any folder above the importing file.
    let folders: BTreeSet<&str> =
        importers.iter().flat_map(|path| paths::folders_of(path).chain([""])).collect();
    for folder in folders.into_iter().take(MAX_SDK_COPIES) {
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
        && files::read_text(script, MAX_TEXT_BYTES as u64).is_ok_and(|text| imports_sdk(&text));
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
    program.env.push(("PYTHONPATH".to_owned(), folders.join(LIST_SEPARATOR)));
    program.readable.push(entry.path().to_owned());
    Ok(())
}

fn imports_sdk(text: &str) -> bool {
    text.lines().any(|line| line.contains("import") && line.contains("dealer_sdk"))
}

/// Lets `main` import what it could in an IDE, or once its project was installed. A file in a package
/// runs as a module, so that its relative imports work.
pub fn adapt(tree: &mut Tree, main: &str, mut recipe: Recipe) -> Recipe {
    call_entry_point(tree, main);
    let folder = paths::parent(main);
    let is_package = |folder: &str| tree.has(&paths::join(folder, "__init__.py"));
    let sdk = tree.paths().find(|path| paths::file_name(path) == PYTHON_SDK).map(paths::parent);
    let src = Some("src").filter(|src| tree.under(src).next().is_some());
    let above: Vec<&str> = paths::folders_of(folder).filter(|it| !is_package(it)).collect();
    let mut search: Vec<&str> = Vec::new();
    for place in
        [folder].into_iter().chain(above.iter().rev().copied()).chain([""]).chain(src).chain(sdk)
    {
        let place = if place.is_empty() { "." } else { place };
        search.extend((!search.contains(&place) && !place.contains(':')).then_some(place));
    }

    let is_relative = tree.text(main).lines().any(|line| line.trim_start().starts_with("from ."));
    let module = paths::join(folder, paths::stem(main));
    if !folder.is_empty() && (is_package(folder) || is_relative) && !module.contains('.') {
        // The module is run under the name that its own imports use, or its package would be loaded
        // twice.
        let from_top = format!("from {}.", module.split('/').next().unwrap_or_default());
        let root = above.last().filter(|_| !tree.text(main).contains(&from_top));
        let module = module[root.map_or(0, |root| root.len() + 1)..].replace('/', ".");
        recipe.launch.words = vec!["python3".into(), "-m".into(), module];
    }
    if search != ["."] {
        recipe.launch.words.insert(0, format!("PYTHONPATH={}", search.join(":")));
    }
    recipe
}

/// If `pyproject.toml` names a function of `main` under `[project.scripts]` and nothing calls it,
/// adds that call.
fn call_entry_point(tree: &mut Tree, main: &str) {
    let (text, project) = (tree.text(main), tree.text("pyproject.toml"));
    let mut targets = project.split(['"', '\'']).filter_map(|quoted| quoted.split_once(':'));
    let is_meant = |(module, function): &(&str, &str)| {
        format!("/{main}").ends_with(&format!("/{}.py", module.replace('.', "/")))
            && text.contains(&format!("def {function}("))
            && !text.contains(&format!("\n{function}("))
            && !text.contains("__main__")
    };
    if let Some((_, function)) = targets.find(is_meant) {
        let text = format!("{text}\nif __name__ == \"__main__\":\n    {function}()\n");
        tree.set(main, text);
    }
}

/// Whether Python cannot run the script at `path` as it is, but can run the dealer's copy.
pub fn needs_converting(path: &Path) -> bool {
    let mut bytes = Vec::new();
    let read =
        open_regular(path).and_then(|it| it.take(MAX_TEXT_BYTES as u64).read_to_end(&mut bytes));
    read.is_ok()
        && (source::utf_16_text(&bytes).is_some()
            || notebook::plain_script(&files::decode(&bytes)).is_some())
}
