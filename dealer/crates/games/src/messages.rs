//! The parts of the protocol that are the same in every game.

use dealer_protocol::{Seating, VERSION};
use serde::Serialize;

use crate::{Sides, state::add_field};

/// The id of `hello`. A process's other requests count on from it.
pub const HELLO_ID: u32 = 1;

/// The id after `id`, which stays below 2^31 and is never 0.
pub fn next_id(id: u32) -> u32 {
    if id >= i32::MAX as u32 { HELLO_ID + 1 } else { id + 1 }
}

/// The first line that a bot is sent.
pub fn hello(game: &str) -> String {
    let game = serde_json::Value::from(game);
    format!("{{\"type\":\"hello\",\"id\":{HELLO_ID},\"protocol\":{VERSION},\"game\":{game}}}\n")
}

/// The same for a bot whose organiser has forbidden the notebook, so that an SDK can obey that too.
pub fn hello_without_notebook(game: &str) -> String {
    let mut line = hello(game).into_bytes();
    add_field(&mut line, br#","no_notebook":"#, b"true");
    String::from_utf8_lossy(&line).into_owned()
}

/// A message of the type `kind`. `fields` must serialise as an object.
pub fn message(kind: &str, fields: impl Serialize) -> impl Serialize {
    /// Bots and `full_state` rely on `type` being the first field.
    #[derive(Serialize)]
    struct Message<'a, Fields> {
        r#type: &'a str,
        #[serde(flatten)]
        fields: Fields,
    }

    Message { r#type: kind, fields }
}

/// `game_start`, with the game's own `fields` after those that every game has.
pub fn game_start(
    game: &str,
    seating: Seating,
    sides: Sides,
    fields: impl Serialize,
) -> impl Serialize {
    #[derive(Serialize)]
    struct Start<'a, Fields> {
        game: &'a str,
        #[serde(flatten)]
        seating: Seating,
        sides: Sides,
        #[serde(flatten)]
        fields: Fields,
    }

    message("game_start", Start { game, seating, sides, fields })
}
