//! Tests of signals, kills and a full disk that hit the dealer itself.

use std::{
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::{Child, Stdio},
};

use dealer_tests::{Run, Scratch, binary, eventually, is_running, misfit};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

fn start(scratch: &Scratch, arguments: &str) -> Child {
    scratch.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

/// One column of what `ps` says about a process.
fn process_status(child: &Child, column: &str) -> String {
    let mut ps = dealer_tests::command("ps");
    ps.args(["-o", &format!("{column}="), "-p", &child.id().to_string()]);
    Run::from(ps.output().unwrap()).exits(0).stdout.trim().to_owned()
}

fn lines_in(scratch: &Scratch, name: &str) -> usize {
    std::fs::read(scratch.path(name))
        .unwrap_or_default()
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
}

#[test]
fn a_signal_ends_the_run_with_its_standings_and_no_bot_survives() {
    for sent in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let scratch = Scratch::default();
        let options =
            "--game deduction --fixed-seats --jobs 1 --timeout none --format json --out run";
        let dealer = start(&scratch, &format!("9 {} builtin:naive {options}", misfit("hang 3")));
        eventually("the bot hangs", || {
            lines_in(&scratch, "pids") == 3 && lines_in(&scratch, "run/games.jsonl") == 2
        });
        signal(&dealer, sent);
        let run = finish(dealer);
        if sent != Signal::KILL {
            assert_eq!(
                (&run.json()["games"], &run.row("misfit")["faults"]),
                (&json!(2), &json!({}))
            );
            run.exits(130);
        }
        eventually("the bots are gone", || {
            !scratch.read("pids").lines().any(|pid| is_running(pid.parse().unwrap()))
        });
        assert_eq!(lines_in(&scratch, "run/games.jsonl"), 2);
    }
}

#[test]
fn no_bot_survives_a_dealer_that_is_killed_at_once_even_if_its_executable_has_gone() {
    for first in ["", "rm dealer"] {
        let scratch = Scratch::default();
        std::fs::copy(binary("dealer"), scratch.path("dealer")).unwrap();
        let bot = format!("read hello\necho $$ > pid\n{first}\nkill -9 $PPID\nexec sleep 90\n");
        scratch.write("bot.sh", bot);
        let dealer = || scratch.program(&scratch.path("dealer").to_string_lossy());
        // Another test's child may still have the copy open for writing.
        eventually("the copy runs", || dealer().arg("--version").output().is_ok());
        let status = dealer().args(["1", "sh bot.sh", "builtin:naive"]).output().unwrap().status;
        assert_eq!(status.signal(), Some(Signal::KILL.as_raw()));
        let pid = scratch.read("pid").trim().parse().unwrap();
        eventually("the bot is gone", || !is_running(pid));
    }
}

#[test]
fn under_nohup_a_hangup_does_not_end_the_run() {
    let scratch = Scratch::default();
    let options = "--game deduction --timeout none --format json";
    let script =
        format!("exec nohup '{}' 2 {} {options}", binary("dealer"), misfit("waits_for_file"));
    let mut shell = scratch.program("sh");
    let dealer =
        shell.args(["-c", &script]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the bot thinks", || scratch.path("waiting").exists());
    signal(&dealer, Signal::HUP);
    eventually("the signal is no longer pending", || {
        process_status(&dealer, "pending").chars().all(|digit| digit == '0')
    });
    scratch.write("go", "");
    assert_eq!(finish(dealer).exits(0).json()["games"], 2);
}

/// How often the threads of a process have gone to sleep.
#[cfg(target_os = "linux")]
fn sleeps_of(child: &Child) -> u64 {
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().flatten();
    let status: String =
        threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("status"))).collect();
    let counts = status.lines().filter_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
    counts.map(|count| count.trim().parse::<u64>().unwrap()).sum()
}

#[test]
#[cfg(target_os = "linux")]
fn time_during_which_the_dealer_is_stopped_is_not_charged() {
    let scratch = Scratch::default();
    let command =
        format!("1 {} --game deduction --timeout 3s --format json", misfit("waits_for_file"));
    let dealer = start(&scratch, &command);
    eventually("the bot thinks", || scratch.path("waiting").exists());
    signal(&dealer, Signal::STOP);
    eventually("the dealer is stopped", || process_status(&dealer, "stat").starts_with('T'));
    // Once a second dealer has timed the same bot out, the first has been stopped for longer than
    // the limit.
    let control = Scratch::default().dealer(&command);
    let sleeps = sleeps_of(&dealer);
    signal(&dealer, Signal::CONT);
    assert_eq!(control.row("misfit")["faults"], json!({"timeout": 1}));
    eventually("the dealer has checked its clock again", || sleeps_of(&dealer) > sleeps + 10);
    scratch.write("go", "");
    assert_eq!(finish(dealer).exits(0).row("misfit")["faults"], json!({}));
}

