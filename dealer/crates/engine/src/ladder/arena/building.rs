//! Builds and checks the versions that wait, and finds the programs of those that work.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use dealer_classroom::{Findings, Rejection, Submission, content_hash, write_files};
use dealer_common::{Error, Result, lock, parallel, text::hex};
use dealer_process::Log;
use dealer_results::RunFolder;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::state::{Arena, Ready};
use crate::{
    admission::exclusion,
    bots::{self, Bot, Participant, Quorum, split_host_trouble},
    check::check_greeted,
    ladder::{
        locks::Lock,
        store::{Built, Kept, Ladder, Outcome, Recipe, State, Version, VersionId},
    },
};

/// One bot's versions are built one at a time, by whichever process comes first.
pub(super) fn lock_name(bot: &str) -> String {
    format!("build-{}", hex(&Sha256::digest(bot)[..8]))
}

impl Ladder {
    /// Writes a version's files into `folder`, and gives them as a submission.
    pub(in crate::ladder) fn unpack(
        &self,
        kept: &Kept,
        folder: &Path,
    ) -> Result<Result<Submission, Rejection>> {
        let files = self.source(kept.version.id)?;
        let written = write_files(&files, folder)?;
        // An upload is opened as the one file that it is, whatever its name.
        let path = match &files[..] {
            [(name, _)] if !name.contains('/') && folder.join(name).is_file() => folder.join(name),
            _ => folder.to_owned(),
        };
        let mut submission = Submission::new(&kept.version.bot, "", path);
        if let Recipe::Submission(ruling) = &kept.recipe {
            submission.ruling.clone_from(ruling);
        }
        Ok(written.map(|()| submission))
    }
}

impl Arena {
    /// Builds and checks every version that waits, and gives them as they then are. One that the
    /// host cannot build stays queued.
    pub fn build_queued(&self) -> Result<Vec<Version>> {
        let mut bots: BTreeMap<String, Vec<VersionId>> = BTreeMap::new();
        for Version { bot, id, .. } in self.ladder.queue()? {
            bots.entry(bot).or_default().push(id);
        }
        let bots: Vec<_> = bots.into_iter().collect();
        let build = |(bot, ids): &(String, Vec<VersionId>)| {
            let _lock = Lock::take(self.ladder.dir(), &lock_name(bot), self.monitor())?;
            ids.iter().map(|&id| self.build(id)).collect::<Result<Vec<_>>>()
        };
        let mut built = parallel::map(&bots, self.jobs, build)?;
        // A host that is short may still manage one build at a time.
        for (versions, bot) in built.iter_mut().zip(&bots).filter(|_| bots.len() > 1) {
            if versions.iter().any(|version| version.state.is_waiting()) {
                *versions = build(bot)?;
            }
        }
        Ok(built.concat())
    }

    /// The caller holds the bot's lock.
    pub(super) fn build(&self, id: VersionId) -> Result<Version> {
        let kept = self.ladder.kept(id)?;
        if !kept.version.state.is_waiting() {
            return Ok(kept.version);
        }
        self.ladder.set_waiting(id, State::Building, kept.version.trouble.as_deref())?;
        let mut outcome = Outcome::default();
        let tried = self.try_out(&kept, &mut outcome);
        // A fault at the moment of an interrupt may be its doing.
        self.monitor().check_cancelled()?;
        match tried {
            Ok(built) => {
                outcome.output = self.ladder.without_host_paths(&outcome.output);
                self.ladder.settle(id, built, outcome)
            }
            Err(trouble) => {
                self.ladder.set_waiting(id, State::Queued, Some(&trouble.to_string()))?;
                self.ladder.version(id)
            }
        }
    }

    /// `None` if the version cannot play at all, for which `outcome` gets the reason. An error is no
    /// fault of the version.
    fn try_out(&self, kept: &Kept, outcome: &mut Outcome) -> Result<Option<Built>> {
        let (name, home) = (&kept.version.bot, self.home(kept));
        let installed = self.install(kept, &home)?;
        outcome.choices = Findings::of_copy(&home).choices;
        let mut alone = match installed {
            Ok(bot) => [Participant::new(name, name, bot)],
            Err(rejection) => {
                (outcome.reason, outcome.output) = (rejection.reason, rejection.output);
                return Ok(None);
            }
        };
        let (game, cells) = (&self.config.game, &self.ladder.plan().cells);
        if let Err(unfit) = bots::speed_clue::check_tables(&alone, &**game, cells, self.monitor()) {
            outcome.reason = unfit.to_string();
            return Ok(None);
        }
        let began = Instant::now();
        let (_, mut faults) = bots::handshake(&mut alone, Some(game), Quorum::One, &self.context)?;
        let [mut participant] = alone;
        if let Some(fault) = faults.pop().flatten() {
            let excluded = exclusion(participant, &fault);
            (outcome.reason, outcome.output) = (excluded.reason, excluded.output);
            return Ok(None);
        }
        let mut forfeit = None;
        if !matches!(participant.bot, Bot::Builtin(_)) {
            let verdict = check_greeted(
                &mut participant,
                game,
                cells.clone(),
                began.elapsed(),
                &self.context,
            )?;
            let mut check = verdict.json();
            for one in check["checks"].as_array_mut().into_iter().flatten() {
                let detail = self.ladder.without_host_paths(one["detail"].as_str().unwrap_or(""));
                (one["detail"], one["fault"]) = (detail.into(), Value::Null);
            }
            outcome.check = Some(check);
            if let Some(fault) = verdict.ordinary_fault() {
                outcome.output = fault.evidence().trim_start_matches('\n').to_owned();
                forfeit = Some(format!("{}: {}", fault.kind, fault.detail));
            }
        }
        Ok(Some(Built { entrant: participant.entrant, built_hash: hash_of(&home)?, forfeit }))
    }

