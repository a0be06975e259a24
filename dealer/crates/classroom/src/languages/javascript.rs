//! JavaScript submissions.

use serde_json::Value;

use crate::{
    error::{Result, reject},
    paths,
    recipe::Recipe,
    source,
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
        let kind = if is_module(&tree.text(main)) { "module" } else { "commonjs" };
        tree.set("package.json", format!("{{\"type\": \"{kind}\"}}\n"));
    }
}

/// Whether the code uses syntax that only an ES module allows: `import`, `export` or a top-level
/// `await`.
fn is_module(text: &str) -> bool {
    let starts = ["import ", "import{", "import*", "export ", "export{"];
    if text
        .lines()
        .any(|line| starts.iter().any(|it| line.starts_with(it) && !line.starts_with("import (")))
    {
        return true;
    }
    let tokens = source::tokens(text);
    // `async_depth` is the bracket depth at which the outermost `async` function began.
    let (mut depth, mut async_depth) = (0_usize, None);
    for (place, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "async" => async_depth = async_depth.or(Some(depth)),
            "await" if async_depth.is_none() => {
                return !tokens.contains(&"require") || text.contains("createRequire");
            }
            "import" if tokens[place + 1..].starts_with(&[".", "meta"]) => return true,
            _ => {}
        }
        let ends_body = token == ";" || (token == "}" && tokens.get(place + 1) != Some(&"`"));
        async_depth.take_if(|start| depth < *start || (depth == *start && ends_body));
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_await_outside_functions_makes_a_module() {
        assert!(is_module("async function f() { await g() }\nwhile (a) { await f() }"));
        assert!(is_module("const f = async (a) => await g(a); for await (a of b) {}"));
        assert!(!is_module("(async () => { if (a) { b } await g() })() // await"));
        assert!(!is_module("class A { async f({ a }) { await g() } }"));
    }
}
