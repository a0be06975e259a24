"""What a bot is told, and what it replies."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from typing import Any

from players import Accuser, Asker
from support import SDK_FOLDER, accusation, cluedo_start, deduction_start

# isort: split
import dealer_sdk as sdk

HELLO = {"type": "hello", "id": 1, "protocol": 1, "game": "deduction"}
TURN = {"type": "make_accusation", "id": 2, "round": 1}


class Diarist(Accuser):
    name, color = "Diarist", "#102030"

    def game_start(self, view: sdk.DeductionView) -> None:
        self.view = view
        self.diary: list[Any] = []

    def show(self, view: sdk.DeductionView, request: sdk.Refutation) -> str:
        self.diary.append(request)
        return request.options[-1]

    def round_end(self, view: sdk.DeductionView, past: sdk.DeductionRound) -> None:
        self.diary.append(past)

    def player_exit(self, view: sdk.DeductionView, left: sdk.PlayerExit) -> None:
        self.diary.append(left)

    def game_end(self, view: sdk.DeductionView, end: sdk.GameEnd[sdk.Accusation]) -> None:
        self.diary.append((end.winners, end.solution.weapon))


class Sessions(unittest.TestCase):
    def setUp(self) -> None:
        self.bot = Diarist()
        self.session = sdk.Session(Asker(), self.bot)
        self.greeting = self.session.receive(HELLO)
        self.session.receive(deduction_start())

    def test_hello_is_answered_by_the_bot_for_that_game(self) -> None:
        profile = {"name": "Diarist", "color": "#102030", "games": ["cluedo", "deduction"]}
        self.assertEqual(self.greeting, {"id": 1, **profile, "auto_reveal": True})

    def test_a_bot_is_asked_to_show_only_when_it_has_a_choice(self) -> None:
        named = accusation("Ann", "Axe", "Barn")
        request = {"type": "check_accusation", "id": 5, "round": 2, "accuser": 1}
        for options, card in [([], None), (["Ann"], "Ann"), (["Ann", "Axe"], "Axe")]:
            reply = self.session.receive({**request, "accusation": named, "options": options})
            self.assertEqual(reply, {"id": 5, "card": card})
        self.assertEqual(self.bot.diary, [(1, ("Ann", "Axe", "Barn"), ("Ann", "Axe"))])

    def test_notices_reach_the_view_and_the_hooks_and_get_no_reply(self) -> None:
        named, view = accusation("Bob", "Bat", "Barn"), self.bot.view
        shown = {"accusation": named, "refuter": 1, "card": "Bob", "correct": False, "new": 1}
        notices: list[dict[str, Any]] = [
            {"type": "refuted", "round": 1, **shown},
            {"type": "from_the_future", "round": "soon"},
            {"type": "player_exit", "round": 2, "seat": 1, "reason": "forfeit"},
            {"type": "game_end", "ranks": [1, 2], "winners": [0], "rounds": 3, "solution": named},
        ]
        self.assertEqual([self.session.receive(notice) for notice in notices], [None] * 4)
        self.assertEqual(self.bot.diary, [view.history[0], (2, 1, "forfeit", ()), ((0,), "Bat")])
        self.assertEqual((view.unseen.person, view.opponents, view.timeout), (("Zoë",), (), 0.5))
        self.assertEqual(
            (view.notebook.holder("Bob"), view.notebook.holder("Zoë")), (1, "solution")
        )

    def test_the_hand_of_a_seat_that_leaves_is_seen(self) -> None:
        self.session.receive(cluedo_start(2, 2, 1))
        left = {"type": "player_exit", "round": 1, "seat": 1, "reason": "guessed", "hand": [3, 5]}
        self.session.receive(left)
        reply = self.session.receive({"type": "forced_guess", "id": 3, "round": 1})
        self.assertEqual(reply, {"id": 3, "guess": [4]})

    def test_usual_slips_are_explained(self) -> None:
        slip: Any = Diarist
        self.assertRaisesRegex(TypeError, r"run\(MyBot\(\)\)", sdk.Session, slip)
        vars(self.bot)["accuse"] = lambda view: None
        self.assertRaisesRegex(TypeError, "accuse.*`return`", self.session.receive, TURN)

    def test_a_wrong_result_is_named_with_its_method(self) -> None:
        async def later(*_arguments: object) -> None:
            pass

        named = accusation("Ann", "Axe", "Barn")
        show = {"type": "check_accusation", "id": 5, "accuser": 1, "accusation": named}
        show["options"] = ["Ann", "Axe"]
        last = {"type": "forced_guess", "id": 3}
        cases: list[tuple[str, Any, Any, str]] = [
            ("accuse", later, TURN, "not a coroutine; remove `async`"),
            ("accuse", lambda _: {"Bob"}, TURN, "not the set {'Bob'}"),
            ("accuse", lambda _: ({"Bob"}, "Bat", "Barn"), TURN, "not .{'Bob'}, 'Bat'"),
            ("accuse", lambda _: None, last, "not None"),
            ("show", lambda *_: None, show, "not None"),
            ("show", lambda _, request: request.options, show, "not .'Ann', 'Axe'"),
        ]
        for method, body, request, text in cases:
            vars(self.bot)[method] = body
            pattern = f"^{method}.. must return .*{text}"
            self.assertRaisesRegex(TypeError, pattern, self.session.receive, request)

    def test_only_methods_that_never_run_are_warned_of(self) -> None:
        class Slips(Accuser):
            def shwo(self) -> None: ...
            def gameStart(self) -> None: ...
            async def game_end(self, view: Any, end: Any) -> None: ...  # type: ignore[override]
            def rounds_end(self) -> None: ...
            def suggested(self) -> Any:
                yield "a hook of Clue alone"

            @property
            def accused(self) -> Any:
                raise AssertionError("a property is not looked at")

            def helper(self) -> None:
                self.rounds_end()

        self.assertEqual(
            (sdk.Session(Slips()).receive(HELLO) or {})["sdk_warnings"],
            [
                "Slips.shwo() is never called; did you mean show()?",
                "Slips.gameStart() is never called; did you mean game_start()?",
                "the body of Slips.game_end() never runs; remove `async`",
            ],
        )
        required = type("Mine", (sdk.DeductionBot,), {"acuse": lambda self, view: None})
        self.assertRaisesRegex(TypeError, "Mine has acuse.., but needs accuse", required)


NOISY = """
import os, random, dealer_sdk as sdk
print("on import")
class Noisy(sdk.DeductionBot):
    def accuse(self, view):
        print("on a turn", random.random())
        os.system("echo from a child")
        breakpoint()
        return "Zoë", "Bat", "Barn"
