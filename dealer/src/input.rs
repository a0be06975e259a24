//! Files that are named on the command line.

use std::{io, path::Path};

use dealer_common::{
    Result,
    files::{read_text, read_text_from},
};

/// Reads a file, or stdin if the path is `-`. Returns a name for it to use in messages, and its
/// text.
pub fn read_text_or_stdin(path: &Path, limit: u64) -> Result<(String, String)> {
    if path == Path::new("-") {
        return Ok(("stdin".to_owned(), read_text_from(io::stdin(), "stdin", limit)?));
    }
    Ok((path.display().to_string(), read_text(path, limit)?))
}
