//! Parses the names that course sites give to downloaded files, with one module for each site.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::path::PathBuf;

pub use canvas::without_repeat_mark;
use dealer_results::{Site, Student};
pub use moodle::{is_folder as is_moodle_folder, is_of_group as is_of_moodle_group};

/// A file or folder directly in a download.
#[derive(Default)]
pub struct Item {
    pub name: String,
    pub path: PathBuf,
}

/// The details that a course site encodes in the name of one item.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// There are several if the site lists all the members of a group.
    pub students: Vec<Student>,
    pub team: String,
    pub content: Content,
    /// Items with the same number were handed in together. A later attempt has a higher number.
    pub attempt: u64,
    /// Canvas's id for the file. A later upload has a higher id.
    pub upload: u64,
    pub late: bool,
    /// The site gave a date that the dealer cannot read.
    pub is_undated: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    /// The student's work, with the name that the student gave it. The name is empty for a folder
    /// of all their files.
    Work(String),
    /// The site's own record of an attempt.
    #[default]
    Receipt,
}

impl Label {
    fn new(name: &str, id: &str, file: &str) -> Self {
        let content = Content::Work(file.to_owned());
        Self { students: vec![Student::new(name, id)], content, ..Self::default() }
    }
}

/// A function that gives two items the same value exactly when their contents are equal.
pub type ContentHash = fn(&Item) -> String;

/// Returns a label for each item, or `None` for one that no site named, such as a file that the
/// instructor added.
pub fn labels(items: &[Item], hash: ContentHash) -> Vec<Option<(Site, Label)>> {
    // Canvas is last, since other names can look like its own.
    let readings = [
        (Site::Moodle, moodle::read(items, hash)),
        (Site::Blackboard, blackboard::read(items)),
        (Site::Brightspace, brightspace::read(items)),
        (Site::Gradescope, gradescope::read(items)),
        (Site::Canvas, canvas::read(items)),
    ];
    let mut labels = vec![None; items.len()];
    for (site, reading) in readings {
        for (known, label) in labels.iter_mut().zip(reading) {
            *known = known.take().or(label.map(|label| (site, label)));
        }
    }
    labels
}

/// Whether `name` is the site's list of the submissions.
pub fn is_index(site: Site, name: &str) -> bool {
    matches!(
        (site, name),
        (Site::Brightspace, "index.html") | (Site::Gradescope, gradescope::INDEX)
    )
}

/// Whether a zip with these paths is the download of a site, and not one student's work.
pub fn is_download(paths: &[&str]) -> bool {
    let top = |path: &&str| Item {
        name: path.split('/').next().unwrap_or_default().to_owned(),
        ..Item::default()
    };
    let items: Vec<Item> = paths.iter().map(top).collect();
    let labelled = labels(&items, |_| String::new()).into_iter().flatten();
    2 * labelled.count() >= paths.len().max(1)
        || paths.iter().any(|path| path.split('/').take(2).any(|it| it == gradescope::INDEX))
}

/// Whether a folder is the one that Gradescope puts around all submissions.
pub fn is_wrapper(item: &Item) -> bool {
    item.path.join(gradescope::INDEX).is_file()
}

/// The name, id and file that `read` finds in each of `names`.
#[cfg(test)]
fn parts(read: fn(&[Item]) -> Vec<Option<Label>>, names: &[&str]) -> Vec<String> {
    let items: Vec<_> =
        names.iter().map(|&it| Item { name: it.into(), ..Item::default() }).collect();
    let describe = |Label { students, content, .. }| {
        let file = if let Content::Work(file) = content { file } else { "receipt".to_owned() };
        format!("{}|{}|{file}", students[0].name, students[0].id)
    };
    read(&items).into_iter().map(|label| label.map(describe).unwrap_or_default()).collect()
}
