#!/usr/bin/env bash
# Gradescope runs this once, with a network, when it builds the autograder.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
languages=(@@LANGUAGES@@)
packages=(@@PACKAGES@@)
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT

# Ubuntu 22.04 has Node 12 and a Rust that is too old for the SDK, so those come from their makers.
offers() { [[ " ${languages[*]} " == *" $1 "* ]]; }
lacks_node() { offers javascript && ! node -e 'process.exit(+(parseInt(process.versions.node) < 18))' 2>/dev/null; }
lacks_rust() { offers rust && ! cargo --version >/dev/null 2>&1; }

missing=()
need() { command -v "$1" >/dev/null || missing+=("$2"); }
for language in "${languages[@]}"; do
  case $language in
    python) need python3 python3 ;;
    c) need cc build-essential; need c++ build-essential; need make build-essential; need cmake cmake ;;
    java) need javac default-jdk-headless ;;
    go) need go golang-go ;;
    rust) need cc build-essential ;;
  esac
done
if lacks_node || lacks_rust; then
  command -v curl >/dev/null || missing+=(curl ca-certificates)
fi
if ((${#packages[@]})); then
  python3 -m pip --version >/dev/null 2>&1 || missing+=(python3-pip)
fi
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
fi

if lacks_node; then
  mkdir -p "$source/node"
  curl -fsSL https://nodejs.org/dist/v22.11.0/node-v22.11.0-linux-x64.tar.gz |
    tar -xz --no-same-owner --strip-components=1 -C "$source/node"
fi
if lacks_rust; then
  export RUSTUP_HOME=$source/rust CARGO_HOME=$source/rust
  curl -fsSL https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
fi
PATH=$source/rust/bin:$source/node/bin:$PATH
if ((${#packages[@]})); then
  # The image serves only this autograder, so its own Python can take the packages.
  PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -- "${packages[@]}"
fi

dealer=$source/dealer
chmod +x "$dealer"
(cd "$source" && for program in @@PROGRAMS@@; do chmod +x "$program"; done)
if ! "$dealer" --version; then
  echo "This dealer does not run here. Choose a newer base image, or pack another build with --dealer." >&2
  exit 1
fi

# Each starter plays a game, so a tool that is too old shows now. The first build in Rust also
# fetches what the SDK depends on.
export XDG_CACHE_HOME=$source/cache
for language in "${languages[@]}"; do
  "$dealer" new "$language" "$trial/$language"
  "$dealer" 1 "$trial/$language" builtin:naive --timeout 1m --startup-timeout 1m
done

# This builds and greets the staff bots, so a missing tool shows now.
(cd "$source/course" && "$dealer" autograder tournament.toml --with . --dry-run @@CONTAINER@@)
"$dealer" doctor || true
