//! Reads what `dealer solve` is given: one seat's messages, or a one-shot player's document.

use std::fmt;

use dealer_common::{
    files::line_at,
    text::{excerpt, printable},
};
use dealer_games::{
    SharedGame,
    analysis::{BadMessage, SeatTracker, Written},
};
use serde_json::{Map, Value, value::RawValue};

const MAX_MESSAGES: usize = 20_000;
const MAX_WARNINGS: usize = 10;
/// This many bytes around a syntax error are quoted in its message.
const QUOTED: usize = 30;

/// What one seat knows. It has been checked for contradictions.
pub struct Position {
    pub game: SharedGame,
    pub seat: usize,
    pub tracker: Box<dyn SeatTracker>,
    /// Warnings about the first few lines that look like slips.
    pub warnings: Vec<Remark>,
}

/// A problem with one line of a file. Lines are counted from 1.
#[derive(Debug, PartialEq, Eq)]
pub struct Remark {
    pub line: usize,
    pub text: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.text)
    }
}

/// Whether `text` is meant for [`read`], and is not a person's notes.
pub fn is_json(text: &str) -> bool {
    skip_filler(text).chars().next().is_none_or(|first| "{[".contains(first))
}

/// Parses untrusted text. An error names the first line that is invalid or contradictory.
pub fn read(text: &str) -> Result<Position, Remark> {
    let file = File(text);
    let messages = file.messages()?;
    let first = messages.first();
    let first = first.ok_or_else(|| {
        file.remark(
            text,
            "it is empty; give notes that begin with `players:`, or messages from `game_start` on",
        )
    })?;
    let game = game_of(first).map_err(|why| file.remark(first.source, why.0))?;
    let follow = |count: usize| file.follow(&game, &messages[..count]);
    let is_sound = |position: &Position| position.tracker.contradiction().is_none();

    let mut outcome = follow(messages.len());
    if outcome.as_ref().is_ok_and(is_sound) {
        return outcome;
    }
    // Facts only accumulate, so a binary search finds the first bad message.
    let (mut good, mut bad) = (0, messages.len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        match follow(middle) {
            Ok(position) if is_sound(&position) => good = middle,
            unsound => (bad, outcome) = (middle, unsound),
        }
    }
    let why = outcome?.tracker.contradiction().unwrap_or_default();
    Err(file.remark(messages[good].source, format!("the facts contradict each other here: {why}")))
}

fn game_of(start: &Written) -> Result<SharedGame, BadMessage> {
    if start.kind() != "game_start" {
        return Err(BadMessage::not_started());
    }
    let name = start.fields.get("game").and_then(Value::as_str);
    let name = name.ok_or_else(|| BadMessage("`game_start` must name its `game`".to_owned()))?;
    dealer_games::find(&excerpt(name.as_bytes(), 40)).map_err(|error| BadMessage(error.to_string()))
}

#[derive(Clone, Copy)]
struct File<'a>(&'a str);

impl<'a> File<'a> {
    /// Makes a remark about the line on which `part` starts. `part` must be a slice of the file's
    /// text.
    fn remark(self, part: &str, text: impl Into<String>) -> Remark {
        let offset = part.as_ptr().addr().saturating_sub(self.0.as_ptr().addr());
        Remark { line: line_at(self.0.as_bytes(), offset), text: text.into() }
    }

    fn follow(self, game: &SharedGame, messages: &[Written]) -> Result<Position, Remark> {
        let unknown = || self.remark(self.0, format!("{} cannot be solved", game.name()));
        let (mut tracker, mut warnings) =
            (game.analysis().tracker().ok_or_else(unknown)?, Vec::new());
        for (place, message) in messages.iter().enumerate() {
            let remark = |text: String| self.remark(message.source, text);
            if place > 0 && message.kind() == "game_start" {
                return Err(remark("a second game starts here; give one game at a time".into()));
            }
            let warning = tracker.take_written(message).map_err(|why| remark(why.0))?;
            warnings.extend(warning.filter(|_| warnings.len() < MAX_WARNINGS).map(remark));
        }
        let seat = messages.first().and_then(|start| start.fields.get("seat")?.as_u64());
        Ok(Position { game: game.clone(), seat: seat.unwrap_or(0) as usize, tracker, warnings })
    }

