"""The utterances between a source, on its own thread, and whoever sends them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from devices.bridges.utterances import Cutter, Utterance
from streams.audio import pcm

MAX_HELD_SECONDS = 300
# A source that gives audio this much faster than it could be spoken is a recording, and can wait.
RECORDING_PACE = 1.5
LOOK_SECONDS = 0.2


class Backlog:
    def __init__(self, cutter: Cutter, gap_seconds: float, say: Callable[[str], object]) -> None:
        self.ended = False
        self.failure: Exception | None = None
        self._cutter, self._gap_seconds, self._say = cutter, gap_seconds, say
        self._waiting: deque[Utterance] = deque()
        self._changed = threading.Condition()
        self._began = self._last_fed = time.monotonic()
        self._fed_seconds = 0.0
        self._is_recording = False

    @property
    def seconds(self) -> float:
        with self._changed:
            return sum(utterance.seconds for utterance in self._waiting)

    @property
    def is_live(self) -> bool:
        """Whether more may be spoken. A recording that is held back has all been spoken."""
        return not self.ended and not self._is_recording

    def fill(self, source: Iterable[pcm.Samples]) -> None:
        try:
            for samples in source:
                if not self._feed(samples):
                    break
        except Exception as error:
            self.failure = error
        self.end()

    def end(self) -> None:
        with self._changed:
            self._cutter.cut()
            self.ended = True
            self._changed.notify_all()

    def take(self, seconds: float) -> Utterance | None:
        """The oldest, if one is there within that time."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.ended, seconds)
            self._changed.notify_all()
            return self._waiting.popleft() if self._waiting else None

    def follow(self, utterance: Utterance) -> Iterator[bytes]:
        """Its audio from the start, and then as it is spoken."""
        sent = 0
        while not utterance.complete or sent < len(utterance.audio):
            with self._changed:
                if sent == len(utterance.audio) and not utterance.complete:
                    self._changed.wait(LOOK_SECONDS)
                    self._cut_at_a_gap()
                piece = bytes(utterance.audio[sent:])
            sent += len(piece)
            yield piece

    def _feed(self, samples: pcm.Samples) -> bool:
        with self._changed:
            if len(samples) and not self.ended:
                self._cut_at_a_gap()
                self._waiting += self._cutter.push(samples)
                self._fed_seconds += len(samples) / pcm.SAMPLE_RATE
                self._changed.notify_all()
                self._make_room()
                self._last_fed = time.monotonic()
            return not self.ended

    def _cut_at_a_gap(self) -> None:
        """Some hardware sends nothing at all while nobody speaks."""
        if time.monotonic() - self._last_fed > self._gap_seconds:
            self._cutter.cut()

    def _make_room(self) -> None:
        while self.seconds > MAX_HELD_SECONDS and not self.ended:
            elapsed = time.monotonic() - self._began
            self._is_recording |= self._fed_seconds > RECORDING_PACE * elapsed
            if self._is_recording:
                self._changed.wait()
            else:
                dropped = self._waiting.popleft().seconds
                self._say(f"Dropped the oldest {dropped:.0f} s of speech: too much is waiting.")
