//! Builds a submission, or takes it from the cache, and installs it in the folder where it runs.

use std::{path::Path, sync::Arc, time::Duration};

use dealer_common::{Monitor, text::printable};
use dealer_process::{Program, Runtime, Sandbox};

use crate::{
    archive,
    build_context::BuildContext,
    build_folder::BuildFolder,
    cache::{Cache, digest},
    detect, disk,
    error::{Rejection, Result, split_rejection},
    languages::{python, rust_sdk},
    launch::{self, Launch},
    layout, programs,
    recipe::Recipe,
    starter_files,
    tree::Tree,
};

/// How submissions are built.
pub struct Builder(BuildContext);

/// Whether a BOT must go through [`Builder::prepare_cached`] rather than being run as it is.
pub fn needs_preparing(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.is_dir()
        || archive::is_zip(path)
        || programs::is_compiled_source(&name)
        || starter_files::lacks_starter_helper(path)
}

impl Builder {
    /// `timeout` is for building one submission.
    pub fn new(runtime: &Runtime, sandbox: Option<Arc<Sandbox>>, timeout: Duration) -> Self {
        Self(BuildContext { runtime: runtime.clone(), sandbox, timeout })
    }

    /// The folder that holds everyone's builds, which a sandbox must hide.
    pub fn cache_folder() -> dealer_common::Result<&'static Path> {
        Cache::open().map(Cache::root)
    }

    /// Lets `program`, a script that runs where it lies, import the Python SDK if it needs to.
    pub fn add_python_sdk(
        &self,
        script: &Path,
        program: &mut Program,
    ) -> dealer_common::Result<Result<(), Rejection>> {
        split_rejection(python::add_sdk_to_path(
            self.monitor(),
            script,
            self.0.sandbox.is_some(),
            program,
        ))
    }

    fn monitor(&self) -> &Monitor {
        self.0.runtime.monitor()
    }

    /// Copies a submission into the folder `home`, in place of what was there, and builds it.
    /// The outer error is a failure of the dealer or the host, not of the submission.
    pub fn prepare(
        &self,
        path: &Path,
        home: &Path,
    ) -> dealer_common::Result<Result<Program, Rejection>> {
        split_rejection(self.install(path, &std::path::absolute(home)?))
    }

    /// The program of the copy that [`Self::prepare`] left in `home`, which may have moved since.
    pub fn reopen(&self, home: &Path) -> dealer_common::Result<Result<Program, Rejection>> {
        split_rejection(Launch::open(&std::path::absolute(home)?))
    }

    /// As [`Self::prepare`], with a home in the user's cache.
    pub fn prepare_cached(&self, path: &Path) -> dealer_common::Result<Result<Program, Rejection>> {
        Ok(split_rejection(self.install_in_cache(path))?.map_err(|mut rejection| {
            if has_sources_beside(path) {
                rejection.reason +=
                    "; it was built alone, so name its folder if it needs the files beside it";
            }
            rejection
        }))
    }

    fn install(&self, path: &Path, home: &Path) -> Result<Program> {
        let mut tree = layout::read(path)?;
        let built = detect::recipe(&mut tree).and_then(|recipe| self.build_once(&recipe, &tree));
        // Keep the copy even if the build failed, so that whoever marks it can look at it.
        disk::remove(home)?;
        disk::write(built.as_ref().unwrap_or(&tree), home)?;
        built?;
        Launch::open(home)
    }

    fn build_once(&self, recipe: &Recipe, tree: &Tree) -> Result<Tree> {
        if recipe.build.is_none() {
            return recipe.finish(tree.clone(), None);
        }
        let entry = Cache::open()?.lock("builds", &self.key(recipe, tree)?, self.monitor())?;
        if let Ok(built) = disk::read_folder(entry.path())
            && Launch::is_in(&built)
        {
            return Ok(built);
        }
        let built = BuildFolder::temporary(&self.0, None)?.build(recipe, tree)?;
        if let Err(error) = entry.fill(|draft| disk::write(&built, draft)) {
            self.monitor().warn(&format!("a build was not cached: {error}"));
        }
        Ok(built)
    }

    fn install_in_cache(&self, path: &Path) -> Result<Program> {
        let mut tree = layout::read(path)?;
        let shown = printable(
            &path.strip_prefix(self.0.runtime.workdir()).unwrap_or(path).display().to_string(),
        );
        if let Some(note) = tree.note_on_links() {
            self.monitor().warn(&format!("{shown}: {}", printable(&note)));
        }
        let recipe = detect::recipe(&mut tree)?;
        for (name, text) in tree.supplied.iter().filter(|_| path.is_file()) {
            starter_files::warn_if_helper_ignored(self.monitor(), path, name, text);
        }
        let cache = Cache::open()?;
        let origin = digest(path.canonicalize()?.as_os_str().as_encoded_bytes());
        let versions = cache.lock("bots", &origin, self.monitor())?;
        let home = versions.version(&self.0.runtime, &self.key(&recipe, &tree)?, |draft| {
            let built = if recipe.build.is_none() {
                recipe.finish(tree.clone(), None)?
            } else if self.0.sandbox.is_some() {
                BuildFolder::temporary(&self.0, Some(shown))?.build(&recipe, &tree)?
            } else {
                let kept = cache.lock("work", &origin, self.monitor())?;
                BuildFolder::at(&self.0, kept.path(), Some(shown))?.build(&recipe, &tree)?
            };
            disk::write(&built, draft)
        })?;
        Launch::open(&home)
    }

    /// The cache key, which covers everything that the result of a build depends on.
    fn key(&self, recipe: &Recipe, tree: &Tree) -> Result<String> {
        let tool = match recipe.tool() {
            _ if recipe.uses_rust() => rust_sdk::identity(&self.0.runtime)?,
            Some(tool) => launch::identity(tool)?,
            None => String::new(),
        };
        // An unconfined build may have copied anything into its result.
        let confined = self.0.sandbox.is_some();
        let host = (env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
        Ok(digest(format!("{host:?} {confined} {tool} {recipe:?} {}", tree.hash())))
    }
}

fn has_sources_beside(path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    let mut beside = file.parent().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    programs::is_compiled_source(&file.to_string_lossy())
        && beside.any(|other| other.path() != file && other.path().extension() == file.extension())
}
