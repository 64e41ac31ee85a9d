"""Whether each passage gets a model that knows its language, on English and Chinese computers.

An English computer holds Parakeet, with Whisper small installed, and its owner speaks English. A
bilingual one also lists Chinese. A Chinese one holds Whisper small. `--real` names the recordings,
and `--seed` picks the sentences and noises. The engine was tuned on seeds 0 to 3.
"""

import statistics
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click
import jiwer
import numpy as np

from benchmarks import alternations, corpus, exchanges, report
from benchmarks.talk import as_file
from streams.audio import pcm
from streams.engine import marks
from streams.engine.chinese import HAN
from tests.support.hex import MODELS
from tests.support.sockets import Socket

COMPUTERS = {
    "English": ("parakeet_v3", "en"),
    "bilingual": ("parakeet_v3", "en,zh"),
    "Chinese": ("whisper_small", "zh,en"),
}
RECORDINGS = 18
NOISE_DECIBELS = (10, 0)
# Past the letters of Parakeet's languages.
FIRST_FOREIGN_LETTER = "\u0530"


def chinese(bench):
    clips = corpus.load(bench.real / "zh")
    with _computer(bench, "Chinese") as server:
        pinned = _character_errors(clips, _heard(server, clips, "zh"))
    for name in COMPUTERS:
        with _computer(bench, name) as server:
            errors = _character_errors(clips, _heard(server, clips))
        measure = f"Character errors, {name} computer ({errors:.1f}%), above zh's ({pinned:.1f}%)"
        bench.targets.at_most(measure, errors - pinned, 3, " points")
    with _parakeet_alone(bench) as server:
        marked = sum(marks.FOREIGN in text for text in _heard(server, clips))
    measure = f"Chinese sentences that are marked without a model, of {len(clips)}"
    bench.targets.at_least(measure, marked, len(clips))


def english(bench):
    short = [replace(c, samples=exchanges.spoken(c)[: pcm.from_seconds(2)]) for c in bench.clips]
    with _computer(bench, "Chinese") as server:
        for name, clips in ("clips", bench.clips), ("clips of 2 s", short):
            wrong = sum(bool(HAN.search(text)) for text in _heard(server, clips))
            bench.targets.at_most(f"English {name} in Chinese, of {len(clips)}", wrong, 0)


def alternating(bench):
    random, sentences = np.random.default_rng(bench.seed), corpus.load(bench.real / "zh")
    cases = [alternations.alternating(bench.clips, sentences, random, n) for n in range(RECORDINGS)]
    total, clips = RECORDINGS * alternations.TURNS, {c.text: c for c in (*bench.clips, *sentences)}
    for name in COMPUTERS:
        with _computer(bench, name) as server:
            texts = _heard(server, cases)
            lost = [said for each in map(alternations.lost, cases, texts) for said in each]
            misheard = sum(_is_lost_alone(server, clips[said]) for said in lost)
        tally = f"{len(lost)} of {total}, and {misheard} of those also when read alone"
        measure = f"Sentences lost or translated, {name} computer ({tally})"
        bench.targets.at_most(measure, 100 * len(lost) / total, 2, "%")


def noisy(bench):
    random = np.random.default_rng(bench.seed)
    noised = (alternations.in_noise(bench.clips, bench.real, random, db) for db in NOISE_DECIBELS)
    clips = [
        *bench.clips,
        *corpus.load(bench.real / "digits"),
        *(c for each in noised for c in each),
    ]
    with _parakeet_alone(bench) as server:
        # A language that is set turns all of this off. Parakeet reads each Latin one alike.
        before, alone = _heard(server, clips, "en"), _heard(server, clips)
    withheld = sum(marks.FOREIGN in text for text in alone)
    bench.targets.at_most(f"English clips marked without a model, of {len(clips)}", withheld, 0)
    for name in "English", "bilingual":
        with _computer(bench, name) as server:
            texts = _heard(server, clips)
        sent = sum(any(c.isalpha() and c > FIRST_FOREIGN_LETTER for c in text) for text in texts)
        measure = f"English read by the other model, {name} computer ({sent} of {len(clips)})"
        bench.targets.at_most(measure, 100 * sent / len(clips), 1, "%")
        errors, usual = corpus.word_errors(clips, texts), corpus.word_errors(clips, before)
        measure = f"Its word errors ({errors:.2f}%), above those with the language set"
        bench.targets.at_most(measure, errors - usual, 0.1, " points")


def cost(bench):
    calls, rows = corpus.load(bench.real / "calls"), []
    said = {"English": bench.clips[::5], "Chinese": corpus.load(bench.real / "zh", 10)}
    for name in COMPUTERS:
        with _computer(bench, name) as server:
            if name != "Chinese":
                _heard(server, calls)
            waits = [_waits(server, said["English"])]
            memory = f"{bench.peak_memory(server.process) / 1e9:.2f} GB"
            waits.append(_waits(server, said["Chinese"]))
        rows.append((name, memory, *waits))
    report.table(("Computer", "Memory after English", "Wait after English", "After Chinese"), rows)


def _waits(server, clips):
    """From the abrupt end of a sentence that a device sends at the pace of speech."""
    waits = []
    for clip in clips:
        with Socket(server, server.token) as socket:
            socket.start()
            socket.speak(exchanges.spoken(clip), 0.1, paced=True)
            began = time.perf_counter()
            assert socket.op("end").result()["type"] == "final"
            waits.append(time.perf_counter() - began)
    return f"{statistics.median(waits):.2f} s, at most {max(waits):.2f} s"


@contextmanager
def _computer(bench, name, **environment):
    report.progress(f"{name} computer")
    model, spoken = COMPUTERS[name]
    with bench.server(model, **environment) as server:
        server.set(languages=spoken)
        server.wait_until_ready()
        yield server


@contextmanager
def _parakeet_alone(bench):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "parakeet_v3").symlink_to(MODELS / "parakeet_v3")
        with _computer(bench, "English", HEX_MODELS_DIR=folder) as server:
            yield server


def _heard(server, cases, language="auto"):
    return [as_file(server, case.samples, language) for case in cases]


def _is_lost_alone(server, clip):
    """Even with its language named. The model then mishears it, whatever stands beside it."""
    [text] = _heard(server, [clip], "zh" if HAN.search(clip.text) else "en")
    return bool(alternations.lost(exchanges.Exchange(clip.samples, (clip.text,)), text))


def _character_errors(clips, texts):
    said = [alternations.characters(clip.text) for clip in clips]
    return 100 * jiwer.cer(said, [*map(alternations.characters, texts)])


MEASURES = {each.__name__: each for each in (chinese, english, alternating, noisy, cost)}
PARTS = (*MEASURES,)


def run(bench):
    if not bench.real:
        raise click.UsageError("This suite needs --real.")
    for model in "parakeet_v3", "whisper_small":
        bench.prepared(model)
    for name in bench.wanted(MEASURES):
        MEASURES[name](bench)
