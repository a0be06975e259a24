//! Hands the terminal to a debugger, in which a bot reads a recording.

use std::{
    fs::File,
    io::{IsTerminal, Seek, Write},
    os::{fd::AsRawFd, unix::process::CommandExt},
    path::Path,
    process::Command,
};

use anyhow::{Context, Result};
use rustix::io::{FdFlags, fcntl_setfd};

use crate::{
    console,
    error::usage,
    os::{
        self, Program,
        script::{is_code, on_path},
    },
};

const UNDER_PDB: &str = include_str!("under_pdb.py");

/// Replaces this process, so that Ctrl-C and the exit status are the debugger's own.
/// `stdin_is_spent` says that the recording came from there.
pub fn run(program: &Program, input: &str, stdin_is_spent: bool) -> Result<()> {
    // A file without a name needs nobody to stay behind and remove it.
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    file.write_all(input.as_bytes()).and_then(|()| file.rewind())?;
    fcntl_setfd(&file, FdFlags::empty())?;
    let path = format!("/dev/fd/{}", file.as_raw_fd());

    let (mut command, hint) = debugger(&program.argv, &path)?;
    command.env("DEALER_INPUT", &path).envs(program.env.iter().cloned());
    os::fix_hash_order(&mut command);
    if let Some(dir) = &program.dir {
        command.current_dir(dir);
    }
    if stdin_is_spent && !std::io::stdin().is_terminal() {
        let keyboard = File::open("/dev/tty");
        command.stdin(keyboard.map_err(|_| usage!("--debug needs a terminal, or a FILE"))?);
    }
    console::note(hint);
    Err(command.exec()).context("cannot start the debugger")
}

/// The command, and how to use it.
fn debugger(argv: &[String], input: &str) -> Result<(Command, &'static str)> {
    let name = Path::new(&argv[0]).file_name().unwrap_or_default().to_string_lossy();
    let script = argv.iter().skip(1).position(|word| !word.starts_with('-')).map(|place| place + 1);
    let with = |program: &str, options: &[&str], rest: &[String]| {
        let mut command = Command::new(program);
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
        return Err(usage!(
            "--debug is for Python scripts and compiled programs; for this bot, use --save FILE \
             and give that file as stdin in your own debugger"
        ));
    }
    if on_path("gdb").is_some() {
        let hint = "gdb stops at a crash: `bt` shows where, `break NAME` and `run` start again.";
        let arguments = format!("set args {} < {input}", shell_words::join(&argv[1..]));
        return Ok((with("gdb", &["-q", "-ex", &arguments, "-ex", "run"], &argv[..1]), hint));
    }
    if on_path("lldb").is_some() {
        let hint = "lldb stops at a crash: `bt` shows where, `b NAME` and `run` start again.";
        let setting = format!("settings set target.input-path {input}");
        return Ok((with("lldb", &["-o", &setting, "-o", "run", "--"], argv), hint));
    }
    Err(usage!("--debug needs gdb or lldb for this bot; install one, or use --save FILE"))
}
