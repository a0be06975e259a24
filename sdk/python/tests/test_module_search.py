"""The sampled states of the native module, as a bot of dealer_sdk uses them."""

import copy
import json
import random
import unittest

import dealer_bots
import dealer_sdk as sdk
from dealer_bots._native import sample_state

START = {
    "type": "game_start",
    "number": 1,
    "seat": 0,
    "players": 2,
    "max_rounds": 9,
    "timeout_ms": None,
    "seed": 1,
}
CLUEDO = [
    {**START, "game": "cluedo", "num_cards": 6, "hidden": 2, "cards_per_player": 2, "hand": [1, 2]},
    {"type": "make_move", "id": 2, "round": 1, "opponents": [1]},
]


def sample(messages, seed=0):
    return sample_state([json.dumps(message) for message in messages], seed)


def searcher(base, methods, asked):
    """A bot that answers every request with a move that a sampled state lists."""

    class Bot(base):
        def _new_view(self, start):
            self.messages = [start]
            view = super()._new_view(start)
            observe = view._observe
            view._observe = lambda message: (self.messages.append(message), observe(message))
            return view

    def answer(method):
        def choose(self, view, *_request):
            asked.add(method)
            state = sample(self.messages, view.rng.getrandbits(64))
            assert state.seat == view.seat
            moves = state.legal()
            rest = state.copy()
            while not rest.is_over:
                rest.play(view.rng.choice(rest.legal()))
            assert rest.seat is None and rest.legal() == [] and len(rest.scores) == view.players
            assert state.legal() == moves
            if method == "make_move":
                return sdk.Ask(moves[0].seat, range(1, view.num_cards + 1))
            return None if None in moves else view.rng.choice(moves)

        return choose

    return type("Searcher", (Bot,), {method: answer(method) for method in methods})()


class Search(unittest.TestCase):
    def test_a_bot_can_return_a_listed_move_at_every_request(self):
        for game, base, methods in [
            ("deduction", sdk.DeductionBot, {"accuse", "show", "forced_guess"}),
            ("clue", sdk.ClueBot, {"suggest", "may_accuse", "show", "forced_guess"}),
            ("cluedo", sdk.CluedoBot, {"make_move", "show", "forced_guess"}),
            ("three-of-a-crime", sdk.ThreeOfACrimeBot, {"guess"}),
        ]:
            with self.subTest(game):
                asked = set()
                bots = [searcher(base, methods, asked) for _ in range(2)]
                result = dealer_bots.play(bots, games=6, game=game, max_rounds=6, seed="search")
                self.assertEqual([row["faults"] for row in result.standings], [{}, {}])
                self.assertEqual(asked, methods)

    def test_generalized_clue_lists_short_questions_and_takes_any(self):
        state = sample(CLUEDO)
        moves = state.legal()
        self.assertEqual(moves[:6], [sdk.Ask(1, (card,)) for card in range(1, 7)])
        self.assertEqual([type(move) for move in moves[6:]], [sdk.Guess] * 15)
        state.play(sdk.Ask(1, range(1, 7)))
        self.assertEqual((state.seat, state.legal()), (1, state.hands[1]))
        state.play(state.hands[1][0])
        state.play(sdk.Guess(state.solution))
        state.play([1, 2])
        self.assertEqual((state.is_over, state.scores), (True, [0.0, 1.0]))
        with self.assertRaisesRegex(ValueError, "the game is over"):
            state.play([1, 2])

    def test_an_illegal_move_changes_nothing(self):
        state = sample(CLUEDO)
        before = copy.deepcopy(state).legal()
        asks = [sdk.Ask(0, [3]), sdk.Ask(2, [3, 4]), sdk.Ask(1, []), sdk.Ask(1, [7])]
        for move in [*asks, sdk.Guess([3]), sdk.Guess([3, 3]), None, 3, "3", object()]:
            with self.assertRaisesRegex(ValueError, "not a legal move for seat 0"):
                state.play(move)
        self.assertEqual((state.seat, state.legal()), (0, before))

    def test_the_seed_alone_decides_the_deal(self):
        seeds = [random.Random(index).getrandbits(64) for index in range(100)]
        solutions = [tuple(sample(CLUEDO, seed).solution) for seed in seeds]
        self.assertEqual(len(set(solutions)), 6)
        self.assertEqual(solutions, [tuple(sample(CLUEDO, seed).solution) for seed in seeds])

    def test_messages_that_give_no_state_are_refused(self):
        for messages, reason in [
            ([], "must be game_start"),
            (CLUEDO[1:], "must be game_start"),
            (CLUEDO[:1], "while a request is open"),
            ([{**CLUEDO[0], "seat": 5}, CLUEDO[1]], "some deal fits"),
            ([CLUEDO[0], {"type": "make_move"}], "not a message"),
            ([{**START, "game": "nim"}], "only in the built-in games"),
        ]:
            with self.assertRaisesRegex(ValueError, reason):
                sample(messages)
