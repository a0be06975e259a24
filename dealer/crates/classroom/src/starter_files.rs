//! Adds a starter's helper files to a submission, since many students hand in only the file that
//! they edited.

use std::{collections::HashSet, path::Path};

use dealer_common::{Monitor, files, text::printable};
use dealer_games::outside::AnyGame;

use crate::{
    languages::java,
    paths,
    programs::Language,
    source, starters,
    tree::{MAX_TEXT_BYTES, Tree},
};

/// Adds the helper files that `main` needs and lacks, unless the student's own files would clash
/// with them.
pub fn supply(tree: &mut Tree, main: &str) {
    // The bot may be in another file, which the file with `main` only starts.
    let near = tree.select(|path| paths::parent(path) == paths::parent(main));
    let is_bot = |path: &&str| {
        Language::by_extension(path) == Language::by_extension(main)
            && uses_a_starter(path, &tree.text(path))
    };
    let mut all = [main].into_iter().chain(near.iter().map(String::as_str));
    let Some(bot) = all.find(is_bot) else { return };
    let text = tree.text(bot).into_owned();
    let of_built_in_game = || likeliest_game(starter_used(bot, &text)?, &text);
    let Some(files) = any_game_files(bot, &text).or_else(of_built_in_game) else { return };
    let (helpers, beside) = (&files[1..], |name| paths::join(paths::parent(main), name));
    let is_starters = |path: &str| {
        helpers
            .iter()
            .any(|(name, text)| path == beside(name) && is_edit_of(&tree.text(path), text))
    };
    let is_in_the_way = |path: &str| {
        // Node.js also finds `game` as a folder.
        let is_module =
            |name: &str| path.split('/').any(|part| Some(part) == name.strip_suffix(".js"));
        helpers.iter().any(|(name, _)| paths::file_name(path) == *name || is_module(name))
            || match Language::by_extension(path) {
                Some(Language::Java) => has_pair(&tree.text(path), ["class", "Player"]),
                Some(Language::Go) => has_pair(&tree.text(path), ["type", "View"]),
                Some(Language::Jar) => true,
                _ => false,
            }
    };
    if tree.paths().any(|path| is_in_the_way(path) && !is_starters(path)) {
        return;
    }
    for (name, text) in helpers {
        if !tree.has(&beside(name)) {
            tree.set(&beside(name), *text);
            tree.supplied.push((name, text));
        }
    }
    if Language::by_extension(bot) == Some(Language::Java) {
        java::share_package(
            tree,
            bot,
            &Vec::from_iter(helpers.iter().map(|(name, _)| beside(name))),
        );
    }
}

/// Whether `text` looks like an edited copy of `original`: one has most of the lines of the other.
fn is_edit_of(text: &str, original: &str) -> bool {
    let kept: HashSet<&str> = text.lines().map(str::trim).collect();
    let lines: HashSet<&str> = original.lines().map(str::trim).collect();
    let shared = lines.intersection(&kept).count();
    2 * shared > lines.len() || (2 * shared > kept.len() && 4 * shared > lines.len())
}

/// Warns if a single-file bot gets the starter's `text` as its helper `name`, although a different
/// file of that name is beside it.
pub fn warn_if_helper_ignored(monitor: &Monitor, bot: &Path, name: &str, text: &str) {
    let beside = bot.with_file_name(name);
    if beside.is_file()
        && files::read_text(&beside, MAX_TEXT_BYTES as u64).is_ok_and(|own| own != text)
    {
        let bot = printable(&bot.display().to_string());
        monitor.warn(&format!(
            "{bot} gets the starter's {name}, not the one beside it; name its folder to use that"
        ));
    }
}

/// Whether `path` is a JavaScript starter that cannot run in place, because `game.js` is missing.
pub fn lacks_starter_helper(path: &Path) -> bool {
    let name = path.to_string_lossy();
    Language::by_extension(&name) == Some(Language::JavaScript)
        && path.is_file()
        && ["game.js", "game", "any_game.js"]
            .iter()
            .all(|helper| !path.with_file_name(helper).exists())
        && files::read_text(path, MAX_TEXT_BYTES as u64)
            .is_ok_and(|text| uses_a_starter(&name, &text))
}

fn uses_a_starter(path: &str, text: &str) -> bool {
    starter_used(path, text).is_some() || any_game_files(path, text).is_some()
}

/// The files of the starter for games that have a referee, if `text` came from it.
fn any_game_files(path: &str, text: &str) -> Option<Vec<(&'static str, &'static str)>> {
    let (language, sign) = match Language::by_extension(path)? {
        Language::JavaScript => ("javascript", ["(", "./any_game"]),
        Language::Java => ("java", ["extends", "AnyGamePlayer"]),
        Language::C => ("c", ["include", "any_game.h"]),
        Language::Cpp => ("cpp", ["include", "any_game.hpp"]),
        Language::Go => ("go", ["PlayAnyGame", "("]),
        _ => return None,
    };
    let starter = starters::Language::find(language).ok().filter(|_| has_pair(text, sign))?;
    Some(starter.files(&AnyGame::for_starters()))
}

fn starter_used(path: &str, text: &str) -> Option<&'static starters::Language> {
    let (language, signs): (_, &[_]) = match Language::by_extension(path)? {
        Language::JavaScript => ("javascript", &[["(", "./game"], ["(", "./game.js"]]),
        Language::Java => ("java", &[["extends", "Player"]]),
        Language::C => ("c", &[["include", "game.h"]]),
        Language::Cpp => ("cpp", &[["include", "game.hpp"]]),
        Language::Go => ("go", &[["*", "View"]]),
        _ => return None,
    };
    starters::Language::find(language).ok().filter(|_| signs.iter().any(|&it| has_pair(text, it)))
}

fn has_pair(text: &str, [first, second]: [&str; 2]) -> bool {
    let tokens = source::tokens(text);
    tokens.windows(2).any(|two| two[0] == first && two[1].trim_matches(['"', '\'']) == second)
}

/// Guesses which game's starter `text` came from, and returns that starter's files. It counts the
/// words that only one game's starter has, such as the name of the method that a bot must define.
fn likeliest_game(
    starter: &starters::Language,
    text: &str,
) -> Option<Vec<(&'static str, &'static str)>> {
    let own: HashSet<&str> = source::tokens(text).into_iter().collect();
    // Clue's starter has nearly all the words of Deduction's, so comparing the two would leave
    // Deduction no words of its own. A Clue bot is recognised instead by the one method that it
    // must define.
    let is_clue = ["may_accuse", "mayAccuse", "MayAccuse"].iter().any(|word| own.contains(word));
    let games = dealer_games::all().into_iter().filter(|game| (game.name() == "clue") == is_clue);
    let games: Vec<_> = games.map(|game| starter.files(&*game)).collect();
    let words = |files: &[(_, &'static str)]| -> HashSet<&str> {
        files.iter().flat_map(|(_, text)| source::tokens(text)).collect()
    };
    let known: Vec<_> = games.iter().map(|files| words(files)).collect();
    let is_telling = |word: &str| known.iter().filter(|all| all.contains(word)).count() == 1;
    let evidence = |files: &Vec<_>| {
        let main = words(files.get(..1).unwrap_or_default());
        main.intersection(&own).filter(|word| is_telling(word)).count()
    };
    games.into_iter().filter(|files| evidence(files) > 0).max_by_key(evidence)
}
