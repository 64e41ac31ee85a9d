"""Cuts a continuous source into utterances at its pauses."""

import time
from dataclasses import dataclass, field

import numpy as np

from streams.audio import pcm
from streams.engine.pauses import CONTINUING_VOICE, FEWEST_VOICED, MARGIN_BEFORE, Sound, frames_in
from streams.engine.voice import VoiceDetector

PAUSE_SECONDS = 0.8
# Someone who never stops is cut at ever shorter pauses.
HASTY_CUTS = ((frames_in(20), frames_in(0.3)), (frames_in(45), 1), (frames_in(60), 0))
# Quiet 24-bit audio is raised to this peak, or little of it would be left in 16 bits.
LEAST_PEAK = 0.05
MAX_GAIN = 64


@dataclass(eq=False)
class Utterance:
    audio: bytearray = field(default_factory=bytearray)
    """s16le. It grows until the utterance is complete."""

    complete: bool = False
    last_grown: float = field(default_factory=time.monotonic)
    _peak: float = LEAST_PEAK / MAX_GAIN

    @property
    def seconds(self) -> float:
        return len(self.audio) / 2 / pcm.SAMPLE_RATE

    def add(self, samples: pcm.Samples) -> None:
        self._peak = float(np.abs(samples).max(initial=self._peak))
        self.audio += pcm.to_s16le(samples * max(LEAST_PEAK / self._peak, 1))
        self.last_grown = time.monotonic()


class Cutter:
    def __init__(self, pause_seconds: float = PAUSE_SECONDS) -> None:
        self._cuts = ((0, frames_in(pause_seconds)), *HASTY_CUTS)
        self._detector, self._sound = VoiceDetector(), Sound()
        self._open: Utterance | None = None

    def push(self, samples: pcm.Samples) -> list[Utterance]:
        """Returns the utterances that have begun."""
        begun, sound = [], self._sound
        for frame in self._detector.push(samples):
            sound.add(frame, CONTINUING_VOICE)
            if self._open:
                self._open.add(frame.samples)
                if sound.has_ended(len(sound.frames), self._cuts):
                    self._close()
                continue
            sound.cut(-(MARGIN_BEFORE + FEWEST_VOICED))
            if sound.is_speech(sound.voiced):
                self._open = Utterance()
                self._open.add(np.concatenate([each.samples for each in sound.frames]))
                begun.append(self._open)
        return begun

    def cut(self) -> None:
        """For the end of the source, or a gap in it."""
        if self._open:
            self._open.add(self._detector.flush())
        self._close()
        self._detector = VoiceDetector()

    def _close(self) -> None:
        self._sound.cut()
        if self._open:
            self._open.complete, self._open = True, None
