//! Decides how a submission is built and run.

use dealer_common::text::{nearest, some_of};
use dealer_results::Override;

use crate::{
    bot_toml,
    choice::Chooser,
    contenders::{self, Contender},
    error::{Result, reject, split_rejection},
    findings::Findings,
    languages::{c, cmake, cpp_hooks, go, java, javascript, notebook, python, rust},
    likeness::{self, Likeness},
    normalize::normalize,
    paths,
    programs::{self, Language},
    provided::Provided,
    recipe::{Build, CargoProject, Recipe},
    signs, starter_files,
    tree::Tree,
};

/// Says whether the program that a recipe makes of a tree answers `hello`.
pub type Trial<'a> = &'a dyn Fn(&Recipe, &Tree) -> Result<bool>;

/// The inputs, other than the files, that decide which program is the bot.
#[derive(Clone, Copy, Default)]
pub struct DetectOptions<'a> {
    /// The entrant's name, if the submission is in a tournament.
    pub entrant: Option<&'a str>,
    pub ruling: Option<&'a Override>,
    pub trial: Option<Trial<'a>>,
    pub provided: Option<&'a Provided>,
    /// Whether it plays without the driver if it is a bot by itself. No student's work may.
    pub may_be_whole: bool,
}

pub fn recipe(tree: &mut Tree, options: DetectOptions, findings: &mut Findings) -> Result<Recipe> {
    normalize(tree, &mut findings.choices);
    let has_commands = matches!(options.ruling, Some(Override::Commands(_)));
    match options.provided.and_then(|provided| Some((provided, provided.driver()?))) {
        Some((provided, driver)) if !has_commands && !is_whole_bot(tree, options)? => {
            with_driver(tree, provided, &driver, options.ruling, findings)
        }
        _ => own_program(tree, options, findings),
    }
}

/// Whether it may play without the driver, and answers `hello` when it does.
fn is_whole_bot(tree: &Tree, options: DetectOptions) -> Result<bool> {
    let Some(trial) = options.trial.filter(|_| options.may_be_whole) else { return Ok(false) };
    let reader = signs::Reader::new(tree);
    if !tree.has(bot_toml::NAME) && tree.paths().all(|it| reader.of(it) == signs::Signs::None) {
        return Ok(false);
    }
    let mut copy = tree.clone();
    let recipe = split_rejection(own_program(&mut copy, options, &mut Findings::default()))?;
    recipe.map_or(Ok(false), |recipe| trial(&recipe, &copy))
}

/// The recipe that runs the organiser's `driver` among the submission's files.
fn with_driver(
    tree: &mut Tree,
    provided: &Provided,
    driver: &str,
    ruling: Option<&Override>,
    findings: &mut Findings,
) -> Result<Recipe> {
    let mut chosen = None;
    if let Some(Override::Main(main)) = ruling {
        findings.choices.push(format!("The instructor has chosen {main}."));
        let Start::File(path) = find_named(tree, main)? else {
            return Err(reject!("it has no file {main}, which its override names"));
        };
        chosen = Some(path);
    }
    let hand_in = provided.place_hand_in(tree, chosen, &mut findings.choices)?;
    provided.make_room(tree, "", &mut findings.choices);
    note_likeness(tree, hand_in.unwrap_or_default(), findings);
    recipe_with(Some(provided), tree, driver)
}

/// The recipe for the program that the submission itself has.
fn own_program(tree: &mut Tree, options: DetectOptions, findings: &mut Findings) -> Result<Recipe> {
    // The provided files are added last, so that none is taken for the bot or for the student's work.
    options.provided.inspect(|provided| provided.make_room(tree, "", &mut findings.choices));
    let start = match options.ruling {
        Some(Override::Commands(text)) => {
            findings.choices.push("The instructor has given the commands that run it.".to_owned());
            tree.set(bot_toml::NAME, &**text);
            Start::File(bot_toml::NAME.to_owned())
        }
        Some(Override::Main(main)) => {
            findings.choices.push(format!("The instructor has chosen {main}."));
            find_named(tree, main)?
        }
        _ => Start::File(choose(tree, options, findings)?),
    };
    let (Start::File(path) | Start::Built { project: path, .. }) = &start;
    if let Some(provided) = options.provided {
        provided.make_room(tree, paths::parent(path), &mut findings.choices);
    }
    note_likeness(tree, path, findings);
    let mut recipe = recipe_with(options.provided, tree, path)?;
    if let Start::Built { program, .. } = start {
        recipe.program = Some(program);
    }
    if !tree.supplied.is_empty() {
        let names: Vec<&str> = tree.supplied.iter().map(|(name, _)| *name).collect();
        findings.choices.push(format!("The dealer has added the starter's {}.", some_of(&names)));
    }
    findings.mistakes = cpp_hooks::mistakes(tree);
    findings.choices.extend_from_slice(&findings.mistakes);
    Ok(recipe)
}