#[test]
fn a_closed_stdout_ends_even_an_endless_run_quietly() {
    let scratch = Scratch::default();
    let mut dealer = start(&scratch, "2000000000 builtin:naive builtin:naive --jobs 1");
    let mut first = String::new();
    BufReader::new(dealer.stdout.take().unwrap()).read_line(&mut first).unwrap();
    assert!(first.starts_with("Game 1: "), "{first}");
    assert_eq!(finish(dealer).exits(0).stderr, "");
}

#[test]
fn after_kill_9_resume_gives_the_standings_of_an_unbroken_run() {
    let scratch = Scratch::default();
    let command = format!(
        "3000 '{}' builtin:naive builtin:random --seed k --timeout 30s --format json",
        binary("naive")
    );
    let unbroken = scratch.dealer(&command).json();
    let mut played = 0;
    for command in [&format!("{command} --out run"), "resume run --quiet"] {
        let dealer = start(&scratch, command);
        eventually("it plays", || {
            lines_in(&scratch, "run/games.jsonl") > played
                || lines_in(&scratch, "run/games.jsonl") == 3000
        });
        signal(&dealer, Signal::KILL);
        finish(dealer);
        played = lines_in(&scratch, "run/games.jsonl");
    }
    let journal = scratch.read("run/games.jsonl");
    scratch.write("run/games.jsonl", &journal[..journal.len() - 40]);
    let resumed = scratch.dealer("resume run --quiet --format json").exits(0);
    assert_eq!((&resumed.json()["standings"], &*resumed.stderr), (&unbroken["standings"], ""));
    assert_eq!(scratch.read_lines("run/games.jsonl").len(), 3000);
}

#[test]
fn a_full_disk_is_named_and_the_run_can_go_on() {
    let scratch = Scratch::default();
    let command = "500 builtin:naive builtin:naive --seed f --format json";
    // A limit on file size fails writes as a full disk does, and needs no root.
    let limited =
        format!("trap '' XFSZ; ulimit -f 40; exec '{}' {command} --out run", binary("dealer"));
    Run::from(scratch.program("sh").args(["-c", &limited]).output().unwrap())
        .exits(1)
        .says("run/games.jsonl");
    let resumed = scratch.dealer("resume run --format json").exits(0);
    assert_eq!(resumed.json()["standings"], scratch.dealer(command).json()["standings"]);
}

#[test]
fn a_run_folder_takes_one_dealer_and_one_run() {
    let scratch = Scratch::default();
    let first = start(
        &scratch,
        &format!("1 {} --game deduction --timeout none --out run", misfit("waits_for_file")),
    );
    eventually("the bot thinks", || scratch.path("waiting").exists());
    scratch.dealer("resume run").exits(2).says("another dealer is using run");
    scratch.write("go", "");
    finish(first).exits(0);
    scratch.dealer("5 builtin:naive --out run").exits(2).says("already holds a run");
    assert_eq!(lines_in(&scratch, "run/games.jsonl"), 1);
}

#[test]
fn running_out_of_descriptors_is_not_a_bots_fault() {
    let bots = format!("'{}' ", binary("naive")).repeat(6);
    let limited = format!("ulimit -n 24; exec '{}' 50 {bots} --jobs 4", binary("dealer"));
    let run = Run::from(Scratch::default().program("sh").args(["-c", &limited]).output().unwrap());
    assert_eq!(run.exits(1).says("ulimit -n").stdout, "");
}

#[test]
fn a_child_from_before_the_dealer_is_left_alone() {
    let scratch = Scratch::default();
    let (dealer, bot) = (binary("dealer"), binary("naive"));
    let script =
        format!("set -m; sleep 20 >/dev/null 2>&1 & echo $! >pid; exec '{dealer}' 1 '{bot}'");
    Run::from(scratch.program("bash").args(["-c", &script]).output().unwrap()).exits(0);
    let pid = scratch.read("pid").trim().parse().unwrap();
    assert!(is_running(pid));
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
}
