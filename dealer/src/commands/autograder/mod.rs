//! `dealer autograder`.

mod container;
mod grader;
mod known_bots;
mod protection;
mod rehearsal;

use std::{env, fs, path::PathBuf, time::Instant};

use anyhow::{Context, Result};
use dealer_classroom::{
    autograder::{self, Autograder},
    marks::Baseline,
};
use dealer_common::{
    bad_input,
    files::{temporary_folder, write_atomically},
    text::list,
};
use dealer_engine::{Runtime, options::DEFAULT_MEMORY, tournament::Portable};
use dealer_process::files::create_private_folder;

use self::{
    container::Container,
    grader::Grader,
    rehearsal::{LACKING_FILES, rehearse},
};
use super::grade::MarkingArgs;
use crate::console;

const PERCENT: &str = "0=0,1=100";

#[derive(clap::Args)]
pub struct Args {
    /// A tournament file. Each submission plays a gauntlet against its `bots`
    file: PathBuf,
    /// The zip to upload to Gradescope; with --grade, the results.json
    #[arg(long, value_name = "FILE", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    #[command(flatten)]
    marking: MarkingArgs,
    /// The languages whose tools are installed; c includes C++
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = autograder::LANGUAGES)]
    #[arg(default_value = "python,c,java,javascript")]
    languages: Vec<String>,
    /// A further file or folder to pack, such as data that a staff bot reads; repeatable
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// A Python package to install with pip, such as numpy or open_spiel==1.5; repeatable
    #[arg(long, value_name = "PACKAGE")]
    pip: Vec<String>,
    #[command(flatten)]
    container: Container,
    /// The build of the dealer to pack, for Linux on x86-64 [default: this one]
    #[arg(long, value_name = "FILE")]
    dealer: Option<PathBuf>,
    /// Grade this file or folder here, as the autograder would
    #[arg(long, value_name = "SUBMISSION", conflicts_with = "dealer")]
    grade: Option<PathBuf>,
    /// Build and greet the staff bots, and stop
    #[arg(long, conflicts_with = "grade")]
    dry_run: bool,
}

pub fn execute(mut args: Args, runtime: &Runtime) -> Result<()> {
    args.choose_default_scale()?;
    let mut marking = args.marking.parse()?;
    // The rehearsal and each gauntlet are prepared from the same settings, and warn of the same things.
    let monitor = runtime.monitor().without_repeated_warnings();
    let (mut started, runtime) = (Instant::now(), &runtime.switching_users().with_monitor(monitor));
    let (course, temporary) = (Portable::of(&args.file, &args.with, runtime)?, temporary_folder()?);
    // The staff's files and the seed will be here, and a submission may run as another user.
    let scratch = temporary.path().join("private");
    create_private_folder(&scratch)?;
    // Playing from the copies shows that nothing is missing from them.
    let mut settings = course.unpack(&scratch.join("course"), runtime)?;
    args.container.fit(&mut settings.limits, runtime.monitor())?;
    if args.grade.is_none()
        && settings.limits.sandbox.is_none()
        && runtime.sandbox(DEFAULT_MEMORY, &[], &[]).is_err()
    {
        // Only the staff's own bots will be started, so they need no protection from each other.
        settings.limits.sandbox = Some(false);
    }
    if let Some(scale) = marking.scale.as_ref().filter(|it| it.names().next().is_some()) {
        let scale = known_bots::measure_scale(scale, &marking, &settings, &scratch, runtime)?;
        console::note(&format!("As submissions, the staff bots make this scale: {scale}."));
        args.marking.scale = Some(scale.in_numbers());
        // The packed autograder gets the numbers, so measuring them takes none of its time.
        (marking, started) = (args.marking.parse()?, Instant::now());
    }
    if let Some((submission, out)) = args.grade.as_ref().zip(args.out.as_ref()) {
        protection::require(&settings, &course.originals, out, runtime)?;
        let deadline = args.container.deadline(started);
        let grader = Grader { scratch: &scratch, marking: &marking, deadline, runtime };
        let results = grader.grade(settings, submission)?;
        write_atomically(out, format!("{results:#}\n").as_bytes())?;
        let score = results.get("score");
        let score = score.context("the games did not fit in --time-limit, so there is no score")?;
        console::note(&format!("Wrote {}: the score is {score}", out.display()));
        return Ok(());
    }

    if settings.game.seed.is_some() {
        console::warn(
            "with a `seed`, every attempt meets the same deals, which students can learn from their feedback",
        );
    }
    let plan = rehearse(&settings, &scratch.join("rehearsal"), runtime).context(LACKING_FILES)?;
    let staff: Vec<&str> = plan.entrants.iter().map(|it| it.name.as_str()).collect();
    let staff = &staff[..staff.len() - 1];
    Baseline::check_names(&marking.beats, staff)?;
    let by_scale = args.marking.scale.iter().map(|it| format!("{} on {it}", marking.by.name()));
    let by_baselines = marking.beats.iter().map(|it| format!("--beats {it}"));
    console::note(&format!(
        "Submissions play against {}, marked by {}.",
        list(staff),
        list(by_scale.chain(by_baselines))
    ));
    let Some(out) = args.out.as_ref().filter(|_| !args.dry_run) else { return Ok(()) };
    let autograder = Autograder {
        dealer: args.read_dealer()?,
        course: course.files,
        programs: &course.programs,
        languages: &args.languages,
        packages: &args.pip,
        container: &args.container.options(),
        marking: &args.marking.words(),
    };
    write_atomically(out, &autograder.zip()?)?;
    console::note(&format!(
        "Wrote {}; set the autograder's points to {}.",
        out.display(),
        marking.top_mark()
    ));
    Ok(())
}

impl Args {
    /// Without --scale and --beats, the mark is the result as a percentage.
    fn choose_default_scale(&mut self) -> Result<()> {
        let MarkingArgs { scale, by, beats } = &mut self.marking;
        if scale.is_none() && beats.is_empty() {
            if !by.is_share() {
                return Err(bad_input!("--by {} needs a --scale", by.name()).into());
            }
            *scale = Some(PERCENT.to_owned());
        }
        Ok(())
    }

    fn read_dealer(&self) -> Result<Vec<u8>> {
        let path = self.dealer.clone().map_or_else(env::current_exe, Ok)?;
        let shown = path.display();
        let bytes = fs::read(&path).map_err(|error| bad_input!("cannot read {shown}: {error}"))?;
        if !bytes.starts_with(b"\x7fELF") {
            return Err(bad_input!(
                "{shown} is not built for Linux; name such a build with --dealer"
            )
            .into());
        }
        // The ELF header's `e_machine`.
        if bytes.get(18) != Some(&62) {
            console::warn("Gradescope runs on x86-64; name a dealer built for that with --dealer");
        }
        Ok(bytes)
    }
}
