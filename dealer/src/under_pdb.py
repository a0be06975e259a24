"""Runs a script with a recording for its stdin, while pdb keeps the keyboard."""

import os
import pdb  # noqa: T100
import runpy
import sys
import traceback

keyboard = sys.stdin


def debugger() -> pdb.Pdb:
    return pdb.Pdb(stdin=keyboard, stdout=sys.__stdout__)


def stop_here(*_arguments: object, **_options: object) -> None:
    debugger().set_trace(sys._getframe(1))


sys.breakpointhook = pdb.set_trace = stop_here
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
with open(os.environ["DEALER_INPUT"], encoding="utf-8") as sys.stdin:
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except Exception as error:  # noqa: BLE001
        if type(error).__name__ == "BdbQuit":
            sys.exit(0)
        traceback.print_exc()
        post_mortem = debugger()
        post_mortem.reset()
        post_mortem.interaction(None, error.__traceback__)
        sys.exit(1)
