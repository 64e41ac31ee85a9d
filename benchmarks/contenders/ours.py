import threading
from contextlib import contextmanager
from functools import partial

from benchmarks.contenders.contender import Take
from tests.support.speech import encode
from tests.support.streams import StreamClient


@contextmanager
def hexsite(bench, model):
    with bench.server(model) as server:
        # The peers are told the language too.
        server("settings", "set", "language", "en")
        yield server.process, partial(speak, server)


def speak(server, samples, paced=True, piece_seconds=0.1):
    """At real-time pace it is a stream, and otherwise a file."""
    if not paced:
        file, take = encode(samples), Take()
        take.heard(server.post("/transcriptions", file).json["transcript"])
        return take
    stream = StreamClient(server)
    events, take = stream.events(), Take()
    listener = threading.Thread(target=_listen, args=[events, take])
    listener.start()
    stream.send(samples, piece_seconds, paced=True)
    take.end()
    final = stream.finish()
    listener.join()
    assert take.text == final["text"]
    return take


def _listen(events, take):
    for event in events:
        if event["type"] == "partial":
            take.heard(event["stable"] + event["tentative"])
        elif event["type"] == "final":
            take.heard(event["text"])
