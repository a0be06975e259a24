//! A bot for a game that has its own referee. `cargo doc -p dealer-sdk --open` says all that `view` knows.

use dealer_sdk::{
    Value,
    any_game::{self, Bot, View},
};

struct MyBot;

impl Bot for MyBot {
    fn choose_move(&mut self, view: &View, request: &Value) -> Value {
        // YOUR IDEAS GO HERE. For now it makes any legal move.
        // Read a field as in request["pile"].as_u64(). --verbose shows the messages, and eprintln!.
        let legal = request["legal"].as_array().expect("no legal moves are listed, so make one up");
        view.rng().pick(legal)
    }
}

fn main() {
    any_game::run(MyBot);
}
