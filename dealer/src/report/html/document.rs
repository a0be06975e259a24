//! Puts the program and its data into one HTML file.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result};
use askama::Template;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::shelf::Shelf;
use crate::{journal::Plan, schedule::Design};

/// The bytes that the template adds around each game, and to spare.
pub const WRAPPING: usize = 100;

const STYLE: &str = concat!(
    include_str!("style/page.css"),
    include_str!("style/results.css"),
    include_str!("style/replay.css"),
);

/// One script: a file may use what any other declares, and `main.js` starts it all.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/tables.js"),
    include_str!("script/heat-map.js"),
    include_str!("script/standings.js"),
    include_str!("script/comparisons.js"),
    include_str!("script/bot.js"),
    include_str!("script/games.js"),
    include_str!("script/sight.js"),
    include_str!("script/felt.js"),
    include_str!("script/notebook.js"),
    include_str!("script/replay.js"),
    include_str!("script/main.js"),
);

#[derive(Template)]
#[template(path = "report.html")]
struct Document<'a> {
    title: String,
    anonymous: bool,
    style: &'a str,
    script: &'a str,
    style_hash: String,
    script_hash: String,
    overview: &'a str,
    shelf: &'a Shelf,
}

/// `overview` and all of `shelf` must come from [`embed`].
pub fn render(plan: &Plan, anonymous: bool, overview: &str, shelf: &Shelf) -> Result<String> {
    let kind = match plan.design {
        Design::OneTable { .. } => "match",
        Design::Paired { .. } => "comparison",
        Design::League { .. } | Design::Gauntlet { .. } => "tournament",
    };
    // Browsers hash a script after doing the same, should a checkout have CRLF line ends.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    let [style_hash, script_hash] = [&style, &script].map(|text| base64(&Sha256::digest(text)));
    let (title, style, script) = (format!("{} {kind}", plan.game), &style, &script);
    let document =
        Document { title, anonymous, style, script, style_hash, script_hash, overview, shelf };
    document.render().context("cannot make report.html")
}

/// Whether the file at `path` was rendered as anonymous.
pub fn is_anonymous(path: &Path) -> bool {
    let mut start = [0; 100];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && memchr::memmem::find(&start, b" data-anonymous>").is_some()
}

/// `value` as JSON that can stand inside a `<script>` element: without `<` nothing can end that.
pub fn embed(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("keys are text or numbers").replace('<', "\\u003c")
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for group in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, i| bits << 8 | usize::from(*group.get(i).unwrap_or(&0)));
        text.extend((0..=group.len()).map(|i| char::from(DIGITS[bits >> (18 - 6 * i) & 63])));
        text += &"=".repeat(3 - group.len());
    }
    text
}
