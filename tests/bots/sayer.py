"""Answers every request with the JSON in its argument, and keeps what it hears in a second one."""

import json
import sys

for line in sys.stdin:
    if len(sys.argv) > 2:
        with open(sys.argv[2], "a") as heard:
            heard.write(line)
    message = json.loads(line)
    if "id" in message:
        print(f'{{"id":{message["id"]},"move":{sys.argv[1]}}}', flush=True)
