//! A submission in memory: regular files under safe relative names, and nothing else.

use std::{borrow::Cow, collections::BTreeMap, io::Read, sync::Arc};

use bytesize::ByteSize;
use dealer_common::{
    files::decode,
    text::{hex, some_of},
};
use sha2::{Digest, Sha256};

use crate::{
    error::{Result, reject},
    paths::{folders_of, safe_path},
};

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_FILES: usize = 10_000;
/// The most entries in a folder tree or zip, including those that are skipped.
pub const MAX_ENTRIES: usize = 200_000;
/// At most this much of a file is read as source code, to limit memory. No hand-written source is
/// this large.
pub const MAX_TEXT_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    files: BTreeMap<String, Arc<Vec<u8>>>,
    bytes: u64,
    /// Links that lead to nothing inside the submission.
    pub lost_links: Vec<String>,
    /// The name and text of each file of a starter that the dealer has added.
    pub supplied: Vec<(&'static str, &'static str)>,
}

impl Tree {
    /// Adds an untrusted file, after checking its name and the limits on size.
    pub fn add(&mut self, path: &str, contents: impl Read) -> Result<()> {
        let path = safe_path(path)?;
        let mut bytes = Vec::new();
        let room = MAX_BYTES.saturating_sub(self.bytes);
        let read = contents.take(room + 1).read_to_end(&mut bytes);
        read.map_err(|error| reject!("{path} cannot be read: {error}"))?;
        self.check_room(bytes.len() as u64)?;
        if self.files.len() >= MAX_FILES {
            return Err(reject!("it has more than {MAX_FILES} files"));
        }
        let clashes =
            folders_of(&path).any(|folder| self.has(folder)) || self.under(&path).next().is_some();
        if clashes || path.is_empty() {
            return Err(reject!("`{path}` is both a file and a folder, or lies inside a file"));
        }
        self.set(&path, bytes);
        Ok(())
    }

    pub fn check_room(&self, more: u64) -> Result<()> {
        if self.bytes.saturating_add(more) > MAX_BYTES {
            return Err(reject!("its files come to more than {}", ByteSize(MAX_BYTES)));
        }
        Ok(())
    }

    /// Adds or replaces a file without any checks. Use it only for files that the dealer makes.
    pub fn set(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        let contents = contents.into();
        self.remove(path);
        self.bytes += contents.len() as u64;
        self.files.insert(path.to_owned(), Arc::new(contents));
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&mut self, path: &str) {
        let inside: Vec<String> = self.under(path).map(str::to_owned).collect();
        for path in inside.iter().map(String::as_str).chain([path]) {
            self.bytes -= self.files.remove(path).map_or(0, |file| file.len() as u64);
        }
    }

    /// Keeps only what is in `folder`, and makes that the top folder.
    pub fn descend(&mut self, folder: &str) {
        let prefix = format!("{folder}/");
        self.files = std::mem::take(&mut self.files)
            .into_iter()
            .filter_map(|(path, file)| Some((path.strip_prefix(&prefix)?.to_owned(), file)))
            .collect();
        self.bytes = self.files.values().map(|file| file.len() as u64).sum();
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.files
            .range(prefix.to_owned()..)
            .next()
            .is_some_and(|(path, _)| path.starts_with(prefix))
    }

    /// Returns a file's contents, which are empty if the file does not exist.
    pub fn bytes(&self, path: &str) -> &[u8] {
        self.files.get(path).map_or(&[], |file| file)
    }

    /// Up to [`MAX_TEXT_BYTES`] of a file.
    pub fn text(&self, path: &str) -> Cow<'_, str> {
        let bytes = self.bytes(path);
        decode(&bytes[..bytes.len().min(MAX_TEXT_BYTES)])
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Returns owned copies of the paths that pass `test`, so that the caller can then change the
    /// tree.
    pub fn select(&self, test: impl Fn(&str) -> bool) -> Vec<String> {
        self.paths().filter(|path| test(path)).map(str::to_owned).collect()
    }

    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> {
        // '0' comes right after '/' in ASCII, so this range is every path inside the folder.
        self.files.range(format!("{folder}/")..format!("{folder}0")).map(|(path, _)| path.as_str())
    }

    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for (path, file) in &self.files {
            hasher.update(format!("{path}\0{}\0", file.len()));
            hasher.update(&**file);
        }
        hex(&hasher.finalize())
    }

    pub fn note_on_links(&self) -> Option<String> {
        let links = some_of(&self.lost_links);
        (!links.is_empty()).then(|| format!("links that lead outside it were left out: {links}"))
    }
}
