//! Everything that a report says in numbers.

use std::collections::BTreeMap;

use super::{Detail, Rating, SequentialTest, Standings, Tally, tiers::sort_by_score};
use crate::{Cell, Record, plan::Plan};

/// How one entrant fared in the games that it shared with another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meetings {
    pub ahead: u32,
    pub level: u32,
    pub behind: u32,
}

impl Meetings {
    pub(super) fn add(&mut self, own_rank: u32, other_rank: u32) {
        self.ahead += u32::from(own_rank < other_rank);
        self.level += u32::from(own_rank == other_rank);
        self.behind += u32::from(own_rank > other_rank);
    }

    pub fn games(&self) -> u32 {
        self.ahead + self.level + self.behind
    }

    /// The share of games in which it ranked ahead, a tie counting half.
    pub fn share(&self) -> Option<f64> {
        let points = f64::from(self.ahead) + f64::from(self.level) / 2.0;
        (self.games() > 0).then(|| points / f64::from(self.games()))
    }
}

/// Which version of a bot is ranked, where bots have versions.
#[derive(Clone, Copy, Debug, Default)]
pub struct VersionStanding {
    pub number: u32,
    /// How many places the bot has risen lately.
    pub change: i64,
}

/// The first index of each list is the entrant.
#[derive(Clone)]
pub struct Summary {
    pub standings: Standings,
    /// Only a tournament has ratings, and not one that is ranked by points.
    pub ratings: Option<Vec<Rating>>,
    /// Only a comparison has a test.
    pub test: Option<SequentialTest>,
    pub by_cell: Vec<Vec<Tally>>,
    /// In a game with sides, this is by side.
    pub by_seat: Vec<Vec<Tally>>,
    pub head_to_head: Vec<Vec<Meetings>>,
    /// By student and staff bot: how many of their games are left out and have a substitute, and in how
    /// many of those the student would have been ahead, a tie counting half.
    pub substitutes: BTreeMap<(usize, usize), (f64, f64)>,
    /// Set where bots get new versions while the games go on, as on a ladder.
    pub versions: Option<Vec<VersionStanding>>,
    /// The entrants have met different opponents, so their scores cannot be compared, and the rank
    /// follows the rating.
    pub has_uneven_opponents: bool,
}

impl Summary {
    /// The summary of a run without a folder, for which only the totals are known.
    pub fn of_totals(standings: Standings) -> Self {
        Self {
            standings,
            ratings: None,
            test: None,
            by_cell: vec![],
            by_seat: vec![],
            head_to_head: vec![],
            substitutes: BTreeMap::new(),
            versions: None,
            has_uneven_opponents: false,
        }
    }

    /// A summary without games, which has room for the results by cell, and at [`Detail::Full`] for
    /// the other details of a run.
    pub(super) fn empty(plan: &Plan, detail: Detail) -> Self {
        let (entrants, cells) = (plan.entrants.len(), plan.cells.len());
        let seats = plan.cells.iter().map(Cell::side_count).max().unwrap_or(0);
        let detailed = if detail == Detail::Full { entrants } else { 0 };
        let mut standings = Standings::new(entrants);
        standings.rivalry.is_proven = plan.has_rivals;
        Self {
            by_cell: vec![vec![Tally::default(); cells]; entrants],
            by_seat: vec![vec![Tally::default(); seats]; detailed],
            head_to_head: vec![vec![Meetings::default(); entrants]; detailed],
            ..Self::of_totals(standings)
        }
    }

    /// Adds the result of one seat to its entrant's tallies, with the game's change in `repeats`.
    pub(super) fn add_result(
        &mut self,
        record: &Record,
        seat: usize,
        repeats: i64,
        is_repeated_deal: bool,
    ) {
        let entrant = record.seats[seat];
        let tallies =
            [&mut self.standings.tallies[entrant], &mut self.by_cell[entrant][record.cell]];
        for tally in
            tallies.into_iter().chain(self.by_seat.get_mut(entrant).map(|it| &mut it[seat]))
        {
            tally.add(record, seat);
            tally.add_repeats(repeats);
            tally.repeated_deals += u64::from(is_repeated_deal);
        }
    }

    pub(super) fn add_meetings(&mut self, record: &Record) {
        for (seat, &entrant) in record.seats.iter().enumerate() {
            for (&other, rank) in
                record.seats.iter().zip(&record.ranks).filter(|(o, _)| **o != entrant)
            {
                self.head_to_head[entrant][other].add(record.ranks[seat], *rank);
            }
        }
    }

    /// Removes an entrant's games, so that it has no result.
    pub(crate) fn withhold(&mut self, entrant: usize) {
        self.standings.tallies[entrant] = Tally::default();
        for details in [&mut self.by_cell, &mut self.by_seat] {
            details.get_mut(entrant).into_iter().for_each(|all| all.fill(Tally::default()));
        }
    }

    /// The entrants, best first: by score and then by rating in a tournament, else by wins. On a ladder,
    /// where opponents differ, the rating comes first. Any that have not played come last.
    pub fn order(&self) -> Vec<usize> {
        let mut order = self.standings.by_wins();
        if let Some(ratings) = &self.ratings {
            sort_by_score(&mut order, &self.standings.tallies, ratings);
            if self.has_uneven_opponents {
                order.sort_by(|&a, &b| ratings[b].value.total_cmp(&ratings[a].value));
                // A staff bot's forfeits are left out of the ratings, so its own may rest on no game.
                let standings = &self.standings;
                order.sort_by_key(|&it| standings.forfeits(it) == standings.tallies[it].games);
            }
        }
        order.sort_by_key(|&entrant| self.standings.tallies[entrant].games == 0);
        order
    }

    /// The rank of each place in [`Self::order`]. Equal entrants share a rank, as in 1, 2, 2, 4.
    pub fn ranks(&self) -> Vec<usize> {
        let merit = |entrant: usize| {
            let tally = self.standings.tallies[entrant];
            let rating = self.ratings.as_ref().map(|all| all[entrant].value);
            (tally.games > 0).then(|| match self.standings.is_ranked_by_points() {
                // The only scores in such a game come from a forfeit.
                true => (tally.points(), None),
                false => (None, Some((rating, tally.wins, tally.score()))),
            })
        };
        let merits: Vec<_> = self.order().into_iter().map(merit).collect();
        let mut ranks = Vec::with_capacity(merits.len());
        for equals in merits.chunk_by(|a, b| a == b) {
            ranks.extend(std::iter::repeat_n(ranks.len() + 1, equals.len()));
        }
        ranks
    }
}
