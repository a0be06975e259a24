//! JavaScript submissions.

use serde_json::Value;

use crate::{
    error::{Result, reject},
    paths,
    recipe::Recipe,
    tree::Tree,
};

/// The recipe from a `package.json`, or `None` if it names no existing file. That is no error,
/// since `npm init` writes `index.js` there whatever the folder holds.
pub fn package(tree: &Tree, path: &str) -> Result<Option<Recipe>> {
    let package: Value = serde_json::from_str(&tree.text(path))
        .map_err(|error| reject!("{path} is not valid JSON: {error}"))?;
    let folder = paths::parent(path);
    let exists = |file: &str| paths::resolve(folder, file).is_some_and(|file| tree.has(&file));
    let start = package["scripts"]["start"].as_str().and_then(|line| shell_words::split(line).ok());
    let start = start.filter(|words| {
        words.first().is_some_and(|word| word == "node")
            && words.iter().any(|word| exists(word))
            && !words.iter().any(|word| word == "&&")
    });
    let bin = package["bin"].as_object().and_then(|bins| bins.values().next());
    let files =
        [bin.unwrap_or(&package["bin"]).as_str(), package["main"].as_str(), Some("index.js")];
    let file = files.into_iter().flatten().find(|file| exists(file));
    let words = start
        .or(file
            .map(|file| vec!["node".to_owned(), format!("./{}", file.trim_start_matches("./"))]));
    Ok(words.map(|words| {
        Recipe::new(format!("{path}: {}", shell_words::join(&words)), None, words).within(folder)
    }))
}

/// Adds a `package.json` if there is none, or Node would use one from a parent folder.
pub fn declare_module_kind(tree: &mut Tree, main: &str) {
    if !tree.has("package.json") {
        let imports = tree.text(main).lines().any(|line| line.starts_with("import "));
        let kind = if imports { "module" } else { "commonjs" };
        tree.set("package.json", format!("{{\"type\": \"{kind}\"}}\n"));
    }
}
