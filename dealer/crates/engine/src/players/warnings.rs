//! Warnings about mistakes that cost a bot no game, but that its author should know about.

use dealer_common::text::excerpt;
use dealer_games::fault::evidence_line;
use dealer_results::RunFolder;
use serde::Deserialize;

use super::{Launcher, TRIAL};

const MAX_SDK_WARNINGS: usize = 5;

/// Passes on the `sdk_warnings` in a reply to `hello`, once for each entrant.
pub fn relay_sdk_warnings(launcher: &Launcher, reply: &str) {
    #[derive(Deserialize)]
    struct Greeting {
        sdk_warnings: Vec<String>,
    }

    let Ok(Greeting { sdk_warnings }) = serde_json::from_str(reply) else { return };
    let (name, monitor) = (launcher.log.name(), launcher.runtime.monitor());
    if name == TRIAL {
        return;
    }
    for (place, warning) in sdk_warnings.iter().take(MAX_SDK_WARNINGS).enumerate() {
        let warning = excerpt(warning.as_bytes(), 300);
        if monitor.warn_once(format!("sdk {place} {name}"), &format!("{name}: {warning}")) {
            launcher.log.write(format!("warning: {warning}\n").as_bytes());
        }
    }
}

/// Warns that a process crashed after one game and before its first reply in the next.
pub fn crashed_between_games(launcher: &Launcher, stderr: &[String]) {
    let name = launcher.log.name();
    launcher.log.write(format!("\n{}\n", RunFolder::CRASH_NOTE).as_bytes());
    let fix = if mentions_game_end(stderr) {
        "fix the error in its handling of the game's end"
    } else {
        "look at its handling of the game's end, and at any state that it carries into the next game"
    };
    let lines = stderr.iter().map(|line| evidence_line("stderr", line));
    let evidence: String = [evidence_line("mend", fix)].into_iter().chain(lines).collect();
    let text = format!("{name} crashed between games, which cost it no game{evidence}");
    launcher.runtime.monitor().warn_once(format!("crash {name}"), &text);
}

/// Whether a stack trace passes through the hook for the end of a game.
pub fn mentions_game_end(stderr: &[String]) -> bool {
    stderr.iter().any(|line| line.contains("game_end") || line.contains("gameEnd"))
}
