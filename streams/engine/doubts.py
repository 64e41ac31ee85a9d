"""Finds the speech that Parakeet understood badly: it writes few words for it, and unsure ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean

from streams.engine.events import Word
from streams.engine.pauses import frames_in
from streams.engine.speech import FRAME_MS, SHORTEST_GAP, Speech, middle
from streams.engine.voice import FRAME
from streams.engine.windows import Window

# The words' mean confidence, times the share of the speech that has words. Less is a doubt.
UNDERSTOOD = 0.75
# Known speech, however noisy, has this many words a second that the model is this sure of.
SURE_WORDS_A_SECOND, SURE_WORD = 1.5, 0.9
# A shorter sound with fewer words is more likely a laugh, or a long "um".
FEWEST_WORDS, SHORTEST_WITH_FEWER = 3, frames_in(2)


@dataclass(frozen=True)
class Doubt:
    span: range
    """Frames of the recording."""

    reach: range
    """With half of the pause on each side, since a word's time may be off."""

    weight: float
    """Its seconds times what it lacks of being understood. 0 if it is too short to tell."""


def find(window: Window, words: Iterable[Word]) -> list[Doubt]:
    """The words have their times in the recording."""
    speech, first = Speech(window.frames), window.start // FRAME
    own = [word.later(-first * FRAME_MS) for word in words]
    gaps = speech.gaps(own, range(len(window.frames)))
    pauses = ((before.stop + after.start) // 2 for before, after in pairwise(speech.utterances))
    cuts = [0, *pauses, len(window.frames)]

    def reach(span: range) -> range:
        return range(cuts[bisect_right(cuts, span.start) - 1], cuts[bisect_left(cuts, span.stop)])

    def confidences(span: range) -> list[float]:
        around = reach(span)
        return [word.confidence or 0 for word in own if middle(word) in around]

    def understood(span: range) -> float:
        missed = sum(speech.sure_frames(common(gap, span)) for gap in gaps)
        return (1 - missed / max(speech.sure_frames(span), 1)) * fmean(confidences(span) or [0])

    found = []
    for is_doubtful, run in groupby(speech.utterances, lambda span: understood(span) < UNDERSTOOD):
        utterances = [*run]
        span = range(utterances[0].start, utterances[-1].stop)
        if is_doubtful and (frames := speech.sure_frames(span)):
            seconds, heard, share = frames * FRAME_MS / 1000, confidences(span), understood(span)
            tells = frames >= (SHORTEST_GAP if len(heard) >= FEWEST_WORDS else SHORTEST_WITH_FEWER)
            is_known = sum(each >= SURE_WORD for each in heard) >= SURE_WORDS_A_SECOND * seconds
            weight = seconds * max(UNDERSTOOD - share, 0) if tells and not is_known else 0
            found.append(Doubt(later(span, first), later(reach(span), first), weight))
    return found


def later(span: range, frames: int) -> range:
    return range(span.start + frames, span.stop + frames)


def common(one: range, other: range) -> range:
    start = max(one.start, other.start)
    return range(start, max(min(one.stop, other.stop), start))
