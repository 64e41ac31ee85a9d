"""A push-to-talk button: Enter starts the computer's microphone, and Enter again prints the text.

    export HEX_TOKEN=$(hex devices add Button --allow mic)
    python examples/local-api/push_to_talk.py [PORT]

For a real button, replace the two `input` calls with waits for its pin.
"""

import json
import os
import sys
from contextlib import suppress

from discovery import request

PORT = int(sys.argv[1]) if sys.argv[1:] else 17420


def call(method, path):
    return json.load(request(PORT, os.environ.get("HEX_TOKEN", ""), method, f"/v1/sessions{path}"))


def talk():
    input("Press Enter to talk.\n")
    session = call("POST", "")
    if "id" in session:
        input("Listening. Press Enter to stop.\n")
        session = call("POST", f"/{session['id']}/stop")
    while session.get("state") == "processing":
        session = call("GET", f"/{session['id']}?wait=25")
    print(session.get("text") or session.get("error", {}).get("message", "Cancelled."), flush=True)


with suppress(EOFError, KeyboardInterrupt):
    while True:
        talk()
