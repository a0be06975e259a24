//! Reads zips, without trusting the names or sizes that they declare.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Read, Seek},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bytesize::ByteSize;
use dealer_common::Monitor;
use zip::{ZipArchive, result::ZipError};

use crate::{
    clutter, disk,
    error::{Error, Rejection, Result, reject, split_rejection},
    paths, sites,
    tree::{MAX_BYTES, MAX_ENTRIES, Tree},
};

const MAX_BYTES_OF_A_CLASS: u64 = 8 << 30;
const MAX_LINK_LENGTH: u64 = 4096;

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A file in a class's zip that cannot be read. It is unpacked as an empty file.
pub struct Lost {
    pub path: PathBuf,
    pub why: String,
}

struct Entry {
    index: usize,
    path: String,
    is_link: bool,
    has_password: bool,
}

/// Reads the zip of one submission into memory.
pub fn read(input: impl Read + Seek) -> Result<Tree> {
    let mut zip = ZipArchive::new(input).map_err(damaged)?;
    let (mut tree, mut links, mut unpacked) = (Tree::default(), Vec::new(), 0);
    for Entry { index, path, is_link, has_password } in entries(&zip, |why| Err(why.into()))? {
        if has_password {
            return Err(reject!("the zip has a password; zip it again without one"));
        }
        let file = zip.by_index(index).map_err(damaged)?;
        if is_link {
            let target = io::read_to_string(file.take(MAX_LINK_LENGTH)).unwrap_or_default();
            links.push((paths::resolve(paths::parent(&path), &target), path));
            continue;
        }
        tree.check_room(file.size())?;
        tree.add(&path, file)?;
        // A repeated name replaces a file, so the tree's size understates what was unpacked.
        unpacked += tree.bytes(&path).len() as u64;
        Tree::default().check_room(unpacked)?;
    }
    for (target, path) in links {
        match target.filter(|target| tree.has(target) && !tree.has(&path)) {
            Some(target) => tree.add(&path, &tree.bytes(&target).to_vec()[..])?,
            None => tree.lost_links.push(path),
        }
    }
    Ok(tree)
}

/// Unpacks the zip of a whole class, without its links. A file with a bad name is skipped with a
/// warning, and one that cannot be read is returned, so that the other students are not affected.
pub fn unpack(path: &Path, folder: &Path, monitor: &Monitor) -> Result<Vec<Lost>> {
    let file = File::open(path).map_err(|error| disk::unreadable("it", error))?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let (mut total, mut lost) = (0, Vec::new());
    let mut spellings = disk::Spellings::default();
    let skip = |why: Rejection| {
        monitor.warn(&format!("a file in {} is left out: {why}", path.display()));
        Ok(())
    };
    // A student who handed in nothing has an empty folder, and must still get a row.
    let folders =
        zip.file_names().flatten().filter_map(|name| Some(name.strip_suffix('/')?.to_owned()));
    for name in
        folders.filter(|name| !name.contains(['/', '\\', '\0']) && sites::is_moodle_folder(name))
    {
        let _ = std::fs::create_dir(folder.join(name));
    }
    for Entry { index, path, .. } in entries(&zip, skip)?.into_iter().filter(|it| !it.is_link) {
        monitor.check_cancelled()?;
        let mut file =
            match split_rejection(disk::create(folder, &spellings.distinct(&path), false))? {
                Ok(file) => file,
                Err(why) => {
                    skip(why)?;
                    continue;
                }
            };
        let copied = zip.by_index(index).map_err(io::Error::from).and_then(|contents| {
            let modified = contents.last_modified().map(ordered_time);
            // A file that is truncated here is still over the size limit, so only its author is
            // excluded.
            io::copy(&mut contents.take(MAX_BYTES + 1), &mut file)?;
            modified.map_or(Ok(()), |time| file.set_modified(time))
        });
        total += file.metadata()?.len();
        match copied {
            Ok(()) => {}
            Err(cause) if cause.raw_os_error().is_some() => {
                let action = format!("cannot unpack {path}");
                return Err(dealer_common::Error::Io { action, cause }.into());
            }
            Err(why) => {
                file.set_len(0)?;
                lost.push(Lost { path: folder.join(path), why: why.to_string() });
            }
        }
        if total > MAX_BYTES_OF_A_CLASS {
            return Err(reject!("it unpacks to more than {}", ByteSize(MAX_BYTES_OF_A_CLASS)));
        }
    }
    Ok(lost)
}

/// Converts a zip timestamp to a time that sorts in the same order. The value is not the real date,
/// but only the order is needed to find a team's latest submission.
fn ordered_time(time: zip::DateTime) -> SystemTime {
    let ticks = u64::from(time.datepart()) << 16 | u64::from(time.timepart());
    SystemTime::UNIX_EPOCH + Duration::from_secs(ticks)
}

/// Whether `path` is the zip that a course site makes of a whole class.
pub fn is_download(path: &Path) -> bool {
    let file = Some(path).filter(|path| is_zip(path) && path.is_file()).map(File::open);
    let zip = file.and_then(|file| ZipArchive::new(BufReader::new(file.ok()?)).ok());
    let entries = zip.and_then(|zip| entries(&zip, |_| Ok(())).ok()).unwrap_or_default();
    sites::is_download(&entries.iter().map(|entry| &*entry.path).collect::<Vec<_>>())
}

/// Lists the zip's files and links, leaving out clutter and generated folders.
fn entries(
    zip: &ZipArchive<impl Read + Seek>,
    on_bad_name: impl Fn(Rejection) -> Result<()>,
) -> Result<Vec<Entry>> {
    if zip.len() > MAX_ENTRIES {
        return Err(reject!("the zip has more than {MAX_ENTRIES} entries"));
    }
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        // macOS writes UTF-8 without saying so; anything else is in the code page of DOS.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => entry.name().map_err(damaged)?,
        };
        if name.ends_with(['/', '\\']) || name.split(['/', '\\']).any(clutter::is_clutter) {
            continue;
        }
        let (is_link, has_password) = (entry.is_symlink(), entry.encrypted());
        match split_rejection(paths::safe_path(&name))? {
            Ok(path) => entries.push(Entry { index, path, is_link, has_password }),
            Err(why) => on_bad_name(why)?,
        }
    }
    let all: HashSet<String> = entries.iter().map(|entry| entry.path.clone()).collect();
    let is_generated = |folder| clutter::is_generated(folder, |path| all.contains(path));
    let kept: Vec<bool> =
        entries.iter().map(|entry| !paths::folders_of(&entry.path).any(is_generated)).collect();
    Ok(entries.into_iter().zip(kept).filter_map(|(entry, kept)| kept.then_some(entry)).collect())
}

fn damaged(error: ZipError) -> Error {
    match error {
        ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
            reject!("the zip is of an unusual kind ({error}); zip it again with plain Deflate")
        }
        _ => reject!("the zip is damaged, or is no zip at all ({error})"),
    }
}
