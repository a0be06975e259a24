//! The command line: one file a command. What several commands share is in `options`,
//! `one_table`, `unfinished` and `outcome`.

mod check;
mod compare;
mod doctor;
mod feed;
mod games;
mod manual;
mod merge;
mod new;
mod one_table;
mod options;
mod outcome;
mod play;
mod replay;
mod report;
mod resume;
mod review;
mod run;
mod solve;
mod tournament;
mod unfinished;

use std::{ffi::OsString, path::Path, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, error::ErrorKind};

use crate::{
    console,
    error::{Abandoned, Failed, Interrupted, Usage, usage},
    os,
    text::printable_lines,
};

const EXAMPLES: &str = "\
Examples:
  dealer 100 ./bot_a ./bot_b.py                 play 100 games of Deduction
  dealer new python my-bot                      write a bot to start from
  dealer 100 ./my-bot builtin:naive             see how it does
  dealer tournament handed-in --out results     grade a class";

/// Referees competitions between bots in deduction games
#[derive(Parser)]
#[command(name = "dealer", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(override_usage = "dealer [OPTIONS] <GAMES> <BOT>...\n       dealer <COMMAND>")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show every line to (>) and from (<) each bot, and its stderr (!)
    #[arg(short, long, global = true, display_order = 900)]
    verbose: bool,
}

#[derive(clap::Subcommand)]
// There is only ever one.
#[allow(clippy::large_enum_variant)]
enum Command {
    /// Play games with these bots at one table (the word `run` may be left out)
    Run(run::Args),
    /// Play at the keyboard
    Play(play::Args),
    /// Write a working bot to start from
    New(new::Args),
    /// Test a bot against the protocol, and explain what to mend
    Check(check::Args),
    /// Send one seat's recorded messages to a bot, to reproduce a fault
    Feed(feed::Args),
    /// Say what can be deduced from one seat's messages
    Solve(solve::Args),
    /// Play until it is known which of two bots is stronger
    Compare(compare::Args),
    /// Run a competition from a folder of submissions or a TOML file
    Tournament(tournament::Args),
    /// Finish an interrupted run
    Resume(resume::Args),
    /// Join the shards of a run
    Merge(merge::Args),
    /// Print a run's standings, and write report.html and standings.csv
    Report(report::Args),
    /// Show one game of a run
    Replay(replay::Args),
    /// Say what a bot missed in its games
    Review(review::Args),
    /// List the sandbox's protections that hold on this host
    Doctor(doctor::Args),
    /// List the games, their rules and the built-in bots
    Games,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == os::reaper::ARGUMENT) {
        os::reaper::serve();
        return ExitCode::SUCCESS;
    }
    let result = parse(arguments).and_then(execute);
    os::clean_up();
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.is::<Abandoned>() {
        return ExitCode::SUCCESS;
    }
    if error.is::<Interrupted>() {
        return ExitCode::from(130);
    }
    if !error.is::<Failed>() {
        console::complain("error", &printable_lines(&format!("{error:#}")));
    }
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn parse(mut arguments: Vec<OsString>) -> Result<Cli> {
    // To clap, an optional subcommand beside positionals would give baffling errors.
    let is_one_of = |word: &OsString, words: &[&str]| words.iter().any(|one| word == one);
    let first = arguments.iter().skip(1).find(|word| !is_one_of(word, &["-v", "--verbose"]));
    if let Some(first) =
        first.filter(|word| !is_one_of(word, &["-h", "--help", "-V", "--version", "help"]))
    {
        let word = first.to_string_lossy();
        if word.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') {
            arguments.insert(1, "run".into());
        } else if Cli::command().find_subcommand(first).is_none()
            && (word.contains(['/', '.', ':']) || Path::new(first).exists())
        {
            return Err(usage!(
                "the number of games comes first, as in `dealer 100 {word} builtin:naive`"
            ));
        }
    }
    Cli::try_parse_from(arguments).map_err(|error| match error.kind() {
        ErrorKind::DisplayHelp
        | ErrorKind::DisplayVersion
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => error.exit(),
        _ => usage!("{}", in_one_line(&error.render().to_string())),
    })
}

/// clap's complaint and its tip, without the usage text.
fn in_one_line(rendered: &str) -> String {
    let paragraphs = rendered.trim_start_matches("error: ").split("\n\n");
    let lines = paragraphs
        .take_while(|p| !p.starts_with("Usage:") && !p.starts_with("For more"))
        .flat_map(str::lines);
    let text = lines
        .map(str::trim)
        .filter(|line| !line.starts_with("tip: to pass"))
        .collect::<Vec<_>>()
        .join(" ");
    text.replace(" tip: ", "; ")
}

fn execute(cli: Cli) -> Result<()> {
    if cli.verbose {
        let logger = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
        let logger = logger.with_timer(tracing_subscriber::fmt::time::uptime());
        logger
            .with_level(false)
            .with_target(false)
            .log_internal_errors(false)
            .with_writer(std::io::stderr)
            .init();
    }
    os::watch_signals()?;
    match cli.command {
        Command::Run(args) => run::execute(args),
        Command::Play(args) => play::execute(args),
        Command::New(args) => new::execute(args),
        Command::Check(args) => check::execute(args),
        Command::Feed(args) => feed::execute(args),
        Command::Solve(args) => solve::execute(args),
        Command::Compare(args) => compare::execute(args),
        Command::Tournament(args) => tournament::execute(args),
        Command::Resume(args) => resume::execute(args),
        Command::Merge(args) => merge::execute(args),
        Command::Report(args) => report::execute(args),
        Command::Replay(args) => replay::execute(args),
        Command::Review(args) => review::execute(args),
        Command::Doctor(args) => doctor::execute(args),
        Command::Games => games::execute(),
        Command::Completions { shell } => manual::completions(shell, Cli::command()),
        Command::Man => manual::man_page(Cli::command()),
    }
}
