//! Wording shared by all messages.

use std::{fmt::Display, iter, ops::RangeInclusive, time::Duration};

use unicode_width::UnicodeWidthStr;

/// Escapes every character that could control a terminal, including line ends.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match letter {
            '\t' => safe.push_str("    "),
            _ if letter.is_control() || reorders => safe.extend(letter.escape_default()),
            _ => safe.push(letter),
        }
    }
    safe
}

/// Like [`printable`], but line breaks are kept.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// At most `limit` bytes of untrusted text, made printable.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    let shown = printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(limit)]));
    if bytes.len() > limit { format!("{shown}… ({} bytes)", bytes.len()) } else { shown }
}

/// The candidate that `word` is probably a typo for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.trim().chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        // Jaro-Winkler gives too low a score to one typo in a short word, such as `rnu`.
        let one_slip = word.len() > 2 && strsim::osa_distance(&word, &candidate) == 1;
        strsim::jaro_winkler(&word, &candidate).max(if one_slip { 0.8 } else { 0.0 })
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score > 0.78).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Returns "did you mean `x`?" if `word` looks like a typo, and otherwise lists the valid choices.
pub fn suggestion<'a>(word: &str, valid: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest(word, valid.clone()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("choose from {}", list(valid)),
    }
}

/// Joins items as in "a, b, c".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Joins items as in "a, b or c", where `last` is the word before the last item.
pub fn series(mut items: Vec<String>, last: &str) -> String {
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", list(items)),
        only => only.unwrap_or_default(),
    }
}

/// Joins names with commas, or with semicolons if one has a comma, as `Byron, Ada` does.
pub fn list_names(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.join(if names.iter().any(|name| name.contains(',')) { "; " } else { ", " })
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let first = list_names(&names[..names.len().min(SHOWN)]);
    if names.len() > SHOWN { format!("{first} and {} more", names.len() - SHOWN) } else { first }
}

/// Writes a number with its noun, as in "1 game" or "2 games".
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// Writes a range with its noun, as in "2 to 6 seats", or "2 seats" if it holds only one number.
pub fn count_range(range: RangeInclusive<usize>, noun: &str) -> String {
    match range.into_inner() {
        (fewest, most) if fewest == most => count(most, noun),
        (fewest, most) => format!("{fewest} to {most} {noun}s"),
    }
}

/// A duration to about three digits.
pub fn duration(time: Duration) -> String {
    let (value, unit) = match time.as_micros() {
        micros @ ..1_000 => (micros as f64, "µs"),
        micros @ ..1_000_000 => (micros as f64 / 1e3, "ms"),
        micros => (micros as f64 / 1e6, "s"),
    };
    let scale = if value < 10.0 {
        100.0
    } else if value < 100.0 {
        10.0
    } else {
        1.0
    };
    format!("{} {unit}", (value * scale).round() / scale)
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Lays out rows in columns under `headers`. A column whose header starts with `>` holds numbers,
/// and is aligned to the right.
pub fn table(headers: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let names = headers.iter().map(|it| it.as_ref().trim_start_matches('>').to_owned()).collect();
    let rows = rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect());
    let rows: Vec<Vec<String>> = iter::once(names).chain(rows).collect();
    let mut lines = vec![String::new(); rows.len()];
    for (column, header) in headers.iter().enumerate() {
        let cells = || rows.iter().map(|row| row.get(column).map_or("", String::as_str));
        let widest = cells().map(str::width).fold(1, usize::max);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            let gap = &*" ".repeat(widest - cell.width());
            let is_number = header.as_ref().starts_with('>');
            line.extend(if is_number { [gap, cell, "  "] } else { [cell, gap, "  "] });
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Returns up to `most` lines from the end of untrusted text, each truncated. Blank lines are left
/// out, and so are Node.js's own stack frames, which would crowd out its error message.
pub fn last_lines(text: &str, most: usize) -> Vec<String> {
    let tells = |line: &&str| !line.is_empty() && !line.contains("node:internal/");
    let lines: Vec<&str> = text.lines().map(str::trim_end).filter(tells).collect();
    let last = &lines[lines.len().saturating_sub(most)..];
    last.iter().map(|line| excerpt(line.as_bytes(), 200)).collect()
}

/// Whether `text` is `#rrggbb`.
pub fn is_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or_default();
    digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether `text` is one or more ASCII digits, and nothing else.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_never_survive() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}é"), "a\\u{1b}[2J\\r\\u{9b}é");
        assert_eq!(excerpt("éé".as_bytes(), 3), "é\u{fffd}… (4 bytes)");
    }

    #[test]
    fn columns_line_up_by_their_width_on_the_screen() {
        let rows = [vec!["1", "探偵", "-"], vec!["10", "e\u{301}\n", ""], vec!["2"]];
        let rows = rows.map(|row| row.into_iter().map(str::to_owned).collect());
        let expected = " #  Bot   Faults\n 1  探偵  -\n10  e\u{301}\\n\n 2\n";
        assert_eq!(table(&[">#", "Bot", "Faults"], rows), expected);
    }

    #[test]
    fn slips_are_recognised_and_strangers_are_not() {
        let cards = ["CS Office", "Dean's Office", "UC"];
        assert_eq!(nearest("deans office", cards), Some("Dean's Office"));
        assert_eq!(nearest("rnu", ["build", "run"]), Some("run"));
        assert_eq!(nearest("Candlestick", cards), None);
    }
}
