//! How each language is built and started, with one module for each language.

pub mod c;
pub mod cmake;
pub mod cpp_hooks;
pub mod go;
pub mod java;
pub mod javascript;
pub mod notebook;
pub mod python;
pub mod rust;
pub mod rust_sdk;
pub mod rust_toolchain;
