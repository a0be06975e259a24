//! The site of a ladder: one page, a JSON interface for it, and games played in the background.
//!
//! This library is internal to `dealer`, and changes without notice.

mod accounts;
mod api;
mod cache;
mod http;
mod limits;
mod names;
mod page;
mod routes;
mod server;
mod site;
mod table;

pub use routes::all_routes;
pub use server::{Options, Server};
