//! A bot for the game of `nim_referee`. It leaves a multiple of one more than may be taken.

use dealer_sdk::any_game::{self, Bot, View};
use serde::Deserialize;

#[derive(Deserialize)]
struct Take {
    pile: usize,
    legal: Vec<usize>,
}

struct Counter;

impl Bot<Take, usize> for Counter {
    fn choose_move(&mut self, _view: &View, request: &Take) -> usize {
        (request.pile % (request.legal.len() + 1)).max(1)
    }
}

fn main() {
    any_game::run_typed(Counter);
}
