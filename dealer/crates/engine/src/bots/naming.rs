//! What a bot is called when the user does not say.

use std::path::{Path, is_separator};

use dealer_common::files::RealPath;
use dealer_process::script;

use super::Participant;

/// Gives repeats of a name `#2`, `#3`.
pub fn number_repeats(participants: &mut [Participant]) {
    for index in 1..participants.len() {
        let (earlier, rest) = participants.split_at_mut(index);
        let is_free = |name: &String| earlier.iter().all(|other| other.entrant.name != *name);
        let name = &rest[0].entrant.name;
        if !is_free(name) {
            let numbered = (2..).map(|repeat| format!("{name}#{repeat}")).find(is_free);
            rest[0].rename(&numbered.unwrap_or_default());
        }
    }
}

/// The name of the script, class or program that a command runs.
pub fn name_of(words: &[String], workdir: &Path) -> String {
    const RUNNERS: &[&str] = &[
        "env", "nice", "time", "stdbuf", "sh", "bash", "dash", "zsh", "python", "pypy", "uv",
        "node", "deno", "bun", "java", "ruby", "perl", "lua", "php", "dotnet", "go", "run", "py",
        "cmd",
    ];
    const TAKE_A_VALUE: &[&str] = &["-cp", "-classpath", "--class-path", "-X", "-W", "-I", "-n"];
    let stem = |word: &str| {
        let path = &workdir.join(word);
        let whole = path.real_path().ok().filter(|_| path.is_dir());
        let name = match &whole {
            Some(folder) => folder.file_name(),
            None if path.exists() || script::is_code(path) => path.file_stem(),
            None => path.file_name().map(|name| path.extension().unwrap_or(name)),
        };
        name.map_or(word.to_owned(), |name| name.to_string_lossy().into_owned())
    };
    let runner = |word: &str| {
        let program = word.rsplit(is_separator).next().unwrap_or(word);
        let program = script::versionless(program.strip_suffix(".exe").unwrap_or(program));
        RUNNERS.iter().find(|&&runner| runner == program && words.len() > 1).copied()
    };
    let mut last_runner = "bot";
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if let Some(runner) = runner(word) {
            last_runner = runner;
        } else if word == "-c" || word == "-e" {
            break;
        } else if last_runner == "cmd" && word.starts_with('/') {
            continue;
        } else if TAKE_A_VALUE.contains(&word) {
            words.next();
        } else if workdir.join(word).exists() || !(word.starts_with('-') || word.contains('=')) {
            return stem(word);
        }
    }
    last_runner.to_owned()
}

#[cfg(test)]
mod tests {
    use dealer_common::shell;

    use super::*;

    #[test]
    fn a_command_is_named_after_what_it_runs() {
        for (command, name) in [
            ("java -cp out Bot --fast", "Bot"),
            ("java -Xmx1g -jar lib/Sleuth.jar", "Sleuth"),
            ("java -cp out edu.cs.Sleuth", "Sleuth"),
            ("env A=1 /usr/bin/python3.11 -u my/sleuth.py 3", "sleuth"),
            ("python3 -m sleuth", "sleuth"),
            ("sh -c 'exit 1'", "sh"),
            ("./engine --depth 3", "engine"),
        ] {
            assert_eq!(name_of(&shell::split(command).unwrap(), Path::new("/")), name, "{command}");
        }
    }
}
