//! A minimal tokenizer for source code, which is enough to find where a program starts.

const LONG_QUOTES: [&str; 2] = [r#"""""#, "'''"];

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Splits a C-like language into words, punctuation and whole quoted strings. Comments are dropped.
pub fn tokens(text: &str) -> Vec<&str> {
    split(text, &[("//", "\n"), ("/*", "*/")])
}

/// Like [`tokens`], for a language whose comments start with `#`. Python's docstrings count as
/// comments.
pub fn script_tokens(text: &str) -> Vec<&str> {
    let mut tokens = split(text, &[("#", "\n")]);
    let mut previous = "";
    tokens.retain(|&token| {
        let is_long = LONG_QUOTES.iter().any(|quote| token.starts_with(quote));
        let is_value = ["=", "(", ",", "+", "[", "return", "f", "r"].contains(&previous);
        previous = token;
        !is_long || is_value
    });
    tokens
}

/// `comments` has the opening and closing delimiters of each kind of comment.
fn split<'a>(text: &'a str, comments: &[(&str, &str)]) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |place| start + place + end.len())
        };
        let comment = comments.iter().find(|(start, _)| rest.starts_with(start));
        let long_quote = LONG_QUOTES.iter().find(|quote| rest.starts_with(**quote));
        let length = match (comment, long_quote, first) {
            (Some((start, end)), ..) => through(start.len(), end),
            (_, Some(quote), _) => through(quote.len(), quote),
            (.., '"' | '\'') => quoted_length(rest, first),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if comment.is_none() {
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Returns the length of the quoted string that starts `text`. A quote that is never closed, such
/// as a Rust lifetime's, ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((place, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote || letter == '\n' {
            return place + 1;
        }
    }
    text.len()
}

/// Whether C, C++, Java, Go or Rust source declares a function `main`.
pub fn has_main(text: &str) -> bool {
    tokens(text).windows(3).any(|three| {
        matches!(
            three,
            ["int" | "void" | "fn" | "func" | "auto" | "signed" | "int32_t", "main", "("]
        ) || matches!(three, ["main", "(", "int" | "void"])
    })
}

/// Decodes a file if it is UTF-16. Without a byte-order mark, that is recognised by its zero bytes.
pub fn utf_16_text(bytes: &[u8]) -> Option<String> {
    let marked: std::borrow::Cow<[u8]> = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => bytes.into(),
        [1..128, 0, 1..128, 0, ..] => [&[0xff, 0xfe], bytes].concat().into(),
        [0, 1..128, 0, 1..128, ..] => [&[0xfe, 0xff], bytes].concat().into(),
        _ => return None,
    };
    Some(dealer_common::files::decode(&marked).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_in_a_comment_or_a_string_does_not_count() {
        assert!(has_main("char q = '\"'; /* a */ int\nmain (void) {}"));
        assert!(!has_main("// int main()\n/* void main() */ puts(\"\\\" int main()\");"));
    }
}
