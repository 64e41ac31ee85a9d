"""What a transcription tells its door."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Word:
    text: str
    start_ms: int
    end_ms: int
    confidence: float | None = None
    """From 0 to 1. None where no model of ours has heard the word."""

    def later(self, ms: int) -> "Word":
        return replace(self, start_ms=self.start_ms + ms, end_ms=self.end_ms + ms)

    def between(self, start_ms: int, end_ms: int) -> "Word":
        """Cut to these times. It lasts a millisecond at least."""
        start = min(max(self.start_ms, start_ms), end_ms - 1)
        return replace(self, start_ms=start, end_ms=min(max(self.end_ms, start + 1), end_ms))


@dataclass(frozen=True)
class Partial:
    """Running text of the segment to come. Show `stable + tentative`; `stable` only ever grows."""

    segment: int
    stable: str
    tentative: str


@dataclass(frozen=True)
class Segment:
    """The text of one window. `words` is empty where the model gives no word times."""

    index: int
    start_ms: int
    end_ms: int
    text: str
    words: tuple[Word, ...] = ()
    channel: int | None = None
    """From 1, in a file whose channels or tracks were read one by one."""


@dataclass(frozen=True)
class Final:
    text: str
    segments: tuple[Segment, ...]
    duration_ms: int
    language: str | None = None
    """The last one heard, where the model says."""
    warnings: tuple[str, ...] = ()
    """What was left out of a file, or is doubtful in it."""
    lower_case: tuple[str, ...] = ()
    """The words in it that begin a term of the owner's, and take no capital, as npm doesn't."""


@dataclass(frozen=True)
class Failed:
    code: str
    message: str
    reason: str = ""


@dataclass(frozen=True)
class Cancelled:
    pass


Ending = Final | Failed | Cancelled
Event = Partial | Segment | Ending
Listener = Callable[[Event], object]


def outcome(ending: Ending) -> str:
    if isinstance(ending, Failed):
        return ending.code
    return "completed" if isinstance(ending, Final) else "cancelled"


MODEL_CHANGED = Failed("model-changed", "The owner switched to another model or language.")
QUITTING = Failed("hex-quitting", "Hexsite is quitting.")
