"""Hexsite against its peers: the same clips, in turn, at real-time pace.

Each program gets the clips over a loopback socket, and then every other clip again, cut off right
after its last word. Most clips end in a little quiet, during which Hexsite already reads the
ending, so the cut-off wait is the harder case.

The peers run Hexsite's 8-bit conversions of Whisper on the same number of threads, from
environments in `.cache/peers`. WhisperLiveKit can fall behind, so it is stopped after 1.5 times the
audio's length.
"""

import time
from dataclasses import dataclass, field
from functools import partial
from statistics import median

import numpy as np
import psutil

from benchmarks import cases, chart, corpus, report
from benchmarks.contenders import ours, peers
from streams.engine.voice import FRAME, VoiceDetector
from tests.support.speech import join, silence

PARAKEET, BASE = "Hexsite, Parakeet", "Hexsite, Whisper base"
STOCK_BASE, STOCK_SMALL = "faster-whisper base", "faster-whisper small"
WYOMING, LIVEKIT = "wyoming-faster-whisper base", "WhisperLiveKit base"
PEERS = STOCK_BASE, STOCK_SMALL, WYOMING, LIVEKIT
# In lengths of the audio. Only a peer that falls behind reaches it.
TIME_CAP = 1.5
LONG_FILE_SECONDS = 150


@dataclass
class Result:
    clips: list
    takes: list
    cpu: float
    """The share of a core that real-time audio takes."""

    abrupt_waits: list = field(default_factory=list)
    throughput: float = 0
    memory: int = 0
    quiet_wait: float = 0
    long_throughput: float = 0
    encoder_run: float = 0

    @property
    def errors(self):
        return corpus.word_errors(self.clips, [take.text for take in self.takes])

    def abrupt_wait(self, percentile=50):
        return np.percentile(self.abrupt_waits, percentile)

    def wait(self, percentile=50, shortest=0, longest=np.inf):
        pairs = zip(self.clips, self.takes, strict=True)
        waits = [take.wait for clip, take in pairs if shortest < clip.seconds < longest]
        return np.percentile(waits, percentile) if waits else np.nan

    @property
    def first_words(self):
        """From the start of speech until a text begins with the right word."""
        delays = []
        for clip, take in zip(self.clips, self.takes, strict=True):
            word = corpus.normalize(clip.text).split()[:1]
            right = (at for at, text in take.texts if corpus.normalize(text).split()[:1] == word)
            if at := next(right, None):
                delays.append(at - take.began - speech_start(clip))
        return median(delays) if delays else np.nan


def run(bench):
    contenders = {
        PARAKEET: partial(ours.hexsite, bench, "parakeet_v3"),
        BASE: partial(ours.hexsite, bench, "whisper_base"),
        peers.WHOLE_CLIP: peers.whole_clip,
        STOCK_BASE: partial(peers.stock, "whisper_base"),
        STOCK_SMALL: partial(peers.stock, bench.prepared("whisper_small")),
        WYOMING: partial(peers.wyoming, "whisper_base"),
        LIVEKIT: partial(peers.whisperlivekit, "whisper_base"),
    }
    results, abrupt = {}, [cases.abrupt(timed).samples for timed in bench.timed[::2]]
    for name, contender in contenders.items():
        report.progress(name)
        with contender() as (process, speak):
            results[name] = measure(bench, name, process, speak, abrupt)
    fastest = min(PEERS, key=lambda name: results[name].wait())
    for name in (PARAKEET, fastest):
        with contenders[name]() as (_, speak):
            speak(bench.clips[0].samples, paced=False)
            waits = [speak(join(clip.samples, silence(0.5))).wait for clip in bench.clips[::3]]
            results[name].quiet_wait = median(waits)
    print_table(results)
    judge(bench.targets, results, fastest)
    if bench.chart:
        bench.chart.write_text(draw(results))


def draw(results):
    panels = {
        "Audio that stops right after the last word": Result.abrupt_wait,
        "The clips as they are, most of which end in quiet": Result.wait,
    }
    return chart.waits(
        {
            title: {name: (wait(result), wait(result, 95)) for name, result in results.items()}
            for title, wait in panels.items()
        }
    )


