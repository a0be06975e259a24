//! What `run.json` records of the files that the organiser adds to every submission.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The paths are those of the originals. The folder of the run or ladder has a copy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProvidedFiles {
    pub provide: Vec<PathBuf>,
    pub driver: Option<PathBuf>,
    pub hand_in: Option<String>,
    /// The hash of the files and of the two names. It also names the copy's folder.
    pub hash: String,
}

impl ProvidedFiles {
    /// Where in the folder of a run or a ladder the copies are.
    pub const FOLDER: &str = "provided";

    /// The options that name these files, as the words of a command.
    pub fn words(provide: &[PathBuf], driver: Option<&Path>, hand_in: Option<&str>) -> Vec<String> {
        let provide = provide.iter().map(|path| format!("--provide={}", path.display()));
        let driver = driver.map(|path| format!("--driver={}", path.display()));
        provide.chain(driver).chain(hand_in.map(|name| format!("--hand-in={name}"))).collect()
    }

    /// The options for a student who has the files in the current folder.
    pub fn words_for_student(&self) -> Vec<String> {
        let name = |path: &PathBuf| PathBuf::from(path.file_name().unwrap_or_default());
        let (provide, driver) = (self.provide.iter().map(name), self.driver.as_ref().map(name));
        Self::words(&Vec::from_iter(provide), driver.as_deref(), self.hand_in.as_deref())
    }

    pub fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        self.provide.iter().chain(&self.driver)
    }
}
