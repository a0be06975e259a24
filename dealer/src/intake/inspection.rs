//! What can be said of a submission without building it.

use std::{
    fs::File,
    io::{Cursor, Read},
    path::Path,
};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::{
    Rejection, archive, bot_toml, launch, layout, recipe::Recipe, rejection::LONGEST_REASON,
    tree::Tree, verdict,
};
use crate::text::{excerpt, hex};

/// Changes when, and only when, what the file, folder or zip holds does.
pub fn content_hash(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", path.display());
    if !path.is_file() || archive::is_zip(path) {
        match verdict(layout::read(path))? {
            Ok(tree) => return Ok(tree.hash()),
            Err(rejection) if !path.is_file() => return Err(rejection).with_context(cannot_read),
            Err(_) => {}
        }
    }
    let mut file = File::open(path).with_context(cannot_read)?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).with_context(cannot_read)? {
            0 => return Ok(hex(&hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// How a submission would be built and run, in a few words, without building it.
pub fn inspect(path: &Path) -> Result<Result<String, Rejection>> {
    verdict(layout::read(path).and_then(summarise))
}

/// As [`inspect`], for the bytes of a zip.
pub fn inspect_zip(bytes: &[u8]) -> Result<Result<String, Rejection>> {
    verdict(archive::read(Cursor::new(bytes)).and_then(layout::unwrap).and_then(summarise))
}

/// As [`inspect`], for the bytes of a `bot.toml` alone.
pub fn inspect_bot_toml(bytes: &[u8]) -> Result<Result<String, Rejection>> {
    verdict(bot_toml::parse(bytes).map(|commands| commands.summary()))
}

fn summarise(mut tree: Tree) -> Result<String> {
    let recipe = Recipe::choose(&mut tree)?;
    recipe.tool().map(launch::installed).transpose()?;
    Ok(excerpt(recipe.summary.as_bytes(), LONGEST_REASON))
}
