//! Builds a submission, unless the cache has it, and gives it a home.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::Result;

use super::{
    Rejection, archive,
    cache::{Cache, digest},
    disk,
    launch::{self, Launch},
    layout, programs,
    recipe::Recipe,
    rust_kit, starter_files,
    tree::Tree,
    verdict,
    workshop::Workshop,
};
use crate::{console, journal::Limits, os::Program, sandbox::Sandbox, text::printable};

/// How submissions are built.
pub struct Builder {
    pub timeout: Duration,
    pub sandbox: Option<Arc<Sandbox>>,
}

/// Whether a BOT must go through [`Builder::prepare_cached`] rather than being run as it is.
pub fn needs_preparing(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.is_dir()
        || archive::is_zip(path)
        || programs::is_compiled_source(&name)
        || starter_files::is_stranded(path)
}

impl Builder {
    /// Builds under `limits`, in the sandbox that they ask for. That hides `secrets`, and the
    /// cache, which holds everyone's work.
    pub fn new(limits: &Limits, secrets: &[&Path]) -> Result<Self> {
        let confine =
            |settings| Sandbox::new(settings, &[secrets, &[Cache::open()?.root()]].concat());
        let sandbox = limits.sandbox.as_ref().map(confine).transpose()?;
        Ok(Self { timeout: limits.build_timeout(), sandbox: sandbox.map(Arc::new) })
    }

    /// Those of the sandbox that hold, for `run.json`.
    pub fn protections(&self) -> Vec<String> {
        self.sandbox.iter().flat_map(|sandbox| sandbox.protections()).collect()
    }

    /// Copies a submission into the folder `home`, in place of what was there, and builds it.
    /// The outer error is the dealer's own trouble.
    pub fn prepare(&self, path: &Path, home: &Path) -> Result<Result<Program, Rejection>> {
        verdict(self.install(path, &std::path::absolute(home)?))
    }

    /// The program of the copy that [`Self::prepare`] left in `home`, which may have moved since.
    pub fn reopen(&self, home: &Path) -> Result<Result<Program, Rejection>> {
        verdict(Launch::open(&std::path::absolute(home)?))
    }

    /// As [`Self::prepare`], with a home in the user's cache.
    pub fn prepare_cached(&self, path: &Path) -> Result<Result<Program, Rejection>> {
        Ok(verdict(self.install_in_cache(path))?.map_err(|mut rejection| {
            if has_sources_beside(path) {
                rejection.reason +=
                    "; it was built alone, so name its folder if it needs the files beside it";
            }
            rejection
        }))
    }

    fn install(&self, path: &Path, home: &Path) -> Result<Program> {
        let mut tree = layout::read(path)?;
        let built = Recipe::choose(&mut tree).and_then(|recipe| self.build_once(&recipe, &tree));
        // The copy of one that fails is kept too, for whoever marks it.
        disk::remove(home)?;
        disk::write(built.as_ref().unwrap_or(&tree), home)?;
        built?;
        Launch::open(home)
    }

    fn build_once(&self, recipe: &Recipe, tree: &Tree) -> Result<Tree> {
        if recipe.build.is_none() {
            return recipe.finish(tree.clone(), None);
        }
        let entry = Cache::open()?.lock("builds", &self.key(recipe, tree)?)?;
        if let Ok(built) = disk::read_folder(entry.path())
            && Launch::is_in(&built)
        {
            return Ok(built);
        }
        let built = Workshop::temporary(self, None)?.build(recipe, tree)?;
        if let Err(error) = entry.fill(|draft| disk::write(&built, draft)) {
            tracing::warn!("a build was not cached: {error:#}");
        }
        Ok(built)
    }

    fn install_in_cache(&self, path: &Path) -> Result<Program> {
        let mut tree = layout::read(path)?;
        let shown = printable(&path.display().to_string());
        if let Some(note) = tree.note_on_links() {
            console::warn(&format!("{shown}: {}", printable(&note)));
        }
        let recipe = Recipe::choose(&mut tree)?;
        for (name, text) in tree.supplied.iter().filter(|_| path.is_file()) {
            starter_files::warn_if_passed_over(path, name, text);
        }
        let cache = Cache::open()?;
        let origin = digest(path.canonicalize()?.as_os_str().as_encoded_bytes());
        let versions = cache.lock("bots", &origin)?;
        let home = versions.version(&self.key(&recipe, &tree)?, |draft| {
            let built = if recipe.build.is_none() {
                recipe.finish(tree.clone(), None)?
            } else if self.sandbox.is_some() {
                Workshop::temporary(self, Some(shown))?.build(&recipe, &tree)?
            } else {
                let kept = cache.lock("work", &origin)?;
                Workshop::at(self, kept.path(), Some(shown))?.build(&recipe, &tree)?
            };
            disk::write(&built, draft)
        })?;
        Launch::open(&home)
    }

    /// Covers everything on which the result of a build depends.
    fn key(&self, recipe: &Recipe, tree: &Tree) -> Result<String> {
        let tool = match recipe.tool() {
            _ if recipe.uses_rust() => rust_kit::identity()?,
            Some(tool) => launch::identity(tool)?,
            None => String::new(),
        };
        // An unconfined build may have copied anything into its result.
        let confined = self.sandbox.is_some();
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
