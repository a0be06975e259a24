//! The checks that follow the ordinary games: the unusual, repeats, and the life of the process.

use anyhow::Result;

use super::{Course, PATIENCE};
use crate::{
    check::{
        drill::{Company, Drill},
        findings::not_reached,
        probe::Novelty,
        verdict::{Check, Status},
    },
    fault::Kind,
    games,
    journal::{Cell, Play},
    os::Ending,
    text::duration,
};

/// For the games that are played several times over.
const REPEATED_GAMES: usize = 2;

const SECOND_GAME: &str = "a second game";
const REPEATABLE: &str = "the same game twice";
const END_OF_INPUT: &str = "end of input";

impl Course<'_> {
    pub(super) fn try_unusual_games(&mut self) -> Result<Vec<Check>> {
        let (game, usual) = (self.ground.game, self.usual_cell());
        let variant = game.variant();
        let cells = variant.rules.into_iter().map(|rules| Cell { rules, ..usual.clone() });
        let fits = |cell: &Cell| games::set_up(game, cell.seats, &cell.rules, None).is_ok();
        let cells: Vec<Cell> = cells.filter(fits).collect();
        let mut checks = vec![self.try_out(variant.name, variant.advice, &cells, Novelty::None)?];
        let usual = [usual];
        if !(self.is_one_shot && game.dialect().is_some()) {
            let advice = "ignore fields that you do not know";
            checks.push(self.try_out("an unknown field", advice, &usual, Novelty::Field)?);
        }
        if !self.is_one_shot {
            let advice = "ignore a message without an \"id\" whose \"type\" you do not know";
            checks.push(self.try_out("an unknown notice", advice, &usual, Novelty::Notice)?);
        }
        Ok(checks)
    }

    /// Puts any new kind of fault down to what is unusual in these games.
    fn try_out(
        &mut self,
        name: &'static str,
        advice: &str,
        cells: &[Cell],
        novelty: Novelty,
    ) -> Result<Check> {
        if cells.is_empty() {
            return Ok(Check::new(name, Status::Skipped, "there is none for so many seats"));
        }
        for cell in cells {
            // In the first seat it is sure to have a turn.
            let drill = Drill { novelty, seat: 0, ..self.drill(cell, Company::Builtin(1)) };
            let survived = &self.probe.survived.clone();
            match self.play(&drill)? {
                Some(Ok(_)) => {}
                Some(Err(new)) if !new.is_among(&self.incidents, survived) => {
                    let mend = new.fault.mend.as_ref().filter(|_| new.fault.kind == Kind::Illegal);
                    let mend = mend.map_or(advice.to_owned(), |own| format!("{advice}; {own}"));
                    return Ok(Check::failed(name, new.fault.mend(mend)));
                }
                _ => return Ok(not_reached(name)),
            }
        }
        Ok(Check::new(name, Status::Passed, "played without a fault"))
    }

    /// Plays the same games with a new process, with another, and with that one again.
    pub(super) fn try_repeating(&mut self) -> Result<Check> {
        let usual = self.usual_cell();
        let drills = [(); REPEATED_GAMES]
            .map(|()| Drill { seat: 0, ..self.drill(&usual, Company::Builtin(1)) });
        let mut takes: Vec<Vec<Play>> = Vec::new();
        for take in 0..if self.probe.is_resident() { 3 } else { 2 } {
            if take < 2 {
                self.probe.stop();
            }
            let plays = drills.iter().map(|drill| self.play_ordinary(drill));
            match plays.collect::<Result<Option<_>>>()? {
                Some(plays) => takes.push(plays),
                None => return Ok(not_reached(REPEATABLE)),
            }
        }
        let (what, mend) = match takes.iter().position(|take| *take != takes[0]) {
            None => return Ok(Check::new(REPEATABLE, Status::Passed, "it made the same moves")),
            Some(1) => (
                "it played the same game differently, so --seed will not repeat its games",
                "seed random choices with `seed` from game_start, and let no choice depend on the \
                 clock or on the order of a hash table",
            ),
            Some(_) => (
                "it played the same game differently after other games",
                "unless it is meant to learn, reset everything at game_start, random choices too",
            ),
        };
        Ok(Check::warning(REPEATABLE, what, mend, vec![]))
    }

    pub(super) fn judge_second_game(&mut self) -> Check {
        if let Some(fault) = self.stale_fault.take() {
            let mend = "a new process played this game without the fault: forget the last game at \
                        each game_start (or, if its moves vary, the fault comes by chance)";
            Check::failed(SECOND_GAME, fault.mend(mend))
        } else if self.ground.limits.fresh {
            Check::new(SECOND_GAME, Status::Passed, "each game gets a new process, by --fresh")
        } else if let Some(stderr) = self.parting_words.take() {
            let what = "it exited between two games, and had to be started again";
            let mend = "take in the notices that end a game, and keep reading until the input ends";
            Check::warning(SECOND_GAME, what, mend, stderr)
        } else if self.has_played_twice {
            Check::new(SECOND_GAME, Status::Passed, "it played on after `game_end`")
        } else {
            not_reached(SECOND_GAME)
        }
    }

    pub(super) fn try_ending_input(&mut self) -> Result<Check> {
        if self.probe.games_in_process == 0 {
            return Ok(not_reached(END_OF_INPUT));
        }
        let (ending, stderr) = self.probe.hang_up(PATIENCE)?;
        let what = match ending {
            Some(Ending::Exited(0)) => {
                return Ok(Check::new(END_OF_INPUT, Status::Passed, "it exited"));
            }
            Some(ending) => format!("at the last game_end or the end of input, it {ending}"),
            None => format!("it was still running {} after its input ended", duration(PATIENCE)),
        };
        Ok(Check::warning(END_OF_INPUT, &what, "exit with status 0 when the input ends", stderr))
    }

    pub(super) fn judge_stdout(&self) -> Check {
        const NAME: &str = "a clean stdout";
        if !self.log.has_chattered() {
            return Check::new(NAME, Status::Passed, "nothing but replies");
        }
        let mend =
            "print debug text on stderr: a line with \"id\" in it would be taken for a reply";
        Check::warning(NAME, "it printed lines that are not replies", mend, vec![])
    }
}
