//! Brings one student's uploads together, under the names that the student gave them.

use std::path::Path;

use dealer_common::{
    files::RealPath,
    text::{count, printable, some_of},
};
use dealer_results::{HandIn, Site};

use crate::{
    archive::{self, Lost},
    disk,
    error::{Result, split_rejection},
    layout, normalize, paths, programs,
    signs::{self, Signs},
    sites::{self, Content, Item, Label},
    submission::Submission,
    tree::Tree,
};

pub struct Upload<'a> {
    pub site: Site,
    pub label: Label,
    pub item: &'a Item,
}

/// Combines `uploads`, which are all by the same students, into one submission in `folder`.
pub fn gather(
    mut uploads: Vec<Upload>,
    lost: &[Lost],
    folder: &Path,
) -> dealer_common::Result<Submission> {
    uploads.sort_by_key(|it| (it.label.attempt, it.label.upload));
    let mut attempts: Vec<&[Upload]> =
        uploads.chunk_by(|a, b| a.label.attempt == b.label.attempt).collect();
    let latest = attempts.pop().unwrap_or_default();
    let mut submission = describe(&uploads, folder);
    submission.files = latest.iter().map(|upload| upload.item.path.clone()).collect();
    submission.note_losses(lost);

    let is_whole = |attempt: &&[Upload]| {
        attempt.iter().all(|it| lost.iter().all(|lost| !lost.path.starts_with(&it.item.path)))
    };
    let earlier: Vec<&[Upload]> = attempts.iter().copied().rev().filter(is_whole).collect();
    let hand_in = &mut submission.hand_in;
    if !attempts.is_empty() {
        let all = count(attempts.len() + 1, "upload");
        hand_in.choices.push(format!("The latest of {all} is used."));
        if uploads.iter().any(|upload| upload.label.is_undated) {
            let taken = printable(&latest[0].item.name);
            hand_in
                .flags
                .push(format!("its dates cannot be read, so {taken} may not be the latest"));
        }
    }
    disk::remove(folder)?;
    let together = read(latest, &mut hand_in.choices)
        .and_then(|tree| complete(tree, &earlier, &mut hand_in.choices))
        .and_then(|tree| disk::write(&tree, folder));
    if let Err(rejection) = split_rejection(together)? {
        submission.damage.get_or_insert(rejection.reason);
    }
    Ok(submission)
}

fn describe(uploads: &[Upload], folder: &Path) -> Submission {
    let Label { students, team, attempt, upload, .. } = &uploads[uploads.len() - 1].label;
    let mut students = students.clone();
    for student in &mut students {
        student.uploads = uploads.iter().map(|upload| upload.item.name.clone()).collect();
        (student.name, student.team) = (printable(&student.name), printable(team));
    }
    let (name, id) = (&students[0].name, students[0].ids().next().unwrap_or_default());
    let mut submission = Submission::new(name, &format!("{name}/{id}"), folder.to_owned());
    submission.time = Some(*attempt.max(upload)).filter(|&time| time > 0);
    let late = uploads.iter().any(|upload| upload.label.late);
    submission.hand_in = HandIn { team: printable(team), students, late, ..HandIn::default() };
    submission
}

/// The files of one attempt.
fn read(attempt: &[Upload], choices: &mut Vec<String>) -> Result<Tree> {
    let (mut tree, mut renamed) = (Tree::default(), Vec::new());
    for Upload { site, label, item } in attempt {
        let Content::Work(name) = &label.content else { continue };
        if item.path.is_dir() {
            let inner = disk::read_folder(&item.path)?;
            inner.paths().try_for_each(|it| tree.add(&paths::join(name, it), inner.bytes(it)))?;
            continue;
        }
        let real = item.path.real_path().map_err(|error| disk::unreadable("it", error))?;
        let own =
            if *site == Site::Canvas { sites::without_repeat_mark(name) } else { name.clone() };
        if own != *name || tree.has(&own) {
            let earlier = if tree.has(&own) { ", in place of an earlier upload" } else { "" };
            choices.push(printable(&format!("{name} is taken as {own}{earlier}.")));
        }
        disk::add_file(&mut tree, &own, &real)?;
        renamed.extend((own != *name).then_some((name, own, real)));
    }
    // A suffix such as `-1` may be the student's own, as when a bot opens `book-1.txt` or loads
    // `part-1.js`. Such files are kept under both names.
    let loaded = (!renamed.is_empty()).then(|| signs::loaded_names(&tree));
    for (name, own, real) in renamed {
        let is_data = programs::language(&tree, own.strip_suffix(".txt").unwrap_or(&own)).is_none()
            && !archive::is_zip(&real);
        if is_data || loaded.as_ref().is_some_and(|loaded| loaded.includes(name)) {
            disk::add_file(&mut tree, name, &real)?;
        }
    }
    Ok(tree)
}

/// Fills gaps in the latest attempt from `earlier` ones, since students often upload only what they
/// forgot or changed. It adds the missing files that the latest attempt loads, or every missing
/// file if that attempt holds no bot.
fn complete(latest: Tree, earlier: &[&[Upload]], choices: &mut Vec<String>) -> Result<Tree> {
    if earlier.is_empty() {
        return Ok(latest);
    }
    let mut tree = layout::unwrap(latest)?;
    for attempt in earlier {
        let older = split_rejection(read(attempt, &mut Vec::new()).and_then(layout::unwrap))?;
        let Ok(older) = older else { continue };
        let (lacks_bot, mut added) = (!has_bot(&tree), Vec::new());
        // Repeat a few times, since a file that is added may load another.
        for _ in 0..3 {
            let loaded = signs::loaded_names(&tree);
            let is_wanted = |path: &str| lacks_bot || loaded.includes(path);
            for path in older.select(|path| !tree.has(path) && is_wanted(path)) {
                if split_rejection(tree.add(&path, older.bytes(&path)))?.is_ok() {
                    added.push(path);
                }
            }
        }
        if !added.is_empty() {
            let why =
                if lacks_bot { "holds no bot" } else { "loads files that it does not include" };
            let added = printable(&some_of(&added));
            choices.push(format!("The latest upload {why}, so an earlier one supplies {added}."));
        }
    }
    Ok(tree)
}

fn has_bot(tree: &Tree) -> bool {
    let mut tree = tree.clone();
    normalize::normalize(&mut tree, &mut Vec::new());
    let signs = signs::Reader::new(&tree);
    programs::candidates(&tree).iter().any(|path| signs.of(path) > Signs::None)
}
