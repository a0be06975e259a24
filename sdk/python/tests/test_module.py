"""`dealer_bots`. The test runner makes it importable."""

import contextlib
import inspect
import io
import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dealer_bots as dealer
import numpy as np
from dealer_sdk import Accusation, DeductionBot
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

GAMES = ["deduction", "clue", "cluedo", "three-of-a-crime"]
EXAMPLES = Path(__file__).resolve().parents[3] / "example-games"


# It moves by a checksum of all that it is sent, so two games differ as soon as one number does.
def checksum(observation, actions):
    total = sum(round(number * 64) * (place + 1) for place, number in enumerate(observation))
    return actions[(total + len(actions) // 2) % len(actions)]


def legal(seen):
    return np.flatnonzero(seen["action_mask"]).tolist()


def is_running(pid):
    found = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return found.stdout[:1] not in (b"", b"Z")


class Sleuth(DeductionBot):
    def accuse(self, view):
        return Accusation(*(view.rng.choice(cards) for cards in view.unseen))


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        warnings.simplefilter("ignore")

    def bot(self, text):
        (self.dir / "bot.py").write_text(text)
        return str(self.dir / "bot.py")

    def command(self, *words):
        return subprocess.run(["dealer", *words], capture_output=True, text=True, check=True).stdout


class Interfaces(InFolder):
    def test_every_game_passes_the_libraries_own_tests(self):
        referees = sorted(map(str, EXAMPLES.glob("*/referee.py")))
        self.assertGreater(len(referees), 5)
        for game in GAMES + referees:
            rules = {"days": 20} if "orchard" in game else {}
            with self.subTest(game):
                check_env(dealer.make(game, rules=rules), skip_render_check=True)
                api_test(dealer.make_aec(game, rules=rules), 60)
                seed_test(lambda: dealer.make_aec(game, rules=rules), 60)  # noqa: B023

    def test_a_vector_has_the_games_of_a_single_table(self):
        options = {"seats": 3, "against": ["builtin:naive", "builtin:logic"]}
        one, many = dealer.make("clue", **options), dealer.make_vec("clue", 1, **options)
        (alone, _), (seen, _) = one.reset(seed=3), many.reset(seed=3)
        ends = 0
        while ends < 5:
            self.assertTrue(many.observation_space.contains(seen))
            np.testing.assert_array_equal(seen["observation"][0], alone["observation"])
            action = legal(alone)[-1]
            alone, reward, is_over, _, _ = one.step(action)
            seen, rewards, are_over, _, _ = many.step([action])
            self.assertEqual((rewards[0], are_over[0]), (reward, is_over))
            if is_over:
                (alone, _), seen, ends = one.reset(), many.step([-1])[0], ends + 1

    def test_the_mask_follows_strict_clue_and_an_illegal_action_forfeits(self):
        env = dealer.make("clue", rules={"strict": True}, against=["builtin:naive"])
        seen, info = env.reset(seed=1)
        suggested = []
        while len(suggested) < 3:
            action = legal(seen)[-1]
            if info["request"]["type"] == "make_suggestion":
                self.assertNotIn(action, suggested)
                suggested.append(action)
            seen, _, _, _, info = env.step(action)
        with contextlib.redirect_stderr(io.StringIO()) as said:
            self.assertEqual(env.step(10**6)[1:3], (0, True))
        self.assertIn("the learner has a fault", said.getvalue())

    def test_a_forfeit_earns_no_more_than_a_game_under_an_earlier_seed(self):
        dilemma = EXAMPLES / "dilemma"
        env = dealer.make(dilemma / "referee.py", against=dilemma / "strong.py")
        rewards = []
        for seed, action in enumerate([0, 1, 2]):
            env.reset(seed=seed)
            while not (outcome := env.step(action))[2]:
                pass
            rewards.append(outcome[1])
        self.assertLessEqual(rewards[2], min(rewards[:2]))

    def test_mistakes_get_clear_errors(self):
        for words, options in [
            ("did you mean", {"against": ["builtin:logik"]}),
            ("seats", {"seats": 99}),
            ("colour", {"rules": {"colour": 1}}),
            ("as a dict", {"rules": "strict=true"}),
            ("one seat", {"seats": -1}),
            ("max_rounds", {"max_rounds": -1}),
            ("gave None", {"encode": lambda request: None}),
        ]:
            with self.assertRaisesRegex(ValueError, words):
                dealer.make("deduction", **options)
        with self.assertRaisesRegex(ValueError, r"Sleuth cannot play: .* only \[deduction\]"):
            dealer.make("clue", against=Sleuth())
        with self.assertRaisesRegex(TypeError, "no option `opponents`"):
            dealer.make(opponents=[])
        with self.assertRaisesRegex(TypeError, "every seat is yours"):
            dealer.make_aec(against=[])
        with self.assertRaisesRegex(Exception, "call reset"):
            dealer.make_aec().last()
        envs = dealer.make_vec("deduction", 2)
        with ThreadPoolExecutor() as threads, self.assertRaisesRegex(RuntimeError, "thread that"):
            threads.submit(envs.reset).result()
        with self.assertRaisesRegex(ValueError, "one action for each"):
            envs.step([1])
        envs.close()
        with self.assertRaisesRegex(ValueError, "closed"):
            envs.reset()

    def test_a_rule_may_be_a_list(self):
        rules = {"suspects": ["a", "b", "c", "d"], "match_length": 2}
        self.assertEqual(dealer.make("three-of-a-crime", rules=rules).action_space.n, 6)

    def test_encode_replaces_the_observation(self):
        env = dealer.make("deduction", encode=lambda request: [request["round"], 7])
        seen, info = env.reset(seed=1)
        self.assertEqual(seen["observation"].tolist(), [info["request"]["round"], 7])


class Properties(InFolder):
    def test_the_environment_and_the_wire_give_the_same_games(self):
        for game, notebook in itertools.product(GAMES, [False, True]):
            policy = f"from dealer_sdk import run_policy\n{inspect.getsource(checksum)}\nrun_policy(checksum, {notebook})"
            run = self.dir / f"{game}-{notebook}"
            bots = [self.bot(policy), "builtin:naive", "builtin:naive"]
            options = ["--game", game, "--seed", "5", "--max-rounds", "15", "--timeout", "none"]
            self.command("9", *bots, *options, "--out", str(run))
            lines = (run / "games.jsonl").read_text().splitlines()
            records = {record["number"]: record for record in map(json.loads, lines)}
            env = dealer.make(
                game, seats=3, against=bots[1:2], max_rounds=15, notebook=notebook, seed=5
            )
            seen, info = env.reset()
            while info["game"] in records:
                record, requests, is_over = records[info["game"]], set(), False
                self.assertFalse(record.get("faults"))
                while not is_over:
                    requests.add(info["request"]["id"])
                    action = checksum(seen["observation"].tolist(), legal(seen))
                    seen, reward, is_over, _, info = env.step(action)
                own, ranks = record["ranks"][info["seat"]], record["ranks"]
                score = (sum(it > own for it in ranks) + (ranks.count(own) - 1) / 2) / 2
                self.assertEqual((record["seats"][info["seat"]], reward), ("bot", score))
                self.assertEqual(record["times"][info["seat"]][0], len(requests))
                seen, info = env.reset()

    def test_an_observation_depends_on_no_card_that_the_seat_has_not_been_shown(self):
        # With three cards in a hand of seven, many deals give a seat the same hand and messages.
        deck = {"person": ["a", "b"], "weapon": ["c", "d"], "location": ["e", "f", "g"]}
        (self.dir / "deck.toml").write_text("".join(f"{k} = {v}\n" for k, v in deck.items()))
        small = {"deck": str(self.dir / "deck.toml")}
        few = {"cards_per_player": 2, "hidden": 1}
        for game, rules in [("deduction", small), ("clue", small), ("cluedo", few)]:
            run, bot = self.dir / game, self.bot(LISTENER)
            options = [f"--rule={key}={value}" for key, value in rules.items()]
            options += ["--game", game, "--seed", "1", "--max-rounds", "4", "--timeout", "none"]
            self.command(
                "300", bot, *["builtin:random"] * 2, *options, "--jobs", "1", "--out", str(run)
            )
            heard = [line.split() for line in (run / "logs/bot.log").read_text().splitlines()]
            heard = [words for words in heard if words[:1] == ["heard"]]
            by_messages = {messages: numbers for _, messages, numbers in heard}
            self.assertLess(len(by_messages), len(heard) - 100)
            self.assertTrue(all(by_messages[messages] == numbers for _, messages, numbers in heard))


# It logs a hash of all that it has been sent but the arrays, and a hash of those.
LISTENER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    arrays = [message.pop(key, None) for key in ("observation", "actions")]
    own = {key: it for key, it in message.items() if key not in ("id", "seed", "number")}
    story = str(own) if message["type"] in ("hello", "game_start") else story + str(own)
    if "id" in message:
        if arrays[1]:
            print("heard", hash(story), hash(str(arrays)), file=sys.stderr)
        reply = {"action": arrays[1][-1]} if arrays[1] else {"arrays": True, "notebook": True}
        print(json.dumps({"id": message["id"], **reply}), flush=True)
"""


class Playing(InFolder):
    def test_an_object_plays_as_the_same_bot_does_in_a_process(self):
        program = self.bot(f"from dealer_sdk import *\n{inspect.getsource(Sleuth)}\nrun(Sleuth())")
        results = [
            dealer.play([bot, "builtin:logic"], 40, seats=3, seed=2) for bot in (Sleuth(), program)
        ]
        inside, outside = ([row["wins"] for row in result.standings] for result in results)
        self.assertEqual((inside, sum(inside)), (outside, 40))
        self.assertIn("<td>Sleuth</td>", results[0].standings._repr_html_())

    def test_a_bots_exception_reaches_the_caller(self):
        class Broken(Sleuth):
            def accuse(self, view):
                raise KeyError("mine")

        with self.assertRaisesRegex(KeyError, "mine"):
            dealer.play([Broken(), Sleuth()], 5)
        with self.assertRaisesRegex(KeyError, "mine"):
            env = dealer.make("deduction", against=[Broken()])
            env.step(legal(env.reset(seed=1)[0])[0])

    def test_an_object_can_be_the_opponent_at_many_tables(self):
        envs = dealer.make_vec("deduction", 4, against=[Sleuth()])
        seen, _ = envs.reset(seed=1)
        rewards = []
        while len(rewards) < 8:
            seen, reward, is_over, _, _ = envs.step(seen["action_mask"].argmax(1))
            rewards += reward[is_over].tolist()
        # Naming the same three cards every time loses to an opponent that makes no fault.
        self.assertLess(sum(rewards), 2)

    def test_each_game_is_against_the_object_as_it_is_by_then(self):
        played = []

        class Learning(Sleuth):
            version = 0

            def game_start(self, view):
                played.append((self.version, self is me))

        for tables, seats, expected in [(1, 2, {True}), (3, 3, {True, False})]:
            me = Learning()
            envs = dealer.make_vec("deduction", tables, seats=seats, against=[me])
            for me.version in 1, 2:
                played.clear()
                envs.reset()
                for _ in range(2):
                    envs.step([-1] * tables)
                self.assertEqual(set(played), {(me.version, it) for it in expected})

    def test_play_says_what_a_fault_was(self):
        class Wrong(DeductionBot):
            def accuse(self, view):
                return Accusation("a", "b", "c")

        with contextlib.redirect_stderr(io.StringIO()) as said:
            dealer.play([Wrong(), "builtin:naive"], 3)
        self.assertEqual(said.getvalue().count("Wrong has a fault (illegal"), 1)

    def test_ctrl_c_stops_a_run_and_leaves_only_the_callers_own_processes(self):
        pids = self.dir / "pids"
        sleuth = (EXAMPLES.parent / "example-players/python/sleuth.py").read_text()
        note = f"import os\nprint(os.getpid(), file=open({str(pids)!r}, 'a'))\n"
        bot = self.bot(sleuth.replace("\nimport json", f"\n{note}import json", 1))
        dealer.play([bot, "builtin:naive"], 1)
        own = subprocess.Popen(
            [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, start_new_session=True
        )
        pids.unlink()

        # This thread can run only if `play` releases the GIL.
        def interrupt():
            while not pids.exists():
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        with self.assertRaises(KeyboardInterrupt):
            dealer.play([bot, "builtin:naive"], 10**8)
        dealer.make("deduction", against=[bot]).close()
        self.assertFalse(any(map(is_running, pids.read_text().split())))
        own.communicate(b"\n")
        self.assertEqual(own.returncode, 0)
