//! The part of scoring a game with points that needs everyone's results: what a forfeit counts as,
//! and how the cells of a grid are combined.

use dealer_common::json::rounded;

use super::{Points, Summary, Tally, left_out::LeftOut};
use crate::Cell;

/// Whom an entrant is measured against.
pub struct Field {
    /// A gauntlet's scores must not depend on classmates.
    pub is_gauntlet: bool,
    /// The entrants whose points say how large each cell's points are.
    pub yardsticks: Vec<usize>,
    /// By cell: what a forfeit counts as, unless the entrant's own games had less. For a cell that has
    /// no figure here, it is the fewest points of any entrant.
    pub lowest_points: Vec<Option<f64>>,
}

impl Summary {
    pub(super) fn settle_points(&mut self, cells: &[Cell], field: &Field, left_out: &LeftOut) {
        if !self.standings.has_points() {
            return;
        }
        let is_shared = self.standings.is_ranked_by_points();
        let by_cell = &field.lowest_points;
        let lowest = by_cell.iter().flatten().copied().reduce(f64::min);
        settle(self.standings.tallies.iter_mut().collect(), lowest, is_shared);
        settle(self.by_seat.iter_mut().flatten().collect(), lowest, is_shared);
        for (index, cell) in cells.iter().enumerate() {
            let rivalry = self.standings.rivalry_by_cell.get(index);
            // Where other cells have winners, the same result for everyone is a draw, as on a small board.
            let may_be_draws = cell.side_count() > 1 && self.has_one_result(index);
            let is_shared = is_shared || rivalry.is_some_and(|it| it.is_absent()) && !may_be_draws;
            settle(self.cell_mut(index), by_cell.get(index).copied().flatten(), is_shared);
            left_out.settle_points(self, index, is_shared);
            if cells.len() == 1 || !is_shared {
                continue;
            }
            if !field.is_gauntlet {
                score_against_field(self.cell_mut(index));
            } else if cell.side_count() == 1 {
                self.cell_mut(index)
                    .into_iter()
                    .for_each(|it| it.score_finished_games(None, false));
            }
        }
        if cells.len() > 1 {
            let sizes = self.sizes_of_points(cells.len(), &field.yardsticks);
            for (tally, by_cell) in self.standings.tallies.iter_mut().zip(&self.by_cell) {
                *tally = by_cell.iter().fold(Tally::default(), Tally::plus);
                tally.combined_points = combine_points(by_cell, &sizes);
            }
        }
    }

    /// Whether all entrants have the same mean points in the games of this cell that were played out.
    fn has_one_result(&self, cell: usize) -> bool {
        let mut means =
            self.by_cell.iter().filter_map(|it| it[cell].points_of_whole_games().mean());
        means.next().is_none_or(|first| means.all(|mean| mean == first))
    }

    fn cell_mut(&mut self, cell: usize) -> Vec<&mut Tally> {
        self.by_cell.iter_mut().map(|tallies| &mut tallies[cell]).collect()
    }

    /// How large each cell's points are, or `None` for a cell without any.
    fn sizes_of_points(&self, cells: usize, yardsticks: &[usize]) -> Vec<Option<f64>> {
        let equal = vec![Some(1.0); cells];
        // A bot cannot be its own yardstick, since doing badly in a cell would shrink that cell.
        if yardsticks.len() < 2 {
            return equal;
        }
        let size = |cell: usize| {
            let each = yardsticks.iter().map(|&it| self.by_cell[it][cell].points_of_whole_games());
            each.fold(Points::default(), Points::plus).magnitude()
        };
        let sizes: Vec<_> = (0..cells).map(size).collect();
        if sizes.iter().any(Option::is_some) { sizes } else { equal }
    }
}

/// Makes a forfeit count as `lowest`, or else as the fewest points that any of these got in a game, so
/// that playing on would have earned at least as much. If the seats share their points, a game that a partner
/// forfeited says nothing of the others.
fn settle(tallies: Vec<&mut Tally>, lowest: Option<f64>, is_shared: bool) {
    let lowest = lowest.or(tallies.iter().filter_map(|it| it.lowest_points()).reduce(f64::min));
    for tally in tallies {
        lowest.into_iter().for_each(|points| tally.lower_forfeits_to(points));
        if is_shared {
            tally.excuse_partners_forfeits();
        }
    }
}

/// Scores a cell in which nobody has an opponent, as if all entrants had sat at one table with their
/// mean points.
fn score_against_field(tallies: Vec<&mut Tally>) {
    let mut means: Vec<f64> = tallies.iter().filter_map(|tally| tally.points()).collect();
    means.sort_by(f64::total_cmp);
    for tally in tallies {
        let Some(own) = tally.points().filter(|_| means.len() > 1) else {
            tally.score_finished_games(None, false);
            continue;
        };
        let below = means.partition_point(|&other| other < own);
        let not_above = means.partition_point(|&other| other <= own);
        let score = (below + not_above - 1) as f64 / (2 * (means.len() - 1)) as f64;
        tally.score_finished_games(Some(score), below > 0 && not_above == means.len());
    }
}

/// The mean of the cells' means and its margin. Each cell's weight is the inverse of its size, so
/// that long games and large prizes count no more than the others.
fn combine_points(by_cell: &[Tally], sizes: &[Option<f64>]) -> Option<(f64, Option<f64>)> {
    let weights = || sizes.iter().flatten().map(|size| 1.0 / size);
    let usual_size = weights().count() as f64 / weights().sum::<f64>();
    let (mut cells, mut sum, mut squared_margins) = (0.0, 0.0, Some(0.0));
    for (tally, size) in by_cell.iter().zip(sizes) {
        let Some((mean, size)) = tally.points().zip(*size) else { continue };
        let factor = usual_size / size;
        (cells, sum) = (cells + 1.0, sum + mean * factor);
        squared_margins = squared_margins
            .zip(tally.points_margin())
            .map(|(so_far, margin)| so_far + (margin * factor).powi(2));
    }
    (cells > 0.0).then(|| (rounded(sum / cells), squared_margins.map(|it| it.sqrt() / cells)))
}
