//! The sources of the Rust SDK, so that bots build against it with nothing published anywhere.

use std::{fs, io, path::Path};

/// Writes the crates `dealer-sdk` and `dealer-protocol` as two folders of those names in `dir`.
pub fn write_rust(dir: &Path) -> io::Result<()> {
    let crates = [
        (
            "dealer-sdk",
            &dealer_sdk::SOURCES,
            r#"dealer-protocol = { path = "../dealer-protocol" }"#,
        ),
        ("dealer-protocol", &dealer_protocol::SOURCES, r#"arrayvec = "0.7""#),
    ];
    for (name, sources, dependency) in crates {
        let root = dir.join(name);
        fs::create_dir_all(root.join("src"))?;
        sources.extract(root.join("src"))?;
        fs::write(root.join("Cargo.toml"), manifest(name, dependency))?;
    }
    Ok(())
}

fn manifest(name: &str, dependency: &str) -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"[package]
name = "{name}"
version = "{version}"
edition = "2024"

[dependencies]
{dependency}
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"

[lints.rust]
unexpected_cfgs = "allow"
"#
    )
}
