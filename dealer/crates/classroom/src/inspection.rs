//! Hashes and describes a submission without building it.

use std::{
    fs::File,
    io::{Cursor, Read},
    path::Path,
};

use dealer_common::{
    Context, Result, bad_input,
    text::{excerpt, hex},
};
use sha2::{Digest, Sha256};

use crate::{
    archive, bot_toml,
    detect::{self, DetectOptions},
    error::{Error, MAX_REASON_LENGTH, Rejection, split_rejection},
    findings::Findings,
    launch, layout,
    recipe::Recipe,
    tree::Tree,
};

/// A hash that changes exactly when the contents of the file, folder or zip change.
pub fn content_hash(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}", path.display());
    if !path.is_file() || archive::is_zip(path) {
        match split_rejection(layout::read(path))? {
            Ok(tree) => return Ok(tree.hash()),
            Err(rejection) if !path.is_file() => {
                return Err(bad_input!("{}: {rejection}", cannot_read()));
            }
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

/// How the submission in a zip would be built and run, in a few words.
pub fn inspect_zip(bytes: &[u8]) -> Result<Result<String, Rejection>> {
    split_rejection(archive::read(Cursor::new(bytes)).and_then(layout::unwrap).and_then(summarise))
}

/// Like [`inspect_zip`], for a list of paths and contents.
pub fn inspect_files(files: &[(&str, &[u8])]) -> Result<Result<String, Rejection>> {
    let mut tree = Tree::default();
    let added = files.iter().try_for_each(|&(path, contents)| tree.add(path, contents));
    split_rejection(added.and_then(|()| layout::unwrap(tree)).and_then(summarise))
}

/// Like [`inspect_zip`], for a `bot.toml` alone.
pub fn inspect_bot_toml(bytes: &[u8]) -> Result<Result<String, Rejection>> {
    split_rejection(bot_toml::parse(bytes).map(|commands| commands.summary()))
}

fn summarise(mut tree: Tree) -> Result<String, Error> {
    summary(&detect::recipe(&mut tree, DetectOptions::default(), &mut Findings::default())?)
}

/// Describes the recipe in a few words. It fails if the recipe's compiler is missing.
pub fn summary(recipe: &Recipe) -> Result<String, Error> {
    recipe.tool().map(launch::installed).transpose()?;
    Ok(excerpt(recipe.summary.as_bytes(), MAX_REASON_LENGTH))
}
