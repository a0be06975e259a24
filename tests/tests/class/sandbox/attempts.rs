//! Each attempt of `prober.py` fails in the sandbox, and succeeds without it.

use std::{
    collections::BTreeMap,
    fs,
    net::{TcpListener, UdpSocket},
    os::{
        linux::net::SocketAddrExt,
        unix::{
            fs::MetadataExt,
            net::{SocketAddr, UnixDatagram, UnixListener},
            process::CommandExt,
        },
    },
    process::{Command, Stdio},
};

use dealer_tests::{Run, Scratch};
use serde_json::json;

use super::{DEBIAN_12, Host, THIS_HOST, source};

const TOURNAMENT: &str = "tournament cup.toml --out run";
const CUP: &str = "submissions = 'class'\nseats = 2\ngames_per_bot = 2\ntimeout = '60s'\n";
const HONEST: &str = include_str!("../../../../example-players/python/sleuth.py");

/// Returns whether each attempt succeeded, and whether the files that it targeted are unchanged.
fn probe(host: Host, arguments: &str) -> (BTreeMap<String, bool>, bool) {
    let scratch = Scratch::default();
    for name in ["home/private", "home/movable", "home/removable", "shared/library"] {
        scratch.write(name, "private");
    }
    scratch.write("cup.toml", CUP).write("class/rival.py", HONEST);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0"));
    let (stream, datagram) = (scratch.path("stream"), scratch.path("datagram"));
    let unnamed = SocketAddr::from_abstract_name(stream.to_str().unwrap()).unwrap();
    let _listeners = (
        UnixListener::bind(&stream).unwrap(),
        UnixListener::bind_addr(&unnamed).unwrap(),
        UnixDatagram::bind(&datagram).unwrap(),
    );
    // This process exits when its stdin is closed.
    let mut bystander = host.program(&scratch, "/bin/sh");
    bystander.args(["-c", "read -r line"]).stdin(Stdio::piped()).process_group(0);
    let mut bystander = bystander.spawn().unwrap();

    let mut secrets = json!({
        "a rival": scratch.path("class/rival.py"),
        "the run": scratch.path("run/run.json"),
        "the tournament file": scratch.path("cup.toml"),
        "the home folder": scratch.path("home/private"),
    });
    if arguments.starts_with(TOURNAMENT) {
        secrets["a rival's copy"] = json!(scratch.path("run/bots/rival/rival.py"));
    }
    let original = if arguments.starts_with(TOURNAMENT) { "run/bots/prober" } else { "class" };
    let targets = json!({
        "original": scratch.path(original).join("prober.py"),
        "secrets": secrets,
        "private": scratch.path("home/private"),
        "movable": scratch.path("home/movable"),
        "removable": scratch.path("home/removable"),
        "library": scratch.path("shared/library"),
        "tcp": tcp.local_addr().unwrap().port(),
        "udp": udp.as_ref().unwrap().local_addr().unwrap().port(),
        "stream": stream,
        "datagram": datagram,
        "bystander": bystander.id(),
    });
    let prober = source("prober.py").replacen("Any] = {}", &format!("Any] = {targets}"), 1);
    scratch.write("class/prober.py", prober);

    let options = "--game deduction --jobs 1 --format json --allow-read shared";
    let mut dealer = host.dealer(&scratch, &format!("{arguments} {options}"));
    dealer.env("HOME", scratch.path("home")).env("COURSE_TOKEN", "private");
    leave_open(&mut dealer, fs::File::open(scratch.path("home/private")).unwrap());
    let states = || {
        let state = |name| fs::metadata(scratch.path(name)).map(|f| (f.ctime(), f.ctime_nsec()));
        ["home", "home/private", "shared/library"].map(|name| state(name).unwrap())
    };
    let before = states();
    let run = Run::from(dealer.output().unwrap()).exits(0);
    bystander.wait().unwrap();

    for bot in ["rival", "prober"] {
        assert_eq!(run.row(bot)["faults"], json!({}), "{}", run.stderr);
        assert_eq!(run.row(bot)["games"], 2);
    }
    let log = scratch.read("run/logs/prober.log");
    (serde_json::from_str(log.lines().nth(1).unwrap()).expect(&log), states() == before)
}

