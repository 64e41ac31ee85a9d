"""Everything at once, for a long time, from clients that behave badly."""

import random
import tempfile
import threading
import time
import traceback
from collections import Counter
from statistics import median

import psutil

from benchmarks import report
from benchmarks.soak.clients import Clients
from benchmarks.soak.owner import REAL_MODEL, Owner
from tests.support.desktop import Sound
from tests.support.hex import eventually
from tests.support.scripted import ScriptedHex

SESSIONS_A_MINUTE = 500
PLACES = 8
LOOK_SECONDS = 2


def run(bench):
    with (
        tempfile.TemporaryDirectory() as folder,
        Sound(folder) as sound,
        ScriptedHex(folder, PULSE_SERVER=sound.start().environment["PULSE_SERVER"]) as server,
    ):
        bench.prepared(REAL_MODEL)
        server.script(seconds=0.005, real=REAL_MODEL)
        server.set(model="whisper_tiny", streams__max_live=PLACES, devices__max_sessions=PLACES)
        server.start("--no-browser", command="start")
        speech = min(bench.clips, key=lambda clip: clip.seconds).samples
        tally, faults = Counter(), []
        clients, owner = Clients(server, speech, tally), Owner(server, sound, speech, tally)
        # Each with the seconds between its turns.
        cast = [(clients.stream, 0.15), (clients.session, 0.15)] * 2 + [
            (clients.garbage, 0.5),
            (owner.dictate, 10),
            (owner.browse, 1),
            (owner.revoke, 10),
            (owner.meet, 5),
            (owner.switch_model, 60),
        ]
        readings = perform(cast, bench.minutes * 60, server, owner, faults)
        free = eventually(lambda: clients.all_places_are_free(PLACES), 60, 1)
        judge(bench, tally, faults, readings, free, server.log.read_text())


def perform(cast, seconds, server, owner, faults):
    over, process, readings = threading.Event(), psutil.Process(server.process.pid), []

    def play(seed, act, pause):
        chance = random.Random(seed)
        while not over.wait(chance.uniform(0, 2 * pause)):
            try:
                act(chance)
            except Exception:
                faults.append(traceback.format_exc())

    threads = [threading.Thread(target=play, args=[n, *part]) for n, part in enumerate(cast)]
    for thread in threads:
        thread.start()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(LOOK_SECONDS)
        if not owner.real_model_is_held:
            readings.append(
                (process.memory_info().rss / 1e6, process.num_threads(), process.num_fds())
            )
    over.set()
    for thread in threads:
        thread.join()
    return readings


def judge(bench, tally, faults, readings, free, log):
    report.table(("What happened", "Times"), sorted(tally.items()))
    for fault in faults[:5]:
        report.progress(fault)
    if "Traceback" in log:
        report.progress(log[log.index("Traceback") :][:4000])
    targets = bench.targets
    sessions = sum(count for what, count in tally.items() if what.startswith(("stream", "session")))
    targets.at_least("Streams and sessions", sessions, SESSIONS_A_MINUTE * bench.minutes)
    targets.equals("Replies of 500, broken rules, or audio left without an ending", len(faults), 0)
    targets.equals("Tracebacks in the log", log.count("Traceback"), 0)
    targets.equals("Every place is free afterwards", free, True)
    quarter = len(readings) // 4
    early, late = (
        [median(column) for column in zip(*part, strict=True)]
        for part in (readings[quarter : 2 * quarter], readings[-quarter:])
    )
    slack = {"Memory in MB": early[0] / 10, "Threads": 5, "File descriptors": 10}
    for (name, allowed), first, last in zip(slack.items(), early, late, strict=True):
        targets.at_most(f"{name}, last quarter (second: {first:.0f})", last, first + allowed)
