//! A tournament's settings, from its file and from options.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dealer_common::{Result, bad_input};
use dealer_games::{Game, Rules, seed::Seed};
use dealer_results::{
    Cell, Entrant, Limits, MAX_CELLS, Override, Plan,
    schedule::{Design, Schedule, repeat_staff},
};
use serde_json::Value;

use crate::{
    options::{GameOptions, LimitOptions, ProvidedOptions, read_rule_files},
    referee,
};

const DEFAULT_SEATS: usize = 3;
pub const DEFAULT_GAMES_PER_BOT: u32 = 300;

/// Every combination of these seats and rule values is a cell.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Empty for the default.
    pub seats: Vec<usize>,
    pub rules: BTreeMap<String, Vec<Value>>,
}

/// Paths in here are relative to the working directory.
#[derive(Clone, Default)]
pub struct Settings {
    /// The tournament file that they came from, if any.
    pub file: Option<PathBuf>,
    /// The rules are in `grids`, and not in here.
    pub game: GameOptions,
    pub limits: LimitOptions,
    pub provided: ProvidedOptions,
    /// There is always at least one grid.
    pub grids: Vec<Grid>,
    pub submissions: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    /// The key is an entrant's name or a student's id.
    pub overrides: BTreeMap<String, Override>,
    /// Further entrants; in a gauntlet, the staff.
    pub bots: Vec<String>,
    /// Commands that play as submissions do: in a gauntlet, against the staff.
    pub entrants: Vec<String>,
    pub gauntlet: bool,
    pub forbid_notebook: bool,
    pub games_per_bot: Option<u32>,
    /// The most games in all.
    pub budget: Option<u32>,
}

impl Settings {
    /// Overrides the file's settings with the command-line options.
    pub fn overlay(&mut self, game: &GameOptions, limits: &LimitOptions, seats: &[usize]) {
        let own = &mut self.game;
        own.game = game.game.clone().or(own.game.take());
        own.seed = game.seed.clone().or(own.seed.take());
        own.sides = game.sides.clone().or(own.sides.take());
        own.max_rounds = game.max_rounds.or(own.max_rounds);

        // A rule that is given several times spans a grid, as a list does in the file.
        let mut rules: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for (key, value) in &game.rules {
            rules.entry(key.clone()).or_default().push(value.as_str().into());
        }
        for grid in &mut self.grids {
            grid.rules.extend(rules.clone());
            if !seats.is_empty() {
                grid.seats = seats.to_vec();
            }
        }

        let own = &mut self.limits;
        own.timeout = limits.timeout.or(own.timeout);
        own.startup_timeout = limits.startup_timeout.or(own.startup_timeout);
        own.game_time = limits.game_time.or(own.game_time);
        own.increment_ms = limits.increment_ms.or(own.increment_ms);
        own.strikes = limits.strikes.or(own.strikes);
        own.build_timeout = limits.build_timeout.or(own.build_timeout);
        own.memory = limits.memory.or(own.memory);
        own.fresh |= limits.fresh;
        own.no_bench |= limits.no_bench;
        own.allow_read.extend_from_slice(&limits.allow_read);
        own.sandbox = limits.sandbox.or(own.sandbox);
    }

    pub fn plan(
        &self,
        workdir: &Path,
        game: &dyn Game,
        limits: Limits,
        entrants: Vec<Entrant>,
    ) -> Result<Plan> {
        let cells = self.cells(game, entrants.len())?;
        let design = self.design(entrants.len(), &cells)?;
        let plan = Plan::new(
            workdir,
            game.name(),
            self.game.seed_or_random()?,
            design,
            cells,
            limits,
            entrants,
        );
        Ok(Plan {
            referee: referee::describe(game)?,
            forbid_notebook: self.forbid_notebook,
            ..plan
        })
    }

