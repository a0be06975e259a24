//! The forms that a BOT may take on the command line.

use std::path::Path;

use anyhow::Result;

use super::{
    Bot, Contender, builtin, cannot_play,
    naming::{name_of, number_repeats},
};
use crate::{
    error::usage,
    games::GAMES,
    intake::{self, Builder},
    os::{Program, script},
    text::{nearest, printable},
};

/// Resolves every BOT, and tells repeated names apart.
pub fn resolve_all(specs: &[String], builder: &Builder) -> Result<Vec<Contender>> {
    let mut contenders =
        specs.iter().map(|spec| resolve(spec, builder)).collect::<Result<Vec<_>>>()?;
    number_repeats(&mut contenders);
    Ok(contenders)
}

pub fn resolve(spec: &str, builder: &Builder) -> Result<Contender> {
    let (chosen, given) = split_name(spec);
    let (name, bot) = match (given.strip_prefix("builtin:"), given) {
        (Some(name), _) => {
            builtin(GAMES[0], name, name)?;
            (name.to_owned(), Bot::Builtin(name.to_owned()))
        }
        (_, "human") => (given.to_owned(), Bot::Human),
        _ => {
            let one_shot = given.strip_prefix("oneshot:");
            let words = words_of(one_shot.unwrap_or(given))?;
            let program = program_of(&words, builder)?;
            let bot =
                if one_shot.is_some() { Bot::OneShot(program) } else { Bot::Resident(program) };
            (name_of(&words), bot)
        }
    };
    Ok(Contender::new(&chosen.map_or_else(|| printable(&name), str::to_owned), given, bot))
}

/// A BOT whose paths are relative to `folder`, with them relative to the working directory.
pub fn rebase(spec: &str, folder: &Path) -> String {
    let (_, given) = split_name(spec);
    let given = given.strip_prefix("oneshot:").unwrap_or(given);
    let moved = |word: &str| {
        let path = folder.join(word);
        (!word.is_empty() && word != "human" && path.exists())
            .then(|| path.to_string_lossy().into_owned())
    };
    let as_command = || {
        let words = shell_words::split(given).ok().filter(|words| words.len() > 1)?;
        Some(shell_words::join(words.iter().map(|word| moved(word).unwrap_or(word.clone()))))
    };
    let prefix = &spec[..spec.len() - given.len()];
    format!("{prefix}{}", moved(given).or_else(as_command).as_deref().unwrap_or(given))
}

/// The chosen name, if there is one, and the rest.
pub fn split_name(spec: &str) -> (Option<&str>, &str) {
    let in_name = |letter: char| letter.is_alphanumeric() || "_.-".contains(letter);
    match spec.split_once('=') {
        Some((name, bot))
            if !name.is_empty() && name.chars().all(in_name) && !Path::new(spec).exists() =>
        {
            (Some(name), bot)
        }
        _ => (None, spec),
    }
}

/// At least one word, the first of which exists.
pub fn words_of(given: &str) -> Result<Vec<String>> {
    if Path::new(given).exists() {
        return Ok(vec![given.to_owned()]);
    }
    let words = shell_words::split(given)
        .map_err(|error| usage!("cannot read the command `{given}`: {error}"))?;
    let Some(first) = words.first() else {
        return Err(usage!("a bot is empty; name a file, a command or builtin:naive"));
    };
    if Path::new(first).exists() || script::on_path(first).is_some() {
        return Ok(words);
    }
    let builtins = GAMES[0].builtins().iter().map(|builtin| builtin.name);
    let advice = match nearest(given.rsplit(':').next().unwrap_or(given), builtins) {
        Some(name) if !given.contains(['/', '.']) => format!("; did you mean builtin:{name}?"),
        _ if words.len() > 1 => format!(", and no program `{first}`"),
        _ => similar_file(Path::new(given))
            .map(|f| format!("; did you mean {f}?"))
            .unwrap_or_default(),
    };
    Err(usage!("cannot find the bot `{given}`: there is no such file{advice}"))
}

fn similar_file(missing: &Path) -> Option<String> {
    let folder = missing.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = std::fs::read_dir(folder.unwrap_or(Path::new("."))).ok()?;
    let names: Vec<String> =
        entries.filter_map(|e| e.ok()?.file_name().into_string().ok()).collect();
    let name = nearest(missing.file_name()?.to_str()?, names.iter().map(String::as_str))?;
    Some(missing.with_file_name(name).display().to_string())
}

fn program_of(words: &[String], builder: &Builder) -> Result<Program> {
    let (first, arguments) = (&words[0], &words[1..]);
    let path = Path::new(first);
    // In `java -cp out Bot`, a folder that happens to be called `java` is not meant.
    let is_command = !arguments.is_empty() && !path.is_file() && script::on_path(first).is_some();
    let mut program = if is_command || !path.exists() {
        Program { argv: vec![first.clone()], ..Program::default() }
    } else if intake::needs_preparing(path) {
        builder.prepare_cached(path)?.map_err(|it| cannot_play(first, &it.reason, &it.output))?
    } else {
        let argv = script::command_for(path).map_err(|why| usage!("cannot run {first}: {why}"))?;
        Program { argv, ..Program::default() }
    };
    program.argv.extend_from_slice(arguments);
    if program.dir.is_none() {
        let named = words.iter().filter(|word| Path::new(word).exists());
        program.readable.extend(named.filter_map(|word| std::path::absolute(word).ok()));
        intake::lend_python_sdk(path, builder.sandbox.is_some(), &mut program)?;
    }
    Ok(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_word_before_the_sign_is_a_name() {
        assert_eq!(split_name("v1.2=./bot --a=1"), (Some("v1.2"), "./bot --a=1"));
        assert_eq!(split_name("env A=1 ./bot"), (None, "env A=1 ./bot"));
    }
}
