//! `feedback.zip`, with the names by which Canvas and Moodle tell whose a file is.

use std::collections::{BTreeMap, HashMap};

use dealer_common::Result;
use dealer_results::Site;

use super::{outcomes::Outcome, warnings::Warnings};
use crate::{feedback::Feedback, pack::pack, sites::is_of_moodle_group};

type Files = BTreeMap<String, Vec<u8>>;

pub fn takes_feedback(site: Site) -> bool {
    matches!(site, Site::Canvas | Site::Moodle)
}

pub fn feedback_zip(
    site: Site,
    outcomes: &[Outcome],
    feedback: &[Feedback],
    warnings: &mut Warnings,
) -> Result<Vec<u8>> {
    let mut files = Files::new();
    // If a staff bot has the name of an excluded submission, the submission comes later and wins.
    let feedback: HashMap<&str, &Feedback> = feedback.iter().map(|it| (&*it.name, it)).collect();
    for outcome in outcomes {
        let Some(feedback) = feedback.get(&*outcome.entrant) else { continue };
        // Moodle gives the files in a group's folder to all its members.
        let mut all_uploads = outcome.hand_in.students.iter().flat_map(|it| &it.uploads);
        let reaches_all = all_uploads.any(|it| is_of_moodle_group(it, &outcome.hand_in.team));
        for student in &outcome.hand_in.students {
            // The names come from run.json, and must not lead out of the zip.
            let uploads = student.uploads.iter().filter(|name| !name.contains(['/', '\\']));
            let uploads = uploads.map(String::as_str).rev();
            let own = match site {
                Site::Canvas => for_canvas(uploads, &student.id, feedback)?,
                _ => for_moodle(uploads, feedback),
            };
            if own.is_empty() && !reaches_all {
                let what = "no file in feedback.zip, since the download has no upload of their own";
                warnings.add(what, &student.name);
            }
            files.extend(own);
        }
    }
    pack(&files, &[])
}

fn loose_files(feedback: &Feedback) -> Files {
    let recordings = feedback.recordings.iter().map(|it| (it.file.clone(), it.text.clone()));
    let all = [("feedback.txt".to_owned(), feedback.text.clone())].into_iter().chain(recordings);
    all.map(|(name, text)| (name, text.into_bytes())).collect()
}

/// Canvas shows a feedback file under the name of one of the student's uploads, so there can be
/// only one file. It takes the name of the upload that is likeliest to open as text. If that is a
/// zip, the feedback is a zip too.
fn for_canvas<'a>(
    newest_first: impl Iterator<Item = &'a str>,
    id: &str,
    feedback: &Feedback,
) -> Result<Files> {
    let has_ending = |name: &str, endings: &str| {
        endings.split(' ').any(|ending| name.to_lowercase().ends_with(ending))
    };
    let opens_badly = |name: &&str| has_ending(name, ".pdf .docx .png .jpg .jar .gz .ipynb .html");
    let Some(upload) = newest_first.min_by_key(opens_badly) else { return Ok(Files::new()) };
    let contents = match has_ending(upload, ".zip") {
        true => pack(&loose_files(feedback), &[])?,
        false => feedback.as_one_text().into_bytes(),
    };
    Ok([(canvas_name(upload, id), contents)].into())
}

/// Canvas takes the first two numbers between underscores for the student and the upload, so a
/// number in a group's name must not stand alone.
fn canvas_name(upload: &str, id: &str) -> String {
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    match upload.split_once(&format!("_{id}_")) {
        Some((who, rest)) if who.split('_').any(is_number) => {
            format!("group-{}_{id}_{rest}", who.replace('_', "-"))
        }
        _ => upload.to_owned(),
    }
}

fn for_moodle<'a>(newest_first: impl Iterator<Item = &'a str>, feedback: &Feedback) -> Files {
    let uploads = newest_first.filter_map(|name| name.split_once("_assignsubmission_"));
    let Some((who, rest)) = uploads.min_by_key(|(_, rest)| !rest.starts_with("file")) else {
        return Files::new();
    };
    let start = match rest {
        "file" | "file_" => format!("{who}_assignsubmission_{rest}/"),
        _ if rest.starts_with("file_") => format!("{who}_assignsubmission_file_"),
        _ => format!("{who}_assignsubmission_file_/"),
    };
    loose_files(feedback)
        .into_iter()
        .map(|(name, bytes)| (format!("{start}{name}"), bytes))
        .collect()
}
