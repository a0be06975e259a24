//! Puts the program and its data into one HTML file.

use std::{fs::File, io::Read, path::Path};

use base64::prelude::{BASE64_STANDARD, Engine};
use dealer_results::{Plan, schedule::Design};
use include_dir::{Dir, include_dir};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::modules::{import_map, modules};

/// An upper bound on the bytes that the template adds around each game.
pub const WRAPPING: usize = 100;

pub const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/results.css"),
    include_str!("style/replay.css"),
);

static REPORT_MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/html/script/report");

/// The characters of a script that a `data:` URL would drop or misread.
const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub struct EmbeddedGames {
    /// The list of the games, as JSON.
    pub index: String,
    /// The games themselves, in the order of that list.
    pub games_json: Vec<EmbeddedGame>,
}

/// One game as JSON.
pub struct EmbeddedGame {
    pub story: String,
    pub notebooks: String,
    pub asides: String,
}

/// `overview` and all of `embedded` must come from [`embed`](super::escaping::embed).
pub fn render(plan: &Plan, anonymous: bool, overview: &str, embedded: &EmbeddedGames) -> String {
    let kind = match plan.design {
        Design::OneTable { .. } => "match",
        Design::Paired { .. } => "comparison",
        Design::League { .. } | Design::Gauntlet { .. } => "tournament",
        Design::Ladder { .. } => "ladder",
    };
    // Browsers convert CRLF before hashing a style sheet, and a checkout may have CRLF.
    let style = STYLE.replace("\r\n", "\n");
    let import_map = import_map(&modules("report", &REPORT_MODULES), |module| {
        let source = format!("{}//# sourceURL={}", module.source, module.name);
        format!(
            "data:text/javascript;charset=utf-8,{}",
            utf8_percent_encode(&source, ESCAPED_IN_URL)
        )
    });
    let title = super::escape(&format!("{} {kind}", plan.game));
    let game = |EmbeddedGame { story, notebooks, asides }: &EmbeddedGame| {
        format!(
            "<script type=\"application/json\" class=\"game\">[{story},{notebooks},{asides}]</script>\n"
        )
    };
    let games: String = embedded.games_json.iter().map(game).collect();
    // The policy admits scripts by a nonce, because imported modules inherit a nonce but not a hash.
    // It is the hash of all the data, so no text in that data can contain it, and the same results
    // still give the same file.
    let nonce = sha256_base64(&[&title, overview, &embedded.index, &games].concat());
    format!(
        include_str!("page.html"),
        anonymous = if anonymous { " data-anonymous" } else { "" },
        title = title,
        style = style,
        style_hash = sha256_base64(&style),
        nonce = nonce,
        import_map = import_map,
        overview = overview,
        index = embedded.index,
        games = games,
    )
}

/// The hash of `text`, written as a content security policy takes it.
pub fn sha256_base64(text: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(text))
}

/// Whether the file at `path` was rendered as anonymous.
pub fn is_anonymous(path: &Path) -> bool {
    let mut start = [0; 100];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && memchr::memmem::find(&start, b" data-anonymous>").is_some()
}
