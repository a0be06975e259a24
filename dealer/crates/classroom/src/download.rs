//! The submissions of a whole class.

use dealer_results::{Site, Student};

use crate::submission::Submission;

/// The submissions found in a folder or in a course site's zip.
#[derive(Default)]
pub struct Download {
    pub site: Option<Site>,
    /// They are sorted by name, and the names are unique.
    pub submissions: Vec<Submission>,
    /// The students on the roster who handed in nothing.
    pub absent: Vec<Student>,
}
