"""Streams a 16 kHz, mono, 16-bit WAV file to /streams as if it were being spoken.

python examples/local-api/stream_wav.py speech.wav
"""

import json
import sys
import threading
import time
import wave
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from discovery import find_server

server = find_server()
headers = {"Authorization": f"Bearer {server['token']}"}
opener = build_opener(ProxyHandler({}))


def call(path, body=None, content_type="application/json"):
    url = f"http://127.0.0.1:{server['port']}{path}"
    return opener.open(Request(url, body, {**headers, "Content-Type": content_type}))


def show_events(path):
    for line in call(path):
        event = json.loads(line[6:]) if line.startswith(b"data: ") else {"type": None}
        if event["type"] == "partial":
            print(f"… {event['stable']}{event['tentative']}", file=sys.stderr)


def main(file_name):
    with wave.open(file_name) as wav:
        if wav.getparams()[:3] != (1, 2, 16000):
            sys.exit("This example needs 16 kHz, mono, 16-bit audio. `hex transcribe` takes any.")
        stream = json.load(call("/streams", b'{"sampleFormat": "s16le", "sampleRate": 16000}'))
        headers["X-Hex-Stream-Token"] = stream["ownerToken"]
        path = f"/streams/{stream['id']}"
        threading.Thread(target=show_events, args=[f"{path}/events"]).start()
        while audio := wav.readframes(1600):
            time.sleep(0.1)
            call(f"{path}/audio", audio, "application/octet-stream")
    print(json.load(call(f"{path}/finish", b""))["text"])


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except HTTPError as error:
        sys.exit(f"{error.code} {error.read().decode()}")
