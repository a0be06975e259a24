//! What one student is told of their bot, in the form in which course sites are given it.

use dealer_common::text::printable_lines;
use dealer_results::Excluded;

/// A file with the messages of one game, from which `dealer feed` reproduces a fault.
pub struct Recording {
    pub file: String,
    pub text: String,
}

/// All that one entrant is given.
pub struct Feedback {
    pub name: String,
    pub text: String,
    pub recordings: Vec<Recording>,
    pub is_excluded: bool,
}

impl Feedback {
    pub fn new(name: &str, choices: &[String], body: &str, recordings: Vec<Recording>) -> Self {
        let choices: String = choices.iter().map(|choice| format!("Note: {choice}\n\n")).collect();
        let text = printable_lines(&format!("Feedback for {name}\n\n{choices}{body}")) + "\n";
        Self { name: name.to_owned(), text, recordings, is_excluded: false }
    }

    pub fn of_excluded(
        Excluded { name, reason, output, .. }: &Excluded,
        choices: &[String],
    ) -> Self {
        let body = format!("Your submission could not play: {reason}\n\n{output}");
        Self { is_excluded: true, ..Self::new(name, choices, &body, Vec::new()) }
    }

    /// Says below the heading what the published results call this entrant.
    pub fn add_alias(&mut self, alias: &str) {
        let after_heading = self.text.find('\n').unwrap_or(self.text.len());
        let line = format!("\nIn the published results you are {alias}.");
        self.text.insert_str(after_heading, &line);
    }

    /// The text with the recordings at its end, for a site that takes only one file.
    pub fn as_one_text(&self) -> String {
        let appendix = |Recording { file, text }: &Recording| {
            section(&format!("Save the lines below as {file}"), text.clone(), "")
        };
        self.text.clone() + &self.recordings.iter().map(appendix).collect::<String>()
    }
}

/// A part of the feedback under its own title.
pub fn section(title: &str, body: String, if_empty: &str) -> String {
    let body = if body.trim().is_empty() { if_empty } else { &body };
    format!("\n{title}\n{}\n{body}", "-".repeat(title.len()))
}
