//! The options for the files that the organiser adds to every submission.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dealer_classroom::Provided;
use dealer_common::{Result, bad_input, files::RealPath};
use dealer_results::ProvidedFiles;

/// The command line's help describes each.
#[derive(Clone, Debug, Default)]
pub struct ProvidedOptions {
    pub provide: Vec<PathBuf>,
    pub driver: Option<PathBuf>,
    pub hand_in: Option<String>,
}

impl ProvidedOptions {
    /// Overrides a tournament file's settings with the command-line options.
    pub fn overlay(&mut self, given: Self) {
        let is_replaced =
            |own: &PathBuf| given.provide.iter().any(|it| it.file_name() == own.file_name());
        self.provide.retain(|own| !is_replaced(own));
        self.provide.extend(given.provide);
        self.driver = given.driver.or(self.driver.take());
        self.hand_in = given.hand_in.or(self.hand_in.take());
    }

    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none() && self.hand_in.is_none()
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.provide.iter().chain(&self.driver)
    }

    /// The same options as the words of a command.
    pub fn words(&self) -> Vec<String> {
        ProvidedFiles::words(&self.provide, self.driver.as_deref(), self.hand_in.as_deref())
    }

    /// Reads the files, if there are any. Fails if that would give bots one of the `private` paths.
    pub fn read(&self, private: &[&Path]) -> Result<Option<Arc<Provided>>> {
        let read = || self.add_to(Provided::default(), private).map(Arc::new);
        (!self.is_empty()).then(read).transpose()
    }

    /// Like [`Self::read`], but adds the files to `earlier` ones.
    pub fn add_to(&self, earlier: Provided, private: &[&Path]) -> Result<Provided> {
        for path in self.paths() {
            let Ok(real) = path.real_path() else { continue };
            let is_inside = |it: &&&Path| it.real_path().is_ok_and(|it| it.starts_with(&real));
            if let Some(secret) = private.iter().find(is_inside) {
                return Err(bad_input!(
                    "providing {} would give every bot {}; name only the files that students need",
                    path.display(),
                    secret.display()
                ));
            }
        }
        earlier.with(&self.provide, self.driver.as_deref(), self.hand_in.as_deref())
    }
}
