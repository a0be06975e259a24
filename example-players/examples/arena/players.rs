//! Makes players by name, from the files as they are now, so that fitting needs no rebuild.

use std::{fs, marker::PhantomData, path::PathBuf, sync::Arc};

use dealer_example_players::master::{Gradient, Mind, Tuning};
use dealer_sdk::Rng;

use crate::{Result, game::Game, style::Style};

pub struct Players<G> {
    pub seats: usize,
    pub master: Arc<Tuning>,
    /// The mirrors that have been trained, oldest first. Only the latest is saved.
    pub mirrors: Vec<Arc<Tuning>>,
    /// The style that each search has found, the latest last.
    pub searched: Vec<String>,
    game: PhantomData<G>,
}

impl<G: Game> Players<G> {
    pub fn load(seats: usize) -> Result<Self> {
        let read = |player| fs::read_to_string(Self::path(seats, player));
        let master = read("master").map_err(|error| format!("cannot read the master: {error}"))?;
        let parse = |text: &str| Tuning::parse(G::model(), text).map(Arc::new);
        let mirrors = read("mirror").iter().map(|own| parse(own)).collect::<Result<_>>()?;
        let master = parse(&master)?;
        let searched = read("searched").unwrap_or_default().lines().map(str::to_owned).collect();
        Ok(Self { seats, master, mirrors, searched, game: PhantomData })
    }

    /// Reads the files again, and keeps the earlier mirrors.
    pub fn reload(self) -> Result<Self> {
        let new = Self::load(self.seats)?;
        Ok(Self { mirrors: [self.mirrors, new.mirrors].concat(), ..new })
    }

    fn path(seats: usize, player: &str) -> PathBuf {
        let name = format!("{}-{}", G::NAME, seats.min(4));
        PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(match player {
            "master" => format!("src/master/fitted/{name}.txt"),
            _ => format!("examples/arena/exploiters/{name}-{player}.txt"),
        })
    }

    pub fn save(&self, player: &str, text: &str) -> Result<()> {
        let path = Self::path(self.seats, player);
        fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    pub fn tuned(tuning: &Arc<Tuning>, gradient: Option<Gradient>) -> Box<G::Bot> {
        G::master(Mind::custom(G::model(), Arc::clone(tuning), gradient))
    }

    pub fn named(&self, name: &str) -> Result<Box<G::Bot>> {
        self.varied(name, &Rng::new(0))
    }

    /// `rng` draws the traits that have a range.
    pub fn varied(&self, name: &str, rng: &Rng) -> Result<Box<G::Bot>> {
        let missing = || format!("`{name}` has not been tuned for {} seats", self.seats);
        let style = match name {
            "master" => return Ok(Self::tuned(&self.master, None)),
            "mirror" => return Ok(Self::tuned(self.mirrors.last().ok_or_else(missing)?, None)),
            // Take the later of two random mirrors, since the later ones know the master better.
            "any-mirror" if !self.mirrors.is_empty() => {
                let draw = || rng.below(self.mirrors.len());
                return Ok(Self::tuned(&self.mirrors[draw().max(draw())], None));
            }
            "searched" => self.searched.last().ok_or_else(missing)?,
            _ => G::POOL.iter().find(|rival| rival.0 == name).map_or(name, |rival| rival.1),
        };
        G::builtin(name).map_or_else(|| Style::parse(G::TRAITS, style, rng).map(G::scripted), Ok)
    }

    /// `player` in `seat`, and `rival` in the others.
    pub fn table(
        &self,
        seat: usize,
        player: &str,
        rival: &str,
        rng: &Rng,
    ) -> Result<Vec<Box<G::Bot>>> {
        (0..self.seats)
            .map(|it| self.varied(if it == seat { player } else { rival }, rng))
            .collect()
    }
}
