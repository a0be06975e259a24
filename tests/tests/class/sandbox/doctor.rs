//! What the dealer says of the sandbox.

use dealer_tests::{Run, Scratch};
use serde_json::Value;

use super::{ABI_CAP, DEBIAN_12, Host, scratch_with};

fn run(host: Host, scratch: &Scratch, arguments: &str) -> Run {
    host.dealer(scratch, arguments).output().unwrap().into()
}

#[test]
fn the_doctor_and_the_run_folder_name_the_same_protections() {
    let scratch = scratch_with("plain.sh");
    run(DEBIAN_12, &scratch, "doctor").exits(0).prints("The sandbox works").says(ABI_CAP);
    let findings = run(DEBIAN_12, &scratch, "doctor --format json").exits(0).json();
    assert_eq!(findings["sandbox"], true);
    let listed = findings["protections"].as_array().unwrap().iter();
    let holding = listed.filter(|one| one["holds"] == true && one["name"] != "clocks");
    let text = |one: &Value, key| one[key].as_str().unwrap().to_owned();
    let holding: Vec<_> =
        holding.map(|one| text(one, "name") + ": " + &text(one, "detail")).collect();
    assert!(holding[0].contains("Landlock ABI 2"), "{holding:?}");
    assert!(holding.iter().all(|one| !one.contains("Landlock and seccomp")), "{holding:?}");

    for (option, expected) in [("--sandbox", holding), ("--no-sandbox", vec![])] {
        run(DEBIAN_12, &scratch, &format!("1 plain.sh {option} --out run{option}")).exits(0);
        let plan: Value = scratch.read(&format!("run{option}/run.json")).parse().unwrap();
        assert_eq!(plan["protections"], Value::from(expected));
    }
}

#[test]
fn without_landlock_a_tournament_refuses_to_start() {
    let (host, scratch) = (Host { abi: Some(0), unprivileged: false }, Scratch::default());
    let bot = include_str!("../../../../example-players/python/sleuth.py");
    scratch.write("class/ann.py", bot).write("class/bob.py", bot);
    let tournament = "tournament class --seats 2 --games-per-bot 2 --out run";
    run(host, &scratch, tournament).exits(2).says("Landlock").says("--no-sandbox");
    assert!(!scratch.path("run").exists());
    run(host, &scratch, &format!("{tournament} --no-sandbox")).exits(0);

    run(host, &scratch, "doctor").exits(1).prints("cannot confine bots");
    assert_eq!(run(host, &scratch, "doctor --format json").exits(1).json()["sandbox"], false);
}
