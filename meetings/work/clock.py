"""Keeps a track on the meeting's clock. It does no I/O, and is told the time."""

import math

import numpy as np

from streams.audio.pcm import SAMPLE_RATE, Samples, from_seconds

# Audio may come late and in bursts, but is never early. So only its best moment counts.
JUDGED_OVER_SECONDS, HELD_SECONDS = 2, 1
SLACK = from_seconds(0.15)
PAUSE = from_seconds(0.4)
# Where music or steady noise leaves no pause for this long, a breath will do.
PATIENCE_SECONDS, BREATH = 30, from_seconds(0.15)
SILENT = 0.0003
# How far a pause may rise above the background, and how far it lies below the loudest sound.
ABOVE_FLOOR, BELOW_LOUDEST = 2, 4
FLOOR_DOUBLES_SECONDS = 4


class Lull:
    """How many samples a track has been quiet for, judged by its own levels."""

    def __init__(self) -> None:
        self.steady = 0
        """Near the level of the background."""

        self.quiet = 0
        """That, and far below the loudest sound."""

        self._floor, self._loudest = math.inf, 0.0

    def hear(self, block: Samples) -> None:
        level = math.sqrt(float(block @ block) / max(len(block), 1))
        risen = self._floor * 2 ** (len(block) / SAMPLE_RATE / FLOOR_DOUBLES_SECONDS)
        self._floor = max(min(risen, level), SILENT / ABOVE_FLOOR)
        self._loudest = max(self._loudest, level)
        steady = level <= ABOVE_FLOOR * self._floor
        quiet = level < SILENT or (steady and level < self._loudest / BELOW_LOUDEST)
        self.steady = self.steady + len(block) if steady else 0
        self.quiet = self.quiet + len(block) if quiet else 0


class TrackClock:
    """Lengthens pauses where a track lags, and shortens them where a sound card runs fast.

    Its methods return how many samples of silence to write, and then what.
    """

    def __init__(self) -> None:
        self._length = 0
        self._joining = True
        self._lull = Lull()
        self._least_lag = math.inf
        self._judged_at = self._right_at = 0.0
        self._owed = 0
        """Samples to add at the next pause. Below zero, samples to drop."""

        self._held: list[Samples] = []
        """What came late after a pause, until it is known whether that pause was longer."""

    def place(self, block: Samples, seconds: float) -> tuple[int, Samples]:
        lag = from_seconds(seconds) - self._length - len(block)
        after_pause = self._in_pause(seconds)
        self._lull.hear(block)
        self._length += len(block)
        if self._joining:
            self._joining = False
            return self._add(max(lag, 0), seconds), block
        if self._held or (after_pause and lag > SLACK):
            return self._hold(block, lag, seconds)
        self._judge(lag, seconds)
        if self._owed >= 0 or not (after_pause and self._in_pause(seconds)):
            return 0, block
        dropped = min(-self._owed, len(block))
        self._owed, self._length = self._owed + dropped, self._length - dropped
        self._judge_afresh(seconds)
        return 0, block[dropped:]

    def interrupt(self) -> tuple[int, Samples]:
        """The source has stopped. If it comes back, it goes wherever the clock is by then."""
        self._joining = True
        return self._release(self._judged_at)

    def _hold(self, block: Samples, lag: int, seconds: float) -> tuple[int, Samples]:
        if not self._held:
            self._judge_afresh(seconds)
        self._held.append(block)
        self._least_lag = min(self._least_lag, lag)
        if lag <= SLACK or (self._held[1:] and seconds - self._judged_at >= HELD_SECONDS):
            return self._release(seconds)
        return 0, block[:0]

    def _release(self, seconds: float) -> tuple[int, Samples]:
        held, self._held = self._held, []
        gap = int(self._least_lag) if held and self._least_lag > SLACK else 0
        return self._add(gap, seconds), np.concatenate([np.zeros(0, np.float32), *held])

    def _add(self, gap: int, seconds: float) -> int:
        self._length, self._owed, self._right_at = self._length + gap, 0, seconds
        self._judge_afresh(seconds)
        return gap

    def _judge(self, lag: int, seconds: float) -> None:
        # A single late block proves nothing: those queued behind it may make up for it.
        looked_before, self._least_lag = self._least_lag < math.inf, min(self._least_lag, lag)
        if looked_before and seconds - self._judged_at >= JUDGED_OVER_SECONDS:
            self._owed = int(self._least_lag) if abs(self._least_lag) > SLACK else 0
            self._judge_afresh(seconds)
        if not self._owed:
            self._right_at = seconds

    def _judge_afresh(self, seconds: float) -> None:
        self._least_lag, self._judged_at = math.inf, seconds

    def _in_pause(self, seconds: float) -> bool:
        overdue = self._owed and seconds - self._right_at > PATIENCE_SECONDS
        return self._lull.quiet >= PAUSE or bool(overdue and self._lull.steady >= BREATH)
