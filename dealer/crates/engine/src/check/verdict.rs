//! The checks that a bot passed and failed, as text and as JSON.

use anstyle::{AnsiColor, Style};
use dealer_common::{
    json::FORMAT,
    text::{count, printable},
};
use dealer_games::fault::{Fault, evidence_line};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// The problem would not forfeit a game, but should be fixed.
    Warning,
    Failed,
    /// The situation never arose.
    Skipped,
}

pub struct Check {
    pub name: &'static str,
    pub status: Status,
    /// The text is safe to print, and the lines after the first are indented.
    detail: String,
    fault: Option<Fault>,
    /// Whether the check tries something that cannot happen in a game with these settings.
    is_unusual: bool,
}

impl Check {
    pub fn new(name: &'static str, status: Status, detail: impl Into<String>) -> Self {
        Self { name, status, detail: detail.into(), fault: None, is_unusual: false }
    }

    pub fn failed(name: &'static str, fault: Fault) -> Self {
        let detail = fault.to_string();
        Self { fault: Some(fault), ..Self::new(name, Status::Failed, detail) }
    }

    #[must_use]
    pub fn unusual(self) -> Self {
        Self { is_unusual: true, ..self }
    }

    /// A warning, formatted like the explanation of a fault.
    pub fn warning(name: &'static str, what: &str, fix: &str, stderr: Vec<String>) -> Self {
        let stderr: String = stderr.iter().map(|line| evidence_line("stderr", line)).collect();
        Self::new(name, Status::Warning, printable(what) + &evidence_line("mend", fix) + &stderr)
    }
}

struct Section {
    game: String,
    conditions: String,
    checks: Vec<Check>,
}

pub struct Verdict {
    bot: String,
    sections: Vec<Section>,
    /// What the bot had been sent when it first faulted in a game.
    pub recording: Option<Vec<u8>>,
}

impl Verdict {
    pub(super) fn new(bot: &str) -> Self {
        Self { bot: bot.to_owned(), sections: Vec::new(), recording: None }
    }

    pub(super) fn add(&mut self, game: &str, conditions: String, checks: Vec<Check>) {
        self.sections.push(Section { game: game.to_owned(), conditions, checks });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn passed(&self) -> bool {
        self.tally(Status::Failed) == 0
    }

    /// The first fault that would also cost it games under these settings.
    pub fn ordinary_fault(&self) -> Option<&Fault> {
        let checks = self.sections.iter().flat_map(|section| &section.checks);
        checks.filter(|check| !check.is_unusual).find_map(|check| check.fault.as_ref())
    }

    fn tally(&self, status: Status) -> usize {
        self.sections.iter().flat_map(|s| &s.checks).filter(|check| check.status == status).count()
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for Section { game, conditions, checks } in &self.sections {
            text += &format!("{} in {game} ({conditions})\n", self.bot);
            let width = checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
            for Check { name, status, detail, .. } in checks {
                let (mark, color) = match status {
                    Status::Passed => ('✓', AnsiColor::Green),
                    Status::Warning => ('!', AnsiColor::Yellow),
                    Status::Failed => ('✗', AnsiColor::Red),
                    Status::Skipped => ('-', AnsiColor::BrightBlack),
                };
                let style = Style::new().bold().fg_color(Some(color.into()));
                let detail = detail.replace('\n', "\n    ");
                text += &format!("  {style}{mark}{style:#} {name:<width$}  {detail}\n");
            }
            text.push('\n');
        }
        let outcome = match self.tally(Status::Failed) {
            0 => "passed".to_owned(),
            failed => format!("failed {}", count(failed, "check")),
        };
        let warnings = match self.tally(Status::Warning) {
            0 => String::new(),
            warnings => format!(", with {}", count(warnings, "warning")),
        };
        format!("{text}{} {outcome}{warnings}.\n", self.bot)
    }

    pub fn json(&self) -> Value {
        let row = |section: &Section, check: &Check| {
            let name = match self.sections.len() {
                1 => check.name.to_owned(),
                _ => format!("{}: {}", section.game, check.name),
            };
            // An autograder must not give credit for a check that was skipped because of a fault.
            let is_excused = check.status == Status::Skipped && self.passed();
            let passed = is_excused || matches!(check.status, Status::Passed | Status::Warning);
            json!({
                "name": name, "passed": passed, "detail": check.detail, "status": check.status,
                "game": section.game, "fault": check.fault,
            })
        };
        let rows = self.sections.iter().flat_map(|s| s.checks.iter().map(move |c| row(s, c)));
        let checks: Vec<Value> = rows.collect();
        json!({"format": FORMAT, "bot": self.bot, "passed": self.passed(), "checks": checks})
    }
}
