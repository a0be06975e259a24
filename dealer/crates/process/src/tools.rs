//! The compilers and runtimes that the host is expected to provide.

use crate::script::{install_hint, on_path, versionless};

/// If one of these is missing, the host is at fault. If any other program is missing, the
/// submission is.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "python3", "pypy3", "node", "deno", "bun", "java", "javac", "jar", "kotlinc", "ruby", "perl",
    "lua", "luajit", "php", "bash", "sh", "make", "cmake", "cc", "c++", "gcc", "g++", "clang",
    "clang++", "as", "ld", "cargo", "rustc", "go", "ghc", "dotnet",
];

/// What to tell the user, if `program` is such a tool and is not installed.
pub fn missing(program: &str) -> Option<String> {
    let name = if versionless(program) == "python" { "python3" } else { program };
    (TOOLS.contains(&name) && on_path(name).is_none()).then(|| {
        let hint = Some(install_hint(name)).filter(|hint| !hint.is_empty());
        format!(
            "`{name}` is not installed on this host{}",
            hint.unwrap_or("; install it, or add it to PATH")
        )
    })
}
