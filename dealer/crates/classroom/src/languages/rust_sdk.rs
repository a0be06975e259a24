//! The cache that all Rust builds share: the SDK and its dependencies, fetched and compiled.
//!
//! Only the dealer writes to this cache. A submission's build reads the sources in it, and gets its
//! own copy of the compiled files.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use dealer_common::{
    Context,
    files::{cannot_write, copy_folder, temporary_folder},
};
use dealer_process::{Program, Runtime};

use super::rust_toolchain::{Toolchain, run_setup_step, toolchain};
use crate::{
    build_context::BuildContext,
    cache::{Cache, digest},
    disk,
    error::Result,
    sdk_copy,
    tree::Tree,
};

const READY: &str = "ready";
/// Stops cargo from looking for a workspace in the folders above the cache.
const SDK_WORKSPACE: &str = "[workspace]\nmembers = [\"dealer-protocol\", \"dealer-sdk\"]\n";

/// The SDK's two crates, each in a folder of its name.
pub fn sdk() -> Result<&'static Tree> {
    static SDK: OnceLock<Tree> = OnceLock::new();
    if let Some(known) = SDK.get() {
        return Ok(known);
    }
    let folder = temporary_folder()?;
    sdk_copy::write_rust(folder.path()).context("cannot write the Rust SDK")?;
    let tree = disk::read_folder(folder.path())?;
    Ok(SDK.get_or_init(|| tree))
}

/// A cache key that changes with the compiler and with the SDK.
pub fn identity(runtime: &Runtime) -> Result<String> {
    let Toolchain { root, version } = toolchain(runtime)?;
    let (processor, sdk) = (std::env::consts::ARCH, sdk()?.hash());
    Ok(digest(format!("{root:?} {version} {processor} {sdk} {SDK_WORKSPACE}")))
}

/// Makes a manifest for the program in the file `main`, which depends on every cached crate.
pub fn manifest(edition: &str, main: &str, sdk_folder: &Path) -> String {
    let main = quoted(Path::new(main));
    let [protocol, sdk] =
        ["dealer-protocol", "dealer-sdk"].map(|name| quoted(&sdk_folder.join(name)));
    format!(
        r#"[package]
name = "bot"
version = "0.1.0"
edition = "{edition}"
autobins = false
autolib = false
build = false

[[bin]]
name = "bot"
path = {main}

[dependencies]
dealer-protocol = {{ path = {protocol} }}
dealer-sdk = {{ path = {sdk} }}
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

[workspace]
"#
    )
}

fn quoted(path: &Path) -> toml::Value {
    path.to_string_lossy().into_owned().into()
}

pub struct SdkCache(PathBuf);

impl SdkCache {
    /// Returns the cached SDK, after fetching and compiling it if it is missing.
    pub fn get(context: &BuildContext) -> Result<Self> {
        let monitor = context.runtime.monitor();
        let entry = Cache::open()?.lock("rust", &identity(&context.runtime)?, monitor)?;
        let cache = Self(entry.path().to_owned());
        // It is built at its final path and not renamed, since cargo records the paths of sources.
        if !cache.0.join(READY).exists() {
            monitor.note("Compiling the Rust SDK and its dependencies; this is done once.");
            disk::remove(&cache.0)?;
            cache.make(context)?;
        }
        Ok(cache)
    }

    pub fn sdk_folder(&self) -> PathBuf {
        self.0.join("sdk")
    }

    pub fn sources(&self) -> [PathBuf; 2] {
        [self.sdk_folder(), self.0.join("vendor")]
    }

    fn make(&self, BuildContext { runtime, sandbox, .. }: &BuildContext) -> Result<()> {
        let mut crates = sdk()?.clone();
        crates.set("Cargo.toml", SDK_WORKSPACE);
        disk::write(&crates, &self.sdk_folder())?;
        // Cargo reads config files in every parent folder. A confined cargo cannot read the user's
        // home, so it works in a temporary folder. An unconfined one works in the cache, because
        // anyone may put a config file in /tmp.
        let scratch = runtime.scratch()?;
        let work = &if sandbox.is_some() { scratch.path() } else { &self.0 }.join("work");
        let mut project = Tree::default();
        project.set("Cargo.toml", manifest("2024", "main.rs", &self.sdk_folder()));
        project.set("main.rs", "fn main() {}\n");
        disk::write(&project, work)?;
        self.fetch(runtime, work)?;

        self.configure(work)?;
        let mut build = cargo(&["build", "--release", "--package", "dealer-sdk"], work);
        toolchain(runtime)?.configure_program(&mut build, work);
        build.readable.extend(self.sources());
        build.writable.push(work.clone());
        run_setup_step(runtime, &build, "compile the Rust SDK", sandbox.as_deref())?;
        let saved = copy_folder(&work.join("target"), &self.0.join("target"))
            .and_then(|()| fs::write(self.0.join(READY), ""));
        saved.with_context(|| cannot_write(&self.0))?;
        Ok(disk::remove(work)?)
    }

    /// Takes the crates from the user's own cargo cache if they are there, else from its registry.
    fn fetch(&self, runtime: &Runtime, work: &Path) -> Result<()> {
        let vendor = self.0.join("vendor").to_string_lossy().into_owned();
        let manifest = work.join("Cargo.toml").to_string_lossy().into_owned();
        let words = ["vendor", "--respect-source-config", "--manifest-path", &manifest, &vendor];
        let mut fetch = cargo(&words, &self.0);
        fetch.argv[0] = toolchain(runtime)?.tool("cargo");
        fetch.env.push(("RUSTC".to_owned(), toolchain(runtime)?.tool("rustc")));
        let mut offline = fetch.clone();
        offline.argv.push("--offline".to_owned());
        let step = "fetch the Rust SDK's dependencies";
        if run_setup_step(runtime, &offline, step, None).is_err() {
            runtime.monitor().check_cancelled()?;
            run_setup_step(runtime, &fetch, step, None)?;
        }
        Ok(())
    }

    /// Configures cargo, in any folder inside `work`, to take crates from this cache.
    pub fn configure(&self, work: &Path) -> Result<()> {
        let vendor = quoted(&self.0.join("vendor"));
        let mut settings = Tree::default();
        settings.set(
            ".cargo/config.toml",
            format!("source.crates-io.replace-with = \"kit\"\nsource.kit.directory = {vendor}\n"),
        );
        disk::write(&settings, work)
    }

    /// Copies the compiled crates into `work`, unless it already has a copy from this cache.
    pub fn seed(&self, work: &Path) -> Result<()> {
        let (target, mark) =
            (work.join("target"), work.join(self.0.file_name().unwrap_or_default()));
        if !(mark.exists() && target.exists()) {
            disk::remove(&target)?;
            copy_folder(&self.0.join("target"), &target)
                .and_then(|()| fs::write(mark, ""))
                .with_context(|| cannot_write(&target))?;
        }
        Ok(())
    }
}

fn cargo(arguments: &[&str], dir: &Path) -> Program {
    let argv = ["cargo"].iter().chain(arguments).map(|&word| word.to_owned()).collect();
    Program { argv, dir: Some(dir.to_owned()), ..Program::default() }
}
