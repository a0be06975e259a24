//! Builds the workspace's executables, which cargo does not do for another package's tests.

use std::{collections::HashMap, process::Command, sync::LazyLock};

use serde_json::Value;

use crate::in_checkout;

static BINARIES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    // `--examples` brings in the dev-dependencies, so with `--workspace` the features are those of
    // `cargo test --workspace`. Without either, the libraries would be built a second time.
    cargo.args(["build", "--workspace", "--bins", "--examples", "--message-format=json"]);
    cargo.args(["--profile", if cfg!(debug_assertions) { "test" } else { "release" }]);
    // Build scripts watch some of these, which cargo sets for a test but not for a build.
    for (key, _) in std::env::vars_os() {
        if key
            .to_str()
            .is_some_and(|k| k.starts_with("CARGO_PKG_") || k.starts_with("CARGO_MANIFEST_"))
        {
            cargo.env_remove(key);
        }
    }
    let output = cargo.current_dir(in_checkout("")).output().expect("cargo runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let executable = |message: Value| {
        let is_shared = |file: &&str| file.ends_with(std::env::consts::DLL_SUFFIX);
        let library =
            || message["filenames"].as_array()?.iter().filter_map(Value::as_str).find(is_shared);
        let path = message["executable"].as_str().or_else(library)?;
        Some((message["target"]["name"].as_str()?.to_owned(), path.to_owned()))
    };
    messages.filter_map(|message| executable(message.ok()?)).collect()
});

/// The path of a binary, an example or a shared library, built with the caller's profile.
pub fn binary(name: &str) -> &'static str {
    BINARIES.get(name).unwrap_or_else(|| panic!("the workspace has no executable `{name}`"))
}
