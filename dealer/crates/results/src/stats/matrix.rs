//! The little linear algebra that ratings need. Most pairs in a large field never meet, so the
//! matrices are sparse.

use rustc_hash::FxHashMap;

/// This is far more steps than conjugate gradients take on the matrices of ratings.
const MAX_STEPS: usize = 2000;

/// A symmetric matrix. Its cost follows the number of cells that have been added to.
pub struct Matrix {
    diagonal: Vec<f64>,
    /// The row, column and value of each cell above the diagonal.
    cells: Vec<(u32, u32, f64)>,
    /// The index in `cells` for a row and a column.
    places: FxHashMap<(u32, u32), u32>,
}

impl Matrix {
    pub fn diagonal(size: usize, value: f64) -> Self {
        Self { diagonal: vec![value; size], cells: Vec::new(), places: FxHashMap::default() }
    }

    /// Makes it a diagonal matrix again.
    pub fn reset(&mut self, value: f64) {
        self.diagonal.fill(value);
        self.cells.iter_mut().for_each(|cell| cell.2 = 0.0);
    }

    /// Adds to one cell. Callers add whole symmetric blocks, so what they add below the diagonal
    /// is already known, and is dropped.
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        if row == column {
            self.diagonal[row] += value;
        } else if row < column {
            let (row, column) = (row as u32, column as u32);
            let place = *self.places.entry((row, column)).or_insert_with(|| {
                self.cells.push((row, column, 0.0));
                self.cells.len() as u32 - 1
            });
            self.cells[place as usize].2 += value;
        }
    }

    pub fn cells_per_row(&self) -> usize {
        1 + 2 * self.cells.len() / self.diagonal.len()
    }

    /// The product with a vector.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = self.diagonal.iter().zip(vector).map(|(a, b)| a * b).collect();
        for &(row, column, value) in &self.cells {
            product[row as usize] += value * vector[column as usize];
            product[column as usize] += value * vector[row as usize];
        }
        product
    }

    /// The vector whose product is `target`, up to a relative error of about `tolerance`. This is
    /// the method of conjugate gradients, so the matrix must be symmetric and positive definite.
    pub fn solve(&self, target: &[f64], tolerance: f64) -> Vec<f64> {
        let scaled = |vector: &[f64]| -> Vec<f64> {
            vector.iter().zip(&self.diagonal).map(|(part, diagonal)| part / diagonal).collect()
        };
        let (mut solution, mut rest) = (vec![0.0; self.diagonal.len()], target.to_vec());
        let mut direction = scaled(&rest);
        let mut error = dot(&rest, &direction);
        let enough = error * tolerance * tolerance;
        for _ in 0..MAX_STEPS {
            if error <= enough {
                break;
            }
            let image = self.times(&direction);
            let length = error / dot(&direction, &image);
            add_multiple(&mut solution, length, &direction);
            add_multiple(&mut rest, -length, &image);
            let mut next = scaled(&rest);
            let next_error = dot(&rest, &next);
            add_multiple(&mut next, next_error / error, &direction);
            (direction, error) = (next, next_error);
        }
        solution
    }
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    for (total, part) in sum.iter_mut().zip(vector) {
        *total += factor * part;
    }
}
