"""Bots that wander, so that games last and every kind of fact turns up.

Run as a program, it plays any game and appends each message that it is sent to a file of its own.
"""

from __future__ import annotations

import json
import os
import sys

import support  # noqa: F401

# isort: split
import dealer_sdk as sdk


class Accuser(sdk.DeductionBot):
    def accuse(self, view: sdk.DeductionView) -> sdk.Accusation:
        return sdk.Accusation(*map(view.rng.choice, view.rng.choice([view.deck, view.unseen])))


class Suggester(sdk.ClueBot):
    def suggest(self, view: sdk.ClueView) -> sdk.Suggestion:
        return sdk.Suggestion(*map(view.rng.choice, view.rng.choice([view.deck, view.unseen])))

    def may_accuse(self, view: sdk.ClueView) -> sdk.Accusation | None:
        return view.unrefuted or (self.suggest(view) if view.rng.random() < 0.03 else None)


class Asker(sdk.CluedoBot):
    def make_move(self, view: sdk.CluedoView) -> sdk.Move:
        if view.rng.random() < 0.03:
            return sdk.Guess(self.forced_guess(view))
        cards = view.rng.sample(range(1, view.num_cards + 1), view.rng.randint(1, 4))
        return sdk.Ask(view.rng.choice(view.opponents), cards)


class Guesser(sdk.ThreeOfACrimeBot):
    def guess(self, view: sdk.ThreeOfACrimeView) -> list[str]:
        return view.rng.sample(view.suspects, view.match_length)


if __name__ == "__main__":
    sdk.Bot.wants_notebook = True
    session = sdk.Session(Accuser(), Suggester(), Asker(), Guesser())
    with open(f"{os.getpid()}.jsonl", "w", encoding="utf-8") as record:
        for line in sys.stdin:
            print(line, end="", file=record, flush=True)
            reply = session.receive(json.loads(line))
            if reply is not None:
                os.write(1, json.dumps(reply).encode() + b"\n")
