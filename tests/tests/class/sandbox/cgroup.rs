//! The dealer takes a cgroup that is delegated to it. The host's own cgroups are never touched: a
//! mock is mounted over them, in a mount namespace that only the dealer is in.

use std::{
    fs::{self, File},
    io::Write,
    process::Stdio,
};

use dealer_tests::{Scratch, binary, can_mount, eventually, has_sandbox, skip};
use rustix::fs::{Mode, OFlags, XattrFlags, open, setxattr};

/// The process and its children, one to a line, as the kernel lists the members of a cgroup.
fn with_children(process: u32) -> String {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let children: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    format!("{process} {children}").split_whitespace().map(|pid| format!("{pid}\n")).collect()
}

#[test]
fn the_dealers_own_processes_do_not_keep_it_from_taking_its_cgroup() {
    if !can_mount() || !has_sandbox() {
        return;
    }
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap();
    let Some(own) = memberships.lines().find_map(|line| line.strip_prefix("0::/")) else {
        return skip("it needs a host with version 2 cgroups");
    };
    let scratch = Scratch::default();
    let in_cgroup = |name: &str| format!("mock/{own}/{name}");
    scratch.write(&in_cgroup("cgroup.controllers"), "cpu memory pids\n");
    // Only a host with systemd needs this mark, and not every temporary folder can hold it.
    let _ = setxattr(scratch.path(&in_cgroup("")), "trusted.delegate", b"1", XattrFlags::empty());
    // A FIFO lets the list be made at the moment when the dealer reads it.
    let list = scratch.path(&in_cgroup("cgroup.procs"));
    assert!(scratch.program("mkfifo").arg(&list).status().unwrap().success());

    let script = "mount --bind mock /sys/fs/cgroup && exec \"$0\" doctor";
    let mut command = scratch.program("unshare");
    command.args(["-m", "sh", "-c", script, binary("dealer")]).stdout(Stdio::null());
    let mut dealer = command.stderr(Stdio::null()).spawn().unwrap();
    let mut members = String::new();
    eventually("the dealer reads the members of its cgroup", || {
        let opened =
            open(&list, OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty());
        let Ok(fifo) = opened else { return false };
        members = with_children(dealer.id());
        File::from(fifo).write_all(members.as_bytes()).is_ok()
    });
    dealer.wait().unwrap();
    assert_eq!(scratch.read(&in_cgroup("dealer/cgroup.procs")), members);
    assert_eq!(scratch.read(&in_cgroup("cgroup.subtree_control")), "+memory +pids");
}
