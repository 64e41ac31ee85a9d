"""What the indicator shows of the owner's dictation while it is spoken."""

import math
from dataclasses import dataclass

import numpy as np

from dictation import recording
from streams.audio.pcm import Samples
from streams.engine import text
from streams.engine.events import Event, Partial, Segment

WARNING_SECONDS = 30
QUIETEST_DB = -60
SHOWN_LENGTH = 60


@dataclass(frozen=True)
class Live:
    level: float | None = None
    """From 0 to 1."""

    words: str = ""
    warning: str = ""


class Progress:
    """It does no I/O, and is told the time."""

    def __init__(self) -> None:
        self._settled = self._running = ""
        self._loudest = 0.0
        self.was_secure = False

    def hear(self, event: Event) -> None:
        if isinstance(event, Partial):
            self._running = event.stable + event.tentative
        elif isinstance(event, Segment):
            self._settled = text.join([self._settled, event.text])[-2 * SHOWN_LENGTH :]
            self._running = ""

    def measure(self, samples: Samples) -> None:
        if len(samples):
            self._loudest = max(self._loudest, float(np.sqrt(np.mean(np.square(samples)))))

    def live(self, seconds: float, private: bool) -> Live:
        """The level is the highest since the last call."""
        loudest, self._loudest = self._loudest, 0.0
        left = math.ceil(recording.LONGEST_SECONDS - seconds)
        warning = f"Recording stops in {max(left, 0)} s." if left <= WARNING_SECONDS else ""
        if private:
            return Live(warning=warning)
        level = 1 - 20 * math.log10(max(loudest, 1e-9)) / QUIETEST_DB
        return Live(round(min(max(level, 0), 1), 1), self._last_words(), warning)

    def _last_words(self) -> str:
        words = text.one_line(text.join([self._settled, self._running.strip()]))
        if len(words) <= SHOWN_LENGTH:
            return words
        tail = words[-SHOWN_LENGTH:]
        return "…" + (tail.partition(" ")[2] or tail)
