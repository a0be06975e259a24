//! The checks after the ordinary games: unusual games, repeatability, and how the process ends.

use dealer_common::{Result, text::duration};
use dealer_games::{Play, fault::Kind};
use dealer_process::Ending;
use dealer_results::Cell;

use super::{Checklist, EXIT_TIMEOUT};
use crate::check::{
    drill::{Drill, Opponents},
    findings::not_reached,
    probe::ProtocolExtension,
    verdict::{Check, Status},
};

/// How many games the repeatability check plays each time.
const REPEATED_GAMES: usize = 2;

const SECOND_GAME: &str = "a second game";
const REPEATABLE: &str = "the same game twice";
const END_OF_INPUT: &str = "end of input";

impl Checklist<'_> {
    pub(super) fn try_unusual_games(&mut self, tries_variant: bool) -> Result<Vec<Check>> {
        let (game, usual) = (self.drills.game.clone(), self.usual_cell());
        let mut checks = Vec::new();
        if let Some(variant) = game.drills().variant().filter(|_| tries_variant) {
            let cells = variant.rules.into_iter().map(|rules| Cell { rules, ..usual.clone() });
            let fits =
                |cell: &Cell| dealer_games::set_up(&*game, cell.seats, &cell.rules, None).is_ok();
            let cells: Vec<Cell> = cells.filter(fits).collect();
            checks.push(self.try_out(
                variant.name,
                variant.advice,
                &cells,
                ProtocolExtension::None,
            )?);
        }
        let usual = [usual];
        if self.drills.subject.gets_messages_verbatim(&*game) {
            let advice = "ignore fields that you do not know";
            checks.push(self.try_out(
                "an unknown field",
                advice,
                &usual,
                ProtocolExtension::Field,
            )?);
        }
        if !self.is_one_shot {
            let advice = "ignore a message without an \"id\" whose \"type\" you do not know";
            checks.push(self.try_out(
                "an unknown notice",
                advice,
                &usual,
                ProtocolExtension::Notice,
            )?);
        }
        Ok(checks)
    }

    /// Plays a game in each of `cells`, and blames any new kind of fault on what is unusual there.
    fn try_out(
        &mut self,
        name: &'static str,
        advice: &str,
        cells: &[Cell],
        addition: ProtocolExtension,
    ) -> Result<Check> {
        if cells.is_empty() {
            return Ok(Check::new(name, Status::Skipped, "there is none for so many seats"));
        }
        for cell in cells {
            // The bot takes the first seat, so that it is sure to get a turn.
            let drill = Drill { addition, seat: 0, ..self.drill(cell, Opponents::Builtin(1)) };
            let survived = &self.probe.survived.clone();
            match self.play(&drill)? {
                Some(Ok(_)) => {}
                Some(Err(new)) if !new.is_among(&self.incidents, survived) => {
                    let fix = new.fault.fix.as_ref().filter(|_| new.fault.kind == Kind::Illegal);
                    let fix = fix.map_or(advice.to_owned(), |own| format!("{advice}; {own}"));
                    return Ok(Check::failed(name, new.fault.with_fix(fix)).unusual());
                }
                _ => return Ok(not_reached(name)),
            }
        }
        Ok(Check::new(name, Status::Passed, "played without a fault"))
    }

    /// Plays the same games in two new processes, and then again in the second of them.
    pub(super) fn try_repeating(&mut self) -> Result<Check> {
        let usual = self.usual_cell();
        let drills = [(); REPEATED_GAMES]
            .map(|()| Drill { seat: 0, ..self.drill(&usual, Opponents::Builtin(1)) });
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
        let (what, fix) = match takes.iter().position(|take| *take != takes[0]) {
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
        Ok(Check::warning(REPEATABLE, what, fix, vec![]))
    }

    pub(super) fn judge_second_game(&mut self) -> Check {
        if let Some(fault) = self.stale_fault.take() {
            let fix = "a new process played this game without the fault: forget the last game at \
                        each game_start (or, if its moves vary, the fault comes by chance)";
            Check::failed(SECOND_GAME, fault.with_fix(fix))
        } else if self.drills.context.limits.fresh {
            Check::new(SECOND_GAME, Status::Passed, "each game gets a new process, by --fresh")
        } else if let Some(stderr) = self.stderr_before_restart.take() {
            let what = "it exited between two games, and had to be started again";
            let fix = "read the notices that end a game, and keep reading until the input ends";
            Check::warning(SECOND_GAME, what, fix, stderr)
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
        let (ending, stderr) = self.probe.hang_up(EXIT_TIMEOUT)?;
        let what = match ending {
            Some(Ending::Exited(0)) => {
                return Ok(Check::new(END_OF_INPUT, Status::Passed, "it exited"));
            }
            Some(ending) => format!("at the last game_end or the end of input, it {ending}"),
            None => {
                format!("it was still running {} after its input ended", duration(EXIT_TIMEOUT))
            }
        };
        Ok(Check::warning(END_OF_INPUT, &what, "exit with status 0 when the input ends", stderr))
    }

    pub(super) fn judge_stdout(&self) -> Check {
        const NAME: &str = "a clean stdout";
        if !self.log.has_chattered() {
            return Check::new(NAME, Status::Passed, "nothing but replies");
        }
        let fix = "print debug text on stderr: a line with \"id\" in it would be taken for a reply";
        Check::warning(NAME, "it printed lines that are not replies", fix, vec![])
    }
}
