//! Finds who has handed in what.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use dealer_common::{Context, Monitor, Result, bad_input, files::cannot_write, text::printable};

use crate::{
    archive, clutter, disk,
    error::{Error, split_rejection},
    paths, programs,
    sites::{self, Label},
    tree::Tree,
};

/// One entrant's file, folder or zip.
pub struct Submission {
    pub name: String,
    /// Distinguishes submissions with the same name: the full file name, or `STUDENT/NUMBER` from a
    /// course site.
    pub origin: String,
    pub path: PathBuf,
}

/// A file or folder directly in the source.
struct Item {
    name: String,
    path: PathBuf,
}

/// The submissions in a folder, or in the zip of a course site, which is unpacked into `scratch`.
/// They are sorted by name, and no two names are the same.
pub fn discover(source: &Path, scratch: &Path, monitor: &Monitor) -> Result<Vec<Submission>> {
    let mut items =
        if source.is_dir() { items_in(source)? } else { unpack(source, scratch, monitor)? };
    if let [Item { path, .. }] = &items[..]
        && !path.starts_with(scratch)
        && path.is_file()
        && archive::is_zip(path)
        && archive::is_export(path)
    {
        items = unpack(path, scratch, monitor)?;
    }
    let labels = labels(&items);
    let mut students: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut found = Vec::new();
    for (item, label) in items.iter().zip(labels) {
        match label {
            Some(label) => {
                students.entry((label.student, label.id)).or_default().push((label, item))
            }
            None => {
                let name =
                    if item.path.is_dir() { &item.name } else { without_extensions(&item.name) };
                found.push(Submission::new(name, item.name.clone(), item.path.clone()));
            }
        }
    }
    for (number, ((student, id), files)) in students.into_iter().enumerate() {
        let path = gather(files, &scratch.join("students").join(number.to_string()))?;
        found.push(Submission::new(student, format!("{student}/{id}"), path));
    }
    Ok(with_distinct_names(found))
}

impl Submission {
    fn new(name: &str, origin: String, path: PathBuf) -> Self {
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed");
        Self { name: printable(name), origin: printable(&origin), path }
    }

    /// The name to use when another submission has the same name.
    pub fn longer_name(&self) -> String {
        self.origin.replace('/', "_")
    }

    /// Whether the course site says that `origin` is another student.
    pub fn is_surely_not(&self, origin: &str) -> bool {
        origin != self.origin && origin.contains('/') && self.origin.contains('/')
    }
}

/// `ada`, for `ada.py`, `ada.py.txt` and `ada.tar.gz`.
fn without_extensions(file: &str) -> &str {
    let stem = paths::stem(file);
    let is_doubled = match &*paths::extension(file) {
        "txt" | "zip" => programs::Language::by_extension(stem).is_some(),
        _ => paths::extension(stem) == "tar",
    };
    if is_doubled { paths::stem(stem) } else { stem }
}

fn items_in(folder: &Path) -> Result<Vec<Item>> {
    let cannot_read = |error| bad_input!("cannot read {}: {error}", folder.display());
    let mut items = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot_read)? {
        let entry = entry.map_err(cannot_read)?;
        let name = disk::name_of(&entry.file_name());
        if !(name.starts_with('.') || clutter::is_clutter(&name) || name == programs::PYTHON_SDK) {
            items.push(Item { name, path: entry.path() });
        }
    }
    items.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(items)
}

fn unpack(zip: &Path, scratch: &Path, monitor: &Monitor) -> Result<Vec<Item>> {
    if !archive::is_zip(zip) || !zip.is_file() {
        let problem = if zip.exists() { "is neither a folder nor a zip" } else { "does not exist" };
        return Err(bad_input!("{} {problem}", zip.display()));
    }
    let folder = scratch.join("unpacked");
    disk::remove(&folder)?;
    fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
    split_rejection(archive::unpack(zip, &folder, monitor))?
        .map_err(|why| bad_input!("cannot use {}: {why}", zip.display()))?;
    let items = items_in(&folder)?;
    match &items[..] {
        [top] if top.path.is_dir() && sites::moodle(&top.name).is_none() => items_in(&top.path),
        _ => Ok(items),
    }
}

/// Parses the course site's naming of each item. An ordinary name such as `team_1_2_final.py` looks
/// like Canvas's, so it counts only if most names match or its upload number is large.
fn labels(items: &[Item]) -> Vec<Option<Label<'_>>> {
    let from_canvas = items.iter().filter(|item| sites::canvas(&item.name).is_some()).count();
    let is_sure = |label: &Label| 2 * from_canvas > items.len() || label.upload >= Some(10_000);
    let label = |name| sites::moodle(name).or_else(|| sites::canvas(name).filter(is_sure));
    items.iter().map(|item| label(&item.name)).collect()
}

/// Brings one student's files together in `folder`, under the names that the student gave them.
fn gather(mut files: Vec<(Label, &Item)>, folder: &Path) -> Result<PathBuf> {
    files.sort_by_key(|(label, _)| label.upload);
    let mut together = Tree::default();
    for (label, item) in &files {
        if split_rejection(add(&mut together, label, &item.path))?.is_err() {
            // Preparing this file will fail in the same way, and report the reason then.
            return Ok(item.path.clone());
        }
    }
    disk::remove(folder)?;
    let written = split_rejection(disk::write(&together, folder))?;
    Ok(if written.is_ok() { folder.to_owned() } else { files[0].1.path.clone() })
}

fn add(together: &mut Tree, label: &Label, path: &Path) -> Result<(), Error> {
    if path.is_dir() {
        let inner = disk::read_folder(path)?;
        return (inner.paths())
            .try_for_each(|file| together.add(&paths::join(label.file, file), inner.bytes(file)));
    }
    let real = path.canonicalize().map_err(|error| disk::unreadable("it", error))?;
    if label.upload.is_none() {
        return disk::add_file(together, label.file, &real);
    }
    let plain = sites::without_resubmission(label.file);
    disk::add_file(together, &plain, &real)?;
    // A bot may well open `book-1.txt` and `book-2.txt` by those names.
    let is_data = programs::language(together, &plain).is_none() && !archive::is_zip(path);
    if is_data && plain != label.file {
        disk::add_file(together, label.file, &real)?;
    }
    Ok(())
}

/// Makes names unique, ignoring case: they become file names, and macOS ignores case in those.
fn with_distinct_names(found: Vec<Submission>) -> Vec<Submission> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for one in &found {
        *uses.entry(one.name.to_lowercase()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut submissions = Vec::new();
    for one in found {
        let base = if uses[&one.name.to_lowercase()] > 1 { one.longer_name() } else { one.name };
        submissions.push(Submission { name: claim_name(base, &mut taken), ..one });
    }
    submissions.sort_by(|a, b| a.name.cmp(&b.name));
    submissions
}

/// `base`, with a number if it is among the names `taken`, which are in lower case.
pub fn claim_name(base: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|repeat| format!("{base}#{repeat}"));
    let mut names = [base.clone()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
