//! `dealer doctor`.

use anyhow::Result;
use serde_json::json;

use super::options::TextOrJson;
use crate::{
    console,
    error::Failed,
    os::{Child, Ending, Program, check_interrupt, system},
    report::json::FORMAT,
    sandbox::{DEFAULT_MEMORY, Protection, Sandbox, Settings},
    text::table,
};

#[derive(clap::Args)]
pub struct Args {
    /// How the findings are printed
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn execute(Args { format }: Args) -> Result<()> {
    let settings = Settings { memory: DEFAULT_MEMORY, allow_read: Vec::new() };
    let survey = Sandbox::open(&settings, &[])
        .and_then(|sandbox| try_out(&sandbox).map(|()| sandbox.survey()));
    check_interrupt()?;
    let problem = survey.as_ref().err().cloned();
    let mut protections = survey.unwrap_or_default();
    protections.push(clocks());
    console::print(&match format {
        TextOrJson::Text => text(&protections, problem.as_deref()),
        TextOrJson::Json => {
            let usable = problem.is_none();
            json!({"format": FORMAT, "sandbox": usable, "problem": problem, "protections": protections})
                .to_string()
                + "\n"
        }
    })?;
    if problem.is_some() { Err(Failed.into()) } else { Ok(()) }
}

/// Confines a shell, which must be able to write to its scratch folder and not to list the root.
fn try_out(sandbox: &Sandbox) -> Result<(), String> {
    let script = r#"echo > "$TMPDIR/trial" && set -- /* && test "$1" = '/*'"#;
    let argv = ["/bin/sh", "-c", script].map(str::to_owned).into();
    let (child, _pipes) = Child::spawn(&Program { argv, ..Program::default() }, Some(sandbox))
        .map_err(|error| format!("a confined shell does not start: {error}"))?;
    while child.ending().is_none() && check_interrupt().is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    match child.ending() {
        None | Some(Ending::Exited(0)) => Ok(()),
        Some(ending) => Err(format!("a trial with a confined shell {ending}")),
    }
}

fn clocks() -> Protection {
    let holds = system::own_schedule().is_some();
    let detail = if holds {
        "time spent waiting for a core is not charged (schedstat)"
    } else {
        "waits for a core are charged to the bot, so keep the machine quiet"
    };
    Protection { name: "clocks", holds, detail: detail.to_owned() }
}

fn text(protections: &[Protection], problem: Option<&str>) -> String {
    let row = |Protection { name, holds, detail }: &Protection| {
        vec![(*name).to_owned(), if *holds { "yes" } else { "no" }.to_owned(), detail.clone()]
    };
    let verdict = match problem {
        None => "The sandbox works on this host.".to_owned(),
        Some(why) => format!(
            "This host cannot confine bots: {why}.\n\
             A tournament starts only with --no-sandbox, and its bots can then do all that you can."
        ),
    };
    format!(
        "{}\n{verdict}\n",
        table(&["Protection", "Holds", "Detail"], protections.iter().map(row))
    )
}
