"""The notebooks, against brute force and on cases worked out by hand."""

import itertools
import random
import unittest
from collections.abc import Iterator

from support import cluedo_start, start

# isort: split
import dealer_sdk as sdk


def notebook(players: int, each: int, hidden: int) -> sdk.Notebook[int, list[int]]:
    return sdk.CluedoView(cluedo_start(players, each, hidden)).notebook


def deals(cards: set[int], sizes: list[int]) -> Iterator[list[set[int]]]:
    if not sizes:
        yield [cards]
        return
    for hand in map(set, itertools.combinations(sorted(cards), sizes[0])):
        yield from ([hand, *rest] for rest in deals(cards - hand, sizes[1:]))


class CardNotebook(unittest.TestCase):
    def test_it_rules_out_only_what_no_deal_allows_and_misses_little(self) -> None:
        rng, impossible, ruled_out = random.Random(1), 0, 0
        holders: list[sdk.Holder] = [1, 2, 3, sdk.SOLUTION]
        cards = range(3, 11)
        all_deals = list(deals(set(cards), [2, 2, 2]))
        for _ in range(150):
            book, fitting, truth = notebook(4, 2, 2), all_deals, rng.choice(all_deals)
            for _ in range(8):
                place, named = rng.randrange(3), set(rng.sample(cards, rng.randint(1, 3)))
                shown = bool(named & truth[place])
                (book.assume_holds_one_of if shown else book.assume_holds_none)(place + 1, named)
                fitting = [deal for deal in fitting if bool(named & deal[place]) == shown]
                for index, holder in enumerate(holders):
                    possible = set().union(*(deal[index] for deal in fitting))
                    self.assertLessEqual(possible, set(book.candidates(holder)))
                    impossible += len(cards) - len(possible)
                    ruled_out += len(cards) - len(book.candidates(holder))
        self.assertGreater(ruled_out, 0.95 * impossible)

    def test_lists_that_share_no_card_fill_a_hand(self) -> None:
        book = notebook(2, 2, 3)
        book.assume_holds_one_of(1, [3, 4])
        self.assertIsNone(book.holder(7))
        book.assume_holds_one_of(1, [5, 6])
        self.assertEqual((book.holder(7), book.holder(1)), (sdk.SOLUTION, 0))
        self.assertEqual(book.candidates(1, among=[7, 6]), [6])
        self.assertIsNone(book.solution())
        book.assume_holds_none(1, [3, 5])
        self.assertEqual(book.solution(), [3, 5, 7])

    def test_two_seats_that_each_hold_one_of_two_cards_keep_both_from_the_solution(self) -> None:
        book = notebook(3, 2, 1)
        book.assume_holds_one_of(1, [3, 4])
        book.assume_holds_one_of(2, [3, 4])
        self.assertEqual(book.candidates(sdk.SOLUTION), [5, 6, 7])

    def test_a_wrong_accusation_is_a_fact(self) -> None:
        book = notebook(2, 2, 2)
        book.assume_not_solution([3, 4])
        self.assertEqual(book.candidates(sdk.SOLUTION), [3, 4, 5, 6])
        book.assume_not_solution([3, 5])
        book.assume_not_solution([3, 6])
        self.assertEqual(book.holder(3), 1)
        book.assume_holds_none(1, [4, 5])
        self.assertEqual(book.solution(), [4, 5])
        book.assume_not_solution([4, 5])
        self.assertIsNotNone(book.contradiction())

    def test_a_hunch_stays_in_its_copy(self) -> None:
        book = notebook(2, 2, 1)
        hunch = book.copy()
        hunch.assume_holds_one_of(1, [1])
        self.assertIsNotNone(hunch.contradiction())
        self.assertEqual((hunch.holder(1), hunch.solution(), hunch.candidates(0)), (None, None, []))
        self.assertIsNone(book.contradiction())

    def test_unknown_seats_hold_nothing_and_unknown_cards_are_refused(self) -> None:
        book = notebook(2, 2, 1)
        self.assertEqual((book.can_be(3, 2), book.can_be(3, -1)), (False, False))
        self.assertRaises(ValueError, book.holder, 99)
        self.assertRaises(ValueError, book.can_be, 99, 0)
        self.assertRaises(ValueError, book.assume_holds_none, 2, [3])


class CrimeNotebook(unittest.TestCase):
    def view(self, suspects: int, length: int, clues: int, seed: int) -> sdk.ThreeOfACrimeView:
        """The solution is the first suspects."""
        names, rng = [f"s{number}" for number in range(suspects)], random.Random(seed)
        view = sdk.ThreeOfACrimeView(start("", base_suspects=names, match_length=length))
        for _ in range(clues):
            card, guess = tuple(rng.sample(names, length)), tuple(rng.sample(names, length))
            view.clues.append(sdk.Clue(card, len(set(card) & set(names[:length]))))
            if set(guess) != set(names[:length]):
                view.previous_guesses.append(guess)
        return view

    def test_it_lists_exactly_the_solutions_that_fit(self) -> None:
        for seed in range(120):
            view = self.view(8, 1 + seed % 4, seed % 5, seed)
            fitting = [
                list(guess)
                for guess in itertools.combinations(view.suspects, view.match_length)
                if all(len(set(guess) & set(card)) == count for card, count in view.clues)
                and not view.was_guessed(guess)
            ]
            self.assertCountEqual(view.notebook.solutions(), fitting)
            self.assertEqual(view.notebook.solution(), fitting[0] if len(fitting) == 1 else None)
            self.assertIn(view.notebook.sample(view.rng), fitting)

    def test_a_search_that_is_cut_short_proves_nothing(self) -> None:
        self.assertIsNone(self.view(32, 16, 5, 1).notebook.solution())
