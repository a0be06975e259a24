//! Puts the program and its data into one HTML file.

use std::{fs::File, io::Read, path::Path};

use base64::prelude::{BASE64_STANDARD, Engine};
use dealer_results::{Plan, schedule::Design};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// An upper bound on the bytes that the template adds around each game.
pub const WRAPPING: usize = 100;

pub const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/results.css"),
    include_str!("style/replay.css"),
);

/// The start of the report's script, and of the site's. A file may use what any other declares.
pub const SHARED_SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/shared/dom.js"),
    include_str!("script/shared/labels.js"),
    include_str!("script/shared/navigation.js"),
    include_str!("script/shared/theme.js"),
    include_str!("script/shared/tables.js"),
    include_str!("script/shared/heat-map.js"),
    include_str!("script/shared/head-to-head.js"),
    include_str!("script/shared/coach.js"),
    include_str!("script/shared/viewpoint.js"),
    include_str!("script/shared/table-view.js"),
    include_str!("script/shared/notebook.js"),
    include_str!("script/shared/scene.js"),
    include_str!("script/shared/replay.js"),
);

/// The rest of the report's script. `main.js` starts it all.
const OWN_SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/game-filter.js"),
    include_str!("script/standings.js"),
    include_str!("script/comparisons.js"),
    include_str!("script/bot.js"),
    include_str!("script/games.js"),
    include_str!("script/replay-notes.js"),
    include_str!("script/main.js"),
);

pub struct EmbeddedGames {
    /// The list of the games, as JSON.
    pub index: String,
    /// In the order of that list.
    pub games_json: Vec<EmbeddedGame>,
}

/// One game as JSON.
pub struct EmbeddedGame {
    pub story: String,
    pub notebooks: String,
}

/// `overview` and all of `embedded` must come from [`embed`].
pub fn render(plan: &Plan, anonymous: bool, overview: &str, embedded: &EmbeddedGames) -> String {
    let kind = match plan.design {
        Design::OneTable { .. } => "match",
        Design::Paired { .. } => "comparison",
        Design::League { .. } | Design::Gauntlet { .. } => "tournament",
        Design::Ladder { .. } => "ladder",
    };
    // Browsers convert CRLF before hashing a script or style, and a checkout may have CRLF.
    let [style, script] =
        [STYLE, &[SHARED_SCRIPT, OWN_SCRIPT].concat()].map(|text| text.replace("\r\n", "\n"));
    let [style_hash, script_hash] =
        [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let title = format!("{} {kind}", plan.game).replace('&', "&amp;").replace('<', "&lt;");
    let game = |EmbeddedGame { story, notebooks }: &EmbeddedGame| {
        format!("<script type=\"application/json\" class=\"game\">[{story},{notebooks}]</script>\n")
    };
    format!(
        include_str!("page.html"),
        anonymous = if anonymous { " data-anonymous" } else { "" },
        title = title,
        style = style,
        style_hash = style_hash,
        script = script,
        script_hash = script_hash,
        overview = overview,
        index = embedded.index,
        games = embedded.games_json.iter().map(game).collect::<String>(),
    )
}

/// Whether the file at `path` was rendered as anonymous.
pub fn is_anonymous(path: &Path) -> bool {
    let mut start = [0; 100];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && memchr::memmem::find(&start, b" data-anonymous>").is_some()
}

/// `value` as JSON that is safe inside a `<script>` element: `<` is escaped, so it cannot close it.
pub fn embed(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("keys are text or numbers").replace('<', "\\u003c")
}
