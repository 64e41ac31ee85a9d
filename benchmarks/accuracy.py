"""Whether live text is right and prompt: clips, one long stream, noise and poor microphones."""

import statistics
import time

import jiwer
import numpy as np
import opencc
import psutil
from faster_whisper import WhisperModel

from benchmarks import corpus
from streams.engine.recognizer import thread_count
from tests.support.hex import MODELS
from tests.support.noise import NOISES, POOR_MICROPHONES
from tests.support.streams import StreamClient

IDLE_SECONDS = 20


def run(bench):
    clips, targets = bench.clips, bench.targets
    with bench.server("parakeet_v3") as server:
        texts, waits = live(server, clips)
        errors = corpus.word_errors(clips, texts)
        targets.at_most("Parakeet, word errors live", errors, 3.5, "%")
        whole = [server.post("/transcriptions", c.path.read_bytes()).json for c in clips]
        as_files = corpus.word_errors(clips, [reply["transcript"] for reply in whole])
        targets.at_most(f"Difference from files ({as_files:.2f}%)", abs(errors - as_files), 0.5)
        joined(bench, server, errors)
        robustness(bench, server, "Parakeet")
        process = psutil.Process(server.process.pid)
        targets.at_most(
            "Parakeet, peak memory", bench.peak_memory(server.process) / 1e9, 1.6, " GB"
        )
        targets.at_most("Idle, share of a core", process.cpu_percent(IDLE_SECONDS), 1, "%")
    with bench.server("whisper_base") as server:
        errors = corpus.word_errors(clips, live(server, clips)[0])
        targets.at_most("Whisper base, word errors live", errors, 11, "%")
        robustness(bench, server, "Whisper base")
    ours, stock = statistics.median(waits), statistics.median(stock_waits(clips))
    measure = f"Finish to text ({ours * 1000:.0f} ms) over stock base's ({stock * 1000:.0f} ms)"
    targets.at_most(measure, ours / stock, 1 / 3)
    for path in bench.folder.glob("zh-*.wav"):
        with bench.server("whisper_small") as server:
            text = StreamClient(server).send(corpus.read_audio(path)).finish()["text"]
        simplified = bool(text) and opencc.OpenCC("t2s").convert(text) == text
        targets.equals(f"Mandarin in Simplified Chinese ({text})", simplified, True)


def live(server, clips):
    texts, waits = [], []
    for clip in clips:
        stream = StreamClient(server).send(clip.samples, 0.1, paced=True)
        began = time.perf_counter()
        texts.append(stream.finish()["text"])
        waits.append(time.perf_counter() - began)
    return texts, waits


def joined(bench, server, errors_apart):
    final = StreamClient(server).send(bench.joined, 0.1, paced=True).finish()
    errors = 100 * corpus.compare_joined(bench.clips, final["text"]).wer
    targets, segments = bench.targets, final["segments"]
    targets.at_most(f"Difference when joined ({errors:.2f}%)", abs(errors - errors_apart), 1)
    longest = max(segment["endMs"] - segment["startMs"] for segment in segments)
    targets.at_most("Longest segment", longest / 1000, 25, " s")
    damaged = damaged_cuts(bench.clips, [segment["text"] for segment in segments])
    targets.equals(f"Words lost or doubled at {len(segments) - 1} cuts", damaged, 0)


def damaged_cuts(clips, texts):
    """Counts the places where a word is missing right at a cut, or an extra one touches it."""
    parts = [corpus.normalize(text).split() for text in texts]
    cuts = set(np.cumsum([len(part) for part in parts[:-1]]))
    heard = " ".join(word for part in parts for word in part)
    [alignment] = jiwer.process_words(
        corpus.normalize(" ".join(c.text for c in clips)), heard
    ).alignments
    return sum(
        chunk.type in ("delete", "insert") and bool({chunk.hyp_start_idx, chunk.hyp_end_idx} & cuts)
        for chunk in alignment
    )


def robustness(bench, server, name):
    def text_of(samples):
        return StreamClient(server).send(samples).finish()["text"]

    def first_word(samples):
        return corpus.normalize(text_of(samples)).split()[:1]

    invented = sum(bool(text_of(noise)) for noise in NOISES.values())
    bench.targets.equals(f"{name}, noises that gave text, of {len(NOISES)}", invented, 0)
    kept = [
        first_word(spoil(clip.samples)) == word
        for clip in bench.clips[::4]
        if (word := first_word(clip.samples)) == corpus.normalize(clip.text).split()[:1]
        for spoil in POOR_MICROPHONES.values()
    ]
    measure = f"{name}, first words kept at -40 dB or with DC"
    bench.targets.equals(measure, sum(kept), len(kept))


def stock_waits(clips):
    folder = str(MODELS / "whisper_base")
    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=thread_count())
    for clip in clips:
        began = time.perf_counter()
        list(model.transcribe(clip.samples, language="en", beam_size=5)[0])
        yield time.perf_counter() - began
