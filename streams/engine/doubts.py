"""Finds the speech that Parakeet understood badly: it writes few words for it, and unsure ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from streams.engine.events import Word
from streams.engine.speech import FRAME_MS, SHORTEST_GAP, SLACK, Speech, middle
from streams.engine.voice import FRAME
from streams.engine.windows import Window

# The words' mean confidence, times the share of the speech that has words. Less is a doubt.
UNDERSTOOD = 0.75
# It is nonsense if its seconds times its shortfall reach this, and sure words are this rare in it.
NONSENSE, SURE_WORD, SURE_WORDS_A_SECOND = 0.3, 0.9, 1.5
# A shorter sound without any word is more likely a laugh.
SHORTEST_WORDLESS_SECONDS = 2


@dataclass(frozen=True)
class Doubt:
    span: range
    """Frames of the recording."""

    is_nonsense: bool


def find(window: Window, words: Iterable[Word]) -> list[Doubt]:
    """The words have their times in the recording."""
    speech, first = Speech(window.frames), window.start // FRAME
    own = [word.later(-first * FRAME_MS) for word in words]
    gaps = speech.gaps(own, range(len(window.frames)))

    def confidences(span: range) -> list[float]:
        return [w.confidence or 0 for w in own if middle(w) in widened(span)]

    def shortfall(span: range) -> float:
        missed = sum(speech.sure_frames(common(gap, span)) for gap in gaps)
        covered = 1 - missed / max(speech.sure_frames(span), 1)
        return UNDERSTOOD - covered * fmean(confidences(span) or [0])

    found = []
    for is_doubtful, run in groupby(speech.utterances, lambda span: shortfall(span) > 0):
        utterances = [*run]
        span = range(utterances[0].start, utterances[-1].stop)
        if is_doubtful and (frames := speech.sure_frames(span)):
            seconds, heard = frames * FRAME_MS / 1000, confidences(span)
            is_nonsense = (
                (frames >= SHORTEST_GAP if heard else seconds >= SHORTEST_WORDLESS_SECONDS)
                and seconds * shortfall(span) >= NONSENSE
                and sum(each >= SURE_WORD for each in heard) < SURE_WORDS_A_SECOND * seconds
            )
            found.append(Doubt(range(first + span.start, first + span.stop), is_nonsense))
    return found


def widened(span: range) -> range:
    return range(span.start - SLACK, span.stop + SLACK)


def common(one: range, other: range) -> range:
    start = max(one.start, other.start)
    return range(start, max(min(one.stop, other.stop), start))
