//! A Gradescope autograder: its zip, and the `results.json` of one submission.

use std::collections::BTreeMap;

use dealer_common::{Error, Result, shell};
use dealer_results::{Excluded, Results, stats::Summary};
use serde_json::{Value, json};

use crate::{
    feedback::Feedback,
    marks::{Assessment, Baseline, Marking, Unmarked},
    pack::pack,
};

/// Those whose tools `setup.sh` can install. `c` includes C++.
pub const LANGUAGES: [&str; 6] = ["python", "c", "java", "javascript", "go", "rust"];

pub struct Autograder<'a> {
    /// A build of the dealer for Linux.
    pub dealer: Vec<u8>,
    /// The tournament file and what it names, by path.
    pub course: BTreeMap<String, Vec<u8>>,
    /// The paths in `course` that need a run bit.
    pub programs: &'a [String],
    pub languages: &'a [String],
    /// What pip installs.
    pub packages: &'a [String],
    /// The options of `dealer autograder` that give the time, memory and CPU.
    pub container: &'a [String],
    /// The options of `dealer autograder --grade` that say how to mark.
    pub marking: &'a [String],
}

impl Autograder<'_> {
    pub fn zip(self) -> Result<Vec<u8>> {
        let in_course = |path: &String| format!("course/{path}");
        let programs: Vec<String> = self.programs.iter().map(in_course).collect();
        // A checkout may have CRLF, which a shell cannot read.
        let [setup, run] = [include_str!("setup.sh"), include_str!("run_autograder")]
            .map(|it| it.replace('\r', ""));
        // Every second piece of a script is the name of a list of words.
        let fill = |script: String| -> String {
            let piece = |piece: &str| match piece {
                "LANGUAGES" => shell::join(self.languages),
                "PACKAGES" => shell::join(self.packages),
                "PROGRAMS" => shell::join(&programs),
                "CONTAINER" => shell::join(self.container),
                "MARKING" => shell::join(self.marking),
                text => text.to_owned(),
            };
            script.split("@@").map(piece).collect()
        };
        let (setup, run) = (fill(setup), fill(run));

        let own =
            [("setup.sh", setup.into()), ("run_autograder", run.into()), ("dealer", self.dealer)];
        let executables: Vec<&str> =
            own.iter().map(|it| it.0).chain(programs.iter().map(String::as_str)).collect();
        let course = self.course.into_iter().map(|(path, bytes)| (in_course(&path), bytes));
        let own = own.into_iter().map(|(name, bytes)| (name.to_owned(), bytes));
        pack(&course.chain(own).collect(), &executables)
    }
}

/// The `results.json` for the one submission in a finished run. `is_shortened` says that it had fewer
/// games than the tournament asks for.
pub fn results(
    run: &dyn Results,
    summary: &Summary,
    feedback: &[Feedback],
    marking: &Marking,
    is_shortened: bool,
) -> Result<Value> {
    let config = run.config();
    let entrant = config.plan.entrants.iter().position(|entrant| entrant.submitted);
    let marker = marking.resolve(&config.plan, summary)?;
    let assessed = entrant.filter(|_| run.unfinished(summary).is_none());
    let assessed = assessed.map(|entrant| (entrant, marker.assess(entrant)));
    if let Some((_, Err(Unmarked::NeverMet(bot)))) = assessed {
        return Err(Error::Host(format!("there is no score: no game against {bot} counts")));
    }
    let Some((entrant, Ok(assessment))) = assessed else {
        let postponed = entrant.and_then(|it| config.plan.entrants[it].postponed.as_ref());
        let cause = postponed.map_or("not all games could be played", |it| &it.reason);
        return Err(Error::Host(format!("there is no score: {cause}")));
    };
    let mut entrants = config.plan.entrants.iter().zip(&summary.standings.faults);
    if let Some((staff, _)) = entrants.find(|(it, faults)| !it.submitted && !faults.is_empty()) {
        let name = &staff.name;
        return Err(Error::Host(format!("the staff bot {name} forfeited, so there is no score")));
    }

    let own = feedback.iter().find(|it| it.name == config.name(entrant));
    let Assessment { value, of_scale, is_lowered, baselines, mark } = assessment;
    let measure = marking.by.name();
    let mut output = match value {
        Some(value) => format!("Your bot's {measure} is {value:.3}."),
        None => "Your bot forfeited every game, so it has no points.".to_owned(),
    };
    output.extend(marker.scale.as_ref().map(|scale| format!(" The scale is: {scale}.")));
    if is_lowered {
        output += " Each game that your bot forfeited gets the scale's lowest mark.";
    }
    if is_shortened {
        output += &format!(
            " There was time for only {} games, so chance has more say in this than usual. A quicker \
             bot plays more.",
            config.games_in_shard()
        );
    }
    let mut games = json!({
        "name": "Games against the staff's bots",
        "output": own.map(Feedback::as_one_text),
    });
    if let Some((earned, scale)) = of_scale.zip(marking.scale.as_ref()) {
        (games["score"], games["max_score"]) = (earned.into(), scale.top_mark().into());
    }
    let baselines = baselines.iter().map(|(baseline, result)| {
        let Baseline { bot, threshold, mark } = baseline;
        json!({
            "name": format!("A score of {threshold} against {bot}"),
            "score": baseline.mark_for(result),
            "max_score": mark,
            "status": if baseline.is_reached(result) { "passed" } else { "failed" },
            "output": format!("Your bot's score against {bot} is {result}."),
        })
    });
    Ok(json!({
        "score": mark,
        "output": output,
        "tests": Vec::from_iter([games].into_iter().chain(baselines)),
        "leaderboard": Vec::from_iter(value.map(|value| json!({"name": measure, "value": value}))),
    }))
}

/// The results of a submission whose games did not end in time. It may have broken no rule, so it
/// gets no score rather than 0.
pub fn results_out_of_time() -> Value {
    json!({
        "output": "Your submission has no score, because its games did not end within the \
                   autograder's time. Make your bot quicker and hand it in again, or ask the staff \
                   to give the autograder more time.",
    })
}

/// The results of a submission that cannot play. Gradescope demands a score, and the student can
/// read why it is 0 and hand in again.
pub fn results_of_excluded(excluded: &Excluded, marking: &Marking) -> Value {
    json!({
        "score": 0,
        "output": "Your submission could not play. Fix it, and hand it in again.",
        "tests": [{
            "name": "The bot builds and answers hello",
            "score": 0,
            "max_score": marking.top_mark(),
            "status": "failed",
            "output": Feedback::of_excluded(excluded, &[]).text,
        }],
        "leaderboard": [],
    })
}
