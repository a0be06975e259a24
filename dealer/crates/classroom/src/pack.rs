//! Packs files for a course site.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use dealer_common::{Context, Result};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

/// A zip of `files`, by their paths. Those among `programs` get a run bit.
pub fn pack(files: &BTreeMap<String, Vec<u8>>, programs: &[&str]) -> Result<Vec<u8>> {
    let write = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, contents) in files {
            let mode = if programs.contains(&path.as_str()) { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default().compression_level(Some(1));
            zip.start_file(path, options.unix_permissions(mode))?;
            zip.write_all(contents)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().context("cannot make the zip")
}
