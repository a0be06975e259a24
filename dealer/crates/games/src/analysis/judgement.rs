//! The verdict on one move, given what its seat had been told.

use std::fmt::Display;

/// A kind of mistake.
#[derive(Debug)]
pub struct Habit {
    /// A stable name for the mistake. Scripts depend on it, so it must not change.
    pub key: &'static str,
    /// True for an error of logic, false for giving information away.
    pub is_logic: bool,
    /// Completes the sentence "In 20% of your games, you …".
    pub phrase: &'static str,
}

/// One mistake.
#[derive(Clone, Debug)]
pub struct Lapse {
    pub habit: &'static Habit,
    /// Completes a sentence that starts with "you". It names no entrant.
    pub detail: String,
}

#[derive(Debug, Default)]
pub struct Judgement {
    /// The move was a turn or a forced guess, and the solution could be proved by then.
    pub was_provable: bool,
    /// The cards that the move names as the solution, if it does.
    pub named: Vec<String>,
    /// Any mistake in the move, other than overlooking a provable solution.
    pub lapse: Option<Lapse>,
}

impl Habit {
    pub(crate) fn lapse(&'static self, detail: String) -> Lapse {
        Lapse { habit: self, detail }
    }
}

pub static IMPOSSIBLE_GUESS: Habit = Habit {
    key: "impossible_guess",
    is_logic: true,
    phrase: "made a final guess that you could have known was wrong",
};

static NEEDLESS_SHOW: Habit = Habit {
    key: "needless_show",
    is_logic: false,
    phrase: "gave a card away needlessly: you could have shown one that the asker had seen",
};

/// Judges a seat that showed `asker` the card `shown` out of `options`. `seen` lists the cards that
/// the asker had already seen, each with its round.
pub fn needless_show<Card: Display + PartialEq>(
    shown: &Card,
    options: &[Card],
    asker: usize,
    seen: impl Iterator<Item = (Card, u32)> + Clone,
) -> Judgement {
    let is_new = seen.clone().all(|(card, _)| card != *shown);
    let lapse = seen.filter(|_| is_new).find(|(card, _)| options.contains(card));
    let lapse = lapse.map(|(card, round)| {
        let detail =
            format!("showed {shown}, though seat {asker} had seen {card} in round {round}");
        NEEDLESS_SHOW.lapse(detail)
    });
    Judgement { lapse, ..Judgement::default() }
}
