"""Who spoke: errors beside Senko's, remembered voices, and the added time and memory.

Diarization errors are the share of the speech that is missed, invented or given to the wrong
person. pyannote.metrics counts them, overlapping speech included, and ignores 0.5 s around each
change of speaker. The true number of speakers helps little on AMI's excerpts, where some people
hardly ever speak alone.
"""

import io
import json
import random
import shlex
import subprocess
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import psutil

from benchmarks import corpus, report
from streams.audio import files, pcm
from streams.engine.events import Segment, Word
from streams.engine.models.catalog import SPEAKERS
from streams.engine.models.store import ModelStore
from streams.engine.speakers import assignment, recognition
from streams.engine.speakers.diarizer import Diarizer
from streams.engine.speakers.turns import Turn
from tests.support.environments import environment
from tests.support.hex import MODELS
from tests.support.speech import encode

PARTS = ("conversations", "readers", "alone", "names", "cost", "hours")
SCRIPTS = Path(__file__).with_name("contenders")
MARGIN_MS = 100


def run(bench):
    bench.prepared(SPEAKERS.name)
    for part in bench.wanted(PARTS):
        report.progress(part)
        globals()[part](bench)


def conversations(bench):
    if not bench.conversations:
        print("The errors on conversations need --conversations.")
        return
    labels = sorted(bench.conversations.glob("*.rttm"))
    truths = [read_rttm(path) for path in labels]
    wide = [corpus.read_audio(path.with_suffix(".flac")) for path in labels]
    recordings = [*wide, *map(by_telephone, wide)]
    ours, theirs = [diarize(samples).turns for samples in recordings], senko(recordings)
    for name, own in ("as recorded", slice(len(wide))), ("by telephone", slice(len(wide), None)):
        errors, limit = (error_rate(truths, found[own]) for found in (ours, theirs))
        bench.targets.at_most(f"Diarization errors {name}, against Senko's", errors, limit, "%")
        if name == "as recorded":
            bench.targets.at_most("Diarization errors", errors, 25, "%")
        told = [
            diarizer().diarize([samples], len({name for name, *_ in truth})).turns
            for samples, truth in zip(recordings[own], truths, strict=True)
        ]
        measure = f"Diarization errors {name}, given the number of speakers"
        bench.targets.at_most(measure, error_rate(truths, told), errors + 5, "%")


def readers(bench):
    samples, segments, truth = meeting(bench.timed)
    recordings = {"": samples, " by telephone": by_telephone(samples)}
    for (how, audio), theirs in zip(recordings.items(), senko(recordings.values()), strict=True):
        ours = diarize(audio).turns
        measure = f"Readers found{how} (Senko: {count(theirs)})"
        bench.targets.equals(measure, count(ours), len(set(truth)))
        wrong, their_wrong = (wrong_words(segments, truth, turns) for turns in (ours, theirs))
        measure = f"Words with the wrong reader{how} (Senko: {their_wrong:.1f}%)"
        bench.targets.at_most(measure, wrong, 2, "%")


def alone(bench):
    recordings = [meeting(own)[0] for own in by_reader(bench).values()]
    theirs = max(map(count, senko(recordings)))
    ours = max(count(diarize(samples).turns) for samples in recordings)
    bench.targets.equals(f"The most speakers found in one reader (Senko: {theirs})", ours, 1)


def names(bench):
    clips = by_reader(bench)
    named = list(clips)[:3]
    earlier = identified([timed for reader in named for timed in clips[reader][::2]])
    later = identified([timed for own in clips.values() for timed in own[1::2]])
    recognized = recognition.recognize([voice for _, voice in later], dict(earlier))
    right = sum(later[speaker][0] == name for speaker, name in recognized.items())
    pairs = [(a == b, float(x @ y)) for a, x in earlier for b, y in later]
    same, other = ([cosine for own, cosine in pairs if own is wanted] for wanted in (True, False))
    bench.targets.equals(f"Readers recognized (similarity ≥ {min(same):.2f})", right, len(named))
    bench.targets.equals(f"Wrong names (≤ {max(other):.2f})", len(recognized) - right, 0)


def cost(bench, minutes=12):
    """Through the server: a file without speakers, and then with them."""
    with bench.server("parakeet_v3", "start") as server:
        (server.folder / "long.wav").write_bytes(bench.long_file(minutes))
        plain, labelled = (transcribe(bench, server, *more) for more in ([], ["--speakers=auto"]))
    for index, clock in enumerate(("time", "CPU time")):
        measure = f"Added {clock} for {minutes} min, over the transcription's {plain[index]:.0f} s"
        bench.targets.at_most(measure, labelled[index] / plain[index] - 1, 1)
    added = (labelled[2] - plain[2]) / 1e6
    bench.targets.at_most(f"Added memory for {minutes} min", added, 250, " MB")


