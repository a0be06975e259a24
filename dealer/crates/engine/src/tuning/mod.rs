//! A sweep of a bot's parameters. Each round is a gauntlet of the variants that are left.

mod race;
mod round;
mod values;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use dealer_common::{Error, Result, bad_input, json::FORMAT, text::count};
use dealer_games::fault::Kind;
use dealer_process::Runtime;
use dealer_results::{
    schedule::Design,
    tuning::{Confirmation, Finalist, Tuning, Variant, Verdict},
};
use race::{Race, difference, estimate};
use round::{Results, Round};
use values::Candidate;

use crate::{
    options::{FolderOptions, GameOptions, LimitOptions, ProvidedOptions},
    runner::PlayOptions,
    single_table::SingleTable,
};

pub struct Sweep {
    /// A BOT with placeholders.
    pub command: String,
    /// A list or range for each placeholder.
    pub values: Vec<String>,
    /// A BOT for each other seat or side.
    pub against: Vec<String>,
    /// How many games a variant plays in the search, unless it is dropped.
    pub games: u32,
    /// How many games each of the two best then plays on fresh deals.
    pub confirmation_games: u32,
    pub game: GameOptions,
    pub limits: LimitOptions,
    pub provided: ProvidedOptions,
    /// Each round is kept as a run folder inside this one.
    pub out: Option<PathBuf>,
}

/// A sweep in progress.
struct Tuner<'a> {
    sweep: &'a Sweep,
    runtime: &'a Runtime,
    options: PlayOptions,
    candidates: Vec<Candidate>,
    race: Race,
    tuning: Tuning,
    warned: BTreeSet<(String, Kind)>,
}

impl Sweep {
    /// If it is interrupted after a whole round, the result has those rounds and no confirmation.
    pub fn play(&self, runtime: &Runtime, options: PlayOptions) -> Result<Tuning> {
        let game = self.game.game.clone().unwrap_or_else(dealer_games::default_game);
        if self.game.sides_for(&*game).is_some_and(|sides| sides.len() == 1) {
            return Err(Error::Input(
                "a sweep ranks its variants by the opponents that they beat, and a game of one side \
                 has none; enter the variants in a tournament with --bot, which ranks them by points"
                    .into(),
            ));
        }
        let candidates = values::candidates(&self.command, &self.values, runtime.workdir())?;
        self.out.as_deref().map(check_unused).transpose()?;
        let race = Race::new(candidates.len(), self.games);
        let variant = |(index, Candidate { name, command }): (usize, &Candidate)| Variant {
            name: name.clone(),
            command: command.clone(),
            games: 0,
            wins: 0,
            faults: Default::default(),
            score: race.score(index),
            dropped_in_round: None,
        };
        let tuning = Tuning {
            format: FORMAT,
            game: String::new(),
            seed: self.game.seed_or_random()?,
            command: self.command.clone(),
            against: self.against.clone(),
            games: 0,
            opponent_forfeits: 0,
            variants: candidates.iter().enumerate().map(variant).collect(),
            confirmation: None,
        };
        let warned = BTreeSet::new();
        let mut tuner = Tuner { sweep: self, runtime, options, candidates, race, tuning, warned };
        match tuner.search().and_then(|()| tuner.confirm()) {
            Err(Error::Cancelled) if tuner.tuning.games > 0 => {}
            Err(Error::Cancelled) => {
                let seed = &tuner.tuning.seed;
                runtime.monitor().note(&format!("Interrupted in the first round. Seed: {seed}"));
                return Err(Error::Cancelled);
            }
            other => other?,
        }
        for (index, variant) in tuner.tuning.variants.iter_mut().enumerate() {
            (variant.games, variant.score) = (tuner.race.games(index), tuner.race.score(index));
            variant.dropped_in_round = tuner.race.dropped_in_round(index);
        }
        Ok(tuner.tuning)
    }
}

