//! The little linear algebra that ratings need.

use std::ops::{Index, IndexMut};

/// A square matrix.
#[derive(Clone)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub fn diagonal(size: usize, value: f64) -> Self {
        let mut matrix = Self { size, cells: vec![0.0; size * size] };
        (0..size).for_each(|index| matrix[(index, index)] = value);
        matrix
    }

    /// The product with a vector.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.cells.chunks(self.size).map(|row| dot(row, vector)).collect()
    }

    /// The matrix must be positive definite, since this is Gauss-Jordan without pivoting.
    pub fn inverse(mut self) -> Self {
        for pivot in 0..self.size {
            let scale = std::mem::replace(&mut self[(pivot, pivot)], 1.0);
            let row: Vec<f64> =
                (0..self.size).map(|column| self[(pivot, column)] / scale).collect();
            for (index, other) in self.cells.chunks_mut(self.size).enumerate() {
                if index == pivot {
                    other.copy_from_slice(&row);
                    continue;
                }
                let factor = std::mem::take(&mut other[pivot]);
                other.iter_mut().zip(&row).for_each(|(cell, above)| *cell -= factor * above);
            }
        }
        self
    }
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}
