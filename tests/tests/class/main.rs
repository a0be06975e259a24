//! Running a class: what is handed in, the sandbox, and tournaments.

mod intake;
mod sandbox;
mod tournament;
