//! Builds and greets the field of a new tournament.

use anyhow::Result;

use super::{Settings, admit, announce, exclusion};
use crate::{
    bots::{self, Bot, Conditions, Contender, Quorum},
    console,
    error::usage,
    games::Game,
    intake::{Builder, Submission},
    journal::{Excluded, Limits, RunFolder},
    text::count,
};

pub struct Muster {
    pub game: &'static dyn Game,
    /// Those who can play it, staff first.
    pub contenders: Vec<Contender>,
    pub excluded: Vec<Excluded>,
}

impl Muster {
    /// A submission that cannot play is excluded; a staff bot that cannot is an error.
    pub fn hold(
        settings: &Settings,
        submissions: &[Submission],
        folder: &RunFolder,
        builder: &Builder,
        limits: &Limits,
    ) -> Result<Self> {
        let mut contenders = bots::resolve_all(&settings.staff()?, builder)?;
        for contender in &mut contenders {
            if contender.bot == Bot::Human {
                return Err(usage!("a person cannot enter a tournament; use `dealer play`"));
            }
            contender.entrant.hash = bots::content_hash(&contender.entrant.bot)?;
        }
        let staff = contenders.len();
        if !submissions.is_empty() {
            console::note(&format!("Preparing {}…", count(submissions.len(), "submission")));
        }
        let first_revisions: Vec<_> =
            submissions.iter().map(|submission| (submission, 0)).collect();
        let (admitted, mut excluded) = admit(&first_revisions, folder, builder)?;
        contenders.extend(admitted);
        bots::number_repeats(&mut contenders);

        let conditions = Conditions { limits, sandbox: builder.sandbox.clone() };
        let (game, faults) = bots::roll_call(
            &mut contenders,
            settings.game.named_game()?,
            Quorum::Half,
            &conditions,
        )?;
        bots::require_all(&contenders, faults[..staff].to_vec())?;
        let mut present = Vec::new();
        for (contender, fault) in contenders.into_iter().zip(faults) {
            match fault {
                None => present.push(contender),
                Some(fault) => excluded.push(exclusion(contender, &fault)),
            }
        }
        excluded.sort_by(|a, b| a.name.cmp(&b.name));
        excluded.iter().for_each(|one| announce(one, "is excluded"));
        if present.len() == staff && !excluded.is_empty() && settings.game.game.is_none() {
            console::warn(&format!(
                "no submission can play {}; if they are for another game, pass --game",
                game.name()
            ));
        }
        Ok(Self { game, contenders: present, excluded })
    }
}
