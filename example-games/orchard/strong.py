"""Orchard: all pickers walk the same way round, and wait when they come too close."""

from typing import Any

from dealer_sdk import AnyGameBot, AnyGameView, run


class Walker(AnyGameBot):
    def choose_move(self, view: AnyGameView, request: dict[str, Any]) -> int:
        _, here, ahead = request["see"]
        if here["pickers"] > 1:
            # Each seat has its own seed, so those who share a tree soon choose differently.
            return view.rng.choice([0, 1])
        return 0 if ahead["pickers"] else 1


if __name__ == "__main__":
    run(Walker())
