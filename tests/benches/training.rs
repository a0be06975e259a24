//! The training environments beside others, on one core: `cargo bench --bench training`. It needs
//! `pip install gymnasium "pettingzoo[classic]" open_spiel`.

use dealer_tests::{Scratch, in_checkout, python_module};

fn main() {
    let scratch = Scratch::default();
    let Some(mut python) = python_module::program(&scratch, "python3") else { return };
    let status = python.arg(in_checkout("tests/benches/training.py")).status();
    assert!(status.expect("Python starts").success());
}
