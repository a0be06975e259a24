#!/usr/bin/env bash
# Installs the last commit in each of three ways, removes the sources, and uses each result from an
# empty folder. It needs maturin (pip install maturin). The builds are unoptimised, to be quick.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$root/target/install CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
export CARGO_INCREMENTAL=0 XDG_CACHE_HOME=$work/cache
mkdir "$work/sources"
git clone --quiet "$root" "$work/sources/checkout"
git -C "$work/sources/checkout" checkout --quiet -B installed
cd "$work/sources/checkout"

echo "Installing from git"
cargo install --quiet --debug --locked --git "file://$PWD" --root "$work/git" dealer

echo "Installing from the packaged crates"
rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --quiet --workspace --no-verify
patches=()
for crate in dealer dealer-{protocol,sdk,example-players} $(ls dealer/crates/*/Cargo.toml | cut -d/ -f3 | sed s/^/dealer-/); do
  mkdir "../$crate"
  tar -xzf "$CARGO_TARGET_DIR/package/$crate"-[0-9]*.crate -C "../$crate" --strip-components=1 --touch
  [[ $crate == dealer ]] || patches+=(--config "patch.crates-io.$crate.path='$work/sources/$crate'")
done
(cd ../dealer && cargo update --quiet --workspace "${patches[@]}" &&
  cargo install --quiet --debug --locked --path . --root "$work/crates" "${patches[@]}")

echo "Installing from the wheel"
(cd sdk/python && maturin build --quiet --profile dev --out "$work/sources/wheels")
python3 -m venv "$work/wheel"
"$work/wheel/bin/pip" install --quiet --no-index "$work"/sources/wheels/*.whl

cd "$work"
rm -rf sources
unset CARGO_TARGET_DIR CARGO_PROFILE_DEV_OPT_LEVEL CARGO_PROFILE_DEV_DEBUG
sandbox=$([[ $(uname) == Linux ]] || echo --no-sandbox)
for way in git crates wheel; do
  mkdir "$work/use-$way"
  cd "$work/use-$way"
  dealer=$work/$way/bin/dealer
  {
    "$dealer" new python handed-in/ada
    "$dealer" new rust handed-in/bo
    "$dealer" 10 handed-in/ada builtin:naive --timeout 30s
    "$dealer" tournament handed-in --bot builtin:naive --games-per-bot 6 --timeout 30s --out results $sandbox
    rm results/report.html
    "$dealer" report results --format json >standings.json
  } >log 2>&1 || { cat log >&2; exit 1; }
  python3 -c '
import json
run = json.load(open("standings.json"))
assert run["games"] == 6 and not run["excluded"], run
assert not any(row["faults"] for row in run["standings"]), run'
  grep -q '</html>' results/report.html
  echo "The dealer from $way plays, scaffolds, runs a tournament and reports."
done
"$work/wheel/bin/python" -c 'import dealer_sdk'
echo "The wheel provides the Python SDK."
