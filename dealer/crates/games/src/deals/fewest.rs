//! Finds the smallest set of lines that contradict each other.
//!
//! For every deal, such a set must include a line that is false of that deal. The search therefore
//! keeps, for some deals, the list of lines that each makes false, and looks for a smaller set that
//! has a line from every list. If a deal fits that set after all, its list is added and the search
//! goes on.

use std::fmt;

use dealer_common::text::series;
use dealer_sdk::Deal;

use super::facts::{Fact, Layout, Note, Notebook};

/// The limit on the search, in lines that are looked at. It is a few seconds' work.
const BUDGET: usize = 2_000_000_000;
/// What it costs to look for a deal, for each line and each card.
const DEAL_COST: usize = 400;

/// Lines that prove something, or contradict each other. None of them can be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    /// In ascending order.
    pub numbers: Vec<usize>,
    /// This is false if the search was cut short, in which case fewer lines might be enough.
    pub are_fewest: bool,
}

/// Writes "line 3", or "lines 3, 5 and 8".
impl fmt::Display for Lines {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let numbers = self.numbers.iter().map(usize::to_string).collect();
        let plural = if self.numbers.len() == 1 { "" } else { "s" };
        write!(formatter, "line{plural} {}", series(numbers, "and"))
    }
}

/// Finds the fewest `notes` that contradict `assumed`. All of them together must contradict it.
pub fn fewest(layout: &Layout, notes: &[Note], assumed: &[Fact]) -> Lines {
    let mut search = Search { layout, notes, assumed, lists: Vec::new(), work: 0 };
    let mut best = search.irreducible((0..notes.len()).collect());
    while let Some(room) = best.len().checked_sub(1) {
        let mut choices = vec![Choice::Open; notes.len()];
        match search.extend(&mut choices, room) {
            Some(smaller) => best = search.irreducible(smaller),
            None => break,
        }
    }
    let numbers = best.iter().map(|&note| notes[note].line).collect();
    Lines { numbers, are_fewest: search.work <= BUDGET }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Open,
    Taken,
    /// Every choice with this note has been tried.
    Barred,
}

struct Search<'a> {
    layout: &'a Layout,
    notes: &'a [Note],
    assumed: &'a [Fact],
    /// For each of some deals, the notes that are false of it. Shortest first.
    lists: Vec<Vec<usize>>,
    work: usize,
}

impl Search<'_> {
    fn notebook(&mut self, chosen: &[usize]) -> Notebook {
        self.work += DEAL_COST * (chosen.len() + self.layout.cards());
        let facts = chosen.iter().flat_map(|&note| &self.notes[note].facts);
        self.layout.notebook(&facts.chain(self.assumed).collect::<Vec<_>>())
    }

    fn is_impossible(&mut self, chosen: &[usize]) -> bool {
        let notebook = self.notebook(chosen);
        if notebook.some_deal().is_some() {
            return false;
        }
        // The notebook may have given up, which proves nothing.
        let is_proven = notebook.contradiction().is_some();
        self.work += if is_proven { 0 } else { BUDGET };
        is_proven
    }

    /// Removes every note that is not needed for the contradiction, trying many at a time at first.
    fn irreducible(&mut self, mut chosen: Vec<usize>) -> Vec<usize> {
        let mut stride = chosen.len();
        while stride > 0 {
            let mut end = chosen.len();
            while end > 0 {
                let start = end.saturating_sub(stride);
                let without = [&chosen[..start], &chosen[end..]].concat();
                if self.is_impossible(&without) {
                    chosen = without;
                }
                end = start;
            }
            stride /= 2;
        }
        chosen
    }

    /// Takes up to `room` more notes, so that no deal fits those taken.
    fn extend(&mut self, choices: &mut [Choice], room: usize) -> Option<Vec<usize>> {
        let options = loop {
            if self.work > BUDGET {
                return None;
            }
            match self.tightest(choices) {
                Some((_, needed)) if needed > room => return None,
                Some((options, _)) => break options,
                None => {}
            }
            let taken: Vec<_> =
                (0..choices.len()).filter(|&i| choices[i] == Choice::Taken).collect();
            let Some(deal) = self.notebook(&taken).some_deal() else {
                return self.is_impossible(&taken).then_some(taken);
            };
            let list = self.fewest_false(deal);
            self.lists.insert(self.lists.partition_point(|it| it.len() <= list.len()), list);
        };
        for &note in &options {
            choices[note] = Choice::Taken;
            if let Some(found) = self.extend(choices, room - 1) {
                return Some(found);
            }
            choices[note] = Choice::Barred;
        }
        options.iter().for_each(|&note| choices[note] = Choice::Open);
        None
    }

    /// Looks at the lists from which no note has been taken. Returns the open notes of the list
    /// that has fewest, and a lower bound on how many more notes must be taken. Returns `None` if
    /// there is no such list.
    fn tightest(&mut self, choices: &[Choice]) -> Option<(Vec<usize>, usize)> {
        let (mut tightest, mut needed) = (None, 0);
        let mut is_counted = vec![false; choices.len()];
        for list in &self.lists {
            self.work += list.len();
            if list.iter().any(|&note| choices[note] == Choice::Taken) {
                continue;
            }
            let open = || list.iter().copied().filter(|&note| choices[note] == Choice::Open);
            // Lists that share no note need one each.
            if !open().any(|note| is_counted[note]) {
                open().for_each(|note| is_counted[note] = true);
                needed += 1;
            }
            if tightest.as_ref().is_none_or(|best: &Vec<usize>| open().count() < best.len()) {
                tightest = Some(open().collect());
            }
        }
        Some((tightest?, needed))
    }

    /// Changes `deal` to fit further notes for as long as it can, and gives those that stay false.
    fn fewest_false(&mut self, mut deal: Deal<usize, Vec<usize>>) -> Vec<usize> {
        let notes = self.notes;
        let fits = |note: usize, deal: &_| notes[note].facts.iter().all(|it| it.is_true_of(deal));
        let mut untrue = Vec::new();
        for note in 0..notes.len() {
            if !fits(note, &deal) {
                let wanted = (0..notes.len()).filter(|&other| other == note || fits(other, &deal));
                match self.notebook(&wanted.collect::<Vec<_>>()).some_deal() {
                    Some(better) => deal = better,
                    None => untrue.push(note),
                }
            }
        }
        untrue
    }
}
