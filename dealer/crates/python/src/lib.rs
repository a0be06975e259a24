//! `dealer_bots._native`. The package in `sdk/python/dealer_bots` wraps it for users.
//!
//! This library is internal to `dealer`, and changes without notice.

mod play;
mod search;
mod settings;
mod tables;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        play::play,
        search::{State, sample_state},
        settings::DealerError,
        tables::Tables,
    };
}
