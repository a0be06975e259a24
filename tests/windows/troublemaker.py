"""Answers `hello`, and then makes trouble: `troublemaker.py QUIRK`. Every sleep is bounded."""

import json
import os
import subprocess
import sys
import time

QUIRK = sys.argv[1]
LONG = 60


def start_family():
    """Starts a child, and an orphan without a console. The file `pids` names them and the bot."""
    sleep = [sys.executable, "-c", f"import time; time.sleep({LONG})"]
    leave = (
        "import subprocess as s; "
        f"print(s.Popen({sleep!r}, creationflags=s.DETACHED_PROCESS, stdout=s.DEVNULL).pid)"
    )
    orphan = int(subprocess.check_output([sys.executable, "-c", leave], stdin=subprocess.DEVNULL))
    child = subprocess.Popen(sleep, stdin=subprocess.DEVNULL, stdout=sys.stdout)
    with open("pids.part", "w") as file:
        print(os.getpid(), child.pid, orphan, file=file)
    os.replace("pids.part", "pids")


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"id": message["id"]}))
    elif "id" in message:
        if QUIRK == "hog":
            kept = [b"x" * (8 << 20) for _ in range(32)]
        elif QUIRK == "speaks":
            sys.exit(f"Zoë → 数 in {sys.stdin.encoding}")
        else:
            start_family()
        if QUIRK == "exits_behind_child":
            os._exit(3)
        time.sleep(LONG)
