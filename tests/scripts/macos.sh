#!/usr/bin/env bash
# Type-checks the dealer for macOS, on Linux. It needs micromamba where rustup cannot add the target.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=aarch64-apple-darwin
# Nothing is linked, so SQLite's C need not be compiled, for which there is no compiler here.
export CARGO_TARGET_DIR=target/cross LIBSQLITE3_SYS_USE_PKG_CONFIG=1
.ci/cross $target cargo check --locked --package dealer --target $target
