//! What the fuzz targets do with their input. Each must return, whatever the bytes.
//!
//! They live here so that they are linted, and so that the tests run their seeds and findings.

mod class;
mod ladders;
mod programs;
mod runs;
mod site;
mod table;
mod typed;

use std::{fs, path::PathBuf};

use tempfile::TempDir;
pub use typed::notes;

/// A fuzz target, which returns whether the input was accepted.
pub type Target = fn(&[u8]) -> bool;

pub const TARGETS: [(&str, Target); 23] = [
    ("replies", programs::replies),
    ("referee", programs::referee),
    ("stderr", programs::stderr),
    ("worker", runs::worker),
    ("orders", runs::orders),
    ("run_folder", runs::run_folder),
    ("sweep", runs::sweep),
    ("tuning", runs::tuning),
    ("ladder", ladders::ladder),
    ("rosters", ladders::rosters),
    ("site", site::site),
    ("keyboard", typed::keyboard),
    ("options", typed::options),
    ("solve", typed::solve),
    ("notes", typed::notes),
    ("deck", typed::deck),
    ("tournament_file", typed::tournament_file),
    ("sheet", class::sheet),
    ("workbook", class::workbook),
    ("download", class::download),
    ("upload", class::upload),
    ("zip", class::zip),
    ("bot_toml", class::bot_toml),
];

fn saved(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let dir = TempDir::new().expect("a temporary folder");
    let path = dir.path().join(name);
    fs::write(&path, bytes).expect("a writable file");
    (dir, path)
}

/// The parts of the input, which have a form feed between them.
fn parts(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|&byte| byte == 0x0c)
}
