//! Splits and quotes command lines by the rules of this system's shell.

use std::borrow::Cow;

pub use shell_words::ParseError;

pub fn split(command: &str) -> Result<Vec<String>, ParseError> {
    if cfg!(windows) { split_for_windows(command) } else { shell_words::split(command) }
}

pub fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) { quote_for_windows(word) } else { shell_words::quote(word) }
}

pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| quote(word.as_ref()).into_owned()).collect::<Vec<_>>().join(" ")
}

/// Splits a command in which a backslash is an ordinary character. Inside quotes, a doubled quote
/// stands for one. A single quote opens a string only at the start of a word, so that
/// `C:\Users\O'Neil` needs no quoting.
fn split_for_windows(command: &str) -> Result<Vec<String>, ParseError> {
    let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        if open == Some(letter) && letters.next_if_eq(&letter).is_none() {
            open = None;
        } else if open.is_none() && letter.is_ascii_whitespace() {
            words.extend(word.take());
        } else if open.is_none() && (letter == '"' || (letter == '\'' && word.is_none())) {
            open = Some(letter);
            word.get_or_insert_default();
        } else {
            word.get_or_insert_default().push(letter);
        }
    }
    words.extend(word);
    if open.is_some() { Err(ParseError) } else { Ok(words) }
}

/// Quotes a word with double quotes, which both cmd and PowerShell accept.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/.:_-+=~".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    // Trailing backslashes go outside the quotes, since most programs read `\"` as an escape.
    let (inside, after) = word.split_at(word.trim_end_matches('\\').len());
    format!("\"{}\"{after}", inside.replace('"', "\"\"")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_commands_keep_their_backslashes() {
        for (command, words) in [
            (r"py -3  .\bot.py", &["py", "-3", r".\bot.py"][..]),
            (r#""C:\Users\Zoë B\bot.exe" --deep"#, &[r"C:\Users\Zoë B\bot.exe", "--deep"]),
            (r#"java -cp "out;C:\my lib\" Bot"#, &["java", "-cp", r"out;C:\my lib\", "Bot"]),
            (r"python 'my bots\a.py' C:\O'Neil", &["python", r"my bots\a.py", r"C:\O'Neil"]),
            (r#"\\host\share\bot "" "say ""hi""""#, &[r"\\host\share\bot", "", r#"say "hi""#]),
        ] {
            assert_eq!(split_for_windows(command).unwrap(), words, "{command}");
            let quoted: Vec<_> = words.iter().map(|word| quote_for_windows(word)).collect();
            assert_eq!(split_for_windows(&quoted.join(" ")).unwrap(), words, "{quoted:?}");
        }
        assert!(split_for_windows(r#"python "bot.py"#).is_err());
    }
}
