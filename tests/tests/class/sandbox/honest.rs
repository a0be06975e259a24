//! Honest bots and their builds run confined with no settings.

use std::{fs, os::unix::fs::PermissionsExt};

use dealer_tests::{Run, Scratch, binary, require};
use serde_json::json;

use super::{DEBIAN_12, Host, THIS_HOST, scratch_with, source};

const OLD_KERNEL: Host = Host { abi: Some(2), unprivileged: false };
const OPTIONS: &str =
    "--sandbox --game deduction --memory 256MiB --startup-timeout 90 --timeout 90";

fn assert_plays_on(host: Host, scratch: &Scratch, bot: &str) {
    let mut dealer = host.dealer(scratch, &format!("2 'bot={bot}' {OPTIONS} -j 1 --format json"));
    let run = Run::from(dealer.output().unwrap()).exits(0);
    assert_eq!(run.row("bot")["faults"], json!({}), "{bot} on {host:?}: {}", run.stderr);
}

fn assert_plays(scratch: &Scratch, bot: &str) {
    assert_plays_on(THIS_HOST, scratch, bot);
    assert_plays_on(OLD_KERNEL, scratch, bot);
}

fn write_program(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, text);
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn python_plays_as_installed_and_from_a_venv() {
    let scratch = scratch_with("plain.py");
    assert_plays(&scratch, "plain.py sqlite3 ssl decimal");
    for (name, how) in [("linked", "--symlinks"), ("copied", "--copies")] {
        let script = "import sysconfig; open(sysconfig.get_path('purelib') + '/extra.py', 'w')";
        let python = format!("{name}/bin/python");
        let mut venv = scratch.program("python3");
        assert!(venv.args(["-m", "venv", "--without-pip", how, name]).status().unwrap().success());
        let mut install = scratch.program(scratch.path(&python).to_str().unwrap());
        assert!(install.args(["-c", script]).status().unwrap().success());
        assert_plays(&scratch, &format!("{python} plain.py extra"));
    }
    assert_plays_on(DEBIAN_12, &scratch, "plain.py");
}

#[test]
fn a_version_managers_shim_finds_its_versions() {
    let scratch = scratch_with("plain.sh");
    let root = scratch.path("manager");
    let shim = format!("#!/bin/sh\nexec {0}/versions/$(cat {0}/version) \"$@\"", root.display());
    write_program(&scratch, "manager/shims/python3", &shim);
    write_program(&scratch, "manager/versions/3.0", "#!/bin/sh\nexec bash \"$@\"");
    scratch.write("manager/version", "3.0");
    let mut dealer = scratch.command(&format!("1 'sh -c \"python3 $0\" plain.sh' {OPTIONS}"));
    dealer.env("PATH", format!("{}/shims:/usr/bin:/bin", root.display()));
    Run::from(dealer.output().unwrap()).exits(0);
}

#[test]
fn shell_scripts_and_native_programs_play() {
    let scratch = scratch_with("plain.sh");
    assert_plays(&scratch, "plain.sh");
    assert_plays(&scratch, binary("naive"));
    assert_plays_on(DEBIAN_12, &scratch, "plain.sh");
}

#[test]
fn node_plays() {
    if require("node", "apt install nodejs").is_some() {
        assert_plays(&scratch_with("plain.js"), "plain.js");
    }
}

#[test]
fn java_builds_and_plays_within_less_memory_than_it_churns() {
    if require("javac", "apt install default-jdk-headless").is_some() {
        let scratch = Scratch::default();
        scratch.write("java/Plain.java", source("Plain.java"));
        assert_plays(&scratch, "./java");
    }
}

#[test]
fn a_build_may_change_its_own_files_and_no_others() {
    let Some(_) = require("make", "apt install make").and(require("g++", "apt install g++")) else {
        return;
    };
    let scratch = Scratch::default();
    let outside = scratch.path("outside").display().to_string();
    let makefile = format!(
        "all:\n\tmkdir -p a b && g++ tool.cpp -o a/tool && mv a/tool b/ && b/tool\n\
         \tcp -p plain.sh play && chmod +x play && touch -d yesterday play && truncate -s 1 tool.cpp\n\
         \t! cat {outside} && ! chmod 600 {outside} && ! touch {outside}\n"
    );
    scratch.write("outside", "private").write("bot/Makefile", makefile);
    scratch.write("bot/tool.cpp", "int main() {}").write("bot/plain.sh", source("plain.sh"));
    scratch.write("bot/bot.toml", "build = 'make'\nrun = './play'\n");
    assert_plays_on(DEBIAN_12, &scratch, "./bot");
}

#[test]
fn allow_read_covers_the_rest() {
    let scratch = Scratch::default();
    scratch
        .write("data/book", "1")
        .write("bot.sh", format!("cat data/book >&2 || exit 3\n{}", source("plain.sh")));
    scratch.dealer(&format!("1 bot.sh {OPTIONS}")).exits(2).says("Permission denied");
    scratch.dealer(&format!("1 bot.sh {OPTIONS} --allow-read data")).exits(0);
}
