"""In games that the dealer (DEALER) referees, the notebooks are right and have its chances."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path
from typing import Any

import players
from support import Message

# isort: split
import dealer_sdk as sdk


def play(games: int, seats: int, *options: str) -> list[list[list[Message]]]:
    """By game and seat, the messages that were sent."""
    sent: dict[int, dict[int, list[Message]]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        bots = [f"'{sys.executable}' '{players.__file__}'"] * seats
        command = [os.environ["DEALER"], str(games), *bots, *options]
        command += ["--seed=1", "--jobs=1", "--timeout=60", "--startup-timeout=60", "--format=json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, check=True)
        assert not any(row["faults"] for row in json.loads(result.stdout)["standings"]), result
        for file in Path(folder).glob("*.jsonl"):
            for message in map(json.loads, file.read_text("utf-8").splitlines()[1:]):
                if message["type"] == "game_start":
                    own = sent[message["number"]][message["seat"]] = []
                own.append(message)
    assert len(sent) == games
    return [[game[seat] for seat in range(seats)] for game in sent.values()]


@unittest.skipUnless("DEALER" in os.environ, "set DEALER to the path of the dealer")
class RealGames(unittest.TestCase):
    def follow(self, messages: list[Message], hands: list[list[Any]]) -> bool:
        """Checks every claim after every message. Says whether the solution came to be proven."""
        session = sdk.Session(
            players.Accuser(), players.Suggester(), players.Asker(), players.Guesser()
        )
        solution = messages[-1]["solution"]
        solution = list(solution.values()) if isinstance(solution, dict) else solution
        for message in messages:
            session.receive(message)
            view: Any = session._view
            if "notebook" in message and messages[0]["number"] <= 8:
                self.compare_chances(view, message["notebook"])
            proven = view.notebook.solution()
            self.assertIn(proven and list(proven), [None, solution])
            if isinstance(view, sdk.ThreeOfACrimeView):
                self.assertIn(solution, view.notebook.solutions())
                continue
            for holder, cards in [*enumerate(hands), (sdk.SOLUTION, solution)]:
                self.assertEqual(view.notebook.candidates(holder, among=cards), cards)
        return proven is not None

    def compare_chances(self, view: Any, dealers: Message) -> None:
        is_exact = dealers["exact"] and view.notebook.is_exact()
        delta = 1e-9 if is_exact else 0.15
        for name, row in dealers["cards"].items():
            for holder, chance in [
                (sdk.SOLUTION, row["solution"]),
                *enumerate(row.get("seats", ())),
            ]:
                own = view.notebook.chance(view._card(name), holder)
                self.assertAlmostEqual(own, chance, delta=delta)
        best = dealers["likeliest"]["probability"]
        self.assertAlmostEqual(view.notebook.likeliest()[1], best, delta=delta)
        self.exact_turns += is_exact

    def audit(self, games: int, seats: int, *options: str) -> None:
        proofs = self.exact_turns = 0
        for game in play(games, seats, *options):
            hands = [messages[0].get("hand", []) for messages in game]
            proofs += sum(self.follow(messages, hands) for messages in game[::2])
        self.assertGreater(proofs, games // 4, "it hardly ever proves the solution")
        self.assertGreater(self.exact_turns, 4)

    def test_deduction(self) -> None:
        for seats in (2, 3, 5):
            self.audit(30, seats, "--game=deduction")

    def test_clue(self) -> None:
        self.audit(30, 4, "--game=clue")

    def test_cluedo(self) -> None:
        for seats, each, hidden in [(2, 5, 3), (3, 3, 2), (5, 2, 1)]:
            rules = [f"--rule=cards_per_player={each}", f"--rule=hidden={hidden}"]
            self.audit(30, seats, "--game=cluedo", *rules)

    def test_three_of_a_crime(self) -> None:
        self.audit(30, 2, "--game=three-of-a-crime")
