//! The site of a ladder.

mod access;
mod guards;
mod jobs;
mod logging;
mod playing;
mod proxy;
mod restarts;
mod term;
mod types;

use dealer_tests::{Scratch, has_sandbox, site::Site};

const SLEUTH: &str = include_str!("../../../example-players/python/sleuth.py");
const SEED: &str = "the-ladders-secret-seed";
const STAFF: &str = "builtin:naive builtin:logic builtin:random";

/// Makes the ladder `term`, with a few games. It is paused, so that the site plays only when a test
/// wants it to.
fn make_ladder(scratch: &Scratch, dir: &str, arguments: &str) {
    let calm = format!("--seed {SEED} --timeout 30s --startup-timeout 2m");
    scratch.dealer(&format!("ladder add {dir} {arguments} {calm}")).exits(0);
    scratch.dealer(&format!("ladder play {dir} 12")).exits(0);
    scratch.dealer(&format!("ladder set {dir} --pause --games-per-bot 30")).exits(0);
}

/// The site of a ladder of staff bots. `None` if this host has no sandbox.
fn start(scratch: &Scratch, arguments: &str) -> Option<Site> {
    has_sandbox().then(|| {
        make_ladder(scratch, "term", STAFF);
        Site::start(scratch, &format!("term --jobs 1 {arguments}"))
    })
}

/// A bot that writes `words` to stderr, and crashes in its first turn of every fourth game.
fn faulty_bot(words: &str) -> String {
    let crash = format!(
        "    if \"id\" in message:\n        print({words:?}, file=sys.stderr)\n        \
         if message[\"type\"] == \"make_accusation\" and seed % 4 == 0:\n            \
         raise ValueError({words:?})\n"
    );
    let keep_seed = "seed = message[\"seed\"]\n        random.seed(seed)";
    SLEUTH
        .replace("    if \"id\" in message:\n", &crash)
        .replace("random.seed(message[\"seed\"])", keep_seed)
}
