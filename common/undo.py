"""Lets the owner take small changes back."""

import itertools
import threading
import time
from typing import Generic, TypeVar

UNDO_SECONDS = 600

T = TypeVar("T")


class Recent(Generic[T]):
    """Values that are kept for a while. In memory, so none is on the disk."""

    def __init__(self, seconds: float = UNDO_SECONDS) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._values: dict[str, tuple[float, T]] = {}
        # A page that is still open from before a restart must not name a new value.
        self._numbers = itertools.count(time.time_ns())

    def add(self, value: T, key: str = "") -> str:
        """Returns its key."""
        with self._lock:
            key = key or str(next(self._numbers))
            self._values.pop(key, None)
            self._values[key] = time.monotonic() + self._seconds, value
        return key

    def items(self) -> list[tuple[str, T]]:
        """Newest first."""
        with self._lock:
            now = time.monotonic()
            self._values = {key: kept for key, kept in self._values.items() if kept[0] > now}
            return [(key, value) for key, (_, value) in reversed(self._values.items())]

    def get(self, key: str) -> T | None:
        return dict(self.items()).get(key)

    def discard(self, key: str) -> None:
        with self._lock:
            self._values.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
