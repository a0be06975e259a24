//! The TypeScript declarations against which the pages are checked must match the Rust types.

use std::{env, fs};

use dealer_tests::in_checkout;

const UPDATE: &str = "UPDATE_TYPES=1 cargo test --workspace --test site types::";

#[test]
fn the_committed_declarations_are_up_to_date() {
    let path = in_checkout(".ci/rust-types.d.ts");
    let declarations = dealer_web::typescript_declarations();
    let generated = format!("// Generated from the Rust types by `{UPDATE}`.\n\n{declarations}");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "{path} is stale; run `{UPDATE}`");
}
