//! Reads the files that people write, however their editors saved them.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::{Result, bad_input};

/// The text of a file of at most `limit` bytes, with LF line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| bad_input!("cannot read {name}: {error}"))?;
    read_text_from(file, &name, limit)
}

pub fn read_text_from(input: impl Read, name: &str, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = input.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|error| bad_input!("cannot read {name}: {error}"))?;
    if bytes.len() as u64 > limit {
        return Err(bad_input!("{name} is larger than {}", bytesize::ByteSize(limit)));
    }
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed {
        let line = line_at(text.as_bytes(), text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        return Err(bad_input!(
            "{name}, line {line}: this is not UTF-8 text; save the file as UTF-8"
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Decodes text that must never be refused, such as a student's source file. It is read as UTF-8,
/// as UTF-16 if it has a byte-order mark, or else as Windows-1252, in which every byte is valid.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0
}

/// Drops the byte-order mark that Windows programs write before UTF-8.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Returns the number of the line that contains `offset`, counting from 1.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_text_is_read() {
        assert_eq!(decode(b"\x93Jos\xe9\x94 \x80\x9f"), "“José” €Ÿ");
        for saved in ["\u{feff}Jé".as_bytes(), b"\xff\xfeJ\0\xe9\0", b"\xfe\xff\0J\0\xe9"] {
            assert_eq!(decode(saved), "Jé");
            assert_eq!(read_text_from(saved, "it", 100).unwrap(), "Jé");
        }
    }
}
