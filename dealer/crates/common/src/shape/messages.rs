//! [`read`] for the protocol's large types. It is seldom run, and this crate, which is not optimised,
//! compiles it several times faster than `dealer-games` would.

use dealer_protocol::{clue, cluedo, deduction, referee, three_of_a_crime};
use serde_json::Value;

use super::{Located, read};

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Result<Self, Located>;
}

macro_rules! from_value {
    ($($type:ty,)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Result<Self, Located> {
                read(value)
            }
        }
    )*};
}

from_value! {
    clue::Message,
    cluedo::Message,
    deduction::Message,
    three_of_a_crime::GameStart,
    referee::Description,
    referee::Step,
}
