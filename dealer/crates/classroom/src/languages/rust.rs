//! Cargo projects and lone Rust files.

use std::path::Path;

use dealer_common::files::line_at;
use toml::{Table, Value};

use super::rust_sdk;
use crate::{
    error::{Result, reject},
    paths::{self, OWN_FOLDER},
    recipe::{Build, CargoProject, Recipe},
    source,
    tree::Tree,
};

const SDK_CRATES: [&str; 2] = ["dealer-sdk", "dealer-protocol"];
const CACHED_CRATES: [&str; 4] = ["dealer_sdk", "dealer_protocol", "serde", "serde_json"];
const MANIFEST: &str = "Cargo.toml";

/// `run` is empty, or the `cargo run` command of a `bot.toml`.
pub fn project(tree: &mut Tree, manifest: &str, run: Vec<String>) -> Result<Recipe> {
    restore_src(tree, manifest);
    let mut project = CargoProject::read(tree, manifest)?;
    let mut halves = run.splitn(2, |word| word == "--");
    let named = halves.next().unwrap_or_default().windows(2).find(|pair| pair[0] == "--bin");
    project.binary = named.map(|pair| pair[1].clone()).or(project.binary);
    let arguments = halves.next().unwrap_or_default().to_vec();
    let recipe = Recipe::new(format!("Rust: {manifest}"), Some(Build::Cargo(project)), arguments);
    Ok(recipe.within(paths::parent(manifest)))
}

/// Moves the sources back into `src`. Course sites drop folders, which leaves `main.rs` beside the
/// manifest.
fn restore_src(tree: &mut Tree, manifest: &str) {
    let folder = paths::parent(manifest);
    let src = paths::join(folder, "src");
    let is_flattened = tree.has(&paths::join(folder, "main.rs"))
        && tree.under(&src).next().is_none()
        && !tree.text(manifest).replace("src/main.rs", "").contains(".rs");
    let is_module = |path: &str| {
        paths::parent(path) == folder
            && paths::extension(path) == "rs"
            && paths::stem(path) != "build"
    };
    for path in tree.select(|path| is_flattened && is_module(path)) {
        tree.set(&paths::join(&src, paths::file_name(&path)), tree.bytes(&path).to_vec());
        tree.remove(&path);
    }
}

/// The recipe for Rust sources without a manifest. They get one if they use the SDK or serde, and
/// are otherwise compiled with rustc alone.
pub fn file(tree: &mut Tree, main: &str) -> Result<Recipe> {
    let summary = format!("Rust: {main}");
    let any_source = |test: fn(&[&str]) -> bool| {
        let mut sources = tree.paths().filter(|path| paths::extension(path) == "rs");
        sources.any(|path| test(&source::tokens(&tree.text(path))))
    };
    let edition = if any_source(has_let_chain) { "2024" } else { "2021" };
    if !any_source(|tokens| CACHED_CRATES.iter().any(|name| tokens.contains(name))) {
        let (program, main) = (format!("./{OWN_FOLDER}/bot"), format!("./{main}"));
        let options = ["--edition", edition, "-O", "-Cstrip=debuginfo", "--crate-name=bot"];
        let words = ["rustc"].into_iter().chain(options).chain(["-o", &program, &main]);
        let build = Build::Compile(words.map(str::to_owned).collect());
        return Ok(Recipe::new(summary, Some(build), vec![program]));
    }
    tree.set(MANIFEST, rust_sdk::manifest(edition, main, Path::new("sdk")));
    Ok(Recipe { summary, ..project(tree, MANIFEST, Vec::new())? })
}

/// Whether the code has a let chain (`if let … && …`), which needs edition 2024. Other code gets
/// edition 2021, which is more permissive.
fn has_let_chain(tokens: &[&str]) -> bool {
    tokens.split(|&token| token == "{" || token == ";").any(|head| {
        let has = |pair: [&str; 2]| head.windows(2).any(|two| two == pair);
        has(["&", "let"]) || (has(["&", "&"]) && (has(["if", "let"]) || has(["while", "let"])))
    })
}

impl CargoProject {
    /// Reads the project, and removes `Cargo.lock`, whose versions may not be available offline.
    pub fn read(tree: &mut Tree, path: &str) -> Result<Self> {
        let folder = paths::parent(path).to_owned();
        let top = parse(tree, path)?;
        let text = tree.text(path).into_owned();
        tree.remove(path);
        tree.set(&paths::join(&folder, MANIFEST), text);
        tree.remove(&paths::join(&folder, "Cargo.lock"));
        let binary = top.get("package").and_then(|package| package.get("default-run")?.as_str());
        let mut needs_sdk = false;
        for mut manifest in manifests(tree).iter().flat_map(|path| parse(tree, path)) {
            for_each_dependency(&mut manifest, &mut |name, details| {
                needs_sdk |= SDK_CRATES.contains(&name) || details.get("path").is_none();
            });
        }
        Ok(Self { folder, binary: binary.map(str::to_owned), needs_sdk })
    }

