//! Copies the code that a BOT's command names, so that a stored version cannot change later.

use std::path::Path;

use dealer_classroom::{Files, read_files};
use dealer_common::{Monitor, Result, shell, text::printable};
use dealer_process::script;

use crate::bots::{cannot_play, split_env};

/// The code that `words` name, and the command with its paths relative to a copy of that code.
pub fn detach(words: &[String], workdir: &Path, monitor: &Monitor) -> Result<(String, Files)> {
    let program = words.len() - split_env(words, workdir).1.len();
    let (mut files, mut detached) = (Files::new(), Vec::new());
    for (place, word) in words.iter().enumerate() {
        let path = workdir.join(word);
        let name = path.file_name().unwrap_or("bot".as_ref()).to_string_lossy();
        let is_installed = place == 0 && words.len() > 1 && is_installed(word, &name, &path);
        if word.is_empty() || !path.exists() || is_installed {
            detached.push(word.clone());
            continue;
        }
        let is_class_path =
            place > 0 && ["-cp", "-classpath", "--class-path"].contains(&&*words[place - 1]);
        if place == program || is_class_path || (path.is_file() && script::is_code(&path)) {
            // The numbered folder keeps files with equal names apart. It also keeps the word from
            // being looked up on the PATH.
            let copy = format!("{place}/{name}");
            let read = read_files(&path, &copy)?;
            files.extend(read.map_err(|it| cannot_play(word, &it.reason, &it.output))?);
            detached.push(copy);
        } else {
            // The path is not copied, since the bot may write to it.
            monitor.warn(&format!(
                "the ladder keeps no copy of {}, so leave it unchanged, or put it in the bot's folder",
                printable(word)
            ));
            detached.push(path.to_string_lossy().into_owned());
        }
    }
    Ok((shell::join(detached), files))
}

/// Whether a command starts with an interpreter, which stays where it is.
fn is_installed(word: &str, name: &str, path: &Path) -> bool {
    let is_whole_path = Path::new(word).is_absolute() && path.is_file();
    script::on_path(name).is_some() && (is_whole_path || (word == name && !path.is_file()))
}
