//! Escapes file names that a file system cannot store as they are.
//!
//! A zip may have `con.py`, `a:b/`, or both `Ada/` and `ada/`. Such names are written with
//! characters from Unicode's private use area, as WSL does, and are restored when they are read.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

/// This is put before a reserved or clashing name to make it distinct. Its code point is also added
/// to that of a forbidden character.
const MARK: char = '\u{f000}';

fn is_forbidden(letter: char) -> bool {
    matches!(letter, '\u{1}'..='\u{1f}' | '<' | '>' | ':' | '"' | '|' | '?' | '*')
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|port| matches!(port.as_bytes(), [b'0'..=b'9']))
}

/// Escapes a name so that Windows neither refuses it nor trims its end.
fn for_windows(name: &str) -> String {
    let kept = name.trim_end_matches(['.', ' ']).len();
    let shift = |(place, letter)| match char::from_u32(u32::from(MARK) + u32::from(letter)) {
        Some(shifted) if is_forbidden(letter) || place >= kept => shifted,
        _ => letter,
    };
    is_device(name).then_some(MARK).into_iter().chain(name.char_indices().map(shift)).collect()
}

/// Undoes the escaping of a name.
pub fn restore(name: &str) -> String {
    let unshift = |letter: char| {
        let plain = u32::from(letter).checked_sub(MARK.into()).and_then(char::from_u32);
        plain.filter(|&it| is_forbidden(it) || it == '.' || it == ' ').unwrap_or(letter)
    };
    name.trim_start_matches(MARK).chars().map(unshift).collect()
}

/// Returns where the submission's file `path` is stored inside `folder` on this system.
pub fn on_disk(folder: &Path, path: &str) -> PathBuf {
    let mut file = folder.to_owned();
    for name in path.split('/').filter(|name| !name.is_empty()) {
        let escaped = for_windows(name);
        // Other systems have escaped names only in a run folder that was written on Windows.
        let is_escaped = escaped != name && (cfg!(windows) || file.join(&escaped).exists());
        file.push(if is_escaped { &escaped } else { name });
    }
    file
}

/// Keeps apart names that differ only in letter case, which Windows and macOS take for the same.
#[derive(Default)]
pub struct Spellings(HashMap<String, Vec<String>>);

impl Spellings {
    /// Returns `path`, with a prefix on each name that differs only in case from an earlier name in
    /// the same folder.
    pub fn distinct(&mut self, path: &str) -> String {
        let mut distinct = String::new();
        for name in path.split('/') {
            let known = self.0.entry(format!("{distinct}{name}").to_lowercase()).or_default();
            let place = known.iter().position(|it| it == name).unwrap_or(known.len());
            if place == known.len() {
                known.push(name.to_owned());
            }
            distinct.extend(std::iter::repeat_n(MARK, place));
            distinct.extend([name, "/"]);
        }
        distinct.pop();
        distinct
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_windows_refuses_are_changed_and_restored() {
        for name in ["con", "AUX.py", "com1.tar.gz", "a:b", "C:x", "why?.py", "end.", "end "] {
            assert_ne!(for_windows(name), name);
            assert_eq!(restore(&for_windows(name)), name);
        }
        for name in ["console.py", "com10", "Zoë B", ".dealer"] {
            assert_eq!(for_windows(name), name);
        }
    }

    #[test]
    fn other_spellings_get_other_names() {
        let mut spellings = Spellings::default();
        let [first, second, third] =
            ["hw/Ada/a.py", "hw/ada/a.py", "hw/ada/b.py"].map(|path| spellings.distinct(path));
        assert_eq!(first, "hw/Ada/a.py");
        assert_eq!(second, format!("hw/{MARK}ada/a.py"));
        assert_eq!(third, format!("hw/{MARK}ada/b.py"));
    }
}
