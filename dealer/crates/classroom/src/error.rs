//! Separates the rejection of a submission from an error of the dealer or the host.

use std::io;

use dealer_common::text::excerpt;

/// Reasons and summaries are cut to this length, since they may quote any text of a submission.
pub const MAX_REASON_LENGTH: usize = 600;

/// Why a submission cannot play.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Rejection {
    /// The reason, in one sentence.
    pub reason: String,
    /// What the compiler said, if anything.
    pub output: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    Dealer(#[from] dealer_common::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Dealer(error.into())
    }
}

/// An [`Error::Rejected`] from a format string.
macro_rules! reject {
    ($($text:tt)*) => {
        $crate::error::Error::Rejected($crate::error::Rejection {
            reason: format!($($text)*),
            output: String::new(),
        })
    };
}
pub(crate) use reject;

/// Moves a rejection into the inner result, so that `?` propagates only errors of the dealer or the
/// host.
pub fn split_rejection<T>(result: Result<T>) -> dealer_common::Result<Result<T, Rejection>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Dealer(error)) => Err(error),
        Err(Error::Rejected(Rejection { reason, output })) => {
            Ok(Err(Rejection { reason: excerpt(reason.as_bytes(), MAX_REASON_LENGTH), output }))
        }
    }
}
