"""Whether Whisper is as complete as stock faster-whisper, and how long its last reading takes.

The clips are shuffled once and joined, and both read that recording as English with the same model.
A passage is four words in a row. The wait is the CPU time of the last reading, for clips that are
cut off after their last word. A partial that is still under way can nearly double it.
"""

import queue
import random
import statistics
import time
from contextlib import closing

import numpy as np

from benchmarks import corpus, report
from streams.engine.events import Ending
from streams.engine.local import LocalTranscription
from streams.engine.models import catalog, loading
from streams.engine.recognizer import Abort, Hints
from streams.engine.scheduler import Priority, Scheduler
from streams.engine.slot import Slot
from streams.engine.vocabulary import Vocabulary
from streams.engine.voice import VoiceDetector
from streams.engine.whisper.model import open_model
from streams.engine.windows import Windower
from tests.support.hex import MODELS

SIZES = ("whisper_tiny", "whisper_base", "whisper_small")
SEED = 1
# This many words in a row, lost or added, count as a passage.
PASSAGE = 4


def run(bench, sizes=SIZES):
    rows = [row for size in sizes for row in compare(bench, bench.prepared(size))]
    report.table(("", "Word errors", "Passages lost", "Passages added", "CPU", "Wait"), rows)


def compare(bench, name):
    """Both run in this process and are timed in CPU seconds, so other programs matter little."""
    ours, stock = Ours(name), Stock(name)
    clips = random.Random(SEED).sample(bench.clips, len(bench.clips))
    joined = np.concatenate([clip.samples for clip in clips])
    endings = [abrupt(clip.samples) for clip in bench.clips[::4]]
    figures = []
    for program in (ours, stock):
        report.progress(f"{program.name}, {name}")
        text, cpu = timed(program.transcribe, joined)
        compared = corpus.compare_joined(clips, text)
        errors, lost, added = 100 * compared.wer, *passages(compared)
        wait = statistics.median(map(program.wait, endings))
        figures.append((errors, lost + added, wait))
        label = f"{program.name}, {name}"
        yield label, f"{errors:.1f}%", lost, added, f"{cpu:.0f} s", f"{wait * 1000:,.0f} ms"
    (errors, faults, wait), (stock_errors, _, stock_wait) = figures
    bench.targets.at_most(f"{name}: word errors above stock's", errors - stock_errors, 1)
    bench.targets.equals(f"{name}: passages lost or added", faults, 0)
    bench.targets.at_most(f"{name}: wait over stock's", wait / stock_wait, 0.5)


class Ours:
    name = "Hexsite"

    def __init__(self, model):
        self.recognizer = loading.load(catalog.find(model), MODELS / model)
        self.slot = Slot(catalog.find(model), recognizer=self.recognizer, times_words=True)

    def transcribe(self, samples):
        events = queue.Queue()
        with closing(Scheduler()) as scheduler:
            as_file = {"priority": Priority.BACKGROUND, "label": "", "partials": False}
            transcription = LocalTranscription(
                scheduler,
                self.slot,
                events.put,
                hints=Hints("en"),
                vocabulary=Vocabulary(),
                **as_file,
            )
            scheduler.add(transcription)
            transcription.push(samples)
            transcription.finish()
            return next(each for each in iter(events.get, None) if isinstance(each, Ending)).text

    def wait(self, samples):
        """Earlier windows were read while the speaker went on."""
        return timed(self.read, windows(samples)[-1])[1]

    def read(self, window):
        return self.recognizer.reader(Hints("en")).read(window.audio, Abort()).text


class Stock:
    name = "faster-whisper"

    def __init__(self, model):
        self.model = open_model(MODELS / model, "cpu")

    def transcribe(self, samples):
        return "".join(part.text for part in self.model.transcribe(samples, language="en")[0])

    def wait(self, samples):
        return timed(self.transcribe, samples)[1]


def windows(samples):
    detector, windower = VoiceDetector(), Windower()
    closed = [windower.add(frame) for frame in detector.push(samples)]
    return [window for window in (*closed, windower.finish(detector.flush())) if window]


def abrupt(samples):
    return samples[: windows(samples)[-1].speech_end]


def timed(function, argument):
    began = time.process_time()
    return function(argument), time.process_time() - began


def passages(compared):
    """How many were lost, and how many added."""
    [chunks] = compared.alignments
    lost = [c.ref_end_idx - c.ref_start_idx for c in chunks if c.type == "delete"]
    added = [c.hyp_end_idx - c.hyp_start_idx for c in chunks if c.type == "insert"]
    return [sum(size >= PASSAGE for size in sizes) for sizes in (lost, added)]