    /// The grid's cells for this many `entrants`, validated and without duplicates.
    pub fn cells(&self, game: &dyn Game, entrants: usize) -> Result<Vec<Cell>> {
        let default =
            if self.gauntlet { self.bots.len() + 1 } else { DEFAULT_SEATS.min(entrants.max(2)) };
        let default =
            game.seats().map_or(default, |fits| default.min(*fits.end()).max(*fits.start()));
        let default = self.game.seats_of_sides(game).unwrap_or(default);
        let mut cells = Vec::new();
        for grid in &self.grids {
            let seats = if grid.seats.is_empty() { &[default][..] } else { &grid.seats };
            let size = grid
                .rules
                .values()
                .fold(seats.len(), |size, values| size.saturating_mul(values.len()));
            if size.saturating_add(cells.len()) > MAX_CELLS {
                return Err(bad_input!("the grid has more than {MAX_CELLS} cells"));
            }
            for (&seats, rules) in
                seats.iter().flat_map(|s| grid.combinations().into_iter().map(move |r| (s, r)))
            {
                let cell = self.game.cell(game, seats, &read_rule_files(game, rules)?)?;
                if !cells.contains(&cell) {
                    cells.push(cell);
                }
            }
        }
        Ok(cells)
    }

    /// The further entrants. In a gauntlet they repeat until they can fill the largest table.
    pub fn staff(&self) -> Result<Vec<String>> {
        if !self.gauntlet {
            return Ok(self.bots.clone());
        }
        if self.bots.is_empty() {
            return Err(bad_input!(
                "a gauntlet needs staff bots; add some, such as --bot builtin:logic"
            ));
        }
        let game = self.game.game.clone().unwrap_or_else(dealer_games::default_game);
        if let Some(sides) = self.game.sides_for(&*game) {
            return Ok(repeat_staff(&self.bots, sides.len()));
        }
        let fewest = self.game.game.as_ref().and_then(|game| game.seats()).map(|it| *it.start());
        let largest = self.grids.iter().flat_map(|grid| &grid.seats).copied().chain(fewest).max();
        Ok(repeat_staff(&self.bots, largest.unwrap_or(0).min(256)))
    }

    /// Every BOT: the staff, and then the commands among the entrants.
    pub fn commands(&self) -> Result<Vec<String>> {
        Ok([self.staff()?, self.entrants.clone()].concat())
    }

    /// The schedule, with fewer games for each bot if the budget calls for it.
    pub fn design(&self, entrants: usize, cells: &[Cell]) -> Result<Design> {
        let staff = self.staff()?.len();
        let design = |games_per_bot| match self.gauntlet {
            true => Design::gauntlet(games_per_bot, staff),
            false => Design::League { games_per_bot },
        };
        let Some(budget) = self.budget else {
            return Ok(design(self.games_per_bot.unwrap_or(DEFAULT_GAMES_PER_BOT)));
        };
        let seats: Vec<usize> = cells.iter().map(Cell::side_count).collect();
        let total = |each| {
            Schedule::new(&design(each), entrants, seats.clone(), Seed::new("")).map(|s| s.total())
        };
        let least = total(1)?;
        if least > budget {
            return Err(bad_input!(
                "giving every bot every seat takes {least} games, over the budget of {budget}"
            ));
        }
        let (mut fits, mut beyond) = (1, self.games_per_bot.unwrap_or(budget).saturating_add(1));
        while beyond - fits > 1 {
            let middle = fits.midpoint(beyond);
            *(if total(middle).is_ok_and(|games| games <= budget) {
                &mut fits
            } else {
                &mut beyond
            }) = middle;
        }
        Ok(design(fits))
    }
}

impl Grid {
    fn combinations(&self) -> Vec<Rules> {
        self.rules.iter().fold(vec![Rules::new()], |so_far, (key, values)| {
            let with = |rules: &Rules, value: &Value| {
                let mut rules = rules.clone();
                rules.insert(key.clone(), value.clone());
                rules
            };
            so_far.iter().flat_map(|rules| values.iter().map(|value| with(rules, value))).collect()
        })
    }
}
