//! `dealer feed`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dealer_common::{
    bad_input, shell,
    text::{count, printable_lines},
};
use dealer_engine::{
    Runtime,
    bots::{self, Bot, BotContext},
    check::{
        Fed,
        recording::{self, Recording},
    },
    options::{LimitOptions, TimeLimit},
};
use dealer_process::Program;

use crate::{args::ProvidedArgs, console, debugger, input::read_text_or_stdin, outcome::Failed};

const MAX_RECORDING_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Args {
    /// From `dealer replay DIR NUMBER --seat N --format json` or `dealer check --save`; - is stdin
    file: PathBuf,
    /// A file, a folder, a zip, a quoted command or oneshot:BOT
    bot: String,
    /// Run the bot under pdb, gdb or lldb, which stops where it fails
    #[arg(long, conflicts_with_all = ["save", "sandbox", "timeout"])]
    debug: bool,
    /// Only write what the bot would read, `hello` included, to be its stdin in an IDE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Time for each request: 500ms, 1.5s, a number of seconds, or `none`
    #[arg(long, value_name = "TIME", default_value = "none")]
    timeout: TimeLimit,
    /// Confine the bot and its build
    #[arg(long)]
    sandbox: bool,
    #[command(flatten)]
    provided: ProvidedArgs,
}

pub fn execute(
    Args { file, bot, debug, save, timeout, sandbox, provided }: Args,
    runtime: &Runtime,
) -> Result<()> {
    if file.is_dir() {
        let (dir, replay) = (file.display(), "1 --seat 0 --format json > game.jsonl");
        return Err(bad_input!(
            "{dir} is a folder; first write a seat's messages, as in `dealer replay {dir} {replay}`"
        )
        .into());
    }
    let is_stdin = file == Path::new("-");
    let (name, text) = read_text_or_stdin(&file, MAX_RECORDING_BYTES)?;
    let recorded = Recording::parse(&text, &name)?;
    let startup_timeout = timeout.0.is_none().then_some(timeout);
    let options = LimitOptions {
        timeout: Some(timeout),
        startup_timeout,
        sandbox: Some(sandbox),
        ..Default::default()
    };
    let context = BotContext::new(runtime, options.limits(false, runtime.monitor())?, &[])?;
    let context = BotContext { provided: provided.options().read(&[])?, ..context };
    let mut participant = bots::resolve(&bot, &context)?;
    // Detect the kind of bot under the default limits: the user cannot see this step, so it must
    // not hang.
    let limits = LimitOptions::default().limits(false, runtime.monitor())?;
    recorded.identify(&mut participant, &BotContext { limits, ..context.clone() })?;
    if !debug && save.is_none() {
        return report(
            &participant.entrant.name,
            recorded.feed(&participant, &context, &console::print)?,
        );
    }

    let (Bot::Resident(program) | Bot::OneShot(program)) = &participant.bot else {
        return Err(bad_input!("--debug and --save are for a bot that is a program").into());
    };
    if participant.bot.uses_socket() {
        let why = "a Speed Clue entry reads no stdin; instead of --debug or --save, use --verbose";
        return Err(bad_input!("{why}").into());
    }
    let input = recorded.input_of(&participant.bot)?;
    let Some(saved) = save else { return debugger::run(program, &input, is_stdin) };
    recording::save(&saved, input.as_bytes())?;
    Ok(console::print(
        &(printable_lines(&directions(program, &std::path::absolute(saved)?)) + "\n"),
    )?)
}

fn report(name: &str, fed: Fed) -> Result<()> {
    match fed {
        Fed::Answered { requests } => {
            console::note(&format!("{name} answered {}.", count(requests, "request")));
            Ok(())
        }
        Fed::Faulted(fault) => {
            console::complain("fault", &format!("{name}: {fault}"));
            Err(Failed.into())
        }
    }
}

fn directions(program: &Program, input: &Path) -> String {
    let quote = |path: &Path| shell::quote(&path.to_string_lossy()).into_owned();
    let cd = program.dir.as_ref().map(|dir| format!("cd {} && ", quote(dir))).unwrap_or_default();
    let set = |(name, value): &(String, String)| match cfg!(windows) {
        true => format!("set \"{name}={value}\" && "),
        false => format!("{name}={} ", shell::quote(value)),
    };
    let variables: String = program.env.iter().map(set).collect();
    let (command, input) = (variables + &shell::join(&program.argv), quote(input));
    let caution = match program.home {
        Some(_) => {
            "\nThat command runs the dealer's copy as it is now. In your IDE, run your own files."
        }
        None => "",
    };
    format!(
        "Wrote {input}. Make it the bot's stdin in your IDE or debugger, as in\n  \
         {cd}{command} < {input}{caution}\n\
         A bot on the Python SDK also reads it if you set DEALER_INPUT={input}"
    )
}
