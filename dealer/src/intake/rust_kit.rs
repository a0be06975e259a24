//! What all Rust builds share: the SDK, and its dependencies fetched and compiled.
//!
//! Only the dealer's own code ever writes the kit. A build reads its sources, and gets a copy of
//! what was compiled.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use anyhow::{Context, Result};

use super::{
    Builder, Rejection,
    cache::{Cache, digest},
    disk,
    rust_toolchain::{Toolchain, once, own_step, toolchain},
    tree::Tree,
    verdict,
};
use crate::{
    console,
    files::{cannot_write, copy_folder, temporary_folder},
    lock,
    os::{Program, Scratch},
    sdk_copy,
};

const READY: &str = "ready";
/// Stops cargo from looking for a workspace in the folders above the cache.
const SDK_WORKSPACE: &str = "[workspace]\nmembers = [\"dealer-protocol\", \"dealer-sdk\"]\n";

/// The SDK's two crates, each in a folder of its name.
pub fn sdk() -> Result<&'static Tree> {
    static SDK: OnceLock<Result<Tree, Rejection>> = OnceLock::new();
    once(&SDK, || {
        let folder = temporary_folder()?;
        sdk_copy::write_rust(folder.path()).context("cannot write the Rust SDK")?;
        disk::read_folder(folder.path())
    })
}

/// Changes with the compiler and with the SDK.
pub fn identity() -> Result<String> {
    let Toolchain { root, version } = toolchain()?;
    let (processor, sdk) = (std::env::consts::ARCH, sdk()?.hash());
    Ok(digest(format!("{root:?} {version} {processor} {sdk} {SDK_WORKSPACE}")))
}

/// A manifest for the program in the file `main`, with all that the kit offers.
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

pub struct Kit(PathBuf);

impl Kit {
    /// Makes the kit if the cache lacks it.
    pub fn get(builder: &Builder) -> Result<&'static Self> {
        static KIT: OnceLock<Result<Kit, Rejection>> = OnceLock::new();
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = lock(&TURN);
        once(&KIT, || {
            let entry = Cache::open()?.lock("rust", &identity()?)?;
            let kit = Self(entry.path().to_owned());
            // It is made in place, since cargo remembers where sources were.
            if !kit.0.join(READY).exists() {
                console::note("Compiling the Rust SDK and its dependencies; this is done once.");
                disk::remove(&kit.0)?;
                kit.make(builder)?;
            }
            Ok(kit)
        })
    }

    pub fn sdk_folder(&self) -> PathBuf {
        self.0.join("sdk")
    }

    pub fn sources(&self) -> [PathBuf; 2] {
        [self.sdk_folder(), self.0.join("vendor")]
    }

    fn make(&self, builder: &Builder) -> Result<()> {
        let mut crates = sdk()?.clone();
        crates.set("Cargo.toml", SDK_WORKSPACE);
        disk::write(&crates, &self.sdk_folder())?;
        // Cargo obeys settings in every folder above. A confined one cannot read those in the
        // user's home, and an unconfined one must not find what anyone may put in /tmp.
        let scratch = Scratch::new().context("cannot make a temporary folder")?;
        let work = &if builder.sandbox.is_some() { scratch.path() } else { &self.0 }.join("work");
        let mut project = Tree::default();
        project.set("Cargo.toml", manifest("2024", "main.rs", &self.sdk_folder()));
        project.set("main.rs", "fn main() {}\n");
        disk::write(&project, work)?;
        self.fetch(work)?;

        self.configure(work)?;
        let mut build = cargo(&["build", "--release", "--package", "dealer-sdk"], work);
        toolchain()?.equip(&mut build, work);
        build.readable.extend(self.sources());
        build.writable.push(work.clone());
        own_step(&build, "compile the Rust SDK", Some(builder))?;
        let saved = copy_folder(&work.join("target"), &self.0.join("target"))
            .and_then(|()| fs::write(self.0.join(READY), ""));
        saved.with_context(|| cannot_write(&self.0))?;
        disk::remove(work)
    }

    /// Takes the crates from the user's own cargo cache if they are there, else from its registry.
    fn fetch(&self, work: &Path) -> Result<()> {
        let vendor = self.0.join("vendor").to_string_lossy().into_owned();
        let manifest = work.join("Cargo.toml").to_string_lossy().into_owned();
        let words = ["vendor", "--respect-source-config", "--manifest-path", &manifest, &vendor];
        let mut fetch = cargo(&words, &self.0);
        fetch.argv[0] = toolchain()?.tool("cargo");
        fetch.env.push(("RUSTC".to_owned(), toolchain()?.tool("rustc")));
        let mut offline = fetch.clone();
        offline.argv.push("--offline".to_owned());
        let step = "fetch the Rust SDK's dependencies";
        if verdict(own_step(&offline, step, None))?.is_err() {
            own_step(&fetch, step, None)?;
        }
        Ok(())
    }

    /// Makes cargo, in any folder inside `work`, take crates from the kit.
    pub fn configure(&self, work: &Path) -> Result<()> {
        let vendor = quoted(&self.0.join("vendor"));
        let mut settings = Tree::default();
        settings.set(
            ".cargo/config.toml",
            format!("source.crates-io.replace-with = \"kit\"\nsource.kit.directory = {vendor}\n"),
        );
        disk::write(&settings, work)
    }

    /// Gives `work` its own copy of what is compiled, unless it has one from this kit.
    pub fn seed(&self, work: &Path) -> Result<()> {
        let (target, mark) = (work.join("target"), work.join(identity()?));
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
