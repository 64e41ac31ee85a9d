"""Keeps a track on the meeting's clock. It does no I/O, and is told the time."""

import math

import numpy as np

from streams.audio.pcm import Samples, from_seconds

# Audio may come late and in bursts, but is never early. So only its best moment counts.
JUDGED_OVER_SECONDS = 2
SLACK = from_seconds(0.15)
QUIET = 0.01


class TrackClock:
    """Fills gaps with silence, and drops quiet blocks where a sound card runs fast."""

    def __init__(self) -> None:
        self._length = 0
        self._joining = True
        self._least_lag = math.inf
        self._judged_at = 0.0
        self._excess = 0

    def rejoin(self) -> None:
        """The source was lost, so its next block goes wherever the clock is by then."""
        self._joining = True

    def place(self, block: Samples, seconds: float) -> tuple[int, Samples]:
        """Returns how many samples of silence to write, and then what."""
        lag, gap = from_seconds(seconds) - self._length - len(block), 0
        # A single late block proves nothing: those queued behind it may make up for it.
        looked_before, self._least_lag = self._least_lag < math.inf, min(self._least_lag, lag)
        if self._joining or (looked_before and seconds - self._judged_at >= JUDGED_OVER_SECONDS):
            off = lag if self._joining else int(self._least_lag)
            gap = max(off, 0) if self._joining or off > SLACK else 0
            self._excess = -off if off < -SLACK else 0
            self._joining, self._judged_at, self._least_lag = False, seconds, math.inf
        if self._excess > 0 and np.abs(block).max(initial=0) < QUIET:
            self._excess -= len(block)
            self._least_lag, block = math.inf, block[:0]
        self._length += gap + len(block)
        return gap, block