def hours(bench):
    cost(bench, 120)


def transcribe(bench, server, *options):
    """The time, the server's CPU time and its peak memory."""
    usage = psutil.Process(server.process.pid)
    began, used = time.monotonic(), sum(usage.cpu_times()[:2])
    command = server.spawn("transcribe", "long.wav", *options, stdout=subprocess.DEVNULL)
    assert command.wait() == 0
    used = sum(usage.cpu_times()[:2]) - used
    return time.monotonic() - began, used, bench.peak_memory(server.process)


@cache
def diarizer():
    return Diarizer(ModelStore(MODELS).folder(SPEAKERS))


def diarize(samples):
    return diarizer().diarize([samples])


def count(turns):
    return len({turn.speaker for turn in turns})


def by_reader(bench):
    everyone = dict.fromkeys(clip.speaker for clip in bench.clips)
    return {name: [t for t in bench.timed if t.clip.speaker == name] for name in everyone}


def meeting(timed_clips):
    """The clips shuffled and joined without quiet ends, their text, and each word's reader."""
    parts, words, truth = [], [], []
    for timed in random.Random(1).sample(timed_clips, len(timed_clips)):
        start = max(timed.words[0].start_ms - MARGIN_MS, 0)
        shift = pcm.to_ms(sum(map(len, parts))) - start
        parts.append(timed.between(start, timed.words[-1].end_ms + MARGIN_MS))
        words += (Word(w.text, w.start_ms + shift, w.end_ms + shift) for w in timed.words)
        truth += [timed.clip.speaker] * len(timed.words)
    # One segment for all, so that its edges give away no change of speaker.
    text = " ".join(word.text for word in words)
    return np.concatenate(parts), [Segment(0, 0, words[-1].end_ms, text, tuple(words))], truth


def word_counts(segments, truth, turns):
    found = [speaker for speaker, part in assignment.split(segments, turns) for _ in part.words]
    return Counter(zip(found, truth, strict=True))


def wrong_words(segments, truth, turns):
    """In percent. Each reader is matched with one speaker at most."""
    matched = {}
    for (speaker, reader), words in word_counts(segments, truth, turns).most_common():
        if speaker is not None and all(speaker != s and reader != r for s, r in matched):
            matched[speaker, reader] = words
    return 100 * (1 - sum(matched.values()) / len(truth))


def identified(timed_clips):
    """For each speaker that is found: who it mostly is, and the voiceprint."""
    samples, segments, truth = meeting(timed_clips)
    found = diarize(samples)
    ranked = word_counts(segments, truth, found.turns).most_common()
    reader_of = dict(pair for pair, _ in reversed(ranked))
    return [(reader_of.get(speaker), voice) for speaker, voice in enumerate(found.voiceprints)]


def by_telephone(samples):
    """From 300 to 3400 Hz, as 8 kHz µ-law."""
    command = shlex.split("sox -D -t wav - -r 8000 -e u-law -t au - norm -3 sinc 300-3400")
    line = subprocess.run(command, input=encode(samples), capture_output=True, check=True)
    return files.read_all(io.BytesIO(line.stdout))


def read_rttm(path):
    rows = [line.split() for line in path.read_text().splitlines()]
    return [(row[7], float(row[3]), float(row[3]) + float(row[4])) for row in rows if row]


def senko(recordings):
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for index, samples in enumerate(recordings):
            paths.append(Path(folder, f"{index}.wav"))
            paths[-1].write_bytes(encode(samples))
        results = json.loads(in_senkos_environment("senko_turns.py", *paths))
    return [
        [Turn(speaker, round(start * 1000), round(end * 1000)) for speaker, start, end in turns]
        for turns in results
    ]


def error_rate(truths, found):
    seconds = [[(t.speaker, t.start_ms / 1000, t.end_ms / 1000) for t in own] for own in found]
    pairs = json.dumps(list(zip(truths, seconds, strict=True)))
    return float(in_senkos_environment("diarization_errors.py", given=pairs))


def in_senkos_environment(script, *arguments, given=""):
    """The last line that the script prints."""
    # Its voice detector needs `torch.jit.load`, which later versions lack.
    python = environment("senko", "senko==0.2.2", "pyannote.metrics", "torch==2.13.0") / "python"
    command = [python, "-W", "ignore", SCRIPTS / script, *arguments]
    return subprocess.check_output(command, input=given, text=True).splitlines()[-1]
