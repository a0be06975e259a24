//! Finds the Rust compiler, and lets a build use it.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use dealer_common::{Error, text::last_lines};
use dealer_process::{
    Program, Runtime, Sandbox,
    command::{self, Outcome},
    script::LIST_SEPARATOR,
};

use crate::{error::Result, launch};

/// The time limit for the dealer's own setup steps, which do not count against a submission's build
/// time.
const TIME_LIMIT: Duration = Duration::from_secs(900);

pub struct Toolchain {
    pub root: PathBuf,
    pub version: String,
}

/// Finds the real compiler, since rustup's proxies need a home folder that a confined build lacks.
pub fn toolchain(runtime: &Runtime) -> Result<&'static Toolchain> {
    // The toolchain depends only on the host, so all runtimes share it.
    static TOOLCHAIN: OnceLock<Toolchain> = OnceLock::new();
    if let Some(known) = TOOLCHAIN.get() {
        return Ok(known);
    }
    let rustc = launch::installed("rustc")?.to_string_lossy().into_owned();
    let ask = |question: &str| -> Result<String> {
        let program =
            Program { argv: vec![rustc.clone(), question.to_owned()], ..Program::default() };
        let answer = run_setup_step(runtime, &program, "run rustc", None)?;
        Ok(answer.lines().last().unwrap_or_default().to_owned())
    };
    let found = Toolchain { root: ask("--print=sysroot")?.into(), version: ask("--version")? };
    Ok(TOOLCHAIN.get_or_init(|| found))
}

impl Toolchain {
    pub fn tool(&self, name: &str) -> String {
        let own = self.root.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION);
        if own.exists() { own.to_string_lossy().into_owned() } else { name.to_owned() }
    }

    /// Lets `program` use the toolchain, offline and with cargo's files in the folder `work`.
    pub fn configure_program(&self, program: &mut Program, work: &Path) {
        if matches!(&*program.argv[0], "cargo" | "rustc") {
            program.argv[0] = self.tool(&program.argv[0]);
        }
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let search = std::env::var("PATH").unwrap_or_default();
        let variables = [
            ("PATH", format!("{}{LIST_SEPARATOR}{search}", text(self.root.join("bin")))),
            ("RUSTC", self.tool("rustc")),
            ("CARGO_HOME", text(work.join(".cargo"))),
            ("CARGO_TARGET_DIR", text(work.join("target"))),
            ("CARGO_BUILD_BUILD_DIR", text(work.join("target"))),
            ("CARGO_NET_OFFLINE", "true".to_owned()),
            ("CARGO_TERM_COLOR", "never".to_owned()),
            // The user's own flags or wrapper would make cargo recompile the cached crates.
            ("CARGO_ENCODED_RUSTFLAGS", String::new()),
            ("RUSTC_WRAPPER", String::new()),
        ];
        program.env.extend(variables.map(|(key, value)| (key.to_owned(), value)));
        let parts = ["bin", "lib", "libexec"].map(|part| self.root.join(part));
        program.readable.extend(parts.into_iter().filter(|part| part.exists()));
    }
}

/// Runs one of the dealer's own setup steps. A failure is the host's, not a submission's.
pub fn run_setup_step(
    runtime: &Runtime,
    program: &Program,
    step: &str,
    sandbox: Option<&Sandbox>,
) -> Result<String> {
    let Outcome { failure, output } = command::run(runtime, program, sandbox, TIME_LIMIT, None)?;
    match failure {
        None => Ok(output),
        Some(failure) => {
            let said = last_lines(&output, 4).join(" ");
            Err(Error::Host(format!("this host could not {step}: the command {failure}: {said}"))
                .into())
        }
    }
}
