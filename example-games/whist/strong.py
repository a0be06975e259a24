"""Whist: leads its highest card, takes a trick cheaply, and never takes one from its partner."""

from typing import Any

from dealer_sdk import AnyGameBot, AnyGameView, run


class Partner(AnyGameBot):
    def choose_move(self, view: AnyGameView, request: dict[str, Any]) -> Any:
        trumps, trick = view.start["trumps"], request["trick"]
        cheapest_first = sorted(request["legal"], key=lambda card: (card[0] == trumps, card[1]))
        if not trick:
            return max(cheapest_first, key=lambda card: card[1])

        def strength(card: list[Any]) -> tuple[bool, bool, int]:
            return card[0] == trumps, card[0] == trick[0][1][0], card[1]

        seat, best = max(trick, key=lambda played: strength(played[1]))
        if seat in view.partners:
            view.note("My partner is winning with", best)
            return cheapest_first[0]
        winners = [card for card in cheapest_first if strength(card) > strength(best)]
        return (winners or cheapest_first)[0]


if __name__ == "__main__":
    run(Partner())
