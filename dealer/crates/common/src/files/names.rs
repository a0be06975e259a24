//! Turns entrants' names into the names of files, on any system.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::text::hex;

/// The longest name in bytes. It leaves room for a suffix within the usual limit of 255.
const MAX_NAME_BYTES: usize = 200;

/// Turns an entrant's name into a file name. Different names stay different, though perhaps only in
/// case; [`FileNames`] keeps those apart too.
///
/// A character that is not safe on every system becomes `~HEX~`, with its code point.
pub fn file_name(name: &str) -> String {
    escaped(name, |_, _| false)
}

/// Escapes a name. An unsafe character is written as `%HEX` if `takes_percent` accepts it and the
/// text that follows it, and otherwise as `~HEX~`.
fn escaped(name: &str, takes_percent: fn(char, &str) -> bool) -> String {
    let mut safe = String::new();
    for (place, letter) in name.char_indices() {
        let (code, rest) = (u32::from(letter), &name[place + letter.len_utf8()..]);
        // Windows drops a final dot or space, and reserves some names for devices.
        let is_refused =
            (rest.is_empty() && ". ".contains(letter)) || (place == 0 && is_device(name));
        match is_plain(letter, place) {
            true if !is_refused => safe.push(letter),
            false if takes_percent(letter, rest) => safe += &format!("%{code:02X}"),
            _ => safe += &format!("~{code:02X}~"),
        }
    }
    if safe.is_empty() || safe.len() > MAX_NAME_BYTES {
        marked(shortened(safe), name)
    } else {
        safe
    }
}

fn is_plain(letter: char, place: usize) -> bool {
    letter.is_alphanumeric() || " _-#',()+=".contains(letter) || (letter == '.' && place > 0)
}

/// Whether Windows reserves the name for a device. It ignores extensions, so `aux.x` is a device
/// too.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&&*stem)
        || port.is_some_and(|it| it.chars().count() == 1 && "0123456789¹²³".contains(it))
}

fn shortened(mut safe: String) -> String {
    safe.truncate(safe.floor_char_boundary(180));
    safe
}

fn digest(name: &str) -> String {
    hex(&Sha256::digest(name)[..8])
}

/// Appends a hash of `name`. The result cannot clash with a name that has no hash, since escapes
/// use `~` only in pairs.
fn marked(safe: String, name: &str) -> String {
    format!("{safe}~{}", digest(name))
}

/// Returns the names under which stored run folders may hold an entrant's file. They are only ever
/// looked for, and never given to a new file.
fn stored_names(name: &str) -> [String; 3] {
    let mixed = escaped(name, |letter, rest| {
        letter <= '\u{ff}' && !rest.starts_with(|next| matches!(next, '0'..='9' | 'A'..='F'))
    });
    [marked(mixed.clone(), name), mixed, percent_name(name)]
}

/// The oldest stored form, in which every escape is `%HEX`.
fn percent_name(name: &str) -> String {
    let escape = |(place, letter): (usize, char)| match is_plain(letter, place) {
        true => letter.to_string(),
        false => format!("%{:02X}", u32::from(letter)),
    };
    let safe: String = name.char_indices().map(escape).collect();
    if safe.len() > MAX_NAME_BYTES { shortened(safe) + &digest(name) } else { safe }
}

/// Folds case, so that two names which some file system treats as one, such as `ß` and `SS`, become
/// equal.
pub fn without_case(name: &str) -> String {
    name.to_lowercase().to_uppercase()
}

/// Gives each entrant its own file in one folder, even on a file system that ignores case.
pub struct FileNames {
    folder: PathBuf,
    /// The names that the folder held or that have been given out, with their exact spelling.
    existing: HashSet<String>,
    /// The same names, folded by [`without_case`].
    taken: HashSet<String>,
}

impl FileNames {
    /// A folder that cannot be listed counts as empty.
    pub fn of(folder: &Path) -> Self {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let existing: HashSet<_> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        let taken = existing.iter().map(|name| without_case(name)).collect();
        Self { folder: folder.to_owned(), existing, taken }
    }

