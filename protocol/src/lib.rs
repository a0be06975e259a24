//! The messages between `dealer` and its bots: one JSON object a line, one module a game.
//!
//! ```
//! use dealer_protocol::{Reply, deduction::{Accusation, Message}};
//!
//! let message = serde_json::from_str(r#"{"type":"make_accusation","id":2,"round":1}"#)?;
//! let Message::MakeAccusation(request) = message else { unreachable!() };
//!
//! let reply = Reply::new(request.id, Accusation::new("Jung", "Cable", "UC"));
//! assert_eq!(
//!     serde_json::to_string(&reply)?,
//!     r#"{"id":2,"person":"Jung","weapon":"Cable","location":"UC"}"#
//! );
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! Fields and notices may be added, so every message is `#[non_exhaustive]`, unknown fields are
//! ignored, and a message of an unknown type reads as `Message::Unknown`.
#![warn(missing_docs)]

#[macro_use]
mod macros;
mod common;
mod name;
#[cfg(feature = "schemars")]
mod schema;
mod tagged;

pub mod clue;
pub mod cluedo;
pub mod deduction;
pub mod referee;
pub mod three_of_a_crime;

pub use common::{ExitReason, GameEnd, Hello, PlayerExit, Profile, Reply, Reveal, Seating, Turn};
pub use name::{InvalidName, Name};

/// The version of the protocol, as sent in [`Hello`].
pub const VERSION: u32 = 1;

#[cfg(feature = "_sources")]
#[doc(hidden)]
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
