//! Reads the files that people write, however their editors saved them.

use std::{fs::File, io::Read, path::Path};

use anyhow::Result;

use crate::error::usage;

/// The text of a file of at most `limit` bytes, with LF line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| usage!("cannot read {name}: {error}"))?;
    read_text_from(file, &name, limit)
}

/// As [`read_text`], where `-` is stdin. Gives what to call it in a message, and its text.
pub fn read_text_or_stdin(path: &Path, limit: u64) -> Result<(String, String)> {
    if path == Path::new("-") {
        return Ok(("stdin".to_owned(), read_text_from(std::io::stdin(), "stdin", limit)?));
    }
    Ok((path.display().to_string(), read_text(path, limit)?))
}

pub fn read_text_from(input: impl Read, name: &str, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = input.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|error| usage!("cannot read {name}: {error}"))?;
    if bytes.len() as u64 > limit {
        return Err(usage!("{name} is larger than {}", bytesize::ByteSize(limit)));
    }
    let text = decode(bytes).map_err(|line| {
        usage!("{name}, line {line}: this is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// UTF-8, or UTF-16 with a byte-order mark as Windows tools write it. Fails with a line number.
fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes)
                .map_err(|error| line_at(error.as_bytes(), error.utf8_error().valid_up_to()));
        }
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).map_err(|_| 1)
}

/// The line, from 1, on which `offset` lies.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