    /// Returns the path of the entrant's existing file, or else a free path for a new one.
    /// `suffix`, such as `.log`, follows the name.
    pub fn find(&mut self, name: &str, suffix: &str) -> PathBuf {
        let plain = file_name(name);
        let [marked, plain] = [marked(plain.clone(), name), plain].map(|form| form + suffix);
        let stored = stored_names(name).map(|form| form + suffix);
        let mut forms = [&marked, &plain].into_iter().chain(&stored);
        let found = forms.find(|form| self.existing.contains(*form));
        let is_free = !self.taken.contains(&without_case(&plain));
        let file = found.unwrap_or(if is_free { &plain } else { &marked });
        self.taken.insert(without_case(file));
        self.existing.insert(file.clone());
        self.folder.join(file)
    }

    /// Returns another path for `name`, for when two entrants have the same name.
    pub fn spare(&self, name: &str, suffix: &str) -> PathBuf {
        self.folder.join(marked(file_name(name), "") + suffix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn safe_names_are_kept_and_the_rest_are_escaped() {
        for name in ["Ada Byron", "Zoë_2", "a.b", "com10", "console"] {
            assert_eq!(file_name(name), name);
        }
        for (name, file) in [
            ("con", "~63~on"),
            ("AUX .x", "~41~UX .x"),
            ("lpt¹", "~6C~pt¹"),
            ("a.", "a~2E~"),
            ("a ", "a~20~"),
            ("..", "~2E~~2E~"),
            ("ada@example.org", "ada~40~example.org"),
            ("&05", "~26~05"),
            ("★", "~2605~"),
        ] {
            assert_eq!(file_name(name), file);
        }
        assert!(file_name(&"★".repeat(99)).len() <= MAX_NAME_BYTES && !file_name("").is_empty());
    }

    #[test]
    fn no_name_gets_the_file_of_another_in_a_new_or_a_stored_folder() {
        let letters = ["", "&", "0", "5", "2", "6", "★", "~", "%", ".", "é", "©"];
        let mut names = HashSet::from([String::new()]);
        for _ in 0..4 {
            names = names.iter().flat_map(|name| letters.map(|it| format!("{name}{it}"))).collect();
        }
        let files: HashSet<String> = names.iter().map(|name| file_name(name)).collect();
        assert_eq!(files.len(), names.len());
        for name in &names {
            let is_anothers =
                |stored: &String| *stored != file_name(name) && files.contains(stored);
            assert!(!stored_names(name).iter().any(is_anothers), "{name}");
        }
    }

    #[test]
    fn files_stored_with_percent_escapes_are_found() {
        let folder = tempfile::tempdir().unwrap();
        let twin = format!("A%40b~{}.log", digest("A@b"));
        let stored =
            [("a@b", "a%40b.log"), ("A@b", &twin), ("a:★", "a%3A~2605~.log"), ("★", "%2605.log")];
        stored.iter().for_each(|(_, file)| fs::write(folder.path().join(file), "").unwrap());
        for (name, file) in stored {
            assert_eq!(FileNames::of(folder.path()).find(name, ".log"), folder.path().join(file));
        }
    }

    #[test]
    fn names_that_differ_in_case_get_and_keep_their_own_files() {
        let (folder, twins) = (tempfile::tempdir().unwrap(), ["ada", "Ada", "Strauß", "STRAUSS"]);
        let mut names = FileNames::of(folder.path());
        let paths = twins.map(|name| names.find(name, ".log"));
        let folded = paths.iter().map(|path| without_case(&path.to_string_lossy()));
        assert_eq!(folded.collect::<HashSet<_>>().len(), 4);
        paths.iter().for_each(|path| fs::write(path, "").unwrap());
        for (name, path) in twins.iter().zip(&paths) {
            assert_eq!(&FileNames::of(folder.path()).find(name, ".log"), path);
        }
    }
}
