"""Referees the OpenSpiel game that its argument names, such as `leduc_poker` or `go(board_size=9)`."""

from __future__ import annotations

import contextlib
import importlib
import random
from typing import Any

from dealer_referee import BadSettings, Request, Table
from library_games import (
    MAX_ARRAY_SIZE,
    LibraryGame,
    Unplayable,
    check_name,
    first_line,
    import_library,
    is_rule,
    serve,
)

#: The parameters that the dealer sets: from the number of seats, and from a game's seed.
SEAT_PARAMETERS = ("players", "num_players", "numPlayers")
SEED_PARAMETERS = ("rng_seed", "seed")
#: What the exceptions of C++ become.
LIBRARY_ERRORS = (RuntimeError, ValueError, IndexError, OverflowError, TypeError)
#: How far two trial games are compared.
TRIAL_MOVES = 100
#: The dealer takes no larger round limit, and no fewer points.
LARGEST_LIMIT = 2**31 - 1
LOWEST_POINTS = -1e18
#: A shorter tensor is quicker to send as a plain list.
MIN_PACKED_SIZE = 100


class Spiel(LibraryGame):
    def __init__(self, wanted: str) -> None:
        self.library = import_library("pyspiel", "OpenSpiel", "open_spiel")
        self.name = wanted.partition("(")[0]
        self.check_name()
        try:
            self.given = self.library.game_parameters_from_string(wanted)
            self.given.pop("name", None)
            game = self.library.load_game(self.name, self.given)
        except LIBRARY_ERRORS as error:
            example = f"openspiel:{self.name}(KEY=VALUE)"
            raise Unplayable(
                f"it does not load without more parameters, as in {example}: {first_line(error)}"
            ) from None
        self.kind = game.get_type()
        self.is_sampled = self.kind.chance_mode.name == "SAMPLED_STOCHASTIC"
        self.defaults = {**self.kind.parameter_specification, **self.given}
        self.seat_key = next((key for key in SEAT_PARAMETERS if key in self.defaults), None)
        self.seed_keys = [
            key for key in SEED_PARAMETERS if key in self.defaults and self.is_sampled
        ]
        self.seats = (game.num_players(), game.num_players())
        if self.seat_key and self.seat_key not in self.given:
            self.seats = (max(1, self.kind.min_num_players), self.kind.max_num_players)
        self.loaded: tuple[dict[str, Any], Any] = (self.given, game)
        self.check_playable()
        self.summary = self.kind.long_name
        self.actions = all_actions(game)

    def check_name(self) -> None:
        if self.name not in self.library.registered_names():
            # The games that are written in Python are slow to import, and need other packages.
            with contextlib.suppress(ImportError):
                importlib.import_module("open_spiel.python.games")
        check_name(self.name, self.library.registered_names(), "OpenSpiel")

    def check_playable(self) -> None:
        if self.kind.dynamics.name == "MEAN_FIELD":
            raise Unplayable("it is a mean-field game, played by a population and not by seats")
        if getattr(self.kind, "action_structs_only", False):
            raise Unplayable("its actions have no numbers, so the legal ones cannot be listed")
        is_open = self.kind.information.name == "PERFECT_INFORMATION"
        has_view = (
            self.kind.provides_information_state_string or self.kind.provides_observation_string
        )
        if not is_open and not has_view:
            raise Unplayable("it has hidden information, but no text of what one seat knows")
        if self.is_sampled and not self.seed_keys:
            raise Unplayable("it draws its own chance and takes no seed, so it cannot be repeated")
        if self.is_sampled and self.trial_game() != self.trial_game():
            raise Unplayable("it draws its own chance, and does not repeat under one seed")

    def trial_game(self) -> list[str]:
        rng = random.Random(0)
        state = self.load({}, rng).new_initial_state()
        story = [str(state)]
        while len(story) < TRIAL_MOVES and (seats := self.advance(state, rng)):
            self.apply(state, {seat: rng.choice(state.legal_actions(seat)) for seat in seats})
            story.append(str(state))
        return story

    def rules(self) -> dict[str, Any]:
        """The parameters that `--rule` can set. One that is itself a game is part of the name."""
        fixed = [self.seat_key, *self.seed_keys]
        return {
            key: value
            for key, value in self.defaults.items()
            if key not in fixed and is_rule(value)
        }

    def load(self, changed: dict[str, Any], rng: random.Random) -> Any:
        seeds = {key: rng.randrange(1, 2**31) for key in self.seed_keys}
        parameters = {**self.given, **changed, **seeds}
        # A game that draws its own chance keeps the generator between games.
        if self.is_sampled or parameters != self.loaded[0]:
            self.loaded = (parameters, self.library.load_game(self.name, parameters))
        return self.loaded[1]

    def advance(self, state: Any, rng: random.Random) -> list[int]:
        """Draws what chance decides next, and gives the seats that must move."""
        while state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes())
            state.apply_action(rng.choices(outcomes, chances)[0])
        if state.is_terminal():
            return []
        if state.is_simultaneous_node():
            return [seat for seat in range(state.num_players()) if state.legal_actions(seat)]
        return [state.current_player()]

    def apply(self, state: Any, moves: dict[int, int]) -> None:
        if state.is_simultaneous_node():
            idle = self.library.INVALID_ACTION
            state.apply_actions([moves.get(seat, idle) for seat in range(state.num_players())])
        else:
            state.apply_action(moves[state.current_player()])

    def request(self, state: Any, seat: int, observer: Any) -> Request:
        if self.kind.provides_information_state_string:
            view = state.information_state_string(seat)
        elif self.kind.provides_observation_string:
            view = state.observation_string(seat)
        else:
            view = str(state)
        legal = state.legal_actions(seat)
        names = [state.action_to_string(seat, action) for action in legal]
        fields = {"state": view, "names": names}
        if self.kind.provides_observation_string:
            fields["observation"] = state.observation_string(seat)
        if observer:
            observer.set_from(state, seat)
            fields["tensor"] = packed(observer.tensor)
        return Request("act", legal=legal, **fields)

    def observer(self, game: Any) -> Any:
        """What writes a seat's tensor, if the game has one. An information state forgets nothing."""
        observation = importlib.import_module("open_spiel.python.observation")
        if self.actions and self.kind.provides_information_state_tensor:
            observer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
        elif self.actions and self.kind.provides_observation_tensor:
            observer = observation.make_observation(game)
        else:
            return None
        has_tensor = observer is not None and observer.tensor is not None
        return observer if has_tensor and observer.tensor.size <= MAX_ARRAY_SIZE else None

    def play(self, table: Table) -> None:
        # Defaults are left out, since some games work out one parameter from another.
        changed = {key: value for key, value in table.rules.items() if value != self.defaults[key]}
        if self.seat_key:
            changed[self.seat_key] = table.seats
        try:
            game = self.load(changed, table.rng)
            state = game.new_initial_state()
        except LIBRARY_ERRORS as error:
            raise BadSettings(first_line(error)) from None
        if game.num_players() != table.seats:
            raise BadSettings(f"these parameters are for {game.num_players()} seats")
        table.max_rounds = min(max(game.max_game_length(), 1), LARGEST_LIMIT)
        self.announce_actions(table, range(game.num_distinct_actions()))
        observer = self.observer(game)
        try:
            while seats := self.advance(state, table.rng):
                table.show(str(state))
                requests = {seat: self.request(state, seat, observer) for seat in seats}
                for seat, request in requests.items():
                    table.show_to(
                        seat, request.message.get("observation", request.message["state"])
                    )
                self.apply(state, table.ask_together(requests))
            if not state.is_terminal():
                raise RuntimeError("the game is not over, but no seat has a legal action")
            table.show(str(state))
        finally:
            # Also at the round limit, where a game gives what has been won so far.
            table.points = state.returns()
            for seat in table.forfeited:
                table.points[seat] = min(table.points[seat], max(game.min_utility(), LOWEST_POINTS))


def packed(tensor: Any) -> Any:
    """A board as a list would make a move of chess or Go cost three times as much."""
    if tensor.size >= MIN_PACKED_SIZE:
        digits = tensor.clip(0, 1).astype("uint8")
        is_other = digits != tensor
        others = sorted(set(tensor[is_other].tolist()))
        if len(others) <= 8:
            for digit, value in enumerate(others, 2):
                digits[tensor == value] = digit
            return {"values": [0, 1, *others], "digits": (digits + ord("0")).tobytes().decode()}
    return tensor.tolist()


def all_actions(game: Any) -> range | None:
    count = game.num_distinct_actions()
    return range(count) if count <= MAX_ARRAY_SIZE else None


if __name__ == "__main__":
    serve("openspiel", Spiel)