    fn home(&self, Kept { version, .. }: &Kept) -> PathBuf {
        RunFolder::home(self.ladder.dir(), &version.bot, version.number)
    }

    /// Makes a version's folder anew from its stored files.
    fn install(&self, kept: &Kept, home: &Path) -> Result<Result<Bot, Rejection>> {
        match &kept.recipe {
            Recipe::Command(command) if command.starts_with("builtin:") => self.open(kept, home),
            Recipe::Command(_) => match self.ladder.unpack(kept, home)? {
                Ok(_) => self.open(kept, home),
                Err(rejection) => Ok(Err(rejection)),
            },
            Recipe::Submission(_) => {
                let scratch = self.context.runtime.scratch()?;
                let program = match self.ladder.unpack(kept, &scratch.path().join("source"))? {
                    Ok(submission) => self.context.builder().prepare(&submission, home)?,
                    Err(rejection) => Err(rejection),
                };
                Ok(program.map(Bot::Resident))
            }
        }
    }

    fn open(&self, kept: &Kept, home: &Path) -> Result<Result<Bot, Rejection>> {
        let Recipe::Command(command) = &kept.recipe else {
            return Ok(self.context.builder().reopen(home)?.map(Bot::Resident));
        };
        match bots::resolve(&bots::rebase(&format!("it={command}"), home), &self.context) {
            Err(Error::Input(reason)) => Ok(Err(Rejection { reason, output: String::new() })),
            resolved => Ok(Ok(resolved?.bot)),
        }
    }

    /// A version that works. If its folder is gone or has changed, it is built again.
    pub(super) fn ready(&self, id: VersionId) -> Result<Arc<Ready>> {
        if let Some(ready) = lock(&self.ready).get(&id) {
            return Ok(ready.clone());
        }
        let kept = self.ladder.kept(id)?;
        let (Version { bot: name, number, .. }, home) = (&kept.version, self.home(&kept));
        let label = format!("{name} (version {number})");
        let opened = split_host_trouble(self.reopen(&kept, &home))?;
        // It has worked before, so it is not to blame now.
        let bot = opened.and_then(|opened| opened.map_err(|rejection| rejection.reason));
        let bot = match bot.map_err(|why| Error::Host(format!("cannot run {label}: {why}")))? {
            Bot::Resident(program) if kept.entrant.one_shot => Bot::OneShot(program),
            bot => bot,
        };
        let launcher = match &bot {
            Bot::Resident(program) | Bot::OneShot(program) => {
                Some(self.context.launcher(program, &Log::new(name), &self.config.game))
            }
            _ => None,
        };
        let ready = Ready { bot, label, is_staff: self.ladder.is_staff(name)?, launcher };
        Ok(lock(&self.ready).entry(id).or_insert(Arc::new(ready)).clone())
    }

    fn reopen(&self, kept: &Kept, home: &Path) -> Result<Result<Bot, Rejection>> {
        let is_intact = |kept: &Kept| hash_of(home).is_ok_and(|hash| hash == kept.built_hash);
        if is_intact(kept) {
            return self.open(kept, home);
        }
        let _lock = Lock::take(self.ladder.dir(), &lock_name(&kept.version.bot), self.monitor())?;
        if is_intact(&self.ladder.kept(kept.version.id)?) {
            return self.open(kept, home);
        }
        let installed = self.install(kept, home)?;
        if installed.is_ok() {
            self.ladder.set_built_hash(kept.version.id, &hash_of(home)?)?;
        }
        Ok(installed)
    }
}

/// Empty for a version without a folder.
fn hash_of(home: &Path) -> Result<String> {
    if home.exists() { content_hash(home) } else { Ok(String::new()) }
}
