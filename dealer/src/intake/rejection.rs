//! What is a submission's own fault.

use std::fmt;

use anyhow::Result;

use crate::text::excerpt;

/// A reason or a summary may quote any text of a submission.
pub const LONGEST_REASON: usize = 600;

/// Why a submission cannot play.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// One sentence.
    pub reason: String,
    /// What the compiler said, if anything.
    pub output: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Rejection {}

/// An error that is the submission's fault, from a format string.
macro_rules! reject {
    ($($text:tt)*) => {
        anyhow::Error::new($crate::intake::Rejection {
            reason: format!($($text)*),
            output: String::new(),
        })
    };
}
pub(super) use reject;

/// Separates the submission's faults from the dealer's own trouble.
pub fn verdict<T>(result: Result<T>) -> Result<Result<T, Rejection>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(error) => error.downcast().map(|Rejection { reason, output }| {
            Err(Rejection { reason: excerpt(reason.as_bytes(), LONGEST_REASON), output })
        }),
    }
}
