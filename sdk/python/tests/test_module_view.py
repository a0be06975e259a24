"""`view.sample_state()`, which hands a view's messages to the native module."""

import unittest

import dealer_bots
import dealer_sdk as sdk


class Sampling(unittest.TestCase):
    def test_a_sampled_state_fits_the_notebook_and_lists_legal_moves(self):
        checks = []

        class Sampler(sdk.DeductionBot):
            def accuse(self, view):
                state = view.sample_state()
                checks.append(state.seat == view.seat)
                checks.extend(view.notebook.chance(card) > 0 for card in state.solution)
                return state.solution

            def show(self, view, request):
                legal = view.sample_state().legal()
                checks.append(sorted(legal) == sorted(request.options))
                return legal[0]

        result = dealer_bots.play([Sampler(), "builtin:naive", "builtin:naive"], games=10, seed=1)
        self.assertFalse(any(row["faults"] for row in result.standings))
        self.assertEqual(set(checks), {True})
