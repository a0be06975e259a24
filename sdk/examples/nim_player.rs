//! A bot for the game of `nim_referee`. It leaves a multiple of one more than may be taken.

use dealer_sdk::{
    Value,
    any_game::{self, Bot, View},
};

struct Counter;

impl Bot for Counter {
    fn choose_move(&mut self, _view: &View, request: &Value) -> Value {
        let most = request["legal"].as_array().map_or(1, Vec::len) as u64;
        (request["pile"].as_u64().unwrap_or(1) % (most + 1)).max(1).into()
    }
}

fn main() {
    any_game::run(Counter);
}
