import time

from streams.audio import pcm
from tests.support.hex import Refused

CREATE = {"sampleFormat": "s16le", "sampleRate": 16000}


def pieces(samples, seconds=0.1, *, paced=False):
    """s16le pieces. A paced one comes when its last sample would have been spoken."""
    size, began = pcm.from_seconds(seconds), time.monotonic()
    for start in range(0, len(samples), size):
        piece = samples[start : start + size]
        if paced:
            time.sleep(max(began + (start + len(piece)) / pcm.SAMPLE_RATE - time.monotonic(), 0))
        yield pcm.to_s16le(piece)


class StreamClient:
    def __init__(self, server, **fields):
        reply = server.post("/streams", {**CREATE, **fields})
        if reply.status != 201:
            raise Refused(reply)
        self.server, self.created = server, reply.json
        self.path = f"/streams/{self.created['id']}"
        self.headers = {"X-Hex-Stream-Token": self.created["ownerToken"]}

    def post(self, action, body=None, **headers):
        return self.server.post(f"{self.path}/{action}", body, headers={**self.headers, **headers})

    def events(self):
        return self.server.events(f"{self.path}/events", headers=self.headers)

    def send(self, samples, seconds=1, *, paced=False):
        for piece in pieces(samples, seconds, paced=paced):
            while (reply := self.post("audio", piece)).status == 429:
                time.sleep(0.1)
            assert reply.status == 204, reply.body
        return self

    def finish(self):
        reply = self.post("finish")
        assert reply.status == 200, reply.body
        return reply.json
