from collections import deque
from statistics import median

from streams.audio.pcm import SAMPLE_RATE


class Pace:
    """How quick a model has lately been on this computer. Any thread may add to it."""

    def __init__(self) -> None:
        self.waits: deque[float] = deque(maxlen=20)
        """Seconds from the end of live audio to its text."""

        self.reads: deque[tuple[int, float]] = deque(maxlen=100)
        """Samples, and the seconds that the model took over them."""

    @property
    def figures(self) -> tuple[int | None, float]:
        return self.wait_ms, round(self.speed or 0, 1)

    @property
    def wait_ms(self) -> int | None:
        return round(median(waits) * 1000) if (waits := self.waits.copy()) else None

    @property
    def speed(self) -> float | None:
        """In times real time."""
        reads = self.reads.copy()
        seconds = sum(seconds for _, seconds in reads)
        return sum(samples for samples, _ in reads) / SAMPLE_RATE / seconds if seconds else None
