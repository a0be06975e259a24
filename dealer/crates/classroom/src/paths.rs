//! Paths inside a submission. They are relative, and are strings with `/` between their parts.

use unicode_normalization::UnicodeNormalization;

use crate::error::{Result, reject};

/// The folder, inside a submission's copy, for what the dealer adds and what compilers write.
pub const OWN_FOLDER: &str = ".dealer";
const MAX_DEPTH: usize = 32;
const MAX_NAME_LENGTH: usize = 255;
const MAX_PATH_LENGTH: usize = 700;

/// Normalises a path to `/` separators and Unicode NFC. Rejects one that leaves its folder.
pub fn safe_path(path: &str) -> Result<String> {
    let shown: String = path.chars().take(80).collect();
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|p| !matches!(*p, "" | ".")).collect();
    if path.starts_with(['/', '\\']) || parts.contains(&"..") || path.contains('\0') {
        return Err(reject!("the name `{shown}` leads outside its folder"));
    }
    if parts.len() > MAX_DEPTH {
        return Err(reject!("its folders are more than {MAX_DEPTH} deep"));
    }
    let safe: String = parts.join("/").nfc().collect();
    if safe.len() > MAX_PATH_LENGTH || safe.split('/').any(|part| part.len() > MAX_NAME_LENGTH) {
        return Err(reject!("the name `{shown}…` is too long"));
    }
    Ok(safe)
}

/// Resolves `relative` against `folder`. Returns `None` if the result is outside the submission.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/").nfc().collect())
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Returns the folders that contain `path`, such as `a` and `a/b` for `a/b/c`.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

pub fn depth(path: &str) -> usize {
    path.matches('/').count()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// Returns the extension in lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path)[stem(path).len()..].trim_start_matches('.').to_ascii_lowercase()
}
