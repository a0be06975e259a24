//! CMake projects. Most can be compiled directly, which is quicker and works on a host without
//! CMake.

use std::path::Path;

use dealer_common::text::some_of;
use dealer_process::script::on_path;

use super::c;
use crate::{
    paths::{self, OWN_FOLDER},
    programs,
    recipe::{Build, Recipe},
    tree::Tree,
};

const LISTS: &str = "CMakeLists.txt";
/// CMake commands and options, in lower case, that can change how the sources compile.
const AFFECTS_COMPILATION: &[&str] =
    &["definitions", "configure_file", "add_custom_command", " -d", "\"-d"];
/// CMake builds outside the sources, so that its intermediate files are not copied with the bot.
pub const BUILD_FOLDER: &str = "cmake";

/// Removes what CMake wrote on the student's machine, since the paths in it do not exist here.
pub fn remove_old_builds(tree: &mut Tree, choices: &mut Vec<String>) {
    let is_generated = |path: &str| match paths::file_name(path) {
        "CMakeCache.txt" => true,
        "Makefile" => tree.bytes(path).starts_with(b"# CMAKE generated"),
        _ => false,
    };
    let mut removed = Vec::new();
    for file in tree.select(is_generated) {
        let folder = paths::parent(&file);
        let has_sources = folder.is_empty() || tree.has(&paths::join(folder, LISTS));
        let old = if has_sources { &file } else { folder };
        if tree.has(&file) {
            tree.remove(old);
            removed.push(old.to_owned());
        }
    }
    if !removed.is_empty() {
        choices.push(format!("An old build is left out: {}.", some_of(&removed)));
    }
}

/// Compiles the program at `main` directly or with CMake, and in the other way if that fails.
pub fn sources(tree: &mut Tree, main: &str) -> Recipe {
    let mut folders = [""].into_iter().chain(paths::folders_of(main));
    let Some(top) = folders.find(|folder| tree.has(&paths::join(folder, LISTS))) else {
        return c::sources(tree, main, |_| true);
    };
    remove_old_builds(tree, &mut Vec::new());
    let lists =
        tree.select(|path| paths::file_name(path) == LISTS && !programs::is_third_party(path));
    let text: String = lists.iter().map(|path| tree.text(path)).collect();
    let words: Vec<&str> =
        text.split(|it: char| it.is_whitespace() || "()/\"".contains(it)).collect();
    let is_listed = |path: &str| words.contains(&paths::file_name(path));
    let lower = text.to_lowercase();
    let has_patterns = lower.contains("glob") || lower.contains("aux_source_directory");
    let lists_all = is_listed(main) && !has_patterns;
    let direct = c::sources(tree, main, |path| !lists_all || is_listed(path));
    if !(is_listed(main) || has_patterns) || on_path("cmake").is_none() {
        return direct;
    }
    let matters = AFFECTS_COMPILATION.iter().any(|command| lower.contains(command));
    for path in &lists {
        tree.set(path, relax_minimum_version(&tree.text(path)));
    }
    let summary = format!("{}: cmake", paths::join(top, LISTS));
    let mut cmake = Recipe::new(summary, Some(Build::CMake(top.to_owned())), Vec::new());
    cmake.program = target_of(&words, paths::file_name(main)).map(str::to_owned);
    let (first, second) = if matters { (cmake, direct) } else { (direct, cmake) };
    Recipe { fallback: Some(Box::new(second)), ..first }
}

/// Returns the name of the executable that lists `file` as a source, unless a variable hides the
/// name.
fn target_of<'a>(words: &[&'a str], file: &str) -> Option<&'a str> {
    let before = &words[..words.iter().position(|word| *word == file)?];
    let command = before.iter().rposition(|word| word.eq_ignore_ascii_case("add_executable"))?;
    let name = before[command + 1..].iter().find(|word| !word.is_empty())?;
    Some(*name).filter(|name| !name.contains('$') && !words.contains(&"OUTPUT_NAME"))
}

/// Relaxes `cmake_minimum_required`. An IDE writes its own version there, and an older CMake would
/// refuse the project.
fn relax_minimum_version(lists: &str) -> String {
    let adapt = |line| match str::to_lowercase(line).trim() {
        it if it.starts_with("cmake_minimum_required") && it.ends_with(')') => {
            "cmake_minimum_required(VERSION 3.10...3.31)"
        }
        _ => line,
    };
    lists.lines().map(adapt).collect::<Vec<_>>().join("\n") + "\n"
}

/// The command that configures the project in `folder`. It must run in `sources`, the top of the
/// submission.
pub fn configure_command(folder: &str, sources: &Path) -> Vec<String> {
    let programs = sources.join(OWN_FOLDER).join("bin");
    let output = format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY={}", programs.display());
    let (project, build) = (format!("./{folder}"), format!("../{BUILD_FOLDER}"));
    let options = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF", &output];
    ["cmake", "-S", &project, "-B", &build].into_iter().chain(options).map(str::to_owned).collect()
}

pub fn build_command() -> Vec<String> {
    vec!["cmake".to_owned(), "--build".to_owned(), format!("../{BUILD_FOLDER}")]
}
