//! Makes sure that a submission can neither read the staff's files nor write its own result.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use dealer_classroom::Builder;
use dealer_engine::{Runtime, options::DEFAULT_MEMORY, tournament::Settings};
use dealer_process::{Program, command};

/// Prints the first path that is open to it: the folder `$0` for writing, or any other for reading.
/// It really opens them, since Landlock has no say in what `test -r` answers.
const TRIAL: &str = r#"
if true > "$0/.dealer-trial"; then rm "$0/.dealer-trial"; echo "$0"; exit; fi 2> /dev/null
for path; do if true < "$path"; then echo "$path"; exit; fi 2> /dev/null; done
"#;
/// So many paths fit on any command line.
const PATHS_AT_ONCE: usize = 200;

/// Fails unless a program that is confined as a submission would be is kept from `staff_files` and
/// from the folder of `out`. Only a tournament file that turns the sandbox off is let through.
pub fn require(
    settings: &Settings,
    staff_files: &[PathBuf],
    out: &Path,
    runtime: &Runtime,
) -> Result<()> {
    if settings.limits.sandbox == Some(false) {
        return Ok(());
    }
    let sandbox = runtime.sandbox(DEFAULT_MEMORY, &[], &[]).map_err(|why| {
        anyhow!(
            "there is no score, since nothing here would keep a submission from the seed and the \
             staff's files: {why}. Without Landlock, grade as root on Linux"
        )
    })?;
    let built = Builder::folders_of_built_bots()?;
    let secrets = Vec::from_iter(staff_files.iter().chain(&built).map(|it| it.to_string_lossy()));
    let (out, own) = (std::path::absolute(out)?, runtime.scratch()?);
    let results = out.parent().unwrap_or(&out).to_string_lossy();
    for secrets in secrets.chunks(PATHS_AT_ONCE) {
        let words =
            ["/bin/sh", "-c", TRIAL, &results].into_iter().chain(secrets.iter().map(|it| &**it));
        let shell = Program {
            argv: words.map(str::to_owned).collect(),
            writable: vec![own.path().to_owned()],
            ..Program::default()
        };
        let outcome = command::run(runtime, &shell, Some(&sandbox), Duration::from_secs(60), None)
            .context("there is no score, since a confined shell does not start")?;
        if let Some(failure) = outcome.failure {
            return Err(anyhow!("there is no score, since a confined shell {failure}"));
        }
        if !outcome.output.is_empty() {
            return Err(anyhow!(
                "there is no score, since a submission could get at {}; keep it inside a folder \
                 that only you may open",
                outcome.output
            ));
        }
    }
    Ok(())
}
