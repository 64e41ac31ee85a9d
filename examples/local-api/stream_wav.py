"""Streams a 16 kHz, mono, 16-bit WAV file to /streams as if it were being spoken.

python examples/local-api/stream_wav.py speech.wav
"""

import json
import sys
import threading
import time
import wave

from discovery import find_server, request

server, headers = find_server(), {}


def call(path, body=None, content_type="application/json"):
    method, sent = "GET" if body is None else "POST", {**headers, "Content-Type": content_type}
    reply = request(server["port"], server["token"], method, path, body, sent)
    if reply.status >= 300:
        sys.exit(f"{reply.status} {reply.read().decode()}")
    return reply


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
    main(sys.argv[1])
