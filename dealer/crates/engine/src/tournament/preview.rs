//! What a dry run says of the submissions.

use dealer_classroom::{Builder, Download, Findings, Inspection};
use dealer_common::{
    Result,
    parallel::{self, cores},
    text::printable,
};
use dealer_results::{HandIn, Site, Student, roster::is_same_name};
use serde_json::{Value, json};

use super::class;
use crate::bots::split_host_trouble;

#[derive(Default)]
pub struct Preview {
    pub site: Option<Site>,
    pub rows: Vec<Row>,
    pub absent: Vec<Student>,
    /// Whether some programs were built and started, to find which of several is the bot.
    pub has_started: bool,
}

#[derive(Clone)]
pub struct Row {
    pub name: String,
    /// How it would be built and run, or why it would be excluded.
    pub found: Result<String, String>,
    pub hand_in: HandIn,
}

impl Preview {
    pub fn new(download: &Download, builder: &Builder, may_start: bool) -> Result<Self> {
        let submissions = &download.submissions;
        let inspect = |submission: &_| split_host_trouble(builder.inspect(submission, may_start));
        let (mut summaries, mut found, mut has_started) = (Vec::new(), Vec::new(), false);
        for (submission, outcome) in
            submissions.iter().zip(parallel::map(submissions, cores(), inspect)?)
        {
            let Inspection { summary, findings, was_started } =
                outcome.unwrap_or_else(|why| Inspection {
                    summary: Ok(format!("postponed: {why}")),
                    findings: Findings::default(),
                    was_started: false,
                });
            summaries.push((submission.name.clone(), summary.map_err(|it| it.reason)));
            found.push((submission, findings));
            has_started |= was_started;
        }
        let mut hand_ins = class::hand_ins(&found);
        let row = |(name, found)| Row {
            hand_in: hand_ins.remove(&name).unwrap_or_default(),
            name,
            found,
        };
        let rows = summaries.into_iter().map(row).collect();
        Ok(Self { site: download.site, rows, absent: download.absent.clone(), has_started })
    }

    pub fn add_json(&self, document: &mut Value) {
        let rows = |plays: bool| {
            self.rows.iter().filter(|row| row.found.is_ok() == plays).map(Row::json).collect()
        };
        (document["entrants"], document["excluded"]) = (rows(true), rows(false));
        (document["site"], document["absent"]) = (json!(self.site), people(&self.absent));
    }

    /// What there is to say besides how each one runs. It ends with a blank line, unless it is empty.
    pub fn notes(&self) -> String {
        let mut text = String::new();
        for Row { name, hand_in, .. } in &self.rows {
            let HandIn { team, students, late, choices, flags, .. } = hand_in;
            let members = match &students[..] {
                _ if !team.is_empty() => Some(format!("The team is {}.", class::names(students))),
                [only] if !is_same_name(&only.name, name) => {
                    Some(format!("It is by {}.", only.name))
                }
                _ => None,
            };
            let late = late.then(|| "It was late.".to_owned());
            let flags = flags.iter().map(|flag| format!("Flag: {flag}."));
            let lines = members.into_iter().chain(late).chain(choices.iter().cloned()).chain(flags);
            let lines: String = lines.map(|line| format!("  {}\n", printable(&line))).collect();
            if !lines.is_empty() {
                text += &format!("{name}\n{lines}");
            }
        }
        if !self.absent.is_empty() {
            text += &format!("Handed in nothing: {}.\n", class::names(&self.absent));
        }
        if let Some(site) = self.site {
            text += &format!("The submissions are named as {site} names them.\n");
        }
        if text.is_empty() { text } else { text + "\n" }
    }
}

impl Row {
    fn json(&self) -> Value {
        let HandIn { students, late, choices, flags, .. } = &self.hand_in;
        let mut row = json!({
            "name": self.name, "students": people(students), "late": late, "choices": choices,
            "flags": flags,
        });
        match &self.found {
            Ok(how) => row["found"] = json!(how),
            Err(why) => row["reason"] = json!(why),
        }
        row
    }
}

fn people(students: &[Student]) -> Value {
    students.iter().map(|it| json!({"name": it.name, "id": it.id, "email": it.email})).collect()
}
