//! A table as spreadsheets and course sites save it. Cells of a CSV file can be changed while every
//! other byte stays, which the `csv` crate cannot do. A workbook is turned into CSV first.

use std::{fs::File, io::Read, ops::Range, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{line_at, workbook};
use crate::{Monitor, Result, bad_input, csv, text::excerpt};

const MAX_BYTES: u64 = 16 << 20;
const MAX_WORKBOOK_CELLS: usize = 4 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Row 0 holds the column titles. Rows in which every cell is blank are skipped.
pub struct Sheet {
    name: String,
    /// The file's text, including any byte-order mark.
    text: String,
    encoding: &'static Encoding,
    separator: char,
    is_workbook: bool,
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
    /// Warns if the encoding had to be guessed.
    pub fn read(path: &Path, monitor: &Monitor) -> Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| bad_input!("cannot read {name}: {error}"))?;
        let sheet = Self::parse(&bytes, &name)?;
        sheet.encoding_warning().inspect(|warning| monitor.warn(warning));
        Ok(sheet)
    }

    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(bad_input!("{name} is larger than {}", bytesize::ByteSize(MAX_BYTES)));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Self::from_workbook(bytes, name);
        }
        let encoding =
            Encoding::for_bom(bytes).map_or_else(|| likeliest_encoding(bytes), |it| it.0);
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let text = text.filter(|text| !text.contains('\0')).map(String::from);
        let text = text.ok_or_else(|| bad_input!("{name} is not text; save it as CSV UTF-8"))?;
        Self::from_text(text, encoding, name)
    }

    fn from_workbook(bytes: &[u8], name: &str) -> Result<Self> {
        let rows = workbook::first_sheet(bytes, MAX_WORKBOOK_CELLS).map_err(|error| {
            bad_input!("cannot read {name} ({error}); save it as .xlsx or CSV, without a password")
        })?;
        let mut rows = rows.ok_or_else(|| bad_input!("{name} has too many cells"))?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if rows.len().saturating_mul(width) > MAX_WORKBOOK_CELLS {
            return Err(bad_input!("{name} has too many cells"));
        }
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let text = String::from_utf8_lossy(&csv::encode(rows)?).into_owned();
        Ok(Self { is_workbook: true, ..Self::from_text(text, UTF_8, name)? })
    }

    fn from_text(text: String, encoding: &'static Encoding, name: &str) -> Result<Self> {
        let (separator, start) = layout(&text);
        let rows = split(&text, start, separator).map_err(|offset| {
            let line = line_at(text.as_bytes(), offset);
            bad_input!("{name}, line {line}: this quote is never closed")
        })?;
        if rows.is_empty() {
            return Err(bad_input!("{name} is empty"));
        }
        Ok(Self { name: name.to_owned(), text, encoding, separator, is_workbook: false, rows })
    }

    /// Says which encoding was read, with a cell to check it by, if the file does not tell.
    pub fn encoding_warning(&self) -> Option<String> {
        if [UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding) {
            return None;
        }
        // A name is the better sample, so the titles come last.
        let mut cells = self.rows[1..].iter().chain(&self.rows[..1]).flatten();
        let sample = cells.find(|cell| !cell.value.is_ascii())?;
        Some(format!(
            "{} is not UTF-8, and was read as {}, which gives `{}`; if that is garbled, save it as CSV UTF-8",
            self.name,
            self.encoding.name(),
            excerpt(sample.value.trim().as_bytes(), 80)
        ))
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
            match &cell.span {
                Some(span) => {
                    text += &self.text[std::mem::replace(&mut copied, span.end)..span.start]
                }
                None => text.push(self.separator),
            }
            text += &self.spelling(cell, self.separator);
        }
        self.encode(&(text + &self.text[copied..]))
    }

    /// Returns a file of only these rows and columns. It is saved as the original was, unless that
    /// has tabs, which no site takes in a `.csv`. Then it has commas, and is UTF-8.
    pub fn part_as_csv(&self, rows: &[usize], columns: &[usize]) -> Vec<u8> {
        let has_tabs = self.separator == '\t';
        let separator = if has_tabs { ',' } else { self.separator };
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = String::new();
        for cells in rows.iter().filter_map(|&row| self.rows.get(row)) {
            let spelling = |&column: &usize| {
                cells.get(column).map(|cell| self.spelling(cell, separator)).unwrap_or_default()
            };
            text += &columns.iter().map(spelling).collect::<Vec<_>>().join(&separator.to_string());
            text += line_end;
        }
        let needs_bom = if has_tabs { !text.is_ascii() } else { self.text.starts_with('\u{feff}') };
        if needs_bom {
            text.insert(0, '\u{feff}');
        }
        if has_tabs { text.into_bytes() } else { self.encode(&text) }
    }

    /// How a cell is written in a file with this separator.
    fn spelling(&self, cell: &Cell, separator: char) -> String {
        let old = cell.span.clone().map_or("", |span| &self.text[span]);
        // What a workbook holds as text must not become a formula in a CSV file. A lone `-` is none.
        let is_text =
            self.is_workbook && cell.value.len() > 1 && cell.value.parse::<f64>().is_err();
        let value = match is_text && !cell.is_changed && !cell.value.contains(['\r', '\n']) {
            true => csv::escape_formula(&cell.value),
            false => cell.value.clone(),
        };
        if !cell.is_changed && separator == self.separator && value == cell.value {
            old.to_owned()
        } else if old.starts_with('"') || value.contains([separator, '"', '\r', '\n']) {
            format!("\"{}\"", value.replace('"', "\"\""))
        } else {
            value
        }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            it => match it.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                // Some letters can be read but not written, such as Hong Kong's in Big5. They would
                // become `&#152924;`, which garbles a name and can move a mark to another column.
                (_, _, true) => format!("\u{feff}{text}").into_bytes(),
            },
        }
    }
}

fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Returns the separator and the offset of the title row. Excel may name the separator in a line
/// before the titles.
fn layout(text: &str) -> (char, usize) {
    let body = text.trim_start_matches(['\u{feff}', '\r', '\n']);
    let (start, first) = (text.len() - body.len(), body.split(['\r', '\n']).next().unwrap_or(""));
    let named = first.trim_matches('"').strip_prefix("sep=");
    // That line is skipped, so one that has words after the separator must be a row instead.
    let named = named.filter(|rest| !rest.chars().skip(1).any(char::is_alphanumeric));
    if let Some(separator) = named.and_then(|rest| rest.chars().next()) {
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
    fn an_encoding_that_was_guessed_is_named() {
        let text = "name;id\nŁukasz Wiśniewski;1\nMałgorzata Dąbrowska;2\n";
        let sheet = Sheet::parse(&encoding_rs::WINDOWS_1250.encode(text).0, "it").unwrap();
        assert_eq!(sheet.cell(2, 0), "Małgorzata Dąbrowska");
        let warning = sheet.encoding_warning().unwrap();
        assert!(warning.contains("windows-1250, which gives `Łukasz Wiśniewski`"), "{warning}");
        for certain in [text, "name\nAda"] {
            assert_eq!(Sheet::parse(certain.as_bytes(), "it").unwrap().encoding_warning(), None);
        }
    }

    #[test]
    fn a_letter_that_cannot_be_written_back_turns_the_sheet_into_utf_8() {
        let text = "姓名;成績\n陳𥕜文;\n";
        let mut sheet = Sheet::from_text(text.to_owned(), encoding_rs::BIG5, "it").unwrap();
        sheet.set(1, 1, "7");
        let expected = "\u{feff}姓名;成績\n陳𥕜文;7\n".as_bytes();
        assert_eq!(sheet.to_bytes(), expected);
        assert_eq!(sheet.part_as_csv(&[0, 1], &[0, 1]), expected);
    }

    #[test]
    fn what_is_no_sheet_is_explained() {
        let problem = |bytes: &[u8]| Sheet::parse(bytes, "it").err().unwrap().to_string();
        assert_eq!(problem(b"a,b\n1,\"2\n"), "it, line 2: this quote is never closed");
        assert!(problem(b"PK\x03\x04").contains("save it as .xlsx or CSV"));
        assert_eq!(problem(b"\r\n"), "it is empty");
    }
}
