//! Just enough reading of source code to find where a program starts.

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The words, signs and whole quoted strings of a language like C, without its comments.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |place| start + place + end.len())
        };
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = match first {
            '/' if is_comment => through(2, if rest.starts_with("//") { "\n" } else { "*/" }),
            '"' if rest.starts_with(r#"""""#) => through(3, r#"""""#),
            '"' | '\'' => quoted_length(rest, first),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if !is_comment {
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

/// A quote that is never closed, such as that of a Rust lifetime, ends with its line.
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

/// Whether C, C++, Java or Rust source declares a function `main`.
pub fn has_main(text: &str) -> bool {
    tokens(text).windows(3).any(|three| {
        matches!(three, ["int" | "void" | "fn" | "auto" | "signed" | "int32_t", "main", "("])
            || matches!(three, ["main", "(", "int" | "void"])
    })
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
