//! The limits on builds, and their cache.

use std::{fs, process::Stdio};

use dealer_tests::{Scratch, eventually, require};

use super::{OPTIONS, assert_excluded, assert_played, bots::SHELL, confinements, play, tournament};

/// A submission with this build script, which finds the scratch folder in `$TOP`.
fn submit(scratch: &Scratch, name: &str, build: &str) {
    scratch
        .write(&format!("in/{name}/bot.toml"), "build = 'sh build.sh'\nrun = 'sh bot.sh'")
        .write(&format!("in/{name}/build.sh"), format!("TOP={:?}\n{build}", scratch.path("")))
        .write(&format!("in/{name}/bot.sh"), SHELL);
}

#[test]
fn only_a_change_causes_another_build() {
    let scratch = Scratch::default();
    let builds = || scratch.read("count").len();
    // The build lasts until all three dealers have claimed their run folders, so that they overlap.
    let wait = "until ls -d $TOP/a $TOP/b $TOP/c; do sleep 0.01; done";
    submit(&scratch, "ada", &format!("echo >> $TOP/count; {wait}"));
    let start = |out| {
        let mut dealer = scratch.command(&tournament("in", out, "--no-sandbox"));
        dealer.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for dealer in ["a", "b", "c"].map(start) {
        assert_played(&dealer.wait_with_output().unwrap().into(), &["ada"]);
    }
    assert_eq!(builds(), 1);

    play(&scratch, "in/ada").exits(0);
    scratch.write("in/ada/.git/HEAD", "").write("in/ada/env/pyvenv.cfg", "");
    play(&scratch, "in/ada").exits(0);
    assert_eq!(builds(), 2);
    scratch.write("in/ada/weights.txt", "1");
    play(&scratch, "in/ada").exits(0);
    assert_eq!(builds(), 3);
}

#[test]
fn a_dealer_killed_during_a_build_leaves_nothing_half_made() {
    let scratch = Scratch::default();
    let once =
        "mv bot.sh aside; [ -e $TOP/begun ] || { touch $TOP/begun; sleep 60; }; mv aside bot.sh";
    submit(&scratch, "ada", once);
    let mut command = scratch.command(&tournament("in", "a", "--no-sandbox"));
    let mut dealer = command.env("TMPDIR", scratch.path("")).stderr(Stdio::null()).spawn().unwrap();
    eventually("the build begins", || scratch.path("begun").exists());
    dealer.kill().unwrap();
    dealer.wait().unwrap();
    assert_played(&scratch.dealer(&tournament("in", "b", "--no-sandbox")), &["ada"]);
}

#[test]
fn a_cache_that_cannot_be_written_is_no_obstacle() {
    let scratch = Scratch::default();
    submit(&scratch, "ada", "echo >> $TOP/count");
    scratch.write("a file", "");
    for _ in 0..2 {
        let mut command = scratch.command(&format!("1 in/ada {OPTIONS}"));
        command.env("XDG_CACHE_HOME", scratch.path("a file")).env("TMPDIR", scratch.path(""));
        assert_played(&command.output().unwrap().into(), &["ada"]);
    }
    assert_eq!(scratch.read("count").len(), 1);
}

#[test]
fn a_build_is_bounded_in_time_and_output() {
    let scratch = Scratch::default();
    submit(&scratch, "slow", "sleep 60");
    let run = play(&scratch, "in/slow --build-timeout 2s").exits(2);
    run.says("Building in/slow").says("did not finish within the time limit of 2 s");

    submit(&scratch, "loud", "echo first; pwd; seq 300000; echo last; exit 3");
    let run = play(&scratch, "in/loud").exits(2).says("exited with status 3");
    assert!(run.says("first\n.\n1\n").says("300000\nlast").stderr.len() < 20_000);
}

#[test]
fn a_compiler_is_quoted_without_the_paths_of_the_host() {
    let Some(_) = require("cc", "apt-get install build-essential") else { return };
    let scratch = Scratch::default();
    scratch.write("in/ada.c", "int main(void) { return oops; }").write("in/bob.sh", SHELL);
    let run = scratch.dealer(&tournament("in", "out", "--no-sandbox")).exits(0);
    assert_excluded(&run, "ada", "the build failed");
    let feedback = scratch.read("out/feedback/ada.txt");
    assert!(feedback.contains("ada.c:1:") && feedback.contains("oops"), "{feedback}");
    assert!(!feedback.contains(std::env::temp_dir().to_str().unwrap()), "{feedback}");
    assert!(scratch.path("out/bots/ada/ada.c").exists());
}

#[test]
fn only_regular_files_of_its_own_leave_a_build() {
    let scratch = Scratch::default();
    scratch.write("private/key", "secret");
    let litter = "ln -s $TOP/private/key key; ln -s $TOP/private folder; ln -s . again; mkfifo pipe
        ln -s $TOP/private/key .dealer/launch.json; ln -s bot.sh alias
        mkdir -p ../$(seq -s/ 100); mkdir ../shut; chmod 0 ../shut";
    submit(&scratch, "litter", litter);
    submit(&scratch, "huge", "dd if=/dev/null of=big bs=1048576 seek=300");
    submit(&scratch, "moved", "cd ..; mv bot old; ln -s $TOP/private bot");
    for confinement in confinements() {
        let out = format!("out{confinement}");
        let run = scratch.dealer(&tournament("in", &out, confinement)).exits(0);
        assert_played(&run, &["litter"]);
        assert_excluded(&run, "huge", "build");
        assert_excluded(&run, "moved", "build");
        let kept = fs::read_dir(scratch.path(&format!("{out}/bots/litter"))).unwrap();
        let mut kept: Vec<_> = kept.map(|entry| entry.unwrap().file_name()).collect();
        kept.sort();
        assert_eq!(kept, [".dealer", "alias", "bot.sh", "bot.toml", "build.sh"]);
    }
    assert_eq!(scratch.read("private/key"), "secret");
}

#[test]
fn a_confined_build_reaches_neither_classmates_nor_the_cache() {
    if !confinements().contains(&"--sandbox") {
        return;
    }
    let scratch = Scratch::default();
    let tries = "cat $TOP/in/ada/bot.sh >stolen; cat $TOP/cache/dealer/builds/*/bot.sh >>stolen
        echo 'exit 1' | tee $TOP/cache/dealer/builds/*/bot.sh $TOP/first/bots/ada/bot.sh; true";
    submit(&scratch, "ada", "true");
    let hold = |out| {
        let mut command = scratch.command(&tournament("in", out, "--sandbox"));
        command.env("XDG_CACHE_HOME", scratch.path("cache")).output().unwrap().into()
    };
    assert_played(&hold("first"), &["ada"]);
    submit(&scratch, "eve", tries);
    hold("second");
    assert_played(&hold("third"), &["ada", "eve"]);
    assert_eq!(scratch.read("third/bots/eve/stolen"), "");
    assert_eq!(scratch.read("first/bots/ada/bot.sh"), SHELL);
}
