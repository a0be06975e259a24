//! Go sources, with or without a `go.mod`.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use dealer_common::{
    Context,
    files::{cannot_write, copy_folder, decode},
    text::some_of,
};
use dealer_process::{Program, Runtime};

use super::rust_toolchain::run_setup_step;
use crate::{
    cache::{Cache, digest},
    error::Result,
    launch,
    paths::{self, OWN_FOLDER},
    recipe::{Build, Recipe},
    source,
    tree::Tree,
};

const MANIFEST: &str = "go.mod";
/// These packages are compiled once and cached. Go ships its library as source, which takes far
/// longer to compile than a bot does.
const COMMON_PACKAGES: &[&str] =
    &["bufio", "encoding/json", "fmt", "log", "math/rand", "sort", "strings", "time"];

/// Builds the package of `main`, in the nearest module.
pub fn sources(tree: &mut Tree, main: &str) -> Recipe {
    let folder = paths::parent(main);
    let is_in_package = |path: &str| {
        paths::parent(path) == folder
            && paths::extension(path) == "go"
            && !path.ends_with("_test.go")
    };
    let mut files = vec![main.to_owned()];
    for path in tree.select(|path| is_in_package(path) && path != main) {
        if source::has_main(&tree.text(&path)) {
            // A package has one `main`, and Go skips a file whose name starts with `_`.
            let hidden = paths::join(folder, &format!("_{}", paths::file_name(&path)));
            tree.set(&hidden, tree.bytes(&path).to_vec());
            tree.remove(&path);
        } else {
            files.push(path);
        }
    }
    let modules = paths::folders_of(main).filter(|it| tree.has(&paths::join(it, MANIFEST)));
    let module = modules.last().unwrap_or("");
    if !tree.has(&paths::join(module, MANIFEST)) {
        tree.set(MANIFEST, "module bot\n");
    }
    let package = format!("./{}", folder[module.len()..].trim_start_matches('/'));
    let program = format!("./{OWN_FOLDER}/bot");
    let words = ["go", "build", "-ldflags=-w", "-o", &program, &package].map(str::to_owned);
    let build = Build::Compile(words.to_vec());
    Recipe::new(format!("Go: {}", some_of(&files)), Some(build), vec![program]).within(module)
}

pub struct Toolchain {
    root: PathBuf,
    /// The minor version, such as 22 for Go 1.22.
    minor: u32,
}

impl Toolchain {
    pub fn find(runtime: &Runtime) -> Result<&'static Self> {
        // The toolchain depends only on the host, so all runtimes share it.
        static TOOLCHAIN: OnceLock<Toolchain> = OnceLock::new();
        if let Some(known) = TOOLCHAIN.get() {
            return Ok(known);
        }
        launch::installed("go")?;
        let program = Program {
            argv: ["go", "env", "GOVERSION", "GOROOT"].map(str::to_owned).to_vec(),
            env: vec![("GOTOOLCHAIN".to_owned(), "local".to_owned())],
            ..Program::default()
        };
        let answer = run_setup_step(runtime, &program, "run go", None)?;
        let mut lines = answer.lines().rev();
        let root = lines.next().unwrap_or_default().into();
        let minor = lines.next().and_then(minor_version).unwrap_or(18);
        Ok(TOOLCHAIN.get_or_init(|| Self { root, minor }))
    }

    /// Lets `build` use Go, offline and with Go's own files in the folder `work`.
    pub fn configure(&self, runtime: &Runtime, build: &mut Program, work: &Path) -> Result<()> {
        let cache = work.join("go-cache");
        if !cache.exists() {
            // Each build gets its own copy of the cache, so that it cannot tamper with another
            // build.
            copy_folder(&self.compiled_library(runtime)?, &cache)
                .with_context(|| cannot_write(&cache))?;
        }
        self.set_variables(build, &cache);
        if let Some(manifest) = build.dir.as_ref().map(|dir| dir.join(MANIFEST))
            && let Ok(bytes) = fs::read(&manifest)
        {
            fs::write(&manifest, self.adapted(&decode(&bytes)))
                .with_context(|| cannot_write(&manifest))?;
        }
        Ok(())
    }

    fn set_variables(&self, program: &mut Program, cache: &Path) {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        if program.argv[0] == "go" {
            program.argv[0] = text(&self.root.join("bin/go"));
        }
        let folders = [
            ("GOROOT", &*self.root),
            ("GOCACHE", cache),
            ("GOPATH", &cache.with_extension("path")),
        ];
        program.env.extend(folders.map(|(key, folder)| (key.to_owned(), text(folder))));
        let settings = [
            ("GOFLAGS", "-buildvcs=false"),
            ("GOPROXY", "off"),
            ("GOTOOLCHAIN", "local"),
            ("GOENV", "off"),
            ("GOWORK", "off"),
            ("GO111MODULE", "on"),
            ("CGO_ENABLED", "0"),
        ];
        program.env.extend(settings.map(|(key, value)| (key.to_owned(), value.to_owned())));
        program.readable.push(self.root.clone());
    }

    /// A build cache that holds the common packages, and that only the dealer writes.
    fn compiled_library(&self, runtime: &Runtime) -> Result<PathBuf> {
        let key = digest(format!("{} {COMMON_PACKAGES:?}", launch::identity("go")?));
        let entry = Cache::open()?.lock("go", &key, runtime.monitor())?;
        if !entry.path().exists() {
            entry.fill(|draft| {
                fs::create_dir_all(draft).with_context(|| cannot_write(draft))?;
                let words = ["go", "build"].iter().chain(COMMON_PACKAGES);
                let argv = words.map(|&word| word.to_owned()).collect();
                let mut program = Program { argv, dir: Some(draft.into()), ..Program::default() };
                self.set_variables(&mut program, &draft.join("cache"));
                run_setup_step(runtime, &program, "compile Go's library", None).map(drop)
            })?;
        }
        Ok(entry.path().join("cache"))
    }

    /// Lowers the Go version in a `go.mod` to the host's. `go mod init` writes the student's
    /// version there, and an older Go would refuse the module.
    fn adapted(&self, manifest: &str) -> String {
        let starts = |line: &str, word| line.split_whitespace().next() == Some(word);
        let wanted = manifest.lines().find(|line| starts(line, "go")).and_then(minor_version);
        let kept =
            manifest.lines().filter(|line| !starts(line, "go") && !starts(line, "toolchain"));
        let minor = wanted.unwrap_or(self.minor).min(self.minor);
        format!("{}\ngo 1.{minor}\n", kept.collect::<Vec<_>>().join("\n"))
    }
}

/// Parses the minor version, so that `go1.22.3` and `go 1.22rc1` both give 22.
fn minor_version(text: &str) -> Option<u32> {
    text.split_once("1.")?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
