//! How each language is built and started: one file a language.

pub mod c;
pub mod java;
pub mod javascript;
pub mod python;
pub mod rust;
pub mod rust_sdk;
pub mod rust_toolchain;
