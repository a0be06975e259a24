//! Plays a contest's games, several at once.

mod bench;
mod digest;
mod field;
mod scorekeeper;
mod workers;

use anyhow::Result;
pub use field::Field;
pub use scorekeeper::{Commentary, Lines};
use scorekeeper::{Listeners, Scorekeeper};

use crate::{
    error::Interrupted,
    journal::{Journal, Record, RunFolder},
    stats::Standings,
};

/// Is shown each game as it ends, and says whether that is enough.
pub type Judge<'a> = &'a mut (dyn FnMut(&Record) -> bool + Send);

/// How far a run got.
pub struct Conclusion {
    pub standings: Standings,
    pub interrupted: bool,
}

impl Conclusion {
    /// For after the standings have been printed.
    pub fn status(&self) -> Result<()> {
        if self.interrupted { Err(Interrupted.into()) } else { Ok(()) }
    }
}

/// Plays the games that `folder` does not hold yet, or with `only` that one game.
pub fn conduct(
    field: Field,
    folder: Option<&mut RunFolder>,
    only: Option<u32>,
    commentary: &Commentary,
    mut judge: Option<Judge>,
) -> Result<Conclusion> {
    let contest = field.contest;
    let mut standings = Standings::new(contest.plan.entrants.len());
    let bench = bench::Bench::new(&contest.plan);
    let mut judged = false;
    let journal = match &folder {
        None => None,
        Some(folder) => {
            folder.drop_torn_line()?;
            Some(Journal::read(folder.dir(), contest, |record| {
                standings.add(&record);
                bench.note(&record);
                judged |= judge.as_mut().is_some_and(|judge| judge(&record));
                Ok(())
            })?)
        }
    };
    let unplayed = |&number: &u32| !journal.as_ref().is_some_and(|journal| journal.has(number));
    let (mut numbers, planned): (Box<dyn Iterator<Item = u32> + Send>, _) = match only {
        Some(number) => (Box::new([number].into_iter()), 1),
        None if judged => (Box::new(std::iter::empty()), 0),
        None => (Box::new(contest.numbers().filter(unplayed)), contest.games_in_shard()),
    };
    let left = planned.saturating_sub(standings.games as u32);

    let listeners = Listeners { folder, logs: field.logs(), judge: judge.map(|it| it as Judge) };
    let mut keeper = Scorekeeper::new(contest, commentary, standings, planned, listeners);
    let played = workers::play(&field, &mut numbers, left, &bench, &mut keeper);
    // Bots may have last words for their logs.
    drop(field);
    crate::os::clean_up();
    let standings = keeper.finish();
    match played {
        Err(error) if !error.is::<Interrupted>() => Err(error),
        played => Ok(Conclusion { standings: standings?, interrupted: played.is_err() }),
    }
}
