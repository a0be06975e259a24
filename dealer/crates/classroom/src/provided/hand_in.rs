//! Finds the file in a submission that the driver imports, and gives it the name that it expects.

use dealer_common::text::some_of;

use super::Provided;
use crate::{
    error::{Result, reject},
    languages::notebook,
    paths,
    programs::{self, Language},
    tree::Tree,
};

impl Provided {
    /// Returns the hand-in's name, if the driver expects one. `chosen` is the file that the
    /// instructor has named for this submission.
    pub(crate) fn place_hand_in(
        &self,
        tree: &mut Tree,
        chosen: Option<String>,
        choices: &mut Vec<String>,
    ) -> Result<Option<&str>> {
        let Some(name) = self.record.hand_in.as_deref() else { return Ok(None) };
        let found = chosen.map_or_else(|| self.find_hand_in(tree, name), Ok)?;
        if found == name {
            return Ok(Some(name));
        }
        let contents = tree.bytes(&found).to_vec();
        tree.remove(&found);
        // The files beside it move with it, since it may import them.
        let folder = paths::parent(&found);
        let folder = folder.strip_suffix(paths::parent(name)).unwrap_or(folder);
        move_to_top(tree, folder.trim_end_matches('/'))?;
        tree.remove(name);
        tree.add(name, &contents[..])?;
        choices.push(format!("{} is taken as {name}.", notebook::shown(&found)));
        Ok(Some(name))
    }

    fn find_hand_in(&self, tree: &Tree, name: &str) -> Result<String> {
        let (wanted, language) = (paths::file_name(name), Language::by_extension(name));
        let own: Vec<&str> = tree.paths().filter(|it| !programs::is_third_party(it)).collect();
        let mut found = own.clone();
        found.retain(|path| {
            paths::extension(path) == paths::extension(name)
                || (language.is_some() && programs::language(tree, path) == language)
        });
        let is_named = |path: &str| paths::file_name(path).eq_ignore_ascii_case(wanted);
        if found.iter().any(|path| is_named(path)) {
            programs::prefer(&mut found, is_named);
            programs::prefer(&mut found, |path| path == name);
            let top = found.iter().map(|path| paths::depth(path)).min();
            programs::prefer(&mut found, |path| Some(paths::depth(path)) == top);
        } else if found.len() > 1 {
            // Students often hand in the course's files and their own tests too.
            let clashes = self.clashes(tree, "");
            found.retain(|path| !clashes.iter().any(|it| it == path) && !programs::is_test(path));
        }
        let shown =
            |all: &[&str]| some_of(&Vec::from_iter(all.iter().map(|it| notebook::shown(it))));
        match found[..] {
            [only] => Ok(only.to_owned()),
            [] if own.is_empty() => Err(reject!("it is empty; hand in your work as {name}")),
            [] if own.iter().all(|it| programs::is_other_archive(it)) => {
                Err(programs::nothing_to_run(tree))
            }
            [] => {
                Err(reject!("it has no {name}, only {}; hand in your work as {name}", shown(&own)))
            }
            _ => Err(reject!(
                "the course's driver imports {name}, which could be any of {}; hand in one file of that name",
                shown(&found)
            )),
        }
    }
}

/// Moves what is in `folder` to the top, in place of any files of the same names.
fn move_to_top(tree: &mut Tree, folder: &str) -> Result<()> {
    if folder.is_empty() {
        return Ok(());
    }
    let mut inner = tree.clone();
    inner.descend(folder);
    tree.remove(folder);
    inner.paths().try_for_each(|path| {
        tree.remove(path);
        tree.add(path, inner.bytes(path))
    })
}
