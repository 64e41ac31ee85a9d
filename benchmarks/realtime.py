"""`/v1/realtime`: how soon a turn has its text, and what hours on one socket cost.

`turns` sends the clips on one socket at the pace of speech, with 1.5 s of the room's noise after
each. It times a turn from `speech_stopped` to `completed`, which leaves out the 500 ms pause in
which the model already reads the ending.

`endurance` sends one sentence many times to a scripted recognizer, and compares the second tenth of
the run with the last.
"""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import numpy as np
from websockets.sync.client import connect

from benchmarks import cases, corpus, report, resources
from streams.audio import pcm
from tests.support.hex import PATIENCE
from tests.support.realtime_client import COMPLETED, PATH, append_events
from tests.support.scripted import TEXT, ScriptedHex
from tests.support.speech import join, say, silence

PARTS = "turns", "endurance"
RATE = 24_000
PIECE_SECONDS, PAUSE_SECONDS = 0.05, 1.5
WAIT_MS = 100
SLACK = 5, 1, 1
STOPPED = "input_audio_buffer.speech_stopped"


def run(bench):
    for part in bench.wanted(PARTS):
        report.progress(part)
        {"turns": turns, "endurance": endurance}[part](bench)


def turns(bench):
    spoken = [join(c.samples, cases.room_tone(c.samples, PAUSE_SECONDS)) for c in bench.clips]
    pieces = appends(join(*spoken), PIECE_SECONDS)
    with (
        bench.server(bench.prepared("parakeet_v3")) as server,
        ThreadPoolExecutor(1) as pool,
        session(server) as socket,
    ):
        speaking = pool.submit(speak_at_real_pace, socket, pieces)
        waits, texts = zip(*answers(socket), strict=True)
        speaking.result()
    middle, p95 = np.percentile(waits, [50, 95])
    errors = 100 * corpus.compare_joined(bench.clips, " ".join(texts)).wer
    in_time = sum(wait <= WAIT_MS for wait in waits)
    report.table(
        ("Turns", f"Within {WAIT_MS} ms", "Longest wait", "Word errors"),
        [(len(waits), in_time, f"{max(waits):.0f} ms", f"{errors:.1f}%")],
    )
    bench.targets.at_most("From speech_stopped to completed, median", middle, WAIT_MS, " ms")
    bench.targets.at_most("The same, p95", p95, WAIT_MS, " ms")


def speak_at_real_pace(socket, pieces):
    began = time.monotonic()
    for number, piece in enumerate(pieces, 1):
        time.sleep(max(began + number * PIECE_SECONDS - time.monotonic(), 0))
        socket.send(piece)
    # Its answer says that the server has heard all of the audio.
    socket.send(json.dumps({"type": "session.update", "session": {}}))


def answers(socket):
    """Each turn's wait in milliseconds, and its text."""
    stopped_at, all_heard = {}, False
    while stopped_at or not all_heard:
        event, now = next_event(socket), time.perf_counter()
        if event["type"] == STOPPED:
            stopped_at[event["item_id"]] = now
        elif event["type"] == COMPLETED:
            yield (now - stopped_at.pop(event["item_id"])) * 1000, event["transcript"]
        all_heard |= event["type"] == "session.updated"


def endurance(bench):
    turn = join(say(), silence(0.6))
    pieces, readings, answered = appends(turn, 0.5), [], 0
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedHex(folder) as server,
        session(server.start()) as socket,
    ):
        for _ in range(bench.turns):
            for piece in pieces:
                socket.send(piece)
            while (event := next_event(socket))["type"] != COMPLETED:
                pass
            answered += event["transcript"] == TEXT
            readings.append(resources.in_use(server.process))
    hours = bench.turns * len(turn) / pcm.SAMPLE_RATE / 3600
    bench.targets.equals(f"Turns with their text, in {hours:.1f} h of audio", answered, bench.turns)
    _, early, *_, late = np.array_split(readings, 10)
    for name, allowed, first, last in zip(resources.NAMES, SLACK, early.T, late.T, strict=True):
        measure = f"{name}, last tenth (second: {median(first):.0f})"
        bench.targets.at_most(measure, median(last), median(first) + allowed)


@contextmanager
def session(server):
    url = f"ws://127.0.0.1:{server.port}{PATH}"
    headers = {"Authorization": f"Bearer {server.token}"}
    with connect(url, additional_headers=headers, proxy=None) as socket:
        assert next_event(socket)["type"] == "session.created"
        yield socket


def next_event(socket):
    event = json.loads(socket.recv(PATIENCE))
    assert "error" not in event, event
    return event


def appends(samples, seconds):
    """The events that carry this audio, each with so many seconds of it."""
    return append_events(samples, size=2 * round(seconds * RATE))
