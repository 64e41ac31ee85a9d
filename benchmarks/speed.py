"""This Hexsite's speed beside an earlier commit's. They take turns, so both meet the same noise.

The earlier commit is unpacked into `.cache/commits`. For `key`, the clip is played into a virtual
PulseAudio microphone and `/dictations` stands in for the key, so typing is not counted. For
`sessions`, a stream lasts a tenth of the clips' total length, between 8 and 30 s, and short streams
have less time to fall behind.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median

import numpy as np

from benchmarks import cases, commits, corpus, dictation, report
from benchmarks.bench import Bench
from benchmarks.contenders import peers
from benchmarks.contenders.ours import speak
from tests.support.desktop import Sound

# Four halvings search these. Each is at most 1.5 times the one before, from 2 on.
SESSIONS = (1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 22, 27, 32, 40, 48)
LONGEST_WAIT_SECONDS = 1
# Past 120 s, a file is read as background work.
SHORTEST_FILE = 125 * 16000


@dataclass
class Race:
    bench: Bench
    servers: tuple
    """This Hexsite, and the earlier one."""

    commit: str
    sound: Sound

    def in_turns(self, measure, items):
        """Each server's results for the items. They take turns at going first."""
        results = {server: [] for server in self.servers}
        for index, item in enumerate(items):
            for server in self.servers[:: -1 if index % 2 else 1]:
                results[server].append(measure(server, item))
        return results.values()

    def over(self, measure, ours, earlier, unit):
        return f"{measure} ({ours:,.0f}{unit}), over {self.commit}'s ({earlier:,.0f}{unit})"

    def paused(self):
        """The shortest fifth of the clips: the wait after a pause varies little."""
        shortest = sorted(self.bench.timed, key=lambda timed: timed.clip.seconds)
        return [cases.trailing_quiet(timed) for timed in shortest[: max(len(shortest) // 5, 3)]]

    @property
    def session_seconds(self):
        return float(np.clip(len(self.bench.joined) / 16000 / 10, 8, 30))


def abrupt(race):
    ended = [cases.abrupt(timed) for timed in race.bench.timed]
    ours, earlier, whole = _waits(race, "An abrupt end", ended)
    measure = race.over("Wait after an abrupt end", ours, earlier, " ms")
    race.bench.targets.at_most(measure, ours / earlier, 0.75)
    race.bench.targets.at_most(f"The same, over one run's ({whole:.0f} ms)", ours / whole, 1)


def quiet(race):
    _waits(race, "After 1 s of quiet", race.paused())


def _waits(race, title, some_cases):
    """Prints a table, and returns the median waits in ms: ours, the earlier one's, the peer's."""
    clips = [case.samples for case in some_cases]
    takes = [*race.in_turns(speak, clips)]
    with peers.whole_clip() as (_, at_the_end):
        at_the_end(clips[0], paced=False)
        # It does nothing until the audio ends, so the pace changes nothing.
        takes.append([at_the_end(clip, paced=False) for clip in clips])
    waits = [np.percentile([1000 * take.wait for take in each], (50, 95)) for each in takes]
    errors = [corpus.word_errors(some_cases, [take.text for take in each]) for each in takes]
    names = "Hexsite", race.commit, peers.WHOLE_CLIP
    rows = [
        (name, f"{usual:.0f} ms", f"{slowest:.0f} ms", f"{wrong:.1f}%")
        for name, (usual, slowest), wrong in zip(names, waits, errors, strict=True)
    ]
    report.table((f"{title}, {len(clips)} clips", "Wait", "Wait, p95", "Word errors"), rows)
    return [usual for usual, _ in waits]


def key(race):
    def wait(server, case):
        release = dictation.programs_dictation(server, race.sound, case.samples)
        return dictation.release_to_text(release)

    ours, earlier = map(median, race.in_turns(wait, race.paused()))
    measure = race.over("Key release to text, after a pause", ours, earlier, " ms")
    race.bench.targets.at_most(measure, ours / earlier, 0.3)


def memory(race):
    """The peak so far, so this comes before the parts that have several sessions or a file."""
    case = cases.stretch(race.bench.timed, 0, race.session_seconds)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda server: speak(server, case.samples), race.servers))
    ours, earlier = (race.bench.peak_memory(server.process) / 1e9 for server in race.servers)
    measure = f"Peak memory with one session ({race.commit}: {earlier:.2f} GB)"
    race.bench.targets.at_most(measure, ours, 1.2, " GB")


def file(race):
    audio = np.resize(race.bench.joined, max(len(race.bench.joined), SHORTEST_FILE))
    takes = race.in_turns(lambda server, _: speak(server, audio, paced=False), range(2))
    ours, earlier = (
        len(audio) / 16000 / min(take.texts[-1][0] - take.began for take in each) for each in takes
    )
    measure = f"One long file's speed ({ours:.1f}×), over {race.commit}'s ({earlier:.1f}×)"
    race.bench.targets.at_least(measure, ours / earlier, 1)


def sessions(race):
    rows, searches = [], [_search(race, server) for server in race.servers]
    for steps in zip(*searches, strict=True):
        rows += [(name, *step) for name, step in zip(("Hexsite", race.commit), steps, strict=True)]
    report.table(
        (f"Sessions of {race.session_seconds:.0f} s", "At once", "Wait", "Word errors"),
        [(name, n, f"{wait:.2f} s", f"{errors:.1f}%") for name, n, wait, errors in sorted(rows)],
    )
    held = []
    for name, server in zip(("Hexsite", race.commit), race.servers, strict=True):
        counts = [n for each, n, wait, _ in rows if each == name and wait < LONGEST_WAIT_SECONDS]
        held.append(most := max(counts, default=0))
        if most and server.run("settings", "set", "streams.max_live", most).returncode:
            print(f"\n{name} held {most} only by bypassing the cap on streams.max_live.")
    measure = race.over(f"Sessions held with a wait under {LONGEST_WAIT_SECONDS} s", *held, "")
    race.bench.targets.at_least(measure, held[0] / max(held[1], 1), 1.5)


def _search(race, server):
    """Yields each count that it tries, with the median wait and the word errors."""
    # Unchecked, since an earlier commit's cap may be lower than what its engine can hold.
    server.store("streams.max_live", max(SESSIONS))
    server.control("status")
    counts = SESSIONS
    while counts:
        middle = len(counts) // 2
        wait, errors = _at_once(race, server, counts[middle])
        yield counts[middle], wait, errors
        counts = counts[middle + 1 :] if wait < LONGEST_WAIT_SECONDS else counts[:middle]


def _at_once(race, server, count):
    """Each session says something else and ends abruptly. They start one after another."""
    seconds = race.session_seconds
    spoken = [cases.stretch(race.bench.timed, index, seconds) for index in range(count)]

    def session(index):
        time.sleep(index / count * min(seconds / 4, 3))
        return speak(server, spoken[index].samples, piece_seconds=0.5)

    with ThreadPoolExecutor(count) as pool:
        takes = list(pool.map(session, range(count)))
    return median(t.wait for t in takes), corpus.word_errors(spoken, [t.text for t in takes])


PARTS = {part.__name__: part for part in (abrupt, quiet, key, memory, file, sessions)}


def run(bench):
    commit, parts = bench.against or commits.RELEASE, bench.wanted(PARTS)
    warm_up = cases.abrupt(bench.timed[0]).samples
    with tempfile.TemporaryDirectory() as folder, Sound(folder) as sound, ExitStack() as running:
        pulse = (
            {"PULSE_SERVER": sound.start().environment["PULSE_SERVER"]} if "key" in parts else {}
        )
        servers = tuple(
            running.enter_context(bench.server("parakeet_v3", "start", **pulse, **version))
            for version in ({}, commits.environment(commit))
        )
        for server in servers:
            speak(server, warm_up, paced=False)
        for part in parts:
            report.progress(part)
            PARTS[part](Race(bench, servers, commit, sound))
