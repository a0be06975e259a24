#!/bin/sh
# Fits the master again and tunes its exploiters, in some hours of one core. It starts from the
# committed numbers and overwrites them. The priors, trust and doubt in those files are not fitted.
# The committed numbers had fewer rounds than this at three seats, and fewer steps at more.
# Refitting changes the master's moves, which a release must keep: give the result a new name.
set -eu
cd "$(dirname "$0")/../../.."
cargo build --release -p dealer-example-players --example arena
arena=${CARGO_TARGET_DIR:-target}/release/examples/arena

for game in deduction cluedo; do
  for seats in 2 3 4; do
    "$arena" habits $game $seats 1000
  done
  for seats in 2 3; do
    "$arena" train $game $seats 80 5 0.003 1
    "$arena" harden $game $seats 36
    "$arena" mirror $game $seats 250
    "$arena" search $game $seats 30
  done
  "$arena" train $game 5 16 8 0.004 4
done
for seats in 2 3 4; do
  "$arena" habits clue $seats 1000 naive logic counter bluffer decoy
  "$arena" train clue $seats 30 10 0.001 8
done
"$arena" measure
