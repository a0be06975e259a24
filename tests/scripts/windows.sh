#!/usr/bin/env bash
# Cross-builds the Windows wheel and dealer.exe, unoptimised, and runs tests/windows on them under
# Wine. It installs what is missing, except micromamba. Arguments go to `unittest`, as in `-k flood`.
#
# On Windows itself, `windows.sh --native FOLDER` tests the wheel and dealer.exe in FOLDER.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD work=$PWD/target/windows
mkdir -p "$work/bots"

# Builds the C bots: the starter, and one that crashes to order.
build_bots() {
  local starter=dealer/crates/classroom/starters/c
  "$1" -Wall -Werror -o "$work/bots/starter.exe" -I $starter/shared $starter/{shared,deduction}/*.c
  "$1" -o "$work/bots/crasher.exe" tests/windows/crasher.c
}

if [[ ${1-} == --native ]]; then
  build_bots gcc
  DEALER_DIST=$2 DEALER_BOTS=$work/bots exec python -m unittest discover -s tests/windows "${@:3}"
fi

if ! command -v wine >/dev/null || ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
  sudo=$([[ $(id -u) == 0 ]] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    wine wine64 gcc-mingw-w64-x86-64
fi
if ! command -v maturin >/dev/null; then
  [[ -x $work/tools/bin/maturin ]] || {
    python3 -m venv "$work/tools"
    "$work/tools/bin/pip" install --quiet --constraint .ci/requirements.txt maturin
  }
  PATH=$work/tools/bin:$PATH
fi
if [[ ! -f $work/python/python.exe ]]; then
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$work/python" --platform win-64 \
    --channel conda-forge python=3.11
fi

echo "Building for Windows"
target=x86_64-pc-windows-gnu
CARGO_TARGET_DIR=$root/target/cross CARGO_INCREMENTAL=0 PROFILE=dev DIST=$work .ci/release $target
build_bots x86_64-w64-mingw32-gcc

echo "Playing on Linux, to compare"
cargo build --quiet --profile test --workspace --bins --examples
linux=$work/linux dealer=${CARGO_TARGET_DIR:-$root/target}/debug/dealer
rm -rf "$linux"
mkdir "$linux"
(
  cd "$linux"
  export XDG_CACHE_HOME=$work/cache
  "$dealer" new c c-starter
  for game in deduction cluedo three-of-a-crime; do
    "$dealer" new python "$game" --game "$game"
    bots=("./$game" builtin:naive builtin:logic)
    [[ $game != deduction ]] || bots+=(starter=./c-starter)
    "$dealer" 24 "${bots[@]}" --game "$game" --seed same --timeout 30s --out "$game-run"
  done
) >"$work/linux.log" 2>&1 || { cat "$work/linux.log" >&2; exit 1; }

# A plain `wine` or `wineserver` works only on the prefix in WINEPREFIX.
export WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
unset DISPLAY WAYLAND_DISPLAY XDG_CACHE_HOME
trap 'wineserver --kill || true' EXIT
# Debian's Wine has no preloader to reserve the addresses that Windows needs. A heap at a random
# address sometimes covers one of them, and then that process fails to start.
wine() { setarch --addr-no-randomize wine "$@"; }
system=$WINEPREFIX/drive_c/windows/system32
if [[ ! -f $system/bcryptprimitives.dll ]]; then
  wine winecfg -v win10 >"$work/prefix.log" 2>&1
  # Rust's standard library needs this DLL, which Wine 8 lacks.
  [[ -f $system/bcryptprimitives.dll ]] ||
    x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" tests/windows/bcryptprimitives.c -ladvapi32
fi

echo "Testing under Wine"
on_wine() { echo "Z:${1//\//\\}"; }
WINEPATH="$(on_wine "$work/python");$(on_wine "$work/python/Library/bin")" \
  DEALER_DIST=$(on_wine "$work/$target") DEALER_BOTS=$(on_wine "$work/bots") DEALER_LINUX=$(on_wine "$linux") \
  wine "$work/python/python.exe" -m unittest discover -s tests/windows "$@" < <(:) 2>&1 | cat

echo "Opening a run folder from Windows on Linux"
if [[ -d $linux/from-windows ]]; then
  "$dealer" report "$linux/from-windows" --format json >"$work/standings.json"
  cmp "$work/standings.json" "$linux/from-windows.json"
  head -n 2 "$linux/from-windows/games.jsonl" >"$work/games" && mv "$work/games" "$linux/from-windows/games.jsonl"
  XDG_CACHE_HOME=$work/cache "$dealer" trust "$linux/from-windows"
  XDG_CACHE_HOME=$work/cache "$dealer" resume "$linux/from-windows" >/dev/null
  [[ $(wc -l <"$linux/from-windows/games.jsonl") -gt 2 ]]
elif (($# == 0)); then
  echo "the tests left no run folder" >&2
  exit 1
fi
