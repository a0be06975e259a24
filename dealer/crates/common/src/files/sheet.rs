//! A CSV file as spreadsheets and course sites save it. Cells can be changed while every other byte
//! stays, which the `csv` crate cannot do.

use std::{fs::File, io::Read, ops::Range, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::line_at;
use crate::{Result, bad_input};

const MAX_BYTES: u64 = 16 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Row 0 holds the column titles. Rows in which every cell is blank are skipped.
pub struct Sheet {
    name: String,
    /// The file's text, including any byte-order mark.
    text: String,
    encoding: &'static Encoding,
    separator: char,
    rows: Vec<Vec<Cell>>,
}

struct Cell {
    value: String,
    /// The cell's range in the text, including its quotes. It is `None` for a cell that was added
    /// to a short row.
    span: Option<Range<usize>>,
    is_changed: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| bad_input!("cannot read {name}: {error}"))?;
        Self::parse(&bytes, &name)
    }

    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(bad_input!("{name} is larger than {}", bytesize::ByteSize(MAX_BYTES)));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(bad_input!("{name} is a workbook; save it as CSV"));
        }
        let encoding = match Encoding::for_bom(bytes) {
            Some((encoding, _)) => encoding,
            None if str::from_utf8(bytes).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let text = text.filter(|text| !text.contains('\0')).map(String::from);
        let text = text.ok_or_else(|| bad_input!("{name} is not text; save it as CSV UTF-8"))?;
        let (separator, start) = layout(&text);
        let rows = split(&text, start, separator).map_err(|offset| {
            let line = line_at(text.as_bytes(), offset);
            bad_input!("{name}, line {line}: this quote is never closed")
        })?;
        if rows.is_empty() {
            return Err(bad_input!("{name} is empty"));
        }
        Ok(Self { name: name.to_owned(), text, encoding, separator, rows })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn separator(&self) -> char {
        self.separator
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Returns the cells of a row, trimmed of whitespace.
    pub fn row(&self, row: usize) -> Vec<&str> {
        self.rows.get(row).into_iter().flatten().map(|cell| cell.value.trim()).collect()
    }

    /// Returns a cell, trimmed of whitespace. A cell beyond the end of its row is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|cells| cells.get(column)).map_or("", |cell| cell.value.trim())
    }

    /// Returns the number of the line on which a row starts, counting from 1.
    pub fn line(&self, row: usize) -> usize {
        let span = self.rows.get(row).and_then(|cells| cells[0].span.as_ref());
        line_at(self.text.as_bytes(), span.map_or(0, |span| span.start))
    }

    pub fn set(&mut self, row: usize, column: usize, value: &str) {
        let Some(cells) = self.rows.get_mut(row) else { return };
        let added = || Cell { value: String::new(), span: None, is_changed: true };
        cells.resize_with(cells.len().max(column + 1), added);
        (cells[column].value, cells[column].is_changed) = (value.to_owned(), true);
    }

    /// Returns the original file, with only the cells that were set changed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut text, mut copied) = (String::new(), 0);
        for cell in self.rows.iter().flatten() {
            let old = cell.span.clone().map_or("", |span| &self.text[span]);
            match &cell.span {
                Some(span) => {
                    text += &self.text[std::mem::replace(&mut copied, span.end)..span.start]
                }
                None => text.push(self.separator),
            }
            if !cell.is_changed {
                text += old;
            } else if old.starts_with('"') || cell.value.contains([self.separator, '"', '\r', '\n'])
            {
                text += &format!("\"{}\"", cell.value.replace('"', "\"\""));
            } else {
                text += &cell.value;
            }
        }
        text += &self.text[copied..];
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => it.encode(&text).0.into_owned(),
        }
    }
}

/// Returns the separator and the offset of the title row. Excel may name the separator in a line
/// before the titles.
fn layout(text: &str) -> (char, usize) {
    let body = text.trim_start_matches(['\u{feff}', '\r', '\n']);
    let (start, first) = (text.len() - body.len(), body.split(['\r', '\n']).next().unwrap_or(""));
    let named = first.trim_matches('"').strip_prefix("sep=").and_then(|rest| rest.chars().next());
    if let Some(separator) = named {
        return (separator, start + first.len());
    }
    let unquoted: String = first.split('"').step_by(2).collect();
    let likeliest = SEPARATORS.into_iter().max_by_key(|&it| unquoted.matches(it).count());
    // A sheet with one column gets the tab as its separator, so that `Byron, Ada` stays in one
    // cell.
    (likeliest.unwrap_or('\t'), start)
}

/// Parses the rows. The error is the offset of a quote that is never closed.
fn split(text: &str, mut start: usize, separator: char) -> Result<Vec<Vec<Cell>>, usize> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    loop {
        let mut value = String::new();
        let mut rest = text[start..].trim_start_matches(' ');
        while let Some(inside) = rest.strip_prefix('"') {
            let (part, after) = inside.split_once('"').ok_or(start)?;
            value += part;
            value.extend(after.starts_with('"').then_some('"'));
            rest = after;
        }
        let (plain, after) =
            rest.split_at(rest.find([separator, '\r', '\n']).unwrap_or(rest.len()));
        let end = text.len() - after.len();
        let value = (value + plain).replace(['\u{a0}', '\u{202f}'], " ");
        row.push(Cell { value, span: Some(start..end), is_changed: false });
        if !after.starts_with(separator) {
            let whole = std::mem::take(&mut row);
            rows.extend(whole.iter().any(|cell| !cell.value.trim().is_empty()).then_some(whole));
        }
        match after.chars().next() {
            Some(sign) => start = end + sign.len_utf8(),
            None => return Ok(rows),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_reads_alike_however_it_was_saved() {
        let utf16 = "\u{feff}name\tid\r\nNúñez, \"J\"\t7\r\n".encode_utf16();
        for saved in [
            "name,id\n\"Núñez, \"\"J\"\"\",7".as_bytes(),
            "\u{feff}sep=;\r\nname;id\r\n;\r\nNúñez, \"J\"; 7 \r\n\r\n".as_bytes(),
            b"\"name\";\"id\"\rN\xfa\xf1ez, \"J\";\"7\"\r",
            &utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        ] {
            let sheet = Sheet::parse(saved, "it").unwrap();
            assert_eq!((sheet.rows(), sheet.row(0)), (2, vec!["name", "id"]));
            assert_eq!(sheet.row(1), ["Núñez, \"J\"", "7"]);
            assert_eq!(sheet.to_bytes(), saved);
        }
    }

    #[test]
    fn only_the_cells_that_are_set_change() {
        let mut sheet = Sheet::parse(b"a,b,c\r\n\xe9 ,\"\",\"x\r\ny\"\r\n\r\nz\r\n", "it").unwrap();
        sheet.set(1, 1, "5");
        sheet.set(2, 2, "7,5");
        assert_eq!(sheet.to_bytes(), b"a,b,c\r\n\xe9 ,\"5\",\"x\r\ny\"\r\n\r\nz,,\"7,5\"\r\n");
        assert_eq!(sheet.line(2), 5);
    }

    #[test]
    fn what_is_no_sheet_is_explained() {
        let problem = |bytes: &[u8]| Sheet::parse(bytes, "it").err().unwrap().to_string();
        assert_eq!(problem(b"a,b\n1,\"2\n"), "it, line 2: this quote is never closed");
        assert_eq!(problem(b"PK\x03\x04"), "it is a workbook; save it as CSV");
        assert_eq!(problem(b"\r\n"), "it is empty");
    }
}
