"""When someone speaks in a window. Whisper's word times are checked and trimmed against it."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from streams.audio.pcm import Samples, to_ms
from streams.engine.events import Word
from streams.engine.voice import FRAME, VoiceDetector

VOICED = 0.5
CLEAR = 0.95
# The detector notices a word's start about this late.
LAG_MS = 64


class Span(NamedTuple):
    start_ms: int
    end_ms: int

    @property
    def ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def middle_ms(self) -> int:
        return self.start_ms + self.ms // 2

    def overlap_ms(self, other: "Span") -> int:
        return max(min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms), 0)


@dataclass(frozen=True)
class VoiceActivity:
    speech: tuple[Span, ...]
    """The stretches between pauses."""

    length_ms: int
    clear: bool
    """Whether the detector was ever sure of a voice."""

    @classmethod
    def of(cls, audio: Samples) -> Self:
        voices = [frame.voice for frame in VoiceDetector().push(audio)]
        voiced = [voice >= VOICED for voice in voices]
        edges = np.flatnonzero(np.diff([False, *voiced, False])).reshape(-1, 2) * FRAME
        speech = tuple(Span(to_ms(start), to_ms(end)) for start, end in edges.tolist())
        return cls(speech, to_ms(len(audio)), clear=max(voices, default=0) >= CLEAR)

    @property
    def pauses(self) -> list[Span]:
        return [Span(before.end_ms, after.start_ms) for before, after in pairwise(self.speech)]

    def spoken_ms(self, span: Span) -> int:
        return sum(map(span.overlap_ms, self.speech))

    def stretch_of(self, span: Span) -> Span | None:
        """The stretch of speech that most of the span lies in."""
        return max(filter(span.overlap_ms, self.speech), key=span.overlap_ms, default=None)

    def pause_nearest(self, span: Span) -> Span | None:
        """A long pause counts as nearer than a short one."""

        def remoteness(pause: Span) -> float:
            distance = max(pause.start_ms - span.end_ms, span.start_ms - pause.end_ms, 0)
            return (distance + span.ms / 2) / pause.ms

        return min(self.pauses, key=remoteness, default=None)

    def trim(self, word: Word) -> Word:
        """Whisper gives every pause to a word beside it."""
        span = Span(word.start_ms, word.end_ms)
        if not (main := self.stretch_of(span)):
            return word
        # A phone number is one word, with pauses inside it.
        is_figure = sum(map(str.isdigit, word.text)) > 1
        own = [s for s in self.speech if s == main or (is_figure and 2 * s.overlap_ms(span) > s.ms)]
        start_ms = max(own[0].start_ms - LAG_MS, word.start_ms)
        return replace(word, start_ms=start_ms, end_ms=min(own[-1].end_ms, word.end_ms))
