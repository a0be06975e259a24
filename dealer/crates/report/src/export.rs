//! Games as data: one JSON line for each decision that a bot made.
//!
//! A line has only what its seat was sent and replied, and that seat's result. The `seed` in
//! `game_start` is the bot's own, from which the run's seed cannot be derived.

use std::io::Write;

use dealer_common::{Context, Error, Monitor, Result, bad_input, json::write_line};
use dealer_games::{analysis::SeatTracker, arrays::Arrays};
use dealer_results::{
    GameSink, Record, Results, RunConfig,
    replay::{Event, replay},
    stats::Detail,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};

pub struct Export<'a> {
    /// The only entrant whose decisions are wanted.
    pub entrant: Option<usize>,
    /// Whether to add `observation` and `action`, with a line for each action of a move.
    pub arrays: bool,
    /// The run with the referee that judged a game, if that referee has been replaced since.
    pub earlier_config: &'a dyn Fn(&Record) -> Result<Option<RunConfig>>,
    pub monitor: &'a Monitor,
}

#[derive(Serialize)]
struct Line<'a> {
    game: u32,
    round: u32,
    seat: usize,
    bot: &'a str,
    notices: Vec<&'a RawValue>,
    request: &'a RawValue,
    reply: Reply,
    rank: u32,
    score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    observation: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<usize>,
}

/// Only the move is recorded, so this is the reply in the protocol's usual spelling.
#[derive(Deserialize, Serialize)]
struct Reply {
    id: u32,
    #[serde(flatten, skip_deserializing)]
    fields: Option<Value>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    r#move: Option<Box<RawValue>>,
}

/// Writes the games in the order of their numbers, holding one at a time.
pub fn export(results: &dyn Results, options: &Export, output: &mut dyn Write) -> Result<()> {
    let config = results.config();
    if options.arrays {
        Arrays::new(&*config.game, false)?;
    }
    // The games are listed first, since a sink may be told to forget those that it has been shown.
    let mut wanted = Wanted { entrant: options.entrant, numbers: Vec::new() };
    results.read(Detail::Totals, &mut wanted)?;
    wanted.numbers.sort_unstable();
    for number in wanted.numbers {
        let record = results.game(number)?;
        let earlier = (options.earlier_config)(&record)?;
        write_game(earlier.as_ref().unwrap_or(config), &record, options, output)?;
    }
    output.flush().context(CANNOT_WRITE)
}

const CANNOT_WRITE: &str = "cannot write the games";

struct Wanted {
    entrant: Option<usize>,
    numbers: Vec<u32>,
}

impl GameSink for Wanted {
    fn add(&mut self, record: &Record) {
        if self.entrant.is_none_or(|entrant| record.seats.contains(&entrant)) {
            self.numbers.push(record.number);
        }
    }

    fn clear(&mut self) {
        self.numbers.clear();
    }
}

fn write_game(
    config: &RunConfig,
    record: &Record,
    options: &Export,
    output: &mut dyn Write,
) -> Result<()> {
    let (replay, sides) = (replay(config, record, true)?, config.by_side(record));
    let follower = |(&entrant, sent): (&usize, _)| {
        let is_wanted = options.entrant.is_none_or(|only| only == entrant);
        is_wanted.then(|| Follower::new(config, entrant, sent, options.arrays)).transpose()
    };
    let seats = record.seats.iter().zip(replay.sent.iter().map(Vec::as_slice));
    let mut followers = seats.map(follower).collect::<Result<Vec<_>>>()?;
    let mut write = |line: &Line| {
        let mut text = Vec::new();
        write_line(&mut text, line);
        output.write_all(&text).context(CANNOT_WRITE)?;
        options.monitor.check_cancelled()
    };
    for &Event { round, seat, request, is_decision, ref numbers, .. } in &replay.events {
        let Some((own, place)) = followers[seat].as_mut().zip(request) else { continue };
        let request = own.read_through(place)?;
        let Some(numbers) = numbers.as_ref().filter(|_| is_decision) else { continue };
        let side = config.plan.cells[record.cell].side_of(seat);
        let mut line = Line {
            game: record.number,
            round,
            seat,
            bot: config.name(record.seats[seat]),
            notices: std::mem::take(&mut own.notices),
            request,
            reply: own.reply(request, numbers)?,
            rank: record.ranks[seat],
            score: sides.score(side),
            points: record.points.get(seat).copied(),
            observation: None,
            action: None,
        };
        let Some(arrays) = &mut own.arrays else {
            write(&line)?;
            continue;
        };
        arrays.prepare(None)?;
        let no_action = || {
            let game = record.number;
            bad_input!(
                "in game {game}, round {round}, seat {seat} made a move that no action means"
            )
        };
        let actions = arrays.actions_of(numbers);
        if actions.is_empty() {
            return Err(no_action());
        }
        for action in actions {
            (line.observation, line.action) = (Some(arrays.observation().concat()), Some(action));
            write(&line)?;
            line.notices.clear();
            arrays.choose(action as i64).map_err(|_| no_action())?;
        }
    }
    Ok(())
}

/// Reads the lines of one seat, in step with the game's events.
struct Follower<'a> {
    sent: &'a [String],
    read: usize,
    /// The notices that no line has had yet.
    notices: Vec<&'a RawValue>,
    tracker: Option<Box<dyn SeatTracker>>,
    arrays: Option<Arrays>,
}

impl<'a> Follower<'a> {
    fn new(config: &RunConfig, entrant: usize, sent: &'a [String], arrays: bool) -> Result<Self> {
        let (game, with_notebook) = (&*config.game, config.plan.entrants[entrant].notebook);
        let arrays = arrays.then(|| Arrays::new(game, with_notebook)).transpose()?;
        Ok(Self { sent, read: 0, notices: Vec::new(), tracker: game.analysis().tracker(), arrays })
    }

    /// Takes the notices before the request at `place`, and then takes and returns the request.
    fn read_through(&mut self, place: usize) -> Result<&'a RawValue> {
        loop {
            let line = &self.sent[self.read];
            // As for a bot, a message that is not understood is ignored.
            let _ = self.tracker.as_mut().map(|tracker| tracker.take(line));
            self.arrays.iter_mut().for_each(|arrays| arrays.take_line(line.as_bytes()));
            self.read += 1;
            if self.read > place {
                return parse(line);
            }
            self.notices.push(parse(line)?);
        }
    }

    fn reply(&self, request: &RawValue, numbers: &[u32]) -> Result<Reply> {
        let mut reply: Reply = parse(request.get())?;
        match &self.tracker {
            Some(tracker) => reply.fields = tracker.reply(numbers),
            None => {
                let json: Vec<u8> = numbers.iter().map(|&byte| byte as u8).collect();
                reply.r#move = Some(parse(&String::from_utf8_lossy(&json))?);
            }
        }
        Ok(reply)
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::Game(format!("a message of the game cannot be read: {error}")))
}
