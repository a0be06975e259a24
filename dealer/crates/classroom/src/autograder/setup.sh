#!/usr/bin/env bash
# Gradescope runs this once, with a network, when it builds the autograder.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
languages=(@LANGUAGES@)

missing=()
need() { command -v "$1" >/dev/null || missing+=("$2"); }
for language in "${languages[@]}"; do
  case $language in
    python) need python3 python3 ;;
    c) need cc build-essential; need c++ build-essential; need make build-essential; need cmake cmake ;;
    java) need javac default-jdk-headless ;;
    javascript) need node nodejs ;;
    go) need go golang-go ;;
    rust) need cc build-essential; need cargo rustup ;;
  esac
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
fi

dealer=$source/dealer
chmod +x "$dealer"
(cd "$source" && for program in @PROGRAMS@; do chmod +x "$program"; done)
if ! "$dealer" --version; then
  echo "This dealer does not run here. Choose a newer base image, or pack another build with --dealer." >&2
  exit 1
fi

export XDG_CACHE_HOME=$source/cache
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
if [[ " ${languages[*]} " == *" rust "* ]]; then
  cargo --version || rustup default stable
  # The first build fetches what the SDK depends on.
  "$dealer" new rust "$trial/rust"
  "$dealer" 1 "$trial/rust" builtin:naive --timeout 1m
fi

# This builds and greets the staff bots, so a missing tool shows now.
"$dealer" autograder "$source/course/tournament.toml" --dry-run
"$dealer" doctor || true
