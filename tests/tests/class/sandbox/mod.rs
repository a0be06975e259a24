//! The sandbox: what it forbids, its limits, and that honest bots do not notice it.
#![cfg(target_os = "linux")]

mod attempts;
mod cgroup;
mod doctor;
mod heaps;
mod honest;
mod limits;
mod partners;

use std::{fs, os::unix::process::CommandExt, process::Command};

use dealer_tests::{Scratch, binary, in_checkout};

const ABI_CAP: &str = "DEALER_TEST_ONLY_LANDLOCK_ABI";
const NOBODY: u32 = 65534;

/// The kernel version and the user with which the dealer is run.
#[derive(Clone, Copy, Debug)]
struct Host {
    abi: Option<u8>,
    unprivileged: bool,
}

const THIS_HOST: Host = Host { abi: None, unprivileged: false };
const DEBIAN_12: Host = Host { abi: Some(2), unprivileged: true };

impl Host {
    /// The dealer, to be run in `scratch` once every file there has been written.
    fn dealer(self, scratch: &Scratch, arguments: &str) -> Command {
        let temporary = scratch.path("tmp/own");
        fs::create_dir_all(&temporary).unwrap();
        let mut command = self.program(scratch, binary("dealer"));
        command.args(shell_words::split(arguments).unwrap()).env("TMPDIR", temporary);
        command.envs(self.abi.map(|abi| (ABI_CAP, abi.to_string())));
        command
    }

    fn program(self, scratch: &Scratch, path: &str) -> Command {
        if !(self.unprivileged && rustix::process::geteuid().is_root()) {
            return scratch.program(path);
        }
        // Run a copy, since the checkout may be in root's home, which other users cannot read.
        let copy = scratch.path(path.rsplit('/').next().unwrap());
        assert!(scratch.program("cp").arg(path).arg(&copy).status().unwrap().success());
        let owner = format!("{NOBODY}:{NOBODY}");
        assert!(scratch.program("chown").args(["-R", &owner, "."]).status().unwrap().success());
        let mut command = scratch.program(copy.to_str().unwrap());
        command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
        command.env("XDG_CACHE_HOME", scratch.path("cache"));
        command
    }
}

fn source(name: &str) -> String {
    fs::read_to_string(in_checkout(&format!("tests/bots/sandbox/{name}"))).unwrap()
}

/// A folder with a copy of this bot.
fn scratch_with(name: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write(name, source(name));
    scratch
}
