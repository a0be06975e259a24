//! Splits a journal into lines.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use dealer_common::{Context, Monitor, Result};

/// A line is read in pieces of this size. Later pieces are kept only if the line can be a game's
/// record.
const PIECE: u64 = 1 << 20;

pub struct Line<'a> {
    /// Lines are numbered from 1.
    pub number: u64,
    pub offset: u64,
    pub bytes: &'a [u8],
}

/// The whole lines of a journal that are not blank.
pub struct Lines<'a> {
    path: PathBuf,
    /// `None` if no game has been played yet.
    file: Option<BufReader<File>>,
    monitor: &'a Monitor,
    lines_read: u64,
    bytes_read: u64,
    line: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn open(path: &Path, monitor: &'a Monitor) -> Result<Self> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file.with_context(|| cannot_read(path))?),
        };
        let (path, file) =
            (path.to_owned(), file.map(|it| BufReader::with_capacity(256 << 10, it)));
        Ok(Self { path, file, monitor, lines_read: 0, bytes_read: 0, line: Vec::new() })
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        loop {
            self.monitor.check_cancelled()?;
            let length =
                read_line(file, &mut self.line).with_context(|| cannot_read(&self.path))?;
            let Some(length) = length else { return Ok(None) };
            let offset = self.bytes_read;
            self.bytes_read += length;
            self.lines_read += 1;
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some(Line { number: self.lines_read, offset, bytes: &self.line }));
            }
        }
    }
}

/// The line that starts at `offset`.
pub fn read_at(path: &Path, offset: u64) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    let mut read = || {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        read_line(&mut BufReader::new(file), &mut line)
    };
    read().with_context(|| cannot_read(path))?;
    Ok(line)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// Gives the line's length in the file, or `None` if it has no line end. A record is read whole,
/// however long its game was. Of any other line, such as the zeros that a crash can leave, only the
/// start is kept.
fn read_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<u64>> {
    line.clear();
    let mut length = 0;
    loop {
        let kept = line.len();
        let read = file.take(PIECE).read_until(b'\n', line)?;
        length += read as u64;
        if read == 0 || line.ends_with(b"\n") {
            return Ok((read > 0).then_some(length));
        }
        if kept > 0 && (line[0] != b'{' || memchr::memchr(0, &line[kept..]).is_some()) {
            // Writing a zero makes sure that the part which is kept cannot be parsed as a record.
            line.truncate(kept);
            line[0] = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_of_any_length_is_read_whole_and_rubbish_is_not_kept() {
        let long = 5 * PIECE + 7;
        let (record, rubbish) = (io::repeat(b'{').take(long), io::repeat(0).take(long));
        let file = record.chain(&b"\n"[..]).chain(rubbish).chain(&b"\n{}\n{torn"[..]);
        let (mut file, mut line) = (BufReader::new(file), Vec::new());
        let mut next = || (read_line(&mut file, &mut line).unwrap(), line.len() as u64);
        assert_eq!(next(), (Some(long + 1), long + 1));
        assert!(matches!(next(), (Some(length), kept) if length == long + 1 && kept <= 2 * PIECE));
        assert_eq!(next(), (Some(3), 3));
        assert_eq!(next().0, None);
    }
}
