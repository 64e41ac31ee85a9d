"""How Hexsite shares its one model: who waits, and how many it can serve.

Each session streams 30 s at the pace of speech. As sessions are added, the running text is updated
less often, and only then does the wait grow.
"""

import asyncio
import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from unittest.mock import patch

import numpy as np
import onnxruntime

from benchmarks import corpus, report
from benchmarks.contenders.ours import speak
from streams.engine.clips import transcribe_file
from streams.engine.engine import Engine
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from streams.engine.recognizer import Hints
from tests.support.hex import MODELS
from tests.support.streams import StreamClient, pieces

SESSIONS = (1, 4, 8, 16, 24, 32)
SESSION_SECONDS = 30
BEHIND_SECONDS = 3


def run(bench):
    with bench.server("parakeet_v3", "start") as server:
        under_backlog(bench, server)
    with bench.server("parakeet_v3") as server:
        capacity(bench, server)
    share = asyncio.run(share_of_operators(bench.long_file(5)))
    bench.targets.at_least("A long file's time in the model's operators", 100 * share, 90, "%")


def under_backlog(bench, server):
    clips = sorted(bench.clips, key=lambda clip: clip.seconds)[:5] * 3
    idle_wait, idle_push = short_wait(server, clips), median(push_times(bench, server))
    server("meetings", "import", "-", stdin=bench.long_file(40))
    busy_push = np.percentile(push_times(bench, server), 99)
    stream, done = StreamClient(server), threading.Event()

    def keep_behind():
        for piece in pieces(np.tile(bench.joined, 100), 8):
            while not done.is_set() and stream.post("audio", piece).status == 429:
                time.sleep(0.2)
            if done.is_set():
                return

    with ThreadPoolExecutor() as pool:
        pool.submit(keep_behind)
        time.sleep(2)
        busy_wait = short_wait(server, clips)
        done.set()
    measure = f"A short clip behind a stream and a meeting (idle: {idle_wait:.0f} ms)"
    bench.targets.at_most(measure, busy_wait, 1.1 * idle_wait + 30, " ms")
    measure = f"A 100 ms push while the model runs, p99 (idle median: {idle_push:.1f} ms)"
    bench.targets.at_most(measure, busy_push, idle_push + 20, " ms")


def short_wait(server, clips):
    takes = []
    # Back to back, each clip would meet the other work at the same point of its window.
    for clip, pause in zip(clips, np.linspace(0.1, 0.6, len(clips)), strict=True):
        time.sleep(pause)
        takes.append(speak(server, clip.samples, paced=False))
    return 1000 * median(take.texts[-1][0] - take.began for take in takes)


def push_times(bench, server):
    """With no meeting under way the audio is hiss, so that the model stays idle."""
    busy = "transcribing" in server("meetings", "list")
    audio = bench.joined if busy else np.random.default_rng(1).normal(0, 0.002, len(bench.joined))
    stream, times = StreamClient(server), []
    for piece in pieces(audio[: 30 * 16000], paced=True):
        began = time.perf_counter()
        assert stream.post("audio", piece).status == 204
        times.append(1000 * (time.perf_counter() - began))
    stream.post("cancel")
    return times


def capacity(bench, server):
    server.set(streams__max_live=max(SESSIONS))
    clips = bench.clips[
        : 1 + int(np.searchsorted(np.cumsum([c.seconds for c in bench.clips]), SESSION_SECONDS))
    ]
    audio, rows, held = np.concatenate([clip.samples for clip in clips]), [], 0

    def session(delay):
        time.sleep(delay)
        return speak(server, audio, piece_seconds=0.5)

    for count in SESSIONS:
        with ThreadPoolExecutor(count) as pool:
            takes = list(pool.map(session, np.arange(count) / count * 3))
        wait = median(take.wait for take in takes)
        partials = np.mean([len(take.texts) - 1 for take in takes]) / len(audio) * 16000 * 60
        errors = [100 * corpus.compare_joined(clips, take.text).wer for take in takes]
        rows.append((count, f"{partials:.0f}", f"{wait:.2f} s", f"{max(errors):.1f}%"))
        if wait > BEHIND_SECONDS:
            break
        held = count
    report.table(("Sessions", "Partials a minute, each", "Wait", "Word errors, the worst"), rows)
    bench.targets.at_least(f"Real-time sessions with a wait under {BEHIND_SECONDS} s", held, 1)


async def share_of_operators(file):
    engine, inside = Engine(ModelStore(MODELS), catalog.find("parakeet_v3")), []
    await engine.loaded
    untimed = onnxruntime.InferenceSession.run

    def timed(*arguments):
        began = time.perf_counter()
        results = untimed(*arguments)
        # The voice detector runs beside the model, on another thread.
        if threading.current_thread().name == "engine":
            inside.append(time.perf_counter() - began)
        return results

    with patch.object(onnxruntime.InferenceSession, "run", timed):
        began = time.perf_counter()
        async for _ in transcribe_file(engine, io.BytesIO(file), "", engine.held, Hints()):
            pass
        share = sum(inside) / (time.perf_counter() - began)
    await engine.close()
    return share
