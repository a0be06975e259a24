//! Decides how a submission is built and run.

use crate::{
    bot_toml,
    error::{Result, reject},
    languages::{c, java, javascript, python, rust},
    normalize::normalize,
    paths,
    programs::{self, Language},
    recipe::{Build, CargoProject, Recipe},
    starter_files,
    tree::Tree,
};

pub fn recipe(tree: &mut Tree) -> Result<Recipe> {
    normalize(tree);
    if let Some(path) = manifest(tree, &[bot_toml::NAME, "bot.toml.txt"], usize::MAX)? {
        return from_bot_toml(tree, &path);
    }
    // Ignore a manifest that is deeper than a program, such as `docs/Makefile`.
    let programs = programs::candidates(tree);
    let deepest = programs.iter().map(|path| paths::depth(path)).min().unwrap_or(usize::MAX);
    let needs_make = programs.is_empty() || tree.paths().any(c::is_source);
    if let Some(path) = manifest(tree, &["cargo.toml"], deepest)? {
        return rust::project(tree, &path, Vec::new());
    }
    if let Some(path) = manifest(tree, &["package.json"], deepest)?
        && let Some(recipe) = javascript::package(tree, &path)?
    {
        return Ok(recipe);
    }
    if needs_make && let Some(path) = manifest(tree, c::MAKEFILES, deepest)? {
        return Ok(c::make(tree, &path));
    }
    let main = programs::choose(tree)?;
    starter_files::supply(tree, &main);
    let as_it_is = |kind| Recipe::new(format!("{kind}: {main}"), None, vec![format!("./{main}")]);
    match programs::language(tree, &main) {
        Some(Language::Java) => java::sources(tree, &main),
        Some(Language::Jar) => java::check_jar(tree, &main).map(|()| as_it_is("Java")),
        Some(Language::C | Language::Cpp) => Ok(c::sources(tree, &main)),
        Some(Language::Rust) => rust::file(tree, &main),
        Some(Language::Python) => Ok(python::adapt(tree, &main, as_it_is("Python"))),
        Some(Language::JavaScript) => {
            javascript::declare_module_kind(tree, &main);
            Ok(as_it_is("JavaScript"))
        }
        Some(Language::Native) => Ok(as_it_is("executable")),
        Some(Language::Script) | None => Ok(as_it_is("script")),
    }
}

/// The topmost file that has one of `names`, in any case, and lies no deeper than `deepest`.
fn manifest(tree: &Tree, names: &[&str], deepest: usize) -> Result<Option<String>> {
    let mut found = tree.select(|path| {
        names.contains(&&*paths::file_name(path).to_lowercase())
            && paths::depth(path) <= deepest
            && !programs::is_third_party(path)
    });
    found.sort_by_key(|path| paths::depth(path));
    found.dedup_by(|a, b| paths::parent(a) == paths::parent(b));
    match &found[..] {
        [first, second, ..] if paths::depth(first) == paths::depth(second) => Err(reject!(
            "it is ambiguous whether {first} or {second} is the bot's; hand in only one project"
        )),
        _ => Ok(found.into_iter().next()),
    }
}

fn from_bot_toml(tree: &mut Tree, path: &str) -> Result<Recipe> {
    let commands = bot_toml::parse(tree.bytes(path))?;
    let (folder, summary) = (paths::parent(path), commands.summary());
    let cargo_toml = Some(paths::join(folder, "Cargo.toml")).filter(|path| tree.has(path));
    // `cargo run` writes files, which a confined bot may not do, so build it beforehand.
    if let Some(cargo_toml) = &cargo_toml
        && commands.run.starts_with(&["cargo".to_owned(), "run".to_owned()])
    {
        return rust::project(tree, cargo_toml, commands.run);
    }
    let build = match commands.build {
        Some(line) => {
            c::remove_old_builds(tree, &line);
            let rust = cargo_toml.map(|path| CargoProject::read(tree, &path)).transpose()?;
            Some(Build::Shell { line, rust })
        }
        None => None,
    };
    if let Some(main) = commands.run.iter().find(|word| paths::extension(word) == "js") {
        javascript::declare_module_kind(tree, &paths::resolve(folder, main).unwrap_or_default());
    }
    let recipe = Recipe::new(summary, build, commands.run).within(folder);
    if recipe.build.is_none() {
        recipe.launch.check(tree)?;
    }
    Ok(recipe)
}
