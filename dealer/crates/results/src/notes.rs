//! What bots say that they were thinking, and how much of it is kept.

use serde::{Deserialize, Serialize};

/// The most bytes in one note.
const MAX_NOTE_BYTES: usize = 1 << 10;
/// What a note takes in a record besides its text, roughly. It counts towards each budget.
const OVERHEAD_BYTES: usize = 32;
const GAME_BUDGET: Budget = Budget {
    bytes: 64 << 10,
    last_words: "[dealer] Further notes are not kept, since a seat may have 64 KiB of them in a game.",
};
const RUN_BUDGET: Budget = Budget {
    bytes: 16 << 20,
    last_words: "[dealer] Further notes are not kept, since a bot may have 16 MiB of them in a run.",
};
/// A ladder has no end, so it keeps the notes of only this many of its latest rated games.
pub(crate) const LADDER_GAMES_WITH_NOTES: u32 = 2000;

/// The `note` of one reply. Only the bot's authors and the organiser may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub seat: usize,
    /// Which of the seat's requests in the game it answers, from 0.
    pub request: usize,
    pub text: String,
}

struct Budget {
    bytes: usize,
    /// This replaces the text of the first note that does not fit.
    last_words: &'static str,
}

/// How many bytes of notes have been kept, for one seat in a game or for one entrant in a run.
#[derive(Clone, Copy, Default)]
pub struct NoteBytes(usize);

impl NoteBytes {
    /// Cuts a new note to size, and says whether its seat may still keep it in this game.
    pub fn admit_to_game(&mut self, note: &mut Note) -> bool {
        note.text.truncate(note.text.floor_char_boundary(MAX_NOTE_BYTES));
        self.admit(note, &GAME_BUDGET)
    }

    pub(crate) fn admit_to_run(&mut self, note: &mut Note) -> bool {
        self.admit(note, &RUN_BUDGET)
    }

    fn admit(&mut self, note: &mut Note, budget: &Budget) -> bool {
        if self.0 > budget.bytes {
            return false;
        }
        self.0 += note.text.len() + OVERHEAD_BYTES;
        if self.0 > budget.bytes {
            budget.last_words.clone_into(&mut note.text);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_note_that_is_kept_says_why_no_more_are() {
        type Admit = fn(&mut NoteBytes, &mut Note) -> bool;
        let budgets: [(Admit, _, _); 2] = [
            (NoteBytes::admit_to_game, 64, "64 KiB"),
            (NoteBytes::admit_to_run, 16 << 10, "16 MiB"),
        ];
        for (admit, fitting, size) in budgets {
            let note = Note { seat: 0, request: 0, text: "x".repeat(1024 - OVERHEAD_BYTES) };
            let (mut notes, mut used) = (vec![note; fitting + 5], NoteBytes::default());
            notes.retain_mut(|note| admit(&mut used, note));
            assert_eq!(notes.len(), fitting + 1);
            assert!(notes[fitting - 1].text.starts_with('x') && notes[fitting].text.contains(size));
        }
    }
}
