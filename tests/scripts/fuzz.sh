#!/usr/bin/env bash
# Fuzzes each reader of untrusted input: fuzz.sh [SECONDS [TARGET...]]. It needs cargo-fuzz
# (cargo install cargo-fuzz). Once a finding is mended, add its input to tests/fuzz/findings/TARGET/,
# where the tests run it.
set -euo pipefail
cd "$(dirname "$0")/../fuzz"
seconds=${1:-180}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls seeds)
cp ../../Cargo.lock .
# Each copy of a ladder that a target serves leaves a note in the cache.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT
failed=()
for target in "${targets[@]}"; do
  mkdir -p {corpus,artifacts}/"$target"
  # The readers have no unsafe code, so stable Rust without a sanitizer will do.
  FUZZ_TARGET=$target cargo fuzz run --fuzz-dir . --sanitizer none --debug-assertions \
    --codegen-units 16 any "corpus/$target" "seeds/$target" -- -artifact_prefix="artifacts/$target/" \
    -max_total_time="$seconds" -timeout=20 -close_fd_mask=2 -print_final_stats=1 || failed+=("$target")
done
if ((${#failed[@]})); then
  echo "These targets have findings in tests/fuzz/artifacts/: ${failed[*]}" >&2
  exit 1
fi
