//! Stable sorts of indices. They are not generic, since every copy of a sort is slow to compile.

use std::cmp::Ordering;

pub fn sort_indices(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_by(|&one, &other| compare(one, other));
}

pub fn lowest_first(indices: &mut [usize], value: &dyn Fn(usize) -> f64) {
    sort_indices(indices, &|one, other| value(one).total_cmp(&value(other)));
}

pub fn highest_first(indices: &mut [usize], value: &dyn Fn(usize) -> f64) {
    sort_indices(indices, &|one, other| value(other).total_cmp(&value(one)));
}