enum Start {
    /// A program or a manifest.
    File(String),
    /// One of several programs that a project builds.
    Built { project: String, program: String },
}

/// Returns the path of the manifest or program from which the bot is built.
fn choose(tree: &mut Tree, options: DetectOptions, findings: &mut Findings) -> Result<String> {
    let mut all = manifests(tree, &[bot_toml::NAME, "bot.toml.txt"], usize::MAX);
    if all.is_empty() {
        cmake::remove_old_builds(tree, &mut findings.choices);
        let mut programs = contenders::find(tree, &signs::Reader::new(tree));
        // A helper reads stdin and answers `hello`, so it looks like a student's own program.
        let is_helper = |it: &Contender| likeness::is_starter_helper(tree, &it.path);
        if !programs.iter().all(is_helper) {
            programs.retain(|it| !is_helper(it));
        }
        all = projects(tree, &programs)?;
        if all.is_empty() {
            all = programs;
        }
    }
    if all.is_empty() {
        return Err(programs::nothing_to_run(tree));
    }
    let tree = &*tree;
    let trial = options.trial.map(|trial| {
        move |path: &str| {
            let mut tree = tree.clone();
            let recipe = split_rejection(recipe_with(options.provided, &mut tree, path))?;
            recipe.map_or(Ok(false), |recipe| trial(&recipe, &tree))
        }
    });
    let code = |path: &str| {
        let mut files = signs::Reader::new(tree).reach(path, |_| true);
        files.retain(|_| paths::depth(path) == 0);
        // Identical programs in different subfolders may import different files, so only those at
        // the top are compared by content.
        if files.is_empty() { path.to_owned() } else { likeness::fingerprint(tree, &files) }
    };
    let chooser = Chooser {
        trial: trial.as_ref().map(|trial| trial as _),
        tries_unlikely: options.entrant.is_some(),
        entrant: options.entrant,
    };
    chooser.choose(&all, code, findings).map(str::to_owned)
}

/// The manifests that say how the bot is built, if there are any.
fn projects(tree: &Tree, programs: &[Contender]) -> Result<Vec<Contender>> {
    // Ignore a manifest that is deeper than a program, such as `docs/Makefile`.
    let candidates = programs::candidates(tree);
    let deepest = candidates.iter().map(|path| paths::depth(path)).min().unwrap_or(usize::MAX);
    let mut found = manifests(tree, &["cargo.toml"], deepest);
    if found.is_empty() {
        for package in manifests(tree, &["package.json"], deepest) {
            found.extend(javascript::package(tree, &package.path)?.map(|_| package));
        }
    }
    if found.is_empty() && (programs.is_empty() || tree.paths().any(c::is_source)) {
        found = manifests(tree, c::MAKEFILES, deepest);
    }
    // A project that still builds the untouched starter must not hide the student's own file.
    if programs.iter().any(|it| it.rank.is_untouched)
        && let Some(own) = programs.iter().find(|it| it.is_own_bot)
    {
        found.retain(|manifest| tree.text(&manifest.path).contains(paths::stem(&own.path)));
    }
    Ok(found)
}

/// Finds the topmost files that have one of `names`, ignoring case, at a depth of at most
/// `deepest`.
fn manifests(tree: &Tree, names: &[&str], deepest: usize) -> Vec<Contender> {
    let mut found = tree.select(|path| {
        names.contains(&&*paths::file_name(path).to_lowercase())
            && paths::depth(path) <= deepest
            && !programs::is_third_party(path)
    });
    found.sort_by_key(|path| paths::depth(path));
    found.dedup_by(|a, b| paths::parent(a) == paths::parent(b));
    let top = found.first().map(|path| paths::depth(path));
    let topmost = found.iter().filter(|path| Some(paths::depth(path)) == top);
    topmost.map(|path| Contender::named(path)).collect()
}

