//! Where a run is kept, and which part of it is played.

use std::path::{Path, PathBuf};

use dealer_common::{Result, bad_input};
use dealer_results::{RunFolder, Shard};

#[derive(Clone, Default)]
pub struct FolderOptions {
    pub out: Option<PathBuf>,
    pub shard: Option<Shard>,
}

impl FolderOptions {
    pub fn check_seed(&self, seed: Option<&str>) -> Result<()> {
        if self.shard.is_some() && seed.is_none() {
            return Err(bad_input!("--shard needs --seed, the same for all parts"));
        }
        Ok(())
    }

    /// Claims the folder. A shard may reuse one that holds a run, so a requeued job can resume.
    pub fn claim(&self, dir: &Path) -> Result<RunFolder> {
        if self.shard.is_some() { RunFolder::claim(dir) } else { RunFolder::claim_new(dir) }
    }
}