sdk.run(Noisy())
"""


class Programs(unittest.TestCase):
    messages = "".join(json.dumps(line) + "\n" for line in [HELLO, deduction_start(), TURN])

    def run_noisy(self, text: str, **variables: str) -> "subprocess.CompletedProcess[str]":
        env = {**os.environ, "PYTHONPATH": str(SDK_FOLDER), "PYTHONUNBUFFERED": "1", **variables}
        command = [sys.executable, "-c", NOISY]
        return subprocess.run(
            command, input=text, env=env, capture_output=True, encoding="utf-8", check=False
        )

    def test_stdout_carries_only_replies_and_the_seed_fixes_the_random_module(self) -> None:
        result = self.run_noisy(self.messages)
        replies = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual(replies[1:], [{"id": 2, **accusation("Zoë", "Bat", "Barn")}])
        self.assertRegex(result.stderr, "on import\non a turn .*\nfrom a child\nbreakpoint")
        self.assertEqual(self.run_noisy(self.messages).stderr, result.stderr)

    def test_messages_can_come_from_a_file(self) -> None:
        with tempfile.NamedTemporaryFile("w") as file:
            print(self.messages, file=file, flush=True)
            result = self.run_noisy("", DEALER_INPUT=file.name, PYTHONBREAKPOINT="0")
        self.assertIn('"person":"Zoë"', result.stdout)

    def test_other_input_is_refused_with_advice(self) -> None:
        result = self.run_noisy("hello?\n")
        self.assertEqual(result.returncode, 1)
        self.assertIn("dealer 100", result.stderr)