/// Finds the file that an override's `main` names. That path may have more or fewer leading folders
/// than the dealer's copy has.
fn find_named(tree: &Tree, main: &str) -> Result<Start> {
    let main = paths::safe_path(main)?;
    let ends_with = |long: &str, short: &str| format!("/{long}").ends_with(&format!("/{short}"));
    let mut named = tree.select(|path| ends_with(path, &main) || ends_with(&main, path));
    // If several files match, such as `old/bot.py` and `bot.py`, the longest match wins.
    let fit = |path: &str| (path == main, path.len().min(main.len()));
    let best = named.iter().map(|path| fit(path)).max();
    named.retain(|path| Some(fit(path)) == best);
    match &named[..] {
        [path] if paths::extension(path) == "ipynb" => Ok(Start::File(notebook::converted(path))),
        [path] if programs::language(tree, path) != Some(Language::Native) => {
            Ok(Start::File(path.clone()))
        }
        [_, _, ..] => Err(reject!(
            "its override names {main}, which matches several files: {}",
            some_of(&named)
        )),
        _ => match (&projects(tree, &[])?[..], named.pop()) {
            ([project], _) if !paths::file_name(&main).contains('.') => {
                let program = paths::file_name(&main).to_owned();
                Ok(Start::Built { project: project.path.clone(), program })
            }
            (_, Some(executable)) => Ok(Start::File(executable)),
            _ => {
                let all: Vec<&str> =
                    programs::candidates(tree).into_iter().map(notebook::shown).collect();
                let advice = match nearest(&main, all.iter().copied()) {
                    Some(likely) => format!("did you mean {likely}?"),
                    None => format!("its programs are {}", some_of(&all)),
                };
                Err(reject!("it has no file {main}, which its override names; {advice}"))
            }
        },
    }
}

/// Records the fingerprint of the code that plays, and whether that is only the starter.
fn note_likeness(tree: &Tree, start: &str, findings: &mut Findings) {
    let mut files = likeness::own_files(tree);
    let used = signs::Reader::new(tree).reach(start, |_| true);
    if !used.is_empty() {
        // C and C++ sources can be linked into the program without any file naming them.
        let others = programs::candidates(tree);
        files.retain(|path| used.contains(path) || (c::is_source(path) && !others.contains(path)));
    }
    let likeness = files.iter().map(|path| likeness::likeness(tree, path)).min();
    findings.flags.extend(match likeness {
        Some(Likeness::Untouched) => Some("an untouched starter".to_owned()),
        Some(Likeness::StarterButForComments) => Some("the starter, but for comments".to_owned()),
        _ => None,
    });
    if likeness != Some(Likeness::Untouched) {
        findings.fingerprint = likeness::fingerprint(tree, &files);
    }
}

/// Like [`recipe_for`], after the provided files have been added.
fn recipe_with(provided: Option<&Provided>, tree: &mut Tree, path: &str) -> Result<Recipe> {
    provided.map(|provided| provided.add_to(tree, path)).transpose()?;
    recipe_for(tree, path)
}

/// The recipe for the manifest or the program at `path`.
fn recipe_for(tree: &mut Tree, path: &str) -> Result<Recipe> {
    match &*paths::file_name(path).to_lowercase() {
        bot_toml::NAME | "bot.toml.txt" => return from_bot_toml(tree, path),
        "cargo.toml" => return rust::project(tree, path, Vec::new()),
        "package.json" => {
            return javascript::package(tree, path)?.ok_or_else(|| reject!("{path} names no file"));
        }
        name if c::MAKEFILES.contains(&name) => return Ok(c::make(tree, path)),
        _ if !tree.has(path) => return Err(reject!("{} holds no code", notebook::shown(path))),
        _ => {}
    }
    starter_files::supply(tree, path);
    let as_it_is = |kind| {
        Recipe::new(format!("{kind}: {}", notebook::shown(path)), None, vec![format!("./{path}")])
    };
    match programs::language(tree, path) {
        Some(Language::Java) => java::sources(tree, path),
        Some(Language::Jar) => {
            let needs_java = java::check_jar(tree, path)?.map(|version| ("java", version));
            Ok(Recipe { needs_java, ..as_it_is("Java") })
        }
        Some(Language::C | Language::Cpp) => Ok(cmake::sources(tree, path)),
        Some(Language::Go) => Ok(go::sources(tree, path)),
        Some(Language::Rust) => rust::file(tree, path),
        Some(Language::Python) => Ok(python::adapt(tree, path, as_it_is("Python"))),
        Some(Language::JavaScript) => {
            javascript::declare_module_kind(tree, path);
            Ok(as_it_is("JavaScript"))
        }
        Some(Language::Native) => Ok(as_it_is("executable")),
        Some(Language::Script) | None => Ok(as_it_is("script")),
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
