//! Two confined processes of one bot, as partners are, have no way to pass each other a message.

use std::collections::BTreeSet;

use dealer_tests::{Run, Scratch, has_sandbox};

use super::{DEBIAN_12, THIS_HOST, source};

/// Passes what seat 0 says about itself to seat 1, which therefore need not guess any path.
const REFEREE: &str = "from dealer_referee import run
def play(t):
    t.ask(1, 'listen', legal=[0], about=t.ask_freely(0, 'offer', check=lambda move: None))
    t.points = [0, 0]
run(play, name='whisper', seats=2)
";

#[test]
fn partners_share_no_file_socket_signal_or_lock() {
    if !has_sandbox() {
        return;
    }
    let open_channels = |host: super::Host, option: &str| {
        let scratch = Scratch::default();
        scratch.write("game.py", REFEREE).write("bot/bot.py", source("partner.py"));
        let arguments = format!("1 ./bot ./bot --game game.py {option} --timeout 60s --out run");
        Run::from(host.dealer(&scratch, &arguments).output().unwrap()).exits(0);
        let game = &scratch.read_lines("run/games.jsonl")[0];
        let note = game["notes"][0]["text"].as_str().unwrap_or_else(|| panic!("{game}"));
        serde_json::from_str::<BTreeSet<String>>(note).unwrap()
    };
    let all = ["flock", "folder", "lockf", "own lock", "scratch", "signal", "socket"];
    assert_eq!(open_channels(THIS_HOST, "--no-sandbox"), all.map(String::from).into());
    for host in [THIS_HOST, DEBIAN_12] {
        assert_eq!(open_channels(host, "--sandbox"), ["own lock".to_owned()].into(), "{host:?}");
    }
}