fn check_unused(dir: &Path) -> Result<()> {
    if dir.exists() && !dir.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(bad_input!("{} is in use; give --out a new or empty folder", dir.display()));
    }
    Ok(())
}

impl Tuner<'_> {
    fn search(&mut self) -> Result<()> {
        while let Some((number, deals)) = self.race.next_round() {
            let survivors = self.race.survivors();
            let played = self.play(&format!("round-{number}"), &survivors, deals)?;
            self.race.add_round(played.iter().map(scores).collect());
            for (&index, results) in survivors.iter().zip(played) {
                let variant = &mut self.tuning.variants[index];
                variant.wins += results.wins;
                for kind in results.faults {
                    *variant.faults.entry(kind.to_string()).or_default() += 1;
                }
            }
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<()> {
        let mut pair = self.race.order()[..2].to_vec();
        let played = self.play("confirmation", &pair, self.sweep.confirmation_games)?;
        let mut scores: Vec<Vec<f64>> = played.iter().map(scores).collect();
        let verdict = match difference(&scores[0], &scores[1]) {
            [_, low, _] if low > 0.0 => Verdict::Confirmed,
            [.., high] if high < 0.0 => Verdict::Overturned,
            _ => Verdict::Undecided,
        };
        if verdict == Verdict::Overturned {
            pair.reverse();
            scores.reverse();
        }
        let [best, runner_up] = [0, 1].map(|place| {
            let Candidate { name, command } = &self.candidates[pair[place]];
            Finalist {
                name: name.clone(),
                command: command.clone(),
                score: estimate(&scores[place]),
            }
        });
        let [difference, difference_low, difference_high] = difference(&scores[0], &scores[1]);
        self.tuning.confirmation = Some(Confirmation {
            verdict,
            games: scores[0].len() as u64,
            best,
            runner_up,
            difference,
            difference_low,
            difference_high,
        });
        Ok(())
    }

    /// Plays `variants` on the same deals, which no round of another `name` has.
    fn play(&mut self, name: &str, variants: &[usize], deals: u32) -> Result<Vec<Results>> {
        let Sweep { against, game, limits, out, .. } = self.sweep;
        let (monitor, opponents) = (self.runtime.monitor(), against.len());
        let commands = variants.iter().map(|&index| &self.candidates[index].command);
        let table = SingleTable {
            bots: against.iter().chain(commands).cloned().collect(),
            // Every opponent sits at every table, and the variants are compared deal by deal. So
            // balancing the seats would only add games.
            design: Design::Gauntlet { games_per_bot: deals, staff: opponents, balanced: false },
            game: GameOptions {
                seed: Some(format!("{}/{name}", self.tuning.seed)),
                ..game.clone()
            },
            limits: limits.clone(),
            provided: self.sweep.provided.clone(),
            folder: FolderOptions { out: out.as_ref().map(|dir| dir.join(name)), shard: None },
            only: None,
        };
        let run = table.prepare(self.runtime, self.options.clone())?;
        let each = count(run.config.schedule.total() / variants.len() as u32, "game");
        monitor.note(&format!("{name}: {} variants, {each} each…", variants.len()));
        let results = vec![Results::default(); variants.len()];
        let cell = run.config.plan.cells[0].clone();
        let mut round = Round { name, cell, opponents, results, monitor, warned: &mut self.warned };
        let conclusion = run.play(&mut round)?;
        if conclusion.cancelled {
            return Err(Error::Cancelled);
        }
        if conclusion.summary.standings.games < conclusion.config.schedule.total().into() {
            return Err(Error::Host(format!("this host could not play all games of {name}")));
        }
        self.tuning.game.clone_from(&conclusion.config.plan.game);
        self.tuning.games += conclusion.summary.standings.games;
        let results = round.results;
        self.tuning.opponent_forfeits += results.iter().map(|it| it.gifts).sum::<u64>();
        Ok(results)
    }
}

fn scores(results: &Results) -> Vec<f64> {
    results.scores.values().copied().collect()
}
