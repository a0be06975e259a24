"""A small Speed Clue entry: `speed_clue_entry.py [MISDEED] IDENTIFIER PORT`.

It fails on any message that the contest's server could not have sent.
"""

import itertools
import os
import re
import socket
import sys
import time

CATEGORIES = [
    ["Gr", "Mu", "Pe", "Pl", "Sc", "Wh"],
    ["Ca", "Kn", "Pi", "Re", "Ro", "Wr"],
    ["Ba", "Bi", "Co", "Di", "Ha", "Ki", "Li", "Lo", "St"],
]
THREE = " ".join(f"({'|'.join(cards)})" for cards in CATEGORIES)
MESSAGE = re.compile(
    rf"reset [3-6] [0-5]( [A-Z][a-z]){{3,6}}|suggest|accuse|done|disprove [0-5] {THREE}"
    rf"|suggestion [0-5] {THREE} (-|[0-5]( [A-Z][a-z])?)|accusation [0-5] {THREE} [+-]"
)

*options, identifier, port = sys.argv[1:]
misdeed = options[0] if options else ""
with open("pids", "a") as pids:
    print(os.getpid(), file=pids)
if misdeed == "never_connects":
    time.sleep(60)
if misdeed == "leaves":
    sys.exit()
server = socket.create_connection(("localhost", int(port)))
server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def say(answer):
    if misdeed == "untidy":
        print("debug " * 20_000)
        for piece in [answer[:-1].upper(), answer[-1], "\0\r\n"]:
            server.sendall(piece.encode())
            time.sleep(0.001)
    else:
        server.sendall(answer.encode())


def misbehave():
    if misdeed == "crashes":
        raise ValueError("no idea")
    if misdeed == "hangs_up":
        server.close()
    if misdeed in ("hangs", "hangs_up"):
        time.sleep(60)
    wrong = {"nonsense": "Plum, I think", "two_people": "suggest Gr Mu Ha", "half": "suggest Gr"}
    return wrong.get(misdeed)


say("hello" if misdeed == "rude" else f"{identifier} alive")
while True:
    message = server.recv(512).decode()
    assert MESSAGE.fullmatch(message), message
    kind, *words = message.split()
    answer = "ok"
    if kind == "reset":
        seat, hand, seen, solution = words[1], words[2:], set(words[2:]), None
        if misdeed == "ponders":
            time.sleep(0.3)
    elif kind == "suggest":
        unseen = [[card for card in cards if card not in seen] for cards in CATEGORIES]
        answer = misbehave() or "suggest " + " ".join(next(itertools.product(*unseen)))
    elif kind == "disprove":
        options = [card for card in words[1:] if card in hand]
        assert len(options) > 1
        answer = f"show {options[-1]}"
    elif kind == "suggestion":
        assert (len(words) == 6) == (words[4] != "-" and seat in (words[0], words[4]))
        seen.update(words[5:])
        if words[0] == seat and words[4] == "-":
            solution = words[1:4]
    elif kind == "accuse":
        answer = "accuse " + " ".join(solution) if solution else "-"
    elif kind == "done":
        with open("done", "w"):
            server.sendall(b"dead")
        break
    say(answer)
