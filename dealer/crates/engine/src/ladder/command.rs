//! Copies the code that a BOT's command names, so that a stored version cannot change later.

use std::path::Path;

use dealer_classroom::{Files, read_files};
use dealer_common::{Monitor, Result, shell, text::printable};
use dealer_process::script;

use crate::bots::{cannot_play, split_env, without_prefix};

/// The code that `words` name, and the command with its paths relative to a copy of that code.
pub fn detach(words: &[String], workdir: &Path, monitor: &Monitor) -> Result<(String, Files)> {
    let program = words.len() - split_env(words, workdir).1.len();
    let (mut files, mut detached) = (Files::new(), Vec::new());
    for (place, word) in words.iter().enumerate() {
        let path = workdir.join(word);
        let name = path.file_name().unwrap_or("bot".as_ref()).to_string_lossy();
        let is_installed = place == 0 && words.len() > 1 && is_installed(word, &name, &path);
        // A number is an argument, even if some folder here has that name.
        let is_number = place != program && word.parse::<f64>().is_ok();
        if word.is_empty() || !path.exists() || is_installed || is_number {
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

/// Makes a command from [`detach`] name the copies in `home`. Only the words that `detach` replaced
/// are paths there, although other words, such as `1`, may also name something in `home`.
pub fn attach(command: &str, home: &Path) -> String {
    let given = without_prefix(command);
    let Ok(mut words) = shell::split(given) else { return command.to_owned() };
    for (place, word) in words.iter_mut().enumerate() {
        if word.starts_with(&format!("{place}/")) && home.join(&*word).exists() {
            *word = home.join(&*word).to_string_lossy().into_owned();
        }
    }
    let prefix = &command[..command.len() - given.len()];
    match &words[..] {
        [only] => format!("{prefix}{only}"),
        _ => format!("{prefix}{}", shell::join(words)),
    }
}

/// Whether a command starts with an interpreter, which stays where it is.
fn is_installed(word: &str, name: &str, path: &Path) -> bool {
    let is_whole_path = Path::new(word).is_absolute() && path.is_file();
    script::on_path(name).is_some() && (is_whole_path || (word == name && !path.is_file()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_copied_code_becomes_a_path() {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("1")).unwrap();
        std::fs::write(home.path().join("1/bot.py"), "").unwrap();
        let attached = attach("oneshot:python3 1/bot.py --level 1 4/5", home.path());
        let script = home.path().join("1/bot.py").to_string_lossy().into_owned();
        assert_eq!(
            attached,
            format!("oneshot:{}", shell::join(["python3", &script, "--level", "1", "4/5"]))
        );
        assert_eq!(attach("builtin:naive", home.path()), "builtin:naive");
    }
}
