//! Turns a BOT argument into a player that can be seated.

mod as_submission;
mod context;
mod greeting;
mod handshake;
mod hash;
mod kaggle;
mod naming;
mod participant;
mod prefix;
mod spec;
mod speed_clue;

pub use as_submission::resolve_as_submission;
pub use context::BotContext;
pub use handshake::{Quorum, handshake, handshake_or_postpone};
pub use hash::{builtin_revision, content_hash, has_changed};
pub use naming::{name_of, name_variants, number_repeats};
pub use participant::{Bot, Participant};
pub use participant::{cannot_play, entrants, find_builtin, require_all, split_host_trouble};
pub use prefix::without_prefix;
pub use spec::resolve;
pub use spec::{rebase, resolve_all, split_env, split_name, words_of};
pub use speed_clue::check_tables;
