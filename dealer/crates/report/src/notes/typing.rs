//! Undoes what keyboards and note-taking apps do to a line.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Removes a line's comment, bullet, quotes and invisible characters, and replaces typographic
/// dashes and arrows with plain ones.
pub fn tidy(line: &str) -> String {
    let mut plain = String::new();
    for letter in line.nfkc().take_while(|&letter| letter != '#') {
        match letter {
            '→'
            | '↦'
            | '⇒'
            | '⇨'
            | '⇾'
            | '⟶'
            | '⟹'
            | '➔'
            | '➙'..='➾'
            | '⭢'
            | '⮕'
            | '▶'
            | '►'
            | '»'
            | '›'
            | '👉' => plain.push('>'),
            // A phone turns `--` into a long dash, often without blanks around it.
            '–' | '—' | '―' => plain.push_str(" - "),
            '‐' | '‒' | '−' => plain.push('-'),
            '‘' | '’' | '`' => plain.push('\''),
            '、' | ';' => plain.push(','),
            '"' | '“' | '”' | '„' | '[' | ']' | '*' => {}
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}' => {}
            _ if letter.is_whitespace() => plain.push(' '),
            _ => plain.push(letter),
        }
    }
    let plain = plain.trim();
    if plain.starts_with("//") || plain.starts_with("'''") {
        return String::new();
    }
    let unnumbered = plain.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let plain = [". ", ") "].iter().find_map(|mark| unnumbered.strip_prefix(mark)).unwrap_or(plain);
    plain.trim_start_matches([' ', '-', '=', ',', '•', '◦', '·', '⁃']).to_owned()
}

/// The words of some text, in lower case and without accents or punctuation.
pub fn words(text: &str) -> Vec<String> {
    // Only Latin accents are dropped, since other scripts need their marks to tell letters apart.
    let is_accent = |letter: char| is_combining_mark(letter) && letter < '\u{370}';
    let letters = text.nfkd().filter(|&letter| !is_accent(letter) && !matches!(letter, '\'' | '’'));
    let plain: String = letters.flat_map(char::to_lowercase).collect();
    let words = plain.split(|letter: char| letter.is_ascii_punctuation() || letter.is_whitespace());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// What stands before a line's arrow, and what follows it. A lone dash counts as an arrow.
pub fn split_arrow(text: &str) -> Option<(&str, &str)> {
    text.split_once('>').or_else(|| text.rsplit_once("--")).or_else(|| text.rsplit_once(" - "))
}
