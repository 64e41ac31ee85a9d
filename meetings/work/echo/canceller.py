"""Cancels the echo block by block, as the two tracks arrive.

Each block is judged together with the audio that follows it. The two make up a stretch.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np

from meetings.work.echo.detection import EARLIEST, LATEST, Detector
from meetings.work.echo.path import LEAD, EchoPath
from meetings.work.echo.spectra import HOP, MARGIN, OVERLAP, Tape, to_samples
from meetings.work.echo.suppression import PAST, Suppressor
from streams.audio.pcm import Samples, from_seconds

BLOCK, LOOK_AHEAD = 60 * HOP, 52 * HOP
STRETCH = BLOCK + LOOK_AHEAD
# How much of the output a stretch needs, before its start and after its end.
BEFORE, AFTER = (LATEST + PAST) * HOP + 2 * MARGIN, (LEAD - EARLIEST) * HOP + 2 * MARGIN
# A track that is this late has stalled, and is not waited for.
PATIENCE_SECONDS = 1.5
SILENT = 0.0003
# In frames. An echo may have begun this much earlier than it seems to.
RUN_UP = 32
# In blocks. An echo that has not been heard for so long is sought afresh, which costs less.
MOST_IDLE = 30


def cancel(
    microphone: Iterator[Samples],
    output: Iterator[Samples],
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[Samples]:
    """The microphone's track without its echo, sample for sample.

    An empty piece, from a track or from here, says that there is nothing more just yet.
    """
    canceller, grew_at = Canceller(), clock()
    for piece in microphone:
        canceller.microphone.append(piece)
        canceller.read_output(output)
        if len(piece):
            grew_at = clock()
        yield from canceller.blocks(flush=clock() - grew_at > PATIENCE_SECONDS and not len(piece))
        if not len(piece):
            yield piece
    canceller.read_output(output)
    yield from canceller.blocks(flush=True)


class Canceller:
    def __init__(self) -> None:
        self.microphone, self._output = Tape(), Tape()
        self._position = 0
        self._path: EchoPath | None = None
        self._suppressor = Suppressor()

    def read_output(self, pieces: Iterator[Samples]) -> None:
        while self._output.end < self.microphone.end + AFTER:
            if (piece := next(pieces, None)) is None or not len(piece):
                return
            self._output.append(piece)
            self._output.forget_before(self._position - BEFORE)

    def blocks(self, flush: bool) -> Iterator[Samples]:
        while self._position < self.microphone.end and (flush or self._is_ready()):
            block = self._next_block()
            self._position += len(block)
            self.microphone.forget_before(self._position - MARGIN)
            if len(block):
                yield block

    def _is_ready(self) -> bool:
        end = self._position + STRETCH
        lags = 0 < self._output.end < end + AFTER
        return self.microphone.end >= end + (from_seconds(PATIENCE_SECONDS) if lags else MARGIN)

    def _next_block(self) -> Samples:
        """It is cut short, even to nothing, where an echo begins or changes."""
        start = self._position
        length = min(STRETCH, self.microphone.end - start)
        block = self.microphone.cut(start, min(BLOCK, length))
        if np.abs(self._output.cut(start - BEFORE, BEFORE + length + AFTER)).max() < SILENT:
            return block
        heard = self.microphone.spectra(start, -(-length // HOP) + OVERLAP - 1)
        detector = Detector(self._output, start, len(heard))
        if path := self._path:
            echo = path.follow(start, heard)
            if change := detector.find_change(heard, echo):
                block = block[: change.onset * HOP]
                if change.onset * HOP < BLOCK:
                    self._path = None
        elif not (found := detector.find(heard)):
            return block
        elif found.onset >= 2 * RUN_UP:
            return block[: (found.onset - RUN_UP) * HOP]
        else:
            path = self._path = EchoPath(self._output, start, found.delay)
            echo = path.begin(heard, found.onset)
            self._suppressor.forget_echo()
        echo, played = path.learn(heard, echo), path.played(len(heard), PAST)
        if path.idle > MOST_IDLE:
            self._path = None
        cleaned = self._suppressor.apply(heard, echo, played, len(block) // HOP)
        return to_samples(cleaned)[: len(block)]
