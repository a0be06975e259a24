"""Turns keywords into the settings that the native module takes."""

from __future__ import annotations

import json
import os
import shutil
import sysconfig
from collections.abc import Mapping
from typing import Any


def settings(
    game: str | os.PathLike[str],
    rules: Mapping[str, Any] | None,
    seed: int | str | None,
    max_rounds: int | None,
) -> dict[str, Any]:
    if not isinstance(rules, (Mapping, type(None))):
        raise ValueError('give the rules as a dict, as in rules={"strict": True}')  # noqa: TRY004
    if max_rounds is not None and not 1 <= max_rounds < 2**31:
        raise ValueError(f"max_rounds must be from 1 to {2**31 - 1}")
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    return {
        "game": os.fspath(game),
        "rules": [(key, _as_option(value)) for key, value in (rules or {}).items()],
        "seed": None if seed is None else str(seed),
        "max_rounds": max_rounds,
        "workdir": os.getcwd(),
        "executable": shutil.which("dealer", path=os.pathsep.join(folders)),
    }


def _as_option(value: Any) -> str:
    """A rule's value as it would be typed after `--rule`."""
    return json.dumps(value) if isinstance(value, (bool, list, tuple, dict)) else str(value)
