"""Cuts audio into windows at pauses. Every sample of speech lands in exactly one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from streams.audio.pcm import Samples, from_seconds
from streams.engine.pauses import CONTINUING_VOICE, MARGIN_BEFORE, OPENING_VOICE, Sound, frames_in
from streams.engine.voice import FRAME, Frame, is_hum

# A recording this short was surely made to say something, so doubtful frames are enough.
ONE_WORD = from_seconds(3)

MARGIN_AFTER = frames_in(0.39)
CUTS = ((frames_in(3), frames_in(0.61)), (frames_in(8), frames_in(0.32)))
LONGEST = frames_in(25)
# With no pause by then, the cut falls at the quietest point after this one.
EARLIEST_FORCED_CUT = frames_in(21)
# Wider than the silence inside a word, before a "p" or a "t".
QUIET_SPAN = frames_in(0.16)
# A word's fading end lies within this much of the last frame that was heard as speech.
DECAY = from_seconds(0.19)


@dataclass(frozen=True)
class Window:
    """Positions are samples, counted from the start of the transcription."""

    start: int
    end: int
    speech_start: int
    speech_end: int
    frames: tuple[Frame, ...]

    @cached_property
    def audio(self) -> Samples:
        return np.concatenate([frame.samples for frame in self.frames])

    @property
    def paused(self) -> bool:
        return self.end >= self.speech_end + DECAY

    def says_all_of(self, other: "Window") -> bool:
        """Whether `other` is this same window with nothing but quiet added or taken away."""
        same_speech = (self.start, self.speech_end) == (other.start, other.speech_end)
        return same_speech and (self.paused or self.end >= other.end)


class Windower:
    def __init__(self) -> None:
        self._start = 0
        self._sound = Sound()
        self.quiet_frames = 0
        """Since the last one that was even doubtfully a voice."""

    def add(self, frame: Frame) -> Window | None:
        """Returns a window if this frame closes one."""
        sound, may_be_one_word = self._sound, self._start < ONE_WORD and not frame.quiet
        sound.add(frame, CONTINUING_VOICE if sound.voiced or may_be_one_word else OPENING_VOICE)
        self.quiet_frames = 0 if frame.voice >= CONTINUING_VOICE else self.quiet_frames + 1
        length = len(sound.frames)
        if not sound.voiced:
            self._start += len(sound.cut(-MARGIN_BEFORE)) * FRAME
            return None
        if sound.has_ended(length, CUTS):
            return self._cut(length - sound.pause + min(sound.pause * 2 // 3, MARGIN_AFTER))
        if length < LONGEST:
            return None
        return self._cut(EARLIEST_FORCED_CUT + quietest(sound.frames[EARLIEST_FORCED_CUT:]))

    def finish(self, last_samples: Samples) -> Window | None:
        frames = self._sound.frames
        frames.append(Frame(last_samples, 0.0, any(f.quiet for f in frames[-1:])))
        is_one_word = self._start + len(frames) * FRAME < ONE_WORD
        return self._cut(len(frames), CONTINUING_VOICE if is_one_word else OPENING_VOICE)

    def open_window(self) -> Window | None:
        """The window that is still growing, as it stands."""
        return self._window(len(self._sound.frames), OPENING_VOICE)

    def _window(self, length: int, clear: float) -> Window | None:
        frames, voiced = self._sound.frames, [n for n in self._sound.voiced if n < length]
        if not self._sound.is_speech(voiced, clear) or is_hum(frames[voiced[0] : voiced[-1] + 2]):
            return None
        return Window(
            start=self._start,
            end=self._start + (length - 1) * FRAME + len(frames[length - 1].samples),
            speech_start=self._start + voiced[0] * FRAME,
            speech_end=self._start + (voiced[-1] + 1) * FRAME,
            frames=tuple(frames[:length]),
        )

    def _cut(self, length: int, clear: float = OPENING_VOICE) -> Window | None:
        window = self._window(length, clear)
        self._start += len(self._sound.cut(length)) * FRAME
        return window


def quietest(frames: Sequence[Frame]) -> int:
    """Where a cut does the least harm."""
    energies = [np.square(frame.samples).sum() for frame in frames]
    return int(np.convolve(energies, np.ones(QUIET_SPAN), "valid").argmin()) + QUIET_SPAN // 2
