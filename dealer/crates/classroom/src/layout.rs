//! Reads a file, folder or zip, and strips any enclosing folders and nested zips.

use std::{
    io::{BufReader, Cursor},
    path::Path,
};

use dealer_common::files::RealPath;
use dealer_process::files::open_regular;

use crate::{
    archive, disk,
    error::{Result, reject},
    paths, programs,
    tree::Tree,
};

/// The deepest that zips may be nested inside a submission.
const MAX_ZIP_DEPTH: usize = 3;
const DOCUMENTS: &[&str] = &["pdf", "md", "doc", "docx", "odt", "rtf", "html"];

pub fn read(path: &Path) -> Result<Tree> {
    if path.is_dir() {
        return unwrap(disk::read_folder(path)?);
    }
    // Following a link is safe here: if the submission itself is a link, the organiser made it.
    let real = path.real_path().map_err(|error| disk::unreadable("it", error))?;
    let mut tree = Tree::default();
    if archive::is_zip(path) {
        let file = open_regular(&real).map_err(|error| disk::unreadable("it", error))?;
        // Check the file's size first, since the zip's index is loaded before other limits apply.
        tree.check_room(file.metadata()?.len())?;
        return unwrap(archive::read(BufReader::new(file))?);
    }

    disk::add_file(&mut tree, &disk::name_of(path.file_name().unwrap_or_default()), &real)?;
    Ok(tree)
}

/// Removes enclosing folders, and unpacks nested zips until some code is found outside them.
pub fn unwrap(mut tree: Tree) -> Result<Tree> {
    for _ in 0..=MAX_ZIP_DEPTH {
        drop_top_folders(&mut tree);
        let zips = tree.select(|path| paths::extension(path) == "zip");
        if zips.is_empty() || tree.paths().any(|path| programs::language(&tree, path).is_some()) {
            return Ok(tree);
        }
        let mut unpacked = 0;
        for zip in &zips {
            let mut inner = archive::read(Cursor::new(tree.bytes(zip)))?;
            unpacked += inner.paths().map(|path| inner.bytes(path).len() as u64).sum::<u64>();
            Tree::default().check_room(unpacked)?;
            drop_top_folders(&mut inner);
            tree.remove(zip);
            let folder = if zips.len() == 1 { paths::parent(zip) } else { zip };
            for path in inner.paths() {
                tree.add(&paths::join(folder, path), inner.bytes(path))?;
            }
            tree.lost_links.append(&mut inner.lost_links);
        }
    }
    Err(reject!("its zips are nested too deeply"))
}

pub fn is_document(path: &str) -> bool {
    DOCUMENTS.contains(&&*paths::extension(path))
        || paths::stem(path).eq_ignore_ascii_case("readme")
}

fn drop_top_folders(tree: &mut Tree) {
    while let Some(top) = sole_folder(tree) {
        tree.descend(&top);
    }
}

/// The top folder that holds everything except documents such as a README. A Python package does
/// not count, since imports need its folder name.
fn sole_folder(tree: &Tree) -> Option<String> {
    let is_aside =
        |path: &str| paths::depth(path) == 0 && (is_document(path) || path.starts_with(".git"));
    let mut tops = tree.paths().filter(|path| !is_aside(path)).map(|p| paths::folders_of(p).next());
    let top = tops.next()??;
    (tops.all(|other| other == Some(top)) && !is_package(tree, top)).then(|| top.to_owned())
}

/// Whether `folder` is a Python package. A package needs no `__init__.py`, so a folder also counts
/// if its files import it by name.
fn is_package(tree: &Tree, folder: &str) -> bool {
    let imports =
        [format!("from {folder}."), format!("from {folder} import"), format!("import {folder}.")];
    let imports_it = |path: &str| {
        paths::extension(path) == "py"
            && tree.text(path).lines().any(|line| imports.iter().any(|it| line.starts_with(it)))
    };
    let is_namesake = |path: &str| path.split('/').skip(1).any(|part| paths::stem(part) == folder);
    tree.has(&paths::join(folder, "__init__.py"))
        || (tree.under(folder).any(imports_it) && !tree.paths().any(is_namesake))
}
