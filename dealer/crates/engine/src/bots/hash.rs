//! Tells whether a bot has changed since a run began.

use std::path::{Path, PathBuf};

use dealer_common::{Result, text::hex};
use dealer_process::script;
use sha2::{Digest, Sha256};

use super::{
    prefix::without_prefix,
    spec::{split_env, words_of},
};
use crate::program_files::{Parts, add_with_neighbours, files_in};

const BEFORE_IMPORTS: char = '+';

/// Hashes the files that make up a BOT, or its text if it has no files. `given` must not have a
/// `NAME=` prefix.
pub fn content_hash(given: &str, game: &str, workdir: &Path) -> Result<String> {
    if let Some(revision) = builtin_revision(given, game) {
        return Ok(hex(&Sha256::digest(format!("{given} {revision}"))));
    }
    let is_program = !given.starts_with("builtin:") && given != "human";
    let command = without_prefix(given);
    let sources =
        if is_program { sources_of(&words_of(command, workdir)?, workdir) } else { vec![] };
    let own = hash_of(&sources)?.unwrap_or_else(|| hex(&Sha256::digest(given)));
    Ok(match hash_of(&imported_by(&sources))? {
        Some(imports) => format!("{own}{BEFORE_IMPORTS}{imports}"),
        None => own,
    })
}

/// Whether the BOT `given` differs from the one that had `hash`. A missing bot is not a change; it is
/// reported when it has to play.
pub fn has_changed(given: &str, hash: &str, game: &str, workdir: &Path) -> bool {
    // Some stored hashes do not cover the imports, and are compared with the first part alone.
    content_hash(given, game, workdir)
        .is_ok_and(|now| now != hash && now.split(BEFORE_IMPORTS).next() != Some(hash))
}

fn hash_of(paths: &[PathBuf]) -> Result<Option<String>> {
    let hashes = paths.iter().map(|path| dealer_classroom::content_hash(path));
    Ok(match &hashes.collect::<Result<Vec<_>>>()?[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(hex(&Sha256::digest(several.concat()))),
    })
}

/// The code beside these scripts that they import.
fn imported_by(scripts: &[PathBuf]) -> Vec<PathBuf> {
    let mut parts = Parts::new();
    for script in scripts.iter().filter(|path| path.is_file()) {
        add_with_neighbours(&mut parts, script.clone(), script.clone());
    }
    parts.retain(|(path, _)| path.is_file() || path.join("__init__.py").exists());
    let files = files_in(&parts).into_iter().flatten().map(|(path, _)| path);
    files.filter(|path| script::is_code(path) && !scripts.contains(path)).collect()
}

/// How often the BOT `given` has changed its way of playing `game`, if it is built in and has.
pub fn builtin_revision(given: &str, game: &str) -> Option<u32> {
    dealer_example_players::revision(game, given.strip_prefix("builtin:")?)
}

/// The files on the command line that are the bot's own code. Other files are left out, since the
/// bot may write to them.
fn sources_of(words: &[String], workdir: &Path) -> Vec<PathBuf> {
    let is_code = |(place, word): &(usize, &String)| {
        let path = &workdir.join(word);
        if *place == 0 {
            path.exists() && script::on_path(word).is_none()
        } else {
            path.is_file() && script::is_code(path)
        }
    };
    // For `env A=1 ./folder`, the code is in the folder.
    let (_, command) = split_env(words, workdir);
    let words = if workdir.join(&command[0]).is_dir() { command } else { words };
    words.iter().enumerate().filter(is_code).map(|(_, word)| workdir.join(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_changes_with_what_it_imports_and_not_with_what_it_writes() {
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(dir.path().join(name), text).unwrap();
        let hash = || content_hash("bot.py", "clue", dir.path()).unwrap();
        let differs = |old: &str| has_changed("bot.py", old, "clue", dir.path());
        write("bot.py", "import helper\nopen('memory.json', 'w')");
        let without_imports = hash();
        write("helper.py", "from deep import X");
        write("deep.py", "X = 1");
        let first = hash();
        write("memory.json", "{}");
        write("other.py", "Y = 1");
        assert!(!differs(&first) && !differs(&without_imports));
        write("deep.py", "X = 2");
        assert!(differs(&first));
    }
}
