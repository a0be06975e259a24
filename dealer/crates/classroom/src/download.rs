//! The submissions of a whole class.

use dealer_results::{Site, Student};

use crate::submission::Submission;

/// What a folder or a zip holds.
#[derive(Default)]
pub struct Download {
    pub site: Option<Site>,
    /// Sorted by name, and no two names are the same.
    pub submissions: Vec<Submission>,
    /// Those on the roster who handed in nothing.
    pub absent: Vec<Student>,
}
