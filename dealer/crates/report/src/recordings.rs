//! Records what a student's bot was sent up to a fault, and gives the command that feeds it to the
//! bot again.
//!
//! A recording ends with the request that failed, so it never reveals the solution in `game_end`.
//! For the same reason it has none of the process's earlier games. It keeps the bot's own `seed`,
//! which the bot needs in order to repeat its moves. The run's seed cannot be derived from that.

use std::{fs, path::Path};

use dealer_classroom::feedback::Recording;
use dealer_common::{shell, text::duration};
use dealer_games::{SeatFault, fault::Kind};
use dealer_results::{Record, Results, RunConfig, RunFolder, replay::replay};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{faults::Example, feedback_files::FeedbackFiles};

pub const EXTENSION: &str = "jsonl";
/// Longer games get no recording, since they would be too slow to replay for every student and too
/// large to upload.
const MAX_ROUNDS: u32 = 1000;
const MAX_BYTES: usize = 1 << 20;

/// Advice to a student about one fault, with the recording that the advice refers to.
pub struct Lesson {
    pub advice: String,
    pub recording: Option<Recording>,
}

pub struct Recorder<'a> {
    pub dir: &'a Path,
    pub config: &'a RunConfig,
    pub results: &'a dyn Results,
}

/// One seat's messages up to its fault.
struct Excerpt {
    record: Record,
    fault: SeatFault,
    lines: Vec<String>,
}

#[derive(Deserialize)]
struct Head {
    id: Option<IgnoredAny>,
    hand: Option<IgnoredAny>,
}

fn has(line: &str, field: impl Fn(Head) -> Option<IgnoredAny>) -> bool {
    serde_json::from_str(line).ok().and_then(field).is_some()
}

impl Excerpt {
    /// Whether the messages reveal another seat's hand, as some games do when a seat leaves.
    fn shows_another_hand(&self) -> bool {
        self.lines[1..].iter().any(|line| has(line, |head| head.hand))
    }
}

impl Recorder<'_> {
    /// Writes the advice for one fault. `place` is its number among the entrant's faults of this
    /// kind, starting at 1.
    pub fn lesson(&self, entrant: usize, example: &Example, place: usize) -> Lesson {
        let kind = example.instance.fault.kind;
        let (mut bot, whereabouts) = self.bot_argument(entrant);
        if let Some(provided) = &self.config.plan.provided {
            bot += &format!(" {}", shell::join(provided.words_for_student()));
        }
        let Some(excerpt) = self.choose(entrant, example) else {
            let advice = match kind {
                Kind::Benched => "The bot was not run in these games. Fix its other faults.".into(),
                _ => format!(
                    "There is no recording of it. Test your bot{whereabouts}:\n  dealer check {bot}"
                ),
            };
            return Lesson { advice, recording: None };
        };
        let number = if place > 1 { format!("-{place}") } else { String::new() };
        let files = FeedbackFiles::of(self.dir, &self.config.plan);
        let file = format!("{}.{kind}{number}.{EXTENSION}", files.stem(self.config.name(entrant)));
        let limits = &self.config.plan.limits;
        let options = match (kind, limits.timeout()) {
            (Kind::Timeout, Some(limit)) => {
                format!(" --timeout {}", duration(limit).replace(' ', ""))
            }
            (Kind::Memory, _) => " --sandbox".to_owned(),
            _ => String::new(),
        };
        let Excerpt { record, fault: SeatFault { seat, round, .. }, lines } = excerpt;
        let mut advice = format!(
            "{file} has what your bot was sent in game {}, up to round {round}. To feed it to your bot, \
             run this{whereabouts}:\n  dealer feed {} {bot}{options}",
            record.number,
            as_argument(&file),
        );
        if matches!(kind, Kind::Illegal | Kind::Malformed) {
            advice += "\nIt shows each reply without judging it, so look at the last one.";
        } else if record.timing(seat).first_id > 2 {
            advice += "\nIf the fault does not recur, look at what it keeps from one game to the next: \
                       its process had played earlier games.";
        }
        Lesson { advice, recording: Some(Recording { file, text: lines.join("\n") + "\n" }) }
    }

    /// Chooses the earliest game with this fault that reveals no other hand. If they all do, it
    /// chooses the earliest.
    fn choose(&self, entrant: usize, example: &Example) -> Option<Excerpt> {
        let mut first = None;
        for excerpt in
            example.earliest.iter().filter_map(|&game| self.excerpt(entrant, example, game))
        {
            if !excerpt.shows_another_hand() {
                return Some(excerpt);
            }
            first.get_or_insert(excerpt);
        }
        first
    }

    fn excerpt(&self, entrant: usize, example: &Example, game: u32) -> Option<Excerpt> {
        let record = self.results.game(game).ok().filter(|it| it.rounds <= MAX_ROUNDS)?;
        let wanted = &example.instance.fault;
        let is_wanted = |it: &&SeatFault| {
            record.seats[it.seat] == entrant
                && it.round > 0
                && (it.fault.kind, &it.fault.cause) == (wanted.kind, &wanted.cause)
        };
        let faults = if example.is_forgiven { &record.forgiven } else { &record.faults };
        let fault = faults.iter().find(is_wanted)?.clone();
        let mut replay = replay(self.config, &record, true).ok()?;
        let mut lines = replay.sent.swap_remove(fault.seat);
        // A seat whose fault was forgiven was sent more after it.
        if let Some(later) = replay.events.iter().find(|event| event.round > fault.round) {
            lines.truncate(later.sent_before[fault.seat]);
        }
        lines.truncate(1 + lines.iter().rposition(|line| has(line, |head| head.id))?);
        let fits = lines.iter().map(String::len).sum::<usize>() <= MAX_BYTES;
        fits.then_some(Excerpt { record, fault, lines })
    }

    /// Returns the BOT argument that the student would type, and a phrase that says in which
    /// folder.
    fn bot_argument(&self, entrant: usize) -> (String, &'static str) {
        let entrant = &self.config.plan.entrants[entrant];
        if !entrant.submitted {
            return (as_argument(&entrant.bot), "");
        }
        let home = RunFolder::home(self.dir, &entrant.name, entrant.revision);
        let entries = fs::read_dir(home).into_iter().flatten().flatten();
        let names: Vec<_> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        // The dealer adds files of its own to the copy.
        let is_own = |name: &&String| !name.starts_with(['.', '_']) && *name != "dealer_sdk.py";
        match names.iter().filter(is_own).collect::<Vec<_>>()[..] {
            [only] if only.contains('.') => (as_argument(only), " beside your bot"),
            _ => (".".to_owned(), " in the folder of your bot"),
        }
    }
}

/// Quotes a word for the shell, with `./` in front if the dealer would take it for an option.
fn as_argument(word: &str) -> String {
    let start = if word.starts_with('-') { "./" } else { "" };
    shell::quote(&format!("{start}{word}")).into_owned()
}
