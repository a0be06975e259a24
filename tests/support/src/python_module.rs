//! Makes `dealer_bots` importable without building a wheel.

use std::{env, fs, path::Path, process::Command};

use crate::{Scratch, binary, in_checkout, skip};

/// A command whose Python can import `dealer_bots` and both SDKs, and that finds `dealer` on its
/// `PATH`. Gives `None` if the packages that the environments need are missing.
pub fn program(scratch: &Scratch, program: &str) -> Option<Command> {
    let check = scratch.program("python3").args(["-c", "import gymnasium, pettingzoo"]).output();
    if !check.is_ok_and(|output| output.status.success()) {
        skip("run `pip install gymnasium pettingzoo`");
        return None;
    }
    for folder in ["", "dealer_bots/"] {
        for entry in fs::read_dir(in_checkout(&format!("sdk/python/{folder}"))).expect("a folder") {
            let entry = entry.expect("an entry");
            if let Ok(contents) = fs::read(entry.path()) {
                scratch
                    .write(&format!("packages/{folder}{}", entry.file_name().display()), contents);
            }
        }
    }
    let module = scratch.path("packages/dealer_bots/_native.abi3.so");
    fs::copy(binary("dealer_python"), module).expect("the module is built");

    let mut command = scratch.program(program);
    let usual = command.get_envs().find(|(key, _)| *key == "PATH").and_then(|(_, value)| value);
    let programs = Path::new(binary("dealer")).parent().map(Path::to_owned);
    let search = programs.into_iter().chain(env::split_paths(usual.unwrap_or_default()));
    let search = env::join_paths(search).expect("plain folders");
    command.env("PATH", search).env("PYTHONPATH", scratch.path("packages"));
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    Some(command)
}
