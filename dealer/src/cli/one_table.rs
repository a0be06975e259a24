//! A run in which all bots share one table: `run`, `play` and `compare`.

use std::sync::Arc;

use anyhow::Result;

use super::options::RunOptions;
use crate::{
    bots::{self, Conditions, Contender, Quorum},
    console,
    contest::Contest,
    games,
    intake::Builder,
    journal::{Cell, Plan, RunFolder},
    run::{self, Commentary, Conclusion, Field, Judge},
    sandbox::Sandbox,
    schedule::Design,
    text::printable,
};

/// Bots that have answered the roll call, and what they are to play.
pub struct Seated<'a> {
    pub contest: Contest,
    contenders: Vec<Contender>,
    sandbox: Option<Arc<Sandbox>>,
    options: &'a RunOptions,
}

impl<'a> Seated<'a> {
    /// What can be refused without starting a bot is refused first.
    pub fn new(specs: &[String], design: Design, options: &'a RunOptions) -> Result<Self> {
        let (named_game, rules) = (options.game.named_game()?, options.game.rules());
        let cell = Cell { seats: specs.len(), rules, max_rounds: options.game.max_rounds };
        let fits = |game| games::set_up(game, cell.seats, &cell.rules, cell.max_rounds).map(drop);
        games::check_early(named_game, fits)?;
        options.folder.check_seed(options.game.seed.as_deref())?;
        let seed = options.game.seed_or_random()?;
        let limits = options.limits.limits(false)?;
        let out = options.folder.out.as_deref();
        out.filter(|dir| dir.exists()).map(|dir| options.folder.claim(dir)).transpose()?;

        let builder = Builder::new(&limits, out.as_slice())?;
        let mut contenders = bots::resolve_all(specs, &builder)?;
        let conditions = Conditions { limits: &limits, sandbox: builder.sandbox.clone() };
        let (game, faults) =
            bots::roll_call(&mut contenders, named_game, Quorum::One, &conditions)?;
        fits(game)?;
        bots::require_all(&contenders, faults)?;
        if out.is_some() {
            for contender in &mut contenders {
                contender.entrant.hash = bots::content_hash(&contender.entrant.bot)?;
            }
        }

        let entrants = bots::entrants(&contenders);
        let mut plan = Plan::new(game.name(), seed, design, vec![cell], limits, entrants)?;
        plan.shard = options.folder.shard;
        plan.protections = builder.protections();
        Ok(Self { contest: Contest::new(plan)?, contenders, sandbox: builder.sandbox, options })
    }

    /// `lines` is as for [`super::options::OutputOptions::commentary`].
    pub fn commentary(&self, lines: Option<u32>) -> Commentary {
        self.options.output.commentary(lines, again(&self.contest.plan.seed))
    }

    /// Plays every game, or `only` one, unless `judge` ends the run early.
    pub fn play(
        self,
        only: Option<u32>,
        commentary: &Commentary,
        judge: Option<Judge>,
    ) -> Result<(Contest, Conclusion)> {
        let Self { contest, contenders, sandbox, options } = self;
        contest.check_number(only)?;
        if only.is_some() && options.game.seed.is_none() {
            console::warn("without --seed this is a new deal; give the seed that the run printed");
        }
        let field = Field::new(&contest, contenders, sandbox, options.output.jobs)?;
        let out = options.folder.out.as_deref();
        let mut folder = out.map(|dir| options.folder.claim(dir)).transpose()?;
        match &folder {
            Some(folder) if RunFolder::holds_a_run(folder.dir()) => {
                folder.check_same_shard(&contest.plan)?;
            }
            Some(folder) => folder.write_plan(&contest.plan)?,
            None => {}
        }
        let conclusion = run::conduct(field, folder.as_mut(), only, commentary, judge)?;
        Ok((contest, conclusion))
    }
}

/// This command with its seed spelled out, and without what would stop it from running again.
fn again(seed: &str) -> String {
    const DROPPED: [&str; 4] = ["--seed", "--only", "--out", "--shard"];
    let mut words = Vec::new();
    let mut arguments = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = arguments.next() {
        if DROPPED.contains(&word.as_str()) {
            arguments.next();
        } else if !word.split_once('=').is_some_and(|(flag, _)| DROPPED.contains(&flag)) {
            words.push(word);
        }
    }
    words.extend(["--seed".to_owned(), seed.to_owned()]);
    printable(&shell_words::join(words))
}
