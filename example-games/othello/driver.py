"""Plays Othello with the function in a student's player.py."""

from typing import Any

import player
from dealer_sdk import AnyGameBot, AnyGameView, run
from referee import Othello


class Driver(AnyGameBot):
    def choose_move(self, view: AnyGameView, request: dict[str, Any]) -> int:
        seconds = float("inf") if view.time_left is None else view.time_left
        return player.choose_move(Othello.from_request(request), seconds)


run(Driver())