    /// Parses the messages, which may be a sequence of JSON values in any layout, or one JSON
    /// array.
    fn messages(self) -> Result<Vec<Written<'a>>, Remark> {
        let (mut messages, mut values) = (Vec::new(), self.values());
        while let Some(value) = values.next().transpose()? {
            let items = serde_json::from_str::<Vec<&RawValue>>(value);
            let items = items.map_or(vec![value], |all| all.iter().map(|&one| one.get()).collect());
            for item in items {
                self.unpack(item, &mut messages)?;
                if messages.len() > MAX_MESSAGES {
                    return Err(
                        self.remark(item, format!("there are over {MAX_MESSAGES} messages"))
                    );
                }
            }
        }
        Ok(messages)
    }

    fn values(self) -> impl Iterator<Item = Result<&'a str, Remark>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            rest = skip_filler(rest);
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
            let value = stream.next()?.map(RawValue::get).map_err(|e| self.not_json(rest, &e));
            rest = &rest[stream.byte_offset()..];
            Some(value)
        })
    }

    fn not_json(self, value: &str, error: &serde_json::Error) -> Remark {
        // The parser notices an unfinished message only on the next line, so blame the first line.
        let is_one_a_line = value.starts_with('{')
            && value.lines().nth(1).is_none_or(|next| next.is_empty() || next.starts_with('{'));
        let further = if is_one_a_line { 0 } else { error.line().saturating_sub(1) };
        let line = value.lines().take(further + 1).last().unwrap_or(value);
        let why = match () {
            _ if line.contains(['“', '”']) => {
                "use straight quotes (\"), not curly ones".to_owned()
            }
            _ if line.contains("{'") => "use double quotes, as `json.dumps` does".to_owned(),
            _ if error.is_eof() || error.line() > further + 1 => "it is cut short".to_owned(),
            _ => {
                let place = error.column().saturating_sub(QUOTED / 2);
                let near = &line[line.floor_char_boundary(place)..];
                let near = printable(&near[..near.floor_char_boundary(QUOTED)]);
                format!("it goes wrong near `{}`", near.trim())
            }
        };
        self.remark(line, format!("this is not JSON: {why}"))
    }

    /// Adds the messages that `source` stands for, except those that carry no facts.
    fn unpack(self, source: &'a str, messages: &mut Vec<Written<'a>>) -> Result<(), Remark> {
        let not_a_message = || self.remark(source, "a message is a JSON object with a `type`");
        let object = |value: Value| match value {
            Value::Object(fields) => Ok(Written { source, fields }),
            _ => Err(not_a_message()),
        };
        let fields: Map<_, _> = serde_json::from_str(source).map_err(|_| not_a_message())?;
        let mut message = Written { source, fields };
        // A request's `state` holds the start of the game and its history so far.
        if let Some(state) = message.fields.remove("state").filter(|_| messages.is_empty()) {
            let mut start = object(state)?;
            let history = start.fields.remove("history");
            start.fields.insert("type".to_owned(), "game_start".into());
            messages.push(start);
            if let Some(Value::Array(notices)) = history {
                messages.extend(notices.into_iter().map(object).collect::<Result<Vec<_>, _>>()?);
            }
        }
        let is_document = messages.is_empty() && message.kind() != "game_start";
        let unpacked = is_document
            .then(|| dealer_games::all().iter().find_map(|game| game.analysis().unpack(source)));
        match (unpacked.flatten(), message.kind()) {
            (Some(unpacked), _) => messages.extend(unpacked),
            (_, "hello" | "game_end") => {}
            // Skip a bot's reply, which appears in a log of both directions.
            (_, "") if message.fields.contains_key("id") => {}
            (_, "") => return Err(not_a_message()),
            _ => messages.push(message),
        }
        Ok(())
    }
}

/// Skips what people and editors put between messages: blanks, commas, comments and code fences.
fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == ',');
        if !["#", "//", "```"].iter().any(|mark| text.starts_with(mark)) {
            return text;
        }
        text = &text[text.find('\n').unwrap_or(text.len())..];
    }
}
