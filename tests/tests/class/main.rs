//! Running a class: what is handed in, the sandbox, and tournaments.

mod intake;
mod ladder;
mod library;
mod provided;
mod referee;
mod sandbox;
mod sent;
mod tournament;
