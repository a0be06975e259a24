//! Makes a bot of a Kaggle agent, which is a Python file whose last callable chooses the moves.

use dealer_common::{Error, Result, bad_input, text::printable};
use dealer_process::Program;

use super::BotContext;

pub const PREFIX: &str = "kaggle:";
/// `python3 -c` searches the working directory first, where an agent may well be called random.py.
const DRIVER: &str = concat!("import sys; del sys.path[0]; ", include_str!("kaggle_driver.py"));

/// Whether this names an agent. Kaggle's games have the same prefix, and settings hold both.
pub fn is_agent(given: &str) -> bool {
    given.starts_with(PREFIX) && given.to_lowercase().contains(".py")
}

pub fn not_an_agent(given: &str) -> Error {
    let given = printable(given);
    bad_input!("`{given}` is no Kaggle agent; name one Python file, as in {PREFIX}main.py")
}

pub fn program(words: &[String], context: &BotContext) -> Result<Program> {
    let file = match words {
        [file] if context.runtime.workdir().join(file).is_file() => file,
        _ => return Err(not_an_agent(&words.join(" "))),
    };
    context.check_command(words)?;
    let path = std::path::absolute(context.runtime.workdir().join(file))?;
    // The driver is given as text, so that the sandbox has no further file to allow.
    let argv = ["python3", "-c", DRIVER, &path.to_string_lossy()].map(str::to_owned).into();
    Ok(Program { argv, readable: vec![path], ..Program::default() })
}
