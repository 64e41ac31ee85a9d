"""A bridge that streams a 16 kHz, mono, 16-bit WAV file to /v1/audio and prints its text.

pip install websockets
HEX_TOKEN=cdz_… python examples/local-api/stream_audio.py speech.wav
"""

import argparse
import json
import os
import sys
import wave

import discovery
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


def result(socket):
    while (event := json.loads(socket.recv()))["type"] == "partial":
        print(f"… {event['text']}", file=sys.stderr)
    if event["type"] == "error":
        sys.exit(f"{event['error']['code']}: {event['error']['message']}")
    return event


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("file")
parser.add_argument("--port", type=int, default=17420)
parser.add_argument("--insert", action="store_true", help="type the text into the front app")
options = parser.parse_args()
url = f"ws://127.0.0.1:{options.port}/v1/audio"
token = os.environ.get("HEX_TOKEN", "")
headers = {"Authorization": f"Bearer {token}"}

try:
    with (
        wave.open(options.file) as wav,
        connect(
            url, sock=discovery.connect(options.port, token), additional_headers=headers
        ) as socket,
    ):
        if wav.getparams()[:3] != (1, 2, 16000):
            sys.exit("This example needs 16 kHz, mono, 16-bit audio. `hex transcribe` takes any.")
        deliver = "insert" if options.insert else "none"
        socket.send(json.dumps({"op": "start", "max_seconds": 120, "deliver": deliver}))
        result(socket)
        while frame := wav.readframes(1600):
            socket.send(frame)
        socket.send(json.dumps({"op": "end"}))
        print(result(socket)["text"])
except InvalidStatus as refusal:
    sys.exit(json.loads(refusal.response.body)["error"]["message"])
