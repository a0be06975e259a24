//! Hands the terminal to a debugger, in which a bot reads a recording.

use std::{io::IsTerminal, path::Path, process::Command};

use anyhow::{Context, Result};
use dealer_common::{bad_input, shell};
use dealer_process::{
    Program,
    script::{is_code, on_path},
    terminal::{self, SharedFile},
};

use crate::console;

const UNDER_PDB: &str = include_str!("under_pdb.py");

/// Runs the debugger in place of this process, so that it gets Ctrl-C and sets the exit status.
/// `stdin_is_spent` is true if the recording was read from stdin.
pub fn run(program: &Program, input: &str, stdin_is_spent: bool) -> Result<()> {
    let file = SharedFile::new(input.as_bytes()).context("cannot make a temporary file")?;
    let path = file.path();

    let (mut command, hint) = debugger(&program.argv, &path)?;
    command.env("DEALER_INPUT", &path).envs(program.env.iter().cloned());
    dealer_process::fix_hash_order(&mut command);
    if let Some(dir) = &program.dir {
        command.current_dir(dir);
    }
    if stdin_is_spent && !std::io::stdin().is_terminal() {
        let keyboard = terminal::open_keyboard();
        command.stdin(keyboard.map_err(|_| bad_input!("--debug needs a terminal, or a FILE"))?);
    }
    console::note(hint);
    let status = terminal::hand_over(&mut command).context("cannot start the debugger")?;
    drop(file);
    std::process::exit(status.code().unwrap_or(1))
}

/// A panic ends a Rust program without a signal, so a debugger must be told to stop at this function.
const RUST_PANIC: &str = "rust_panic$";

/// Returns the debugger's command, and a hint on how to use it.
fn debugger(argv: &[String], input: &str) -> dealer_common::Result<(Command, &'static str)> {
    let name = Path::new(&argv[0]).file_name().unwrap_or_default().to_string_lossy();
    let script = argv.iter().skip(1).position(|word| !word.starts_with('-')).map(|place| place + 1);
    let with = |program: &str, options: &[&str], rest: &[String]| {
        let mut command = Command::new(on_path(program).unwrap_or(program.into()));
        command.args(options).args(rest);
        command
    };
    if name.starts_with("python")
        && let Some(script) = script.filter(|&place| !["-m", "-c"].contains(&&*argv[place - 1]))
    {
        let hint = "pdb opens at a breakpoint() or an exception: `p NAME` prints, `q` quits.";
        return Ok((with(&argv[0], &["-c", UNDER_PDB], &argv[script..]), hint));
    }
    let is_interpreted = ["java", "node", "env"].contains(&&*name)
        || name.starts_with("python")
        || argv.iter().any(|word| is_code(Path::new(word)));
    if is_interpreted {
        return Err(bad_input!(
            "--debug is for Python scripts and compiled programs; for this bot, use --save FILE \
             and give that file as stdin in your own debugger"
        ));
    }
    if on_path("gdb").is_some() {
        let hint = "gdb stops at a crash: `bt` shows where, `break NAME` and `run` start again.";
        let at_panic = format!("rbreak {RUST_PANIC}");
        let arguments = format!("set args {} < {}", shell::join(&argv[1..]), shell::quote(input));
        return Ok((
            with("gdb", &["-q", "-ex", &arguments, "-ex", &at_panic, "-ex", "run"], &argv[..1]),
            hint,
        ));
    }
    if on_path("lldb").is_some() {
        let hint = "lldb stops at a crash: `bt` shows where, `b NAME` and `run` start again.";
        let setting = format!("settings set target.input-path {input}");
        let at_panic = format!("breakpoint set --func-regex {RUST_PANIC}");
        return Ok((
            with("lldb", &["-o", &setting, "-o", &at_panic, "-o", "run", "--"], argv),
            hint,
        ));
    }
    Err(bad_input!("--debug needs gdb or lldb for this bot; install one, or use --save FILE"))
}