def measure(bench, name, process, speak, abrupt):
    speak(bench.clips[0].samples, paced=False)
    usage = psutil.Process(process.pid)
    cpu_before = sum(usage.cpu_times()[:2])
    takes = list(at_pace(name, speak, [clip.samples for clip in bench.clips]))
    clips = bench.clips[: len(takes)]
    cpu = (sum(usage.cpu_times()[:2]) - cpu_before) / sum(clip.seconds for clip in clips)
    result = Result(clips, takes, cpu, [take.wait for take in at_pace(name, speak, abrupt)])
    result.throughput = throughput(speak, [clip.samples for clip in bench.clips[::3]])
    if name in (PARAKEET, STOCK_SMALL):
        result.long_throughput = throughput(speak, [bench.joined[: LONG_FILE_SECONDS * 16000]])
    if name == PARAKEET:
        starts = [clip.samples[: round((speech_start(clip) + 1.2) * 16000)] for clip in clips]
        result.encoder_run = median(len(s) / 16000 / throughput(speak, [s]) for s in starts)
    result.memory = bench.peak_memory(process)
    return result


def at_pace(name, speak, clips):
    deadline = time.monotonic() + TIME_CAP * sum(map(len, clips)) / 16000
    for samples in clips:
        if name == LIVEKIT and time.monotonic() > deadline:
            return
        yield speak(samples)


def throughput(speak, files):
    takes = [speak(samples, paced=False) for samples in files]
    return sum(map(len, files)) / 16000 / sum(take.texts[-1][0] - take.began for take in takes)


def speech_start(clip):
    voices = [frame.voice for frame in VoiceDetector().push(clip.samples)]
    return int(np.argmax(np.array(voices) >= 0.5)) * FRAME / 16000


def print_table(results):
    headings = (
        "",
        "Clips",
        "Word errors",
        "First words",
        "Wait, abrupt end",
        "p95",
        "Wait, as recorded",
        "p95",
        "Files",
        "Memory",
        "CPU",
    )
    rows = [
        (
            name,
            len(result.clips),
            f"{result.errors:.1f}%",
            f"{result.first_words:.2f} s",
            *(f"{result.abrupt_wait(percentile) * 1000:.0f} ms" for percentile in (50, 95)),
            *(f"{result.wait(percentile) * 1000:.0f} ms" for percentile in (50, 95)),
            f"{result.throughput:.1f}×",
            f"{result.memory / 1e6:.0f} MB",
            f"{result.cpu:.0%}",
        )
        for name, result in results.items()
    ]
    report.table(headings, rows)


def judge(targets, results, fastest):
    parakeet, base, stock, peer = (results[name] for name in (PARAKEET, BASE, STOCK_BASE, fastest))
    best = min(results[name].errors for name in PEERS if name != STOCK_SMALL)
    targets.at_most("Word errors", parakeet.errors, 3.2, "%")
    measure = "Word errors, against half the best base-sized peer's"
    targets.at_most(measure, parakeet.errors, best / 2, "%")
    for name, limit in ((fastest, 0.2), (peers.WHOLE_CLIP, 1)):
        ratio = parakeet.abrupt_wait() / results[name].abrupt_wait()
        targets.at_most(f"Wait after an abrupt end, over that of {name}", ratio, limit)
    targets.at_most(f"Wait as recorded, over that of {fastest}", parakeet.wait() / peer.wait(), 0.2)
    measure = f"The same after 0.5 s of quiet ({parakeet.quiet_wait * 1000:.0f} ms)"
    targets.at_most(measure, parakeet.quiet_wait / peer.quiet_wait, 0.1)
    long, short = parakeet.wait(shortest=10), parakeet.wait(longest=5)
    measure = f"Wait on clips over 10 s ({long * 1000:.0f} ms) over those under 5 s"
    targets.at_most(measure, long / short, 1.5)
    targets.at_most("First right word", parakeet.first_words, 1.2 + parakeet.encoder_run, " s")
    targets.at_least("Clips as files, over stock base", parakeet.throughput / stock.throughput, 2)
    ratio = parakeet.long_throughput / results[STOCK_SMALL].long_throughput
    targets.at_least(
        f"One long file ({parakeet.long_throughput:.0f}×), over stock small", ratio, 1.5
    )
    ratio = base.abrupt_wait() / stock.abrupt_wait()
    targets.at_most("Whisper base: wait after an abrupt end, over stock base's", ratio, 0.5)
    targets.at_most("Whisper base: the same as recorded", base.wait() / stock.wait(), 0.5)
    targets.at_most("Whisper base: word errors above stock base's", base.errors - stock.errors, 1.5)
