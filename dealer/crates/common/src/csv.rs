//! Writes CSV files that are safe to open in a spreadsheet.

use crate::{Context, Result, text::printable};

/// Escapes text so that a spreadsheet finds no formula in it. A spreadsheet that expects another
/// separator ignores our quotes and starts a new cell after that separator, so a `'` goes there too.
pub fn escape_formula(text: &str) -> String {
    // Tabs and line ends do not survive `printable`.
    const SEPARATORS: [char; 6] = [',', ';', '|', '，', '；', '｜'];
    // East Asian editions of Excel read the full-width and small forms as the plain signs.
    const SIGNS: &str = "=+-@＝＋－＠﹦﹢﹣﹫−";
    let is_skipped = |letter: char| {
        letter.is_whitespace() || matches!(letter, '"' | '\u{feff}' | '\u{200b}'..='\u{200f}')
    };
    let mut safe = String::with_capacity(text.len());
    for cell in printable(text).split_inclusive(SEPARATORS) {
        if cell.trim_start_matches(is_skipped).starts_with(|first| SIGNS.contains(first)) {
            safe.push('\'');
        }
        safe.push_str(cell);
    }
    safe
}

pub fn encode(rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    // Excel needs the byte-order mark to read UTF-8. Other programs take it for part of the first
    // column's name, so it is there only when it is needed.
    let is_ascii = rows.iter().flatten().all(|cell| cell.is_ascii());
    let start = if is_ascii { Vec::new() } else { "\u{feff}".into() };
    let mut writer =
        ::csv::WriterBuilder::new().terminator(::csv::Terminator::CRLF).from_writer(start);
    rows.iter().try_for_each(|row| writer.write_record(row)).context("cannot encode a CSV file")?;
    Ok(writer.into_inner().map_err(::csv::IntoInnerError::into_error)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_separator_uncovers_a_formula() {
        for (text, safe) in [
            ("=1+1", "'=1+1"),
            ("a;=1+1", "a;'=1+1"),
            ("a, @b|-c", "a,' @b|'-c"),
            ("a;\"=1\"", "a;'\"=1\""),
            ("\u{3000}＝1；＋2", "'\u{3000}＝1；'＋2"),
            ("\t=1\n=2", "'    =1\\n=2"),
        ] {
            assert_eq!(escape_formula(text), safe);
            assert_eq!(escape_formula(safe), safe);
        }
        for plain in ["Team 1 - Ada", "Byron, Ada; Bo", "a=b", "ada@example.org", ""] {
            assert_eq!(escape_formula(plain), plain);
        }
    }
}
