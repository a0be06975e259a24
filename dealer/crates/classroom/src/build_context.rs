//! What every build of a run shares.

use std::{sync::Arc, time::Duration};

use dealer_process::{Runtime, Sandbox};

pub struct BuildContext {
    pub runtime: Runtime,
    pub sandbox: Option<Arc<Sandbox>>,
    /// The time limit for building one submission.
    pub timeout: Duration,
}
