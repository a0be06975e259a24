//! `dealer autograder`.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use dealer_classroom::{
    autograder::{self, Autograder},
    marks::{Measure, ScaleSpec},
};
use dealer_common::{
    bad_input,
    files::{copy_folder, temporary_folder, write_atomically},
    text::list,
};
use dealer_engine::{
    Runtime,
    options::FolderOptions,
    runner::{PlayOptions, Run},
    tournament::{Portable, Settings, Tournament},
};
use dealer_report::feedback::Collector;
use dealer_results::{Plan, Results, RunResults, stats::Detail};
use serde_json::Value;

use super::{doctor, grade::MarkingArgs};
use crate::{console, outcome};

const PERCENT: &str = "0=0,1=100";
/// The submission's name in its feedback.
const STUDENT: &str = "student";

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
    /// A further file or folder to pack, such as a module that a staff bot imports; repeatable
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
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

pub fn execute(args: Args, runtime: &Runtime) -> Result<()> {
    let (by, scale_text) = (args.marking.by, args.scale()?);
    let scale = ScaleSpec::parse(scale_text, by)?;
    let (course, scratch) = (Portable::of(&args.file, &args.with, runtime)?, temporary_folder()?);
    // Playing from the copies shows that nothing is missing from them.
    let mut settings = course.unpack(&scratch.path().join("course"), runtime)?;
    if settings.limits.sandbox.is_none() && !doctor::has_sandbox(runtime) {
        console::warn("this host cannot confine bots, so a submission could tamper with its score");
        settings.limits.sandbox = Some(false);
    }
    if let Some((submission, out)) = args.grade.as_ref().zip(args.out.as_ref()) {
        let results = grade(settings, submission, scratch.path(), by, &scale, runtime)?;
        write_atomically(out, format!("{results:#}\n").as_bytes())?;
        console::note(&format!("Wrote {}: the score is {}", out.display(), results["score"]));
        return Ok(());
    }

    if settings.game.seed.is_some() {
        console::warn(
            "with a `seed`, every attempt meets the same deals, which students can learn from their feedback",
        );
    }
    let plan = rehearse(&settings, scratch.path(), runtime).context(
        "the staff bots do not play from the packed files; --with adds any that they lack",
    )?;
    let staff: Vec<&str> = plan.entrants.iter().map(|it| it.name.as_str()).collect();
    let staff = &staff[..staff.len() - 1];
    scale.check_names(staff)?;
    console::note(&format!(
        "Submissions play against {}, marked by {} on {scale_text}.",
        list(staff),
        by.name()
    ));
    let Some(out) = args.out.as_ref().filter(|_| !args.dry_run) else { return Ok(()) };
    let autograder = Autograder {
        dealer: args.read_dealer()?,
        course: course.files,
        programs: &course.programs,
        languages: &args.languages,
        marking: &[format!("--by={}", by.name()), format!("--scale={scale_text}")],
    };
    write_atomically(out, &autograder.zip()?)?;
    console::note(&format!(
        "Wrote {}; set the autograder's points to {}.",
        out.display(),
        scale.top_mark()
    ));
    Ok(())
}

impl Args {
    fn scale(&self) -> Result<&str> {
        let MarkingArgs { scale, by } = &self.marking;
        let scale = scale.as_deref().or(by.is_share().then_some(PERCENT));
        Ok(scale.ok_or_else(|| bad_input!("--by {} needs a --scale", by.name()))?)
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

fn prepare(settings: Settings, dir: &Path, runtime: &Runtime) -> Result<Run> {
    let folder = FolderOptions { out: Some(dir.to_owned()), shard: None };
    Ok(Tournament::new(runtime, settings, folder)?.prepare(PlayOptions::default())?)
}

/// Builds and greets everyone, and plays nothing. A gauntlet does not start without a sound
/// submission, so this is a league in which one more staff bot fills that seat.
fn rehearse(gauntlet: &Settings, scratch: &Path, runtime: &Runtime) -> Result<Plan> {
    let mut league = Settings { gauntlet: false, bots: gauntlet.staff()?, ..gauntlet.clone() };
    league.bots.push(league.bots[0].clone());
    if league.game.game.as_ref().is_none_or(|game| game.seats().is_none()) {
        let unset = league.grids.iter_mut().filter(|grid| grid.seats.is_empty());
        unset.for_each(|grid| grid.seats = vec![gauntlet.bots.len() + 1]);
    }
    Ok(prepare(league, &scratch.join("rehearsal"), runtime)?.config.plan.clone())
}

fn grade(
    mut settings: Settings,
    submission: &Path,
    scratch: &Path,
    by: Measure,
    scale: &ScaleSpec,
    runtime: &Runtime,
) -> Result<Value> {
    let (handed_in, dir) = (scratch.join("handed-in"), scratch.join("run"));
    let copy = handed_in.join(STUDENT);
    fs::create_dir_all(&copy)?;
    let copied = match submission.file_name().filter(|_| submission.is_file()) {
        Some(name) => fs::copy(submission, copy.join(name)).map(drop),
        None => copy_folder(submission, &copy),
    };
    copied.map_err(|error| bad_input!("cannot read {}: {error}", submission.display()))?;
    settings.submissions = Some(handed_in);

    let plan = rehearse(&settings, scratch, runtime)?;
    if let Some(excluded) = plan.excluded.first() {
        return Ok(autograder::results_of_excluded(excluded, scale));
    }
    let conclusion = prepare(settings, &dir, runtime)?.play(&mut ())?;
    outcome::status(&conclusion)?;
    let (run, monitor) =
        (RunResults::new(&dir, conclusion.config, runtime.monitor()), runtime.monitor());
    let mut collector = Collector::new(run.config());
    let summary = run.read(Detail::Full, &mut collector)?;
    let feedback = collector.finish(&run, &summary, monitor)?;
    Ok(autograder::results(&run, &summary, &feedback, by, scale)?)
}
