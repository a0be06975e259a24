//! The little linear algebra that ratings need. Most pairs in a large field never meet, so the
//! matrices are sparse.

/// Far more steps than conjugate gradients take on the matrices of ratings.
const MAX_STEPS: usize = 2000;

/// A square matrix. Its cost follows the number of cells that have been added to.
pub struct Matrix {
    size: usize,
    /// For each cell, one more than its place in `cells`, or 0. The pages that stay 0 are free.
    places: Vec<u32>,
    /// Row, column and value. The diagonal comes first.
    cells: Vec<(u32, u32, f64)>,
}

impl Matrix {
    pub fn diagonal(size: usize, value: f64) -> Self {
        let mut matrix = Self { size, places: vec![0; size * size], cells: Vec::new() };
        (0..size).for_each(|index| matrix.add(index, index, value));
        matrix
    }

    /// One that is never added to. `cells` start with the whole diagonal, in order.
    pub fn fixed(size: usize, cells: Vec<(u32, u32, f64)>) -> Self {
        Self { size, places: Vec::new(), cells }
    }

    /// Makes it a diagonal matrix again.
    pub fn reset(&mut self, value: f64) {
        for cell in &mut self.cells {
            cell.2 = if cell.0 == cell.1 { value } else { 0.0 };
        }
    }

    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        let place = &mut self.places[row * self.size + column];
        if *place == 0 {
            self.cells.push((row as u32, column as u32, 0.0));
            *place = self.cells.len() as u32;
        }
        self.cells[*place as usize - 1].2 += value;
    }

    pub fn cells_per_row(&self) -> usize {
        self.cells.len() / self.size
    }

    /// The product with a vector.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.size];
        let sums = &mut product[..];
        for &(row, column, value) in &self.cells {
            sums[row as usize] += value * vector[column as usize];
        }
        product
    }

    /// The vector whose product is `target`, up to a relative error of about `tolerance`. This is
    /// the method of conjugate gradients, so the matrix must be symmetric and positive definite.
    pub fn solve(&self, target: &[f64], tolerance: f64) -> Vec<f64> {
        let scaled = |vector: &[f64]| -> Vec<f64> {
            vector.iter().zip(&self.cells).map(|(part, diagonal)| part / diagonal.2).collect()
        };
        let (mut solution, mut rest) = (vec![0.0; self.size], target.to_vec());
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
