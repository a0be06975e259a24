//! What a bot is called when the user does not say.

use std::path::{Path, is_separator};

use dealer_common::{files::RealPath, shell, text::printable};
use dealer_process::script;

use super::{Participant, prefix::without_prefix};

/// Appends `#2`, `#3` and so on to names that are repeated.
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
        } else if can_be_program(word, workdir) {
            return stem(word);
        }
    }
    last_runner.to_owned()
}

/// Whether `word` could name the program. An option or an assignment cannot, unless a file has that
/// name.
fn can_be_program(word: &str, workdir: &Path) -> bool {
    workdir.join(word).exists() || !(word.starts_with('-') || word.contains('='))
}

/// A longer difference would crowd the tables, so such variants are numbered instead.
const MAX_DIFFERENCE_LENGTH: usize = 60;

/// One argument of a command. An option is kept with its value, and any other word comes with its
/// index among such words.
type Argument = (Option<usize>, String);

/// Names variants of one command by what differs: `bot --depth 2` and `bot --depth 3`.
///
/// It renames those of `participants` that run one program with different arguments. `is_unnamed` says,
/// for each, whether the user left its name to the dealer.
pub fn name_variants(participants: &mut [Participant], is_unnamed: &[bool], workdir: &Path) {
    let commands: Vec<_> = (participants.iter().zip(is_unnamed))
        .map(|(participant, &is_unnamed)| {
            let command = without_prefix(&participant.entrant.bot);
            let words = shell::split(command).ok().filter(|_| is_unnamed)?;
            split(&words, &participant.entrant.name, workdir)
        })
        .collect();
    for (participant, command) in participants.iter_mut().zip(&commands) {
        let Some((program, own)) = command else { continue };
        let siblings = || commands.iter().flatten().filter(|(other, _)| other == program);
        let differs = |argument: &&Argument| siblings().any(|(_, all)| !all.contains(argument));
        let difference: Vec<&str> = own.iter().filter(differs).map(|(_, text)| &**text).collect();
        let difference = printable(&difference.join(" "));
        if (1..=MAX_DIFFERENCE_LENGTH).contains(&difference.chars().count()) {
            participant.rename(&format!("{} {difference}", participant.entrant.name));
        }
    }
}

/// Splits a command into the word after which the bot is named and the other arguments.
fn split(words: &[String], name: &str, workdir: &Path) -> Option<(String, Vec<Argument>)> {
    let program = words.iter().position(|word| {
        can_be_program(word, workdir) && name_of(std::slice::from_ref(word), workdir) == name
    })?;
    let is_option = |word: &str| word.starts_with('-') && word.parse::<f64>().is_err();
    let (mut arguments, mut plain_words) = (Vec::new(), 0);
    // Of the words before the program, only environment variables tell variants apart. An
    // interpreter's options, as in `python3 -u`, do not.
    let variables: Vec<_> =
        words[..program].iter().filter(|it| it.contains('=')).cloned().collect();
    for part in [&variables[..], &words[program + 1..]] {
        let mut words = part.iter().peekable();
        while let Some(word) = words.next() {
            let value =
                words.next_if(|next| is_option(word) && !word.contains('=') && !is_option(next));
            arguments.push(match value {
                Some(value) => (None, format!("{word} {value}")),
                None if is_option(word) || word.contains('=') => (None, word.clone()),
                None => (Some(plain_words), word.clone()),
            });
            plain_words += usize::from(arguments.last().is_some_and(|(place, _)| place.is_some()));
        }
    }
    Some((words[program].trim_start_matches("./").to_owned(), arguments))
}

#[cfg(test)]
mod tests {
    use dealer_common::shell;

    use super::*;
    use crate::bots::Bot;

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

    #[test]
    fn only_what_differs_is_in_the_names() {
        for (commands, names) in [
            (["./bot --a 1 --b 5", "./bot --b 5 --a -2"], ["bot --a 1", "bot --a -2"]),
            (["./bot", "./bot --fast"], ["bot", "bot --fast"]),
            (["python3 bot.py 1 2", "python3 bot.py 2 1"], ["bot 1 2", "bot 2 1"]),
            (["env A=1 ./bot --x=3", "env A=2 ./bot --x=3"], ["bot A=1", "bot A=2"]),
            (["./bot --a 1", "./bot --a 1"], ["bot", "bot"]),
            (["old/bot --a 1", "new/bot --a 2"], ["bot", "bot"]),
        ] {
            let mut participants = commands.map(|it| Participant::new("bot", it, Bot::Human));
            name_variants(&mut participants, &[true; 2], Path::new("/"));
            assert_eq!(participants.map(|it| it.entrant.name), names);
        }
    }

    #[test]
    fn a_repeated_name_gets_the_first_free_number() {
        let mut participants =
            ["a", "a#2", "a", "b", "a"].map(|it| Participant::new(it, it, Bot::Human));
        number_repeats(&mut participants);
        assert_eq!(participants.map(|it| it.entrant.name), ["a", "a#2", "a#3", "b", "a#4"]);
    }
}
