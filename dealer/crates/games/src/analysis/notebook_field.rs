//! The `notebook` field, for bots that ask for it in their reply to `hello`.

use serde::{Serialize, Serializer};

use super::{SeatTracker, Sheet};
use crate::Game;

const KEY: &[u8] = br#","notebook":"#;

/// Builds the field from the lines that one seat is sent and nothing else, so it cannot leak a
/// secret to that seat.
pub struct NotebookField(Box<dyn SeatTracker>);

impl NotebookField {
    /// `None` if the game has no notebook.
    pub fn new(game: &dyn Game) -> Option<Self> {
        game.analysis().tracker().map(Self)
    }

    /// Takes a notice. `game_start` begins a new notebook.
    pub fn tell(&mut self, notice: &[u8]) {
        // As for a bot, a notice that is not understood is ignored.
        let _ = str::from_utf8(notice).map(|line| self.0.take(line));
    }

    /// Adds the field to `request`, which is one line, if it asks for a move or guess and has none.
    pub fn attach_to(&mut self, request: &mut Vec<u8>) {
        let is_understood = str::from_utf8(request).is_ok_and(|line| self.0.take(line).is_ok());
        let find = |text: &[u8]| memchr::memmem::find(request, text);
        if !is_understood || !self.0.is_own_turn() || find(br#""notebook":"#).is_some() {
            return;
        }
        // `state` stays the last field.
        let end = find(br#","state":{"#).or_else(|| memchr::memrchr(b'}', request));
        let (Some(end), Some((cards, probability))) = (end, self.0.likeliest()) else { return };
        let (sheet, mut field) = (self.0.sheet(), KEY.to_vec());
        if serde_json::to_writer(&mut field, &NotebookJson::new(&sheet, &cards, probability))
            .is_ok()
        {
            request.splice(end..end, field);
        }
    }
}

/// A notebook in the form that bots are sent and that `dealer solve --format json` prints.
#[derive(Serialize)]
pub struct NotebookJson<'a> {
    exact: bool,
    #[serde(serialize_with = "in_deck_order")]
    cards: &'a Sheet,
    likeliest: Likeliest<'a>,
}

#[derive(Serialize)]
struct Likeliest<'a> {
    cards: &'a [String],
    probability: f64,
}

impl<'a> NotebookJson<'a> {
    pub fn new(sheet: &'a Sheet, likeliest: &'a [String], probability: f64) -> Self {
        let likeliest = Likeliest { cards: likeliest, probability };
        Self { exact: sheet.exact, cards: sheet, likeliest }
    }
}

fn in_deck_order<S: Serializer>(sheet: &&Sheet, output: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Row<'a> {
        solution: f64,
        #[serde(skip_serializing_if = "<[f64]>::is_empty")]
        seats: &'a [f64],
    }

    let rows = sheet.solution.iter().zip(&sheet.seats);
    let rows = rows.map(|(&solution, seats)| Row { solution, seats });
    output.collect_map(sheet.cards.iter().zip(rows))
}
