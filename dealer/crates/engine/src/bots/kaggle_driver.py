"""Plays an unchanged Kaggle agent: the file that its argument names, or else main.py beside it."""

import json
import os
import random
import sys
from pathlib import Path
from typing import Any


class Struct(dict[str, Any]):
    """Agents read a field either as `observation["board"]` or as `observation.board`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def load(path: Path) -> Any:
    """Runs the file afresh, with the modules beside it, and gives its last callable."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None)
        if name != "__main__" and isinstance(file, str) and Path(file).parent == path.parent:
            del sys.modules[name]
    names: dict[str, Any] = {}
    exec(compile(path.read_bytes(), path, "exec"), names)  # noqa: S102
    callables = [value for value in names.values() if callable(value)]
    return callables[-1] if callables else sys.exit(f"{path.name} has no function to call.")


def act(agent: Any, start: Struct, request: Struct) -> Any:
    if "configuration" not in start:
        sys.exit("A Kaggle agent plays only Kaggle's games, as in --game kaggle:connectx.")
    observation, configuration = request.observation, start.configuration
    # An agent that plans its time must go by the dealer's clocks.
    if request.get("time_left_ms") is not None:
        configuration.actTimeout = start.get("increment_ms", 0) / 1000
        observation.remainingOverageTime = request.time_left_ms / 1000
    elif start.get("timeout_ms") is not None:
        configuration.actTimeout = start.timeout_ms / 1000
        observation.remainingOverageTime = 0
    arity = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    action = agent(*[observation, configuration][:arity])
    return start.default_action if action is None else action


def main(path: Path) -> None:
    replies = os.fdopen(os.dup(1), "w")
    # From here on, what the agent prints goes to its log.
    os.dup2(2, 1)
    sys.path.append(str(path.parent))
    agent, start = load(path), Struct()
    for line in sys.stdin.buffer:
        message = json.loads(line, object_hook=Struct)
        if message.type == "game_start":
            random.seed(message.seed)
            message.get("configuration", {})["__raw_path__"] = str(path)
            # Kaggle starts an agent anew for each game, and agents count on that.
            agent, start = load(path) if start else agent, message
        elif "id" in message:
            reply = (
                {"games": ["*"]}
                if message.type == "hello"
                else {"move": act(agent, start, message)}
            )
            print(
                json.dumps({"id": message.id, **reply}, default=lambda it: it.tolist()),
                file=replies,
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("main.py")).absolute())
