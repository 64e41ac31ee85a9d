"""A push-to-talk button: Enter starts the computer's microphone, and Enter again prints the text.

    export HEX_TOKEN=$(hex devices add Button --allow mic)
    python examples/local-api/push_to_talk.py [PORT]

For a real button, replace the two `input` calls with waits for its pin.
"""

import json
import os
import sys
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

PORT = sys.argv[1] if sys.argv[1:] else 17420


def call(method, path):
    headers = {"Authorization": f"Bearer {os.environ.get('HEX_TOKEN')}"}
    request = Request(f"http://127.0.0.1:{PORT}/v1/sessions{path}", None, headers, method=method)
    try:
        return json.load(build_opener(ProxyHandler({})).open(request))
    except HTTPError as refusal:
        return json.load(refusal)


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
