//! `dealer grade`: marks from a run's results, in the files that course sites take.

mod assignment;
mod baselines;
mod changes;
mod column;
mod gradebook;
mod import;
mod ladder_news;
mod marking;
mod outcomes;
mod scale;
mod upload;
mod warnings;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use assignment::Mark;
pub use baselines::{Baseline, HeadToHead, staff_names};
pub use column::Column;
use dealer_common::{
    Monitor, Result, bad_input, csv,
    files::{RealPath, write_atomically},
    text::{count, printable, table},
};
use dealer_results::{
    Namesakes, Results, Site, Unfinished,
    mark_files::{self, FEEDBACK, GRADEBOOK, MARKS},
    schedule::Design,
    stats::{Summary, describe_faults},
};
use gradebook::Gradebook;
pub use marking::{Assessment, Marker, Marking, Unmarked};
pub use scale::{Measure, Scale, ScaleSpec};
use warnings::Warnings;

use crate::feedback::Feedback;

/// Uploading feedback counts as a change to the grade, and Moodle then skips the worksheet's row.
const MOODLE_ADVICE: &str = "In Moodle, upload the grading worksheet first and feedback.zip after it. \
    If feedback or marks have gone up since you downloaded the worksheet, tick \"Allow updating \
    records that have been modified more recently in Moodle than in the spreadsheet\", or Moodle \
    skips those students.";

/// The help of `dealer grade` describes each.
pub struct Options {
    pub marking: Marking,
    pub sheet: Option<PathBuf>,
    pub column: Option<String>,
    pub partial: bool,
}

/// Writes `marks.csv` beside the results, with the files that the sheet and the course site call
/// for, and gives the marks as a table, with those that have moved. Nothing is written unless all of it can be. `feedback` is
/// called only if the site takes feedback files.
pub fn grade(
    results: &dyn Results,
    summary: &Summary,
    options: &Options,
    feedback: impl FnOnce() -> Result<Vec<Feedback>>,
    monitor: &Monitor,
) -> Result<String> {
    let (dir, config) = (results.dir(), results.config());
    let plan = &config.plan;
    if plan.excluded.is_empty() && !plan.entrants.iter().any(|entrant| entrant.submitted) {
        return Err(bad_input!(
            "{} has no students to grade: it is not a tournament of submissions",
            dir.display()
        ));
    }
    let read = |sheet: &PathBuf| read_gradebook(dir, sheet, options.column.as_deref(), monitor);
    let mut gradebook = options.sheet.as_ref().map(read).transpose()?;
    let provisional = check_finished(results, summary, options.partial)?;
    let marker = options.marking.resolve(plan, summary)?;

    let mut outcomes = outcomes::of_run(plan, summary, &marker, options.partial);
    for outcome in outcomes.iter_mut().filter(|outcome| outcome.mark.is_some()) {
        outcome.notes.extend(provisional.clone());
    }
    let mut warnings = Warnings::default();
    ladder_news::note((dir, plan), options.partial, &mut outcomes, &mut warnings, monitor);
    let roster = gradebook.as_ref().map(|it| &it.roster);
    let marks = assignment::assign(plan, &outcomes, roster, &mut warnings);
    let mut files = vec![(MARKS, marks_csv(&marks)?, String::new())];
    if let Some(gradebook) = &mut gradebook {
        let (bytes, filled) = gradebook.fill(&marks, &mut warnings)?;
        if filled == 0 && marks.iter().all(|mark| mark.entrant.is_empty() || mark.place.is_none()) {
            return Err(bad_input!(
                "nobody who handed in is on the sheet; is it this course's? The run has {}, and the sheet {}",
                outcomes[0].entrant,
                gradebook.roster.students[0].name
            ));
        }
        let maximum =
            gradebook.column.maximum.map(|it| format!(", out of {it}")).unwrap_or_default();
        let about = format!(": {} in `{}`{maximum}", count(filled, "mark"), gradebook.column.title);
        files.push((GRADEBOOK, bytes, about));
    }
    if let Some(site) = plan.class.site.filter(|&site| upload::takes_feedback(site)) {
        let bytes = upload::feedback_zip(site, &outcomes, &feedback()?, &mut warnings)?;
        files.push((FEEDBACK, bytes, format!(", to upload to {site}")));
    }

    // The instructor may have edited the files that are there, so none is overwritten.
    let stays = |name: &&str| {
        let new = files.iter().find(|(own, ..)| own == name).map(|(_, bytes, _)| bytes);
        !dir.join(name).exists() || fs::read(dir.join(name)).is_ok_and(|old| Some(&old) == new)
    };
    let is_repeat = dir.join(MARKS).exists() && mark_files::ALL.iter().all(stays);
    if !is_repeat && let Some(folder) = mark_files::set_aside(dir)? {
        monitor.note(&format!("Moved the files of the last grading to {}", folder.display()));
    }
    for (name, bytes, about) in files {
        write_atomically(&dir.join(name), &bytes)?;
        monitor.note(&format!("Wrote {}{about}", dir.join(name).display()));
    }
    if plan.class.site == Some(Site::Moodle) || gradebook.is_some_and(|it| it.is_moodle_worksheet())
    {
        monitor.note(MOODLE_ADVICE);
    }
    let earlier = mark_files::last_set_aside(dir).filter(|_| !is_repeat);
    let moved = earlier.map(|path| changes::since(&path, &marks, monitor)).transpose();
    let moved = moved.unwrap_or_else(|error| {
        monitor.warn(&format!("cannot tell whose mark has moved: {error}"));
        None
    });
    provisional.inspect(|note| monitor.warn(&format!("these marks are {note}")));
    warn_of_choices(results, summary, &marker, &marks, monitor);
    for (entrant, faults) in plan.entrants.iter().zip(&summary.standings.faults) {
        if !entrant.submitted && !faults.is_empty() {
            let who = format!("{} ({})", entrant.name, describe_faults(faults));
            warnings
                .add("these staff bots forfeited games, which are no wins for the students", who);
        }
    }
    warnings.announce(monitor);
    let Marking { by, beats, .. } = &options.marking;
    let mut legend = String::new();
    legend.extend(marker.scale.map(|scale| format!("\nBy {}: {scale}.", by.name())));
    for Baseline { bot, threshold, mark } in beats {
        legend += &format!("\nA score of {threshold} against {bot} adds {mark}.");
    }
    legend.extend((!legend.is_empty()).then_some('\n'));
    Ok(marks_table(&marks, *by) + &legend + &moved.unwrap_or_default())
}

