"""Windows joined into one piece of audio with short pauses, and the way back to true times.

A model that hears a long pause, or nothing before a window, starts a new sentence there.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from streams.audio.pcm import Samples, to_ms
from streams.engine.events import Word
from streams.engine.pauses import CONTINUING_VOICE, frames_in
from streams.engine.speech import Speech, middle
from streams.engine.voice import FRAME, Frame
from streams.engine.windows import Window

# The quiet that is kept on each side of a sound.
QUIET_BEFORE, QUIET_AFTER = frames_in(0.13), frames_in(0.13)


@dataclass(frozen=True)
class Passage:
    frames: tuple[Frame, ...] = ()
    positions: tuple[int, ...] = ()
    """The sample of the recording at which each frame begins."""

    def __len__(self) -> int:
        return len(self.frames) * FRAME

    @classmethod
    def unshortened(cls, windows: Sequence[Window]) -> "Passage":
        frames = (frame for window in windows for frame in window.frames)
        positions = (w.start + index * FRAME for w in windows for index in range(len(w.frames)))
        return cls(tuple(frames), tuple(positions))

    def extended(self, windows: Iterable[Window]) -> "Passage":
        frames, positions = [*self.frames], [*self.positions]
        for window in windows:
            kept = _without_long_pauses(window.frames)
            if not frames:
                # A single word is heard better with all the quiet before it.
                kept = [*range(kept[0]), *kept]
            frames += [window.frames[index] for index in kept]
            positions += [window.start + index * FRAME for index in kept]
        return Passage(tuple(frames), tuple(positions))

    def without_first(self, samples: int) -> "Passage":
        return Passage(self.frames[samples // FRAME :], self.positions[samples // FRAME :])

    def muted(self, spans: Sequence[range]) -> "Passage":
        """As if no voice had been heard in these frames of the recording."""
        frames = (
            replace(frame, voice=0) if any(at // FRAME in span for span in spans) else frame
            for frame, at in zip(self.frames, self.positions, strict=True)
        )
        return Passage(tuple(frames), self.positions) if spans else self

    @cached_property
    def audio(self) -> Samples:
        return np.concatenate([frame.samples for frame in self.frames])

    @cached_property
    def speech(self) -> Speech:
        return Speech(self.frames)

    def index_of(self, position: int) -> int:
        """How many of its samples come before that position of the recording."""
        return int(np.searchsorted(self.positions, position)) * FRAME

    def frames_of(self, window: Window) -> range:
        return range(self.index_of(window.start) // FRAME, self.index_of(window.end) // FRAME)

    def in_recording(self, word: Word) -> Word:
        """Goes by the word's middle, since either end may reach over a shortened pause."""
        index = min(max(middle(word), 0), len(self.frames) - 1)
        return word.later(to_ms(self.positions[index] - index * FRAME))


def _without_long_pauses(frames: tuple[Frame, ...]) -> list[int]:
    sounds = np.array([not frame.quiet or frame.voice >= CONTINUING_VOICE for frame in frames])
    near = np.convolve(sounds, np.ones(QUIET_BEFORE + 1 + QUIET_AFTER))[QUIET_BEFORE:]
    return [*np.flatnonzero(near[: len(frames)]).tolist()]
