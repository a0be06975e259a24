//! Which file in `feedback/` is whose.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use dealer_common::files::FileNames;
use dealer_results::Plan;

const SUFFIX: &str = ".txt";

/// The key is the name and whether it was excluded, since an excluded submission may have a staff
/// bot's name.
pub struct FeedbackFiles(HashMap<(String, bool), String>);

impl FeedbackFiles {
    /// If two would get the same file name, the student keeps it and the staff bot gets another.
    pub fn of(dir: &Path, plan: &Plan) -> Self {
        let entrants = |submitted| {
            let those = plan.entrants.iter().filter(move |it| it.submitted == submitted);
            those.map(|it| (&it.name, false))
        };
        let excluded = plan.excluded.iter().map(|it| (&it.name, true));
        let (mut names, mut used) = (FileNames::of(&dir.join("feedback")), HashSet::new());
        let files = entrants(true).chain(excluded).chain(entrants(false)).map(|(name, is_out)| {
            let found = names.find(name, SUFFIX);
            let path = if used.insert(found.clone()) { found } else { names.spare(name, SUFFIX) };
            ((name.clone(), is_out), path.file_name().unwrap_or_default().display().to_string())
        });
        Self(files.collect())
    }

    pub fn file(&self, name: &str, is_excluded: bool) -> &str {
        self.0.get(&(name.to_owned(), is_excluded)).map_or("", String::as_str)
    }

    /// How the names of an entrant's other files start.
    pub fn stem(&self, name: &str) -> &str {
        self.file(name, false).strip_suffix(SUFFIX).unwrap_or_default()
    }
}
