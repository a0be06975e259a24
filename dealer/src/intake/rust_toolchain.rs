//! Finds the Rust compiler, and lets a build use it.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use anyhow::Result;

use super::{
    Builder, Rejection,
    command::{self, Outcome},
    launch, verdict,
};
use crate::os::Program;

/// The dealer's own steps do not count against a submission's time.
const TIME_LIMIT: Duration = Duration::from_secs(900);

pub struct Toolchain {
    pub root: PathBuf,
    pub version: String,
}

/// Runs `make` once for the whole run, unless the dealer's own trouble stops it.
pub fn once<T>(
    cell: &'static OnceLock<Result<T, Rejection>>,
    make: impl FnOnce() -> Result<T>,
) -> Result<&'static T> {
    let made = match cell.get() {
        Some(made) => made,
        None => verdict(make()).map(|made| cell.get_or_init(|| made))?,
    };
    Ok(made.as_ref().map_err(Rejection::clone)?)
}

/// The compiler itself, since rustup's stand-ins need a home folder that a confined build lacks.
pub fn toolchain() -> Result<&'static Toolchain> {
    static TOOLCHAIN: OnceLock<Result<Toolchain, Rejection>> = OnceLock::new();
    once(&TOOLCHAIN, || {
        let rustc = launch::installed("rustc")?.to_string_lossy().into_owned();
        let ask = |question: &str| {
            let argv = vec![rustc.clone(), question.to_owned()];
            let answer = own_step(&Program { argv, ..Program::default() }, "run rustc", None)?;
            anyhow::Ok(answer.lines().last().unwrap_or_default().to_owned())
        };
        Ok(Toolchain { root: ask("--print=sysroot")?.into(), version: ask("--version")? })
    })
}

impl Toolchain {
    pub fn tool(&self, name: &str) -> String {
        let own = self.root.join("bin").join(name);
        if own.exists() { own.to_string_lossy().into_owned() } else { name.to_owned() }
    }

    /// Lets `program` use the toolchain, offline and with cargo's files in the folder `work`.
    pub fn equip(&self, program: &mut Program, work: &Path) {
        if matches!(&*program.argv[0], "cargo" | "rustc") {
            program.argv[0] = self.tool(&program.argv[0]);
        }
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let search = std::env::var("PATH").unwrap_or_default();
        let variables = [
            ("PATH", format!("{}:{search}", text(self.root.join("bin")))),
            ("RUSTC", self.tool("rustc")),
            ("CARGO_HOME", text(work.join(".cargo"))),
            ("CARGO_TARGET_DIR", text(work.join("target"))),
            ("CARGO_BUILD_BUILD_DIR", text(work.join("target"))),
            ("CARGO_NET_OFFLINE", "true".to_owned()),
            ("CARGO_TERM_COLOR", "never".to_owned()),
            // The user's own settings would make what the kit has compiled useless.
            ("CARGO_ENCODED_RUSTFLAGS", String::new()),
            ("RUSTC_WRAPPER", String::new()),
        ];
        program.env.extend(variables.map(|(key, value)| (key.to_owned(), value)));
        let parts = ["bin", "lib", "libexec"].map(|part| self.root.join(part));
        program.readable.extend(parts.into_iter().filter(|part| part.exists()));
    }
}

/// Its failure excludes the Rust submissions, and the rest play.
pub fn own_step(program: &Program, step: &str, builder: Option<&Builder>) -> Result<String> {
    let sandbox = builder.and_then(|builder| builder.sandbox.as_deref());
    let Outcome { failure, output } = command::run(program, sandbox, TIME_LIMIT, None)?;
    match failure {
        None => Ok(output),
        Some(failure) => {
            let reason = format!("this host could not {step}: the command {failure}");
            Err(Rejection { reason, output }.into())
        }
    }
}
