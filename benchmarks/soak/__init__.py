"""Every door at once, for a long time, with the real models and some clients that behave badly.

Well-behaved callers take turns at each route, and their texts are scored. They pause during a
switch of models. A wait of over 20 s would mean that a caller was starved. Memory, file descriptors
and threads are compared between the second quarter of the run and the last.
"""

import random
import tempfile
import threading
import time
import traceback
from collections import Counter
from contextlib import ExitStack, closing
from statistics import median

from benchmarks import report, resources
from benchmarks.soak.callers import Callers
from benchmarks.soak.clients import Clients
from benchmarks.soak.doors import Doors
from benchmarks.soak.owner import MODEL, OTHER_MODEL, Owner
from benchmarks.soak.switches import Switches
from tests.support.bridges import Running
from tests.support.desktop import Sound
from tests.support.hex import Hex, eventually
from tests.support.hosts import two_hosts

PLACES = 16
LOOK_SECONDS = 2


def run(bench):
    with ExitStack() as stack:
        doors = open_doors(bench, stack)
        server, switches, tally, faults = doors.server, Switches(), Counter(), []
        owner = Owner(doors, bench.clips, switches, tally)
        callers = Callers(bench.clips, doors, switches)
        clients = Clients(server, owner.speech, tally)
        # Each with the mean seconds between its turns.
        cast = [
            (callers.taking_turns(doors.live), 3),
            (callers.taking_turns(doors.files), 15),
            (callers.taking_turns(doors.spoken), 20),
            (callers.long_stream, 60),
            (clients.stream, 5),
            (clients.session, 5),
            (clients.garbage, 1),
            (owner.dictate, 30),
            (owner.browse, 3),
            (owner.search, 10),
            (owner.revoke, 60),
            (owner.meet, 120),
            (owner.import_and_correct, 240),
            (owner.back_up, 300),
            (owner.switch_model, 400),
        ]
        readings = perform(cast, bench.minutes * 60, server, switches, faults)
        doors.close()
        free = eventually(lambda: clients.all_places_are_free(PLACES), 60, 1)
        callers.judge(bench.targets)
        judge(bench, tally, faults, readings, free, server.log.read_text())


def open_doors(bench, stack):
    """The server runs on a host of its own, so that a second one can reach its TLS listener."""
    folder, hosts = (
        stack.enter_context(tempfile.TemporaryDirectory()),
        stack.enter_context(two_hosts()),
    )
    sound = stack.enter_context(Sound(folder)).start()
    server = stack.enter_context(Hex(folder, PULSE_SERVER=sound.environment["PULSE_SERVER"]))
    for model in OTHER_MODEL, "speakers":
        bench.prepared(model)
    server("models", "use", MODEL)
    server.set(streams__max_live=PLACES, devices__max_sessions=PLACES)
    server.store("network.enabled", True)
    hosts[0].adopt(server).start("--no-browser", command="start")
    arguments = "wyoming", "--uri", "tcp://127.0.0.1:0"
    bridge = stack.enter_context(Running(server, *arguments, host=hosts[0], HEX_TOKEN=server.token))
    wyoming_port = int(bridge.says("Listening on").rpartition(":")[2])
    return stack.enter_context(closing(Doors(server, hosts, sound, wyoming_port)))


def perform(cast, seconds, server, switches, faults):
    over, readings = threading.Event(), []

    def play(seed, act, pause):
        chance = random.Random(seed)
        while not over.wait(chance.uniform(0, 2 * pause)):
            try:
                act(chance)
            except Exception:
                faults.append(traceback.format_exc())
                report.progress(faults[-1])

    threads = [threading.Thread(target=play, args=[n, *part]) for n, part in enumerate(cast)]
    for thread in threads:
        thread.start()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(LOOK_SECONDS)
        if not switches.under_way:
            readings.append(resources.in_use(server.process))
    over.set()
    for thread in threads:
        thread.join()
    return readings


def judge(bench, tally, faults, readings, free, log):
    report.table(("What happened", "Times"), sorted(tally.items()))
    if "Traceback" in log:
        report.progress(log[log.index("Traceback") :][:4000])
    targets = bench.targets
    targets.equals("Replies of 500, broken rules, or audio left without an ending", len(faults), 0)
    targets.equals("Tracebacks in the log", log.count("Traceback"), 0)
    targets.equals("Every place is free afterwards", free, True)
    size = len(readings) // 4
    quarters = [readings[number * size : (number + 1) * size] for number in range(4)]
    medians = [[median(column) for column in zip(*part, strict=True)] for part in quarters]
    slack = dict(zip(resources.NAMES, (medians[1][0] / 10, 5, 10), strict=True))
    rows = [(name, *map(round, row)) for name, *row in zip(slack, *medians, strict=True)]
    report.table(("Median", "First quarter", "Second", "Third", "Last"), rows)
    for name, _, second, _, last in rows:
        targets.at_most(f"{name}, last quarter", last, second + slack[name])
