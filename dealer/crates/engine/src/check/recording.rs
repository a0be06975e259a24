//! One seat's messages, as a file holds them.

use std::{fs::File, io::Write, ops::Range, path::Path, sync::Arc};

use dealer_common::{Result, bad_input};
use dealer_games::{SharedGame, messages::hello, outside::AnyGame};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{bots::Bot, players::codec};

pub struct Recording {
    pub game: SharedGame,
    /// The messages from the first `game_start` on.
    pub(super) messages: Vec<Message>,
}

pub(super) struct Message {
    /// The message, including its newline.
    pub line: String,
    /// For a request, the position of its id in `line`.
    pub id: Option<Range<usize>>,
}

#[derive(Deserialize)]
struct Head<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    game: Option<String>,
}

impl Recording {
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        const SOURCE: &str = "write one with `dealer replay DIR NUMBER --seat N --format json`";
        let (mut game, mut messages) = (None, Vec::new());
        for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|l| !l.1.is_empty()) {
            let wrong = |why: &str| bad_input!("{name}, line {number}: {why}; {SOURCE}");
            let head = serde_json::from_str::<Head>(line).ok().filter(|_| line.starts_with('{'));
            let head = head.ok_or_else(|| wrong("this is not a message from the dealer"))?;
            match (head.kind.as_str(), &game, head.game) {
                ("hello", ..) => continue,
                ("game_start", None, Some(named)) => {
                    // A bot can be fed without the referee.
                    game = Some(dealer_games::find(&named).unwrap_or(Arc::new(AnyGame(named))));
                }
                (_, None, _) => return Err(wrong("a recording begins with `game_start`")),
                _ => {}
            }
            let id = head.id.map(|id| {
                let start = id.get().as_ptr().addr() - line.as_ptr().addr();
                start..start + id.get().len()
            });
            messages.push(Message { line: format!("{line}\n"), id });
        }
        let game = game.ok_or_else(|| bad_input!("{name} holds no messages; {SOURCE}"))?;
        Ok(Self { game, messages })
    }

    /// Everything that `bot` would read on its stdin. For a one-shot player, this is its input for
    /// the last request.
    pub fn input_of(&self, bot: &Bot) -> Result<String> {
        if let Bot::OneShot(_) = bot {
            let last = self.messages.iter().rfind(|message| message.id.is_some());
            let line = &last.ok_or_else(|| bad_input!("the recording has no request"))?.line;
            let document = codec::for_one_shot(&*self.game).encode(line.as_bytes())?;
            return Ok(String::from_utf8_lossy(&document).into_owned());
        }
        Ok(self.messages.iter().fold(hello(self.game.name()), |text, message| text + &message.line))
    }
}

/// Fails if `file` exists. `--save` calls this early, so that no work is wasted.
pub fn require_new(file: &Path) -> Result<()> {
    match file.symlink_metadata() {
        Ok(_) => Err(bad_input!("{} already exists; remove it, or choose another", file.display())),
        Err(_) => Ok(()),
    }
}

pub fn save(file: &Path, messages: &[u8]) -> Result<()> {
    require_new(file)?;
    let written = File::create_new(file).and_then(|mut file| file.write_all(messages));
    written.map_err(|error| bad_input!("cannot write {}: {error}", file.display()))
}
