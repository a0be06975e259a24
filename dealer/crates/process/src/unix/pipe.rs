//! Looks at a pipe without reading from it.

use std::os::fd::OwnedFd;

/// A second handle on a child's stdin.
pub struct InputProbe(pub(crate) OwnedFd);

impl InputProbe {
    /// Whether the child has read all that it was sent.
    pub fn is_drained(&self) -> bool {
        rustix::io::ioctl_fionread(&self.0) == Ok(0)
    }
}