fn read_gradebook(
    dir: &Path,
    sheet: &Path,
    column: Option<&str>,
    monitor: &Monitor,
) -> Result<Gradebook> {
    if sheet.real_path().is_ok_and(|it| dir.join(MARKS).real_path().ok() == Some(it)) {
        return Err(bad_input!("{MARKS} is written anew; --sheet takes the site's own sheet"));
    }
    Gradebook::read(sheet, column, monitor)
}

/// Fails if games are missing, unless that is allowed. Then it gives the note for each mark.
fn check_finished(
    results: &dyn Results,
    summary: &Summary,
    is_allowed: bool,
) -> Result<Option<String>> {
    let Some(Unfinished { state, remedy }) = results.unfinished(summary) else { return Ok(None) };
    if is_allowed {
        return Ok(Some(format!("provisional: {state}")));
    }

    let waiting = results.config().plan.postponed().map(|(entrant, reason)| {
        format!("\n  {} has no result because of the host: {}", entrant.name, printable(reason))
    });
    let waiting: String = waiting.collect();
    Err(bad_input!(
        "the run is unfinished: {state}; {remedy}, or --partial grades it as it is{waiting}"
    ))
}

/// Warns of options that are allowed, but may not be meant.
fn warn_of_choices(
    results: &dyn Results,
    summary: &Summary,
    marker: &Marker,
    marks: &[Mark],
    monitor: &Monitor,
) {
    let (config, options, scale) = (results.config(), marker.marking, marker.scale.as_ref());
    let (by, is_by_measure) = (options.by.name(), scale.is_some() || options.beats.is_empty());
    let given: Vec<_> = marks.iter().filter_map(|it| it.mark.zip(it.value)).collect();
    let is_level =
        given.iter().all(|it| it.0 == given[0].0) && given.iter().any(|it| *it != given[0]);
    let is_gauntlet = matches!(config.plan.design, Design::Gauntlet { .. });
    let is_by_name = options.scale.as_ref().is_some_and(|it| it.names().next().is_some());
    let cautions = [
        (
            summary.has_uneven_opponents && options.by.is_share() && is_by_measure,
            format!(
                "on a ladder, bots have met different opponents, so the {by} does not compare \
                 them fairly; pass --by rating, or grade the tournament that `dealer ladder final` plays"
            ),
        ),
        (scale.is_none() && is_by_measure, format!("without --scale, each mark is the {by} itself")),
        (scale.is_some_and(Scale::falls), format!("this scale gives a better {by} a lower mark")),
        (is_level && is_by_measure, format!("everyone gets the same mark; does --scale fit the {by}?")),
        (
            is_gauntlet && is_by_name,
            "in a gauntlet a staff bot's result depends on the class, so late entrants move this scale"
                .to_owned(),
        ),
    ];
    cautions.iter().filter(|(holds, _)| *holds).for_each(|(_, caution)| monitor.warn(caution));
}

fn namesakes(marks: &[Mark]) -> Namesakes {
    Namesakes::among(marks.iter().map(|mark| mark.student.clone()))
}

fn marks_table(marks: &[Mark], by: Measure) -> String {
    let namesakes = namesakes(marks);
    let row = |Mark { student, entrant, value, mark, late, notes, .. }: &Mark| {
        let value = value.map(|value| format!("{value:.3}")).unwrap_or_default();
        let mark = mark.map(|mark| mark.to_string()).unwrap_or_default();
        let notes: Vec<&str> =
            late.then_some("late").into_iter().chain(notes.iter().map(String::as_str)).collect();
        vec![namesakes.label(student), entrant.clone(), value, mark, notes.join("; ")]
    };
    let measure = format!(">{}", by.name());
    table(&["Student", "Entrant", &measure, ">Mark", "Note"], marks.iter().map(row))
}

/// A row for each student.
fn marks_csv(marks: &[Mark]) -> Result<Vec<u8>> {
    let header = ["name", "id", "entrant", "mark", "late", "note"].map(str::to_owned).to_vec();
    let row = |Mark { student, entrant, mark, late, notes, .. }: &Mark| {
        let [name, id, entrant, note] = [&student.name, &student.id, entrant, &notes.join("; ")]
            .map(|it| csv::escape_formula(it));
        vec![
            name,
            id,
            entrant,
            mark.map(|it| it.to_string()).unwrap_or_default(),
            late.to_string(),
            note,
        ]
    };
    csv::encode([header].into_iter().chain(marks.iter().map(row)).collect())
}
