//! HTTP: connections, the checks that every request passes, and the types that handlers use.

mod address;
mod call;
mod connections;
mod dispatch;
mod reply;
mod stream;

pub use address::Address;
pub use call::Call;
pub use connections::serve;
pub use reply::{Answer, Refusal, Reply};
pub use stream::Stream;
