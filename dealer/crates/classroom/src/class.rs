//! Finds the submissions in a folder or download, and the students that they belong to.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use dealer_common::{Context, Monitor, Result, bad_input, files::cannot_write};
use dealer_results::{Site, Student};

use crate::{
    archive::{self, Lost},
    clutter, disk,
    download::Download,
    error::split_rejection,
    inspection::content_hash,
    paths, programs,
    sites::{self, Item},
    submission::{Submission, with_distinct_names},
    teams, uploads,
};

/// Reads a folder, or the zip of a course site, which is unpacked into `scratch`.
pub fn discover(source: &Path, scratch: &Path, monitor: &Monitor) -> Result<Download> {
    let (mut items, mut lost) = match source.is_dir() {
        true => (items_in(source)?, Vec::new()),
        false => unpack(source, scratch, monitor)?,
    };
    match &items[..] {
        [only] if source.is_dir() && archive::is_download(&only.path) => {
            (items, lost) = unpack(&only.path, scratch, monitor)?;
        }
        [only] if sites::is_wrapper(only) => items = items_in(&only.path)?,
        _ => {}
    }
    let labels = sites::labels(&items, hash_of);
    let named_by = |site: &Site| labels.iter().flatten().filter(|(it, _)| it == site).count();
    let mut sites: Vec<Site> = labels.iter().flatten().map(|(site, _)| *site).collect();
    sites.dedup();
    let site = sites.into_iter().max_by_key(named_by);

    let mut students: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut found = Vec::new();
    for (item, label) in items.iter().zip(labels) {
        match label {
            Some((site, label)) => {
                let people =
                    label.students.iter().map(|it| [&*it.name, &it.id, &it.email].join("/"));
                let who = (people.collect::<Vec<_>>(), label.team.clone());
                students.entry(who).or_default().push(uploads::Upload { site, label, item });
            }
            None if site.is_some_and(|site| sites::is_index(site, &item.name)) => {}
            None => found.push(plain(item, &lost)),
        }
    }
    for (number, uploads) in students.into_values().enumerate() {
        monitor.check_cancelled()?;
        let folder = scratch.join("students").join(number.to_string());
        found.push(uploads::gather(uploads, &lost, &folder)?);
    }
    let submissions = with_distinct_names(teams::join(found));
    Ok(Download { site, submissions, absent: Vec::new() })
}

fn plain(item: &Item, lost: &[Lost]) -> Submission {
    let name = if item.path.is_dir() { &item.name } else { without_extensions(&item.name) };
    let mut submission = Submission::new(name, &item.name, item.path.clone());
    submission.hand_in.students.push(Student::new(&submission.name, ""));
    submission.files = vec![item.path.clone()];
    submission.note_losses(lost);
    submission
}

/// Removes a file's extensions, so that `ada.py`, `ada.py.txt` and `ada.tar.gz` all give `ada`.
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

fn unpack(zip: &Path, scratch: &Path, monitor: &Monitor) -> Result<(Vec<Item>, Vec<Lost>)> {
    if !archive::is_zip(zip) || !zip.is_file() {
        let problem = if zip.exists() { "is neither a folder nor a zip" } else { "does not exist" };
        return Err(bad_input!("{} {problem}", zip.display()));
    }
    let folder: PathBuf = scratch.join("unpacked");
    disk::remove(&folder)?;
    fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
    let lost = split_rejection(archive::unpack(zip, &folder, monitor))?
        .map_err(|why| bad_input!("cannot use {}: {why}", zip.display()))?;
    let items = items_in(&folder)?;
    match &items[..] {
        [top] if top.path.is_dir() && sites::labels(&items, hash_of)[0].is_none() => {
            Ok((items_in(&top.path)?, lost))
        }
        _ => Ok((items, lost)),
    }
}

fn hash_of(item: &Item) -> String {
    content_hash(&item.path).unwrap_or_default()
}
