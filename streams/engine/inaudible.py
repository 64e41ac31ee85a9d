"""Marks the speech that is left without words, and warns of it."""

from collections.abc import Iterable
from dataclasses import replace
from heapq import merge

from common.wording import clock
from streams.audio.pcm import to_ms
from streams.engine import text
from streams.engine.events import INAUDIBLE, Segment, Word
from streams.engine.pauses import frames_in
from streams.engine.recognizer import Reading
from streams.engine.speech import FRAME_MS, Speech
from streams.engine.windows import Window

# Less is mostly a laugh or a long "um".
SHORTEST_MARKED = frames_in(1)
WARNING = "Some speech could not be made out"
MOST_LISTED = 10


def marked(window: Window, reading: Reading) -> Reading:
    """Text without word times shows no gaps."""
    if text.letters(reading.text) and not reading.words:
        return reading
    speech, start = Speech(window.frames), to_ms(window.start)
    gaps = speech.gaps([word.later(-start) for word in reading.words], range(len(window.frames)))
    marks = [
        Word(INAUDIBLE, gap.start * FRAME_MS, gap.stop * FRAME_MS, 0.0).later(start)
        for gap in gaps
        if speech.sure_frames(gap) >= SHORTEST_MARKED
    ]
    if not marks:
        return reading
    words = tuple(merge(reading.words, marks, key=lambda word: word.start_ms))
    return replace(reading, text=text.join(word.text for word in words), words=words)


def warnings(segments: Iterable[Segment]) -> list[str]:
    """One for all the marks, or none."""
    marks = [word for segment in segments for word in segment.words if INAUDIBLE in word.text]
    times = [*dict.fromkeys(f"{clock(w.start_ms)} to {clock(w.end_ms + 999)}" for w in marks)]
    if not times:
        return []
    more = f", and {len(times) - MOST_LISTED} more" if times[MOST_LISTED:] else ""
    return [f"{WARNING}, and is marked {INAUDIBLE}: {', '.join(times[:MOST_LISTED])}{more}."]
