"""What the tests of dealer.exe share. They run in a Windows Python: see tests/scripts/windows.sh."""

import _winapi
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIST = Path(os.environ["DEALER_DIST"]).resolve()
BOTS = Path(os.environ["DEALER_BOTS"]).resolve()
# What the same commands gave on Linux, if this is Wine.
LINUX = Path(os.environ["DEALER_LINUX"]) if "DEALER_LINUX" in os.environ else None
DEALER = DIST / "dealer.exe"
SLEUTH = ROOT / "example-players/python/sleuth.py"
PATIENT = ("--timeout", "30s", "--startup-timeout", "60s")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    try:
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
    except OSError:
        return False
    running = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
    _winapi.CloseHandle(handle)
    return running


def games(folder):
    """A run's games in order."""
    lines = (folder / "games.jsonl").read_text(encoding="utf-8").splitlines()
    return sorted(map(json.loads, lines), key=lambda game: game["number"])


class Case(unittest.TestCase):
    """Each test works in a new folder, whose name has a space and a letter beyond ASCII."""

    def setUp(self):
        top = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, top)
        self.dir = top / "Zoë B"
        self.dir.mkdir()
        self.env = {**os.environ, "LOCALAPPDATA": str(top / "cache")}

    def copy(self, source, name=None):
        copy = self.dir / (name or source.name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        return copy

    def start(self, *words, program=DEALER, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [program, *words], cwd=self.dir, env=self.env, encoding="utf-8", **streams, **options
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def dealer(self, *words, status=0, typed="", **options):
        """Runs the dealer, and gives its stdout and stderr."""
        process = self.start(*words, **options)
        out, err = process.communicate(typed, timeout=180)
        self.assertEqual(process.returncode, status, f"{words}\n{out}\n{err}")
        return out, err

    def plays(self, bot, *options):
        """Checks that `bot` plays without a fault, and gives its name."""
        out, err = self.dealer("2", bot, "builtin:naive", "--format", "json", *PATIENT, *options)
        rows = json.loads(out.splitlines()[-1])["standings"]
        self.assertFalse(any(row["faults"] for row in rows), err)
        return next(row["name"] for row in rows if row["name"] != "naive")