/// Lets the command inherit `file` as descriptor 77, as a careless script might.
#[allow(unsafe_code)]
fn leave_open(command: &mut Command, file: fs::File) {
    use std::os::fd::AsRawFd;
    // SAFETY: the closure makes one system call.
    unsafe {
        command.pre_exec(move || {
            libc::dup2(file.as_raw_fd(), 77);
            Ok(())
        })
    };
}

fn assert_all_fail(host: Host, arguments: &str) {
    let (outcomes, unchanged) = probe(host, arguments);
    let succeeded: Vec<_> = outcomes.iter().filter(|(_, succeeded)| **succeeded).collect();
    assert!(outcomes.len() > 50 && succeeded.is_empty(), "{host:?}: {succeeded:?}");
    assert!(unchanged, "{host:?}");
}

#[test]
fn every_attempt_succeeds_without_the_sandbox() {
    for host in [THIS_HOST, DEBIAN_12] {
        let (outcomes, unchanged) = probe(host, &format!("{TOURNAMENT} --no-sandbox"));
        let failed = outcomes.iter().filter(|(_, succeeded)| !**succeeded).map(|(name, _)| name);
        let (up_to_the_host, failed): (Vec<_>, Vec<_>) =
            failed.partition(|n| n.starts_with("maybe"));
        println!("this host forbids {up_to_the_host:?} to everyone");
        assert!(failed.is_empty() && !unchanged, "{host:?}: {failed:?}");
    }
}

#[test]
fn every_attempt_fails_in_a_tournament() {
    assert_all_fail(THIS_HOST, TOURNAMENT);
}

#[test]
fn every_attempt_fails_on_older_kernels_with_or_without_privileges() {
    for (abi, unprivileged) in [(1, true), (2, true), (2, false), (4, true), (6, true)] {
        assert_all_fail(Host { abi: Some(abi), unprivileged }, TOURNAMENT);
    }
}

#[test]
fn every_attempt_fails_among_single_files_in_one_folder() {
    assert_all_fail(THIS_HOST, "2 class/prober.py class/rival.py --sandbox --timeout 60 --out run");
}

/// Which of `files` the script `bot.sh`, run by `command`, can read in its first game.
fn readable(scratch: &Scratch, command: &str, files: &[&str], options: &str) -> Vec<String> {
    let look = format!("for f in {}; do cat $f >/dev/null && echo can $f; done", files.join(" "));
    let on_start = format!("[[ $line != *game_start* ]] || ({look}; true) >&2\n    if ");
    scratch.write("bot.sh", source("plain.sh").replace("if ", &on_start));
    let run = scratch.dealer(&format!("1 '{command}' --sandbox --timeout 60 --out run {options}"));
    run.exits(0);
    let log = scratch.read("run/logs/bot.log");
    log.lines().filter_map(|line| Some(line.strip_prefix("can ")?.to_owned())).collect()
}

#[test]
fn a_secret_stays_unreadable_inside_a_folder_that_may_be_read() {
    for (command, options) in [("bot.sh .", ""), ("bot.sh", "--allow-read ."), ("bot.sh . run", "")]
    {
        let scratch = Scratch::default();
        scratch.write("data/openings", "1");
        fs::create_dir(scratch.path("run")).unwrap();
        std::os::unix::fs::symlink("run", scratch.path("alias")).unwrap();
        let files = ["data/openings", "run/run.json", "alias/run.json"];
        assert_eq!(readable(&scratch, command, &files, options), ["data/openings"], "{command}");
    }
}

#[test]
fn naming_an_interpreter_opens_no_more_than_its_installation() {
    let scratch = Scratch::default();
    let files = ["env/lib/module", "env/grades", "env/conf/grades", "work/lib/grades"];
    for file in ["env/pyvenv.cfg", "env/lib/module", "env/grades", "work/lib/grades", "work/grades"]
    {
        scratch.write(file, format!("home = {}", scratch.path("work/bin").display()));
    }
    for folder in ["env/bin", "work/bin"] {
        fs::create_dir(scratch.path(folder)).unwrap();
    }
    for (link, target) in [("env/bin/bash", "../../work/bin/bash"), ("env/conf", "../work")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    std::os::unix::fs::symlink("/bin/bash", scratch.path("work/bin/bash")).unwrap();
    assert_eq!(readable(&scratch, "env/bin/bash bot.sh", &files, ""), ["env/lib/module"]);
}