    /// Returns a copy of the tree whose manifests build on this host, with the SDK's crates in the
    /// folder `sdk`.
    pub fn adapted(&self, tree: &Tree, sdk: Option<&Path>) -> Result<Tree> {
        let mut tree = tree.clone();
        let stock = rust_sdk::sdk()?;
        let copies = tree.select(|path| path.rsplit('/').take(2).eq([MANIFEST, SDK_CRATES[0]]));
        let keeps_copy = copies.iter().any(|copy| is_modified_sdk(&tree, copy, stock));
        if !keeps_copy {
            for copy in copies.iter().map(|copy| paths::parent(paths::parent(copy))) {
                SDK_CRATES.iter().for_each(|name| tree.remove(&paths::join(copy, name)));
            }
        }
        for path in manifests(&tree) {
            // Skip an invalid manifest. Cargo reports it if the build needs it.
            let Ok(mut manifest) = parse(&tree, &path) else { continue };
            let folder = paths::parent(&path);
            let has_crate = |relative: &str| {
                let folder = paths::resolve(folder, relative);
                folder.is_some_and(|folder| tree.has(&paths::join(&folder, MANIFEST)))
            };
            // Only tests need these, and they may not be available offline.
            manifest.remove("dev-dependencies");
            for_each_dependency(&mut manifest, &mut |name, details| {
                let is_inside = details.get("path").and_then(Value::as_str).is_some_and(has_crate);
                if let Some(sdk) = sdk.filter(|_| SDK_CRATES.contains(&name))
                    && !(keeps_copy && is_inside)
                    && details.get("workspace").is_none()
                {
                    let path = sdk.join(name).to_string_lossy().into_owned();
                    let keys = [("package", name.to_owned()), ("path", path)];
                    *details =
                        Value::Table(keys.map(|(k, v)| (k.into(), v.into())).into_iter().collect());
                }
            });
            if folder == self.folder {
                // Make it a workspace root, so that cargo does not look for one in parent folders.
                let workspace = manifest.entry("workspace").or_insert(Table::new().into());
                if let Some(members) = workspace.get_mut("members").and_then(Value::as_array_mut) {
                    members.retain(|member| {
                        let member = member.as_str().unwrap_or_default();
                        let start =
                            member.split('*').next().and_then(|m| paths::resolve(folder, m));
                        start.is_some_and(|start| tree.has_prefix(&start))
                    });
                }
            }
            let text = toml::to_string(&manifest).map_err(|error| reject!("{path}: {error}"))?;
            tree.set(&path, text);
        }
        Ok(tree)
    }

    /// Filters the executables that cargo made, keeping those that could be the bot.
    pub fn choose<'a>(&self, mut made: Vec<&'a str>) -> Result<Vec<&'a str>> {
        made.retain(|path| self.binary.as_ref().is_none_or(|name| paths::stem(path) == name));
        if made.is_empty() {
            return Err(reject!("there is no program; the project needs a src/main.rs"));
        }
        Ok(made)
    }
}

/// Whether the submission's copy of the SDK is modified and builds on its own. If not, the dealer's
/// prebuilt SDK is used instead.
fn is_modified_sdk(tree: &Tree, manifest: &str, stock: &Tree) -> bool {
    let folder = paths::parent(paths::parent(manifest));
    let theirs = |path| paths::join(folder, path);
    stock.paths().any(|path| tree.text(&theirs(path)).lines().ne(stock.text(path).lines()))
        && !tree.text(manifest).contains("workspace = true")
}

fn parse(tree: &Tree, path: &str) -> Result<Table> {
    let text = tree.text(path);
    toml::from_str(&text).map_err(|error| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        reject!("{path}, line {line}: {}", error.message().trim_end().replace('\n', "; "))
    })
}

fn manifests(tree: &Tree) -> Vec<String> {
    tree.select(|path| paths::file_name(path) == MANIFEST)
}

/// Calls `visit` on each dependency with its crate's name, including those in platform, workspace
/// and patch tables.
fn for_each_dependency(table: &mut Table, visit: &mut dyn FnMut(&str, &mut Value)) {
    for (key, value) in table {
        let Some(inner) = value.as_table_mut() else { continue };
        match key.as_str() {
            "dependencies" | "build-dependencies" | "crates-io" => {
                for (key, details) in inner {
                    let name = details.get("package").and_then(Value::as_str).unwrap_or(key);
                    visit(&name.replace('_', "-"), details);
                }
            }
            _ => for_each_dependency(inner, visit),
        }
    }
}

/// A clearer reason for a failed build, if cargo's output shows that a crate is not available.
pub fn missing_crate(output: &str) -> Option<String> {
    let signs = ["no matching package named `", "searched package name: `"];
    let rest = signs.iter().find_map(|sign| Some(output.split_once(sign)?.1))?;
    let name: String = rest.chars().take_while(|&letter| letter != '`').take(64).collect();
    Some(format!(
        "it needs the crate `{name}`, but Rust bots are built offline, with only dealer-sdk, \
         serde and serde_json; take it out with `cargo remove`"
    ))
}
