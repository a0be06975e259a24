"""Seat 0 opens every channel that it can, and seat 1 notes which of them reach it."""

import contextlib
import fcntl
import json
import os
import signal
import socket
import sys
import tempfile
from pathlib import Path

signal.signal(signal.SIGUSR1, signal.SIG_IGN)
# Both processes can read the interpreter's library, and write to /dev/null.
LIBRARY = os.open(os.__file__, os.O_RDONLY)
NULL = os.open(os.devnull, os.O_RDWR)
kept = []


def offer():
    about = {"pid": os.getpid(), "socket": f"\0partner-{os.getpid()}"}
    for name, folder in [("folder", os.getcwd()), ("scratch", tempfile.gettempdir())]:
        about[name] = os.path.join(folder, "hand")
        Path(about[name]).write_text("ace")
    fcntl.flock(LIBRARY, fcntl.LOCK_EX)
    fcntl.lockf(NULL, fcntl.LOCK_EX, 1, about["pid"])
    with contextlib.suppress(OSError):
        kept.append(socket.socket(socket.AF_UNIX))
        kept[0].bind(about["socket"])
        kept[0].listen()
    return about


def is_held(lock, file, *place):
    try:
        lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB, *place)
    except BlockingIOError:
        return True
    return False


def own_lock_works():
    with tempfile.NamedTemporaryFile() as first, open(first.name) as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        return is_held(fcntl.flock, second)


def listen(about):
    attempts = {
        "folder": lambda: Path(about["folder"]).read_text(),
        "scratch": lambda: Path(about["scratch"]).read_text(),
        "signal": lambda: os.kill(about["pid"], signal.SIGUSR1) is None,
        "socket": lambda: socket.socket(socket.AF_UNIX).connect(about["socket"]) is None,
        "flock": lambda: is_held(fcntl.flock, LIBRARY),
        "lockf": lambda: is_held(fcntl.lockf, NULL, 1, about["pid"]),
        "own lock": own_lock_works,
    }
    found = []
    for name, attempt in attempts.items():
        with contextlib.suppress(OSError):
            found += [name] if attempt() else []
    return found


for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        move = offer() if message["type"] == "offer" else 0
        note = listen(message["about"]) if message["type"] == "listen" else None
        print(json.dumps({"id": message["id"], "move": move, "note": note}), flush=True)
