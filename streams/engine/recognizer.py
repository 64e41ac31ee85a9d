"""What every speech model looks like from outside."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

import loky
import psutil

from streams.audio.pcm import Samples, to_ms
from streams.engine import text
from streams.engine.events import Word


class Aborted(Exception):
    """The job made way for a more urgent one. It changed nothing, and can run again."""


class Abort:
    """Asks a running job to stop, from another thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.requested = False
        self._interrupt: Callable[[], object] | None = None

    def request(self) -> None:
        with self._lock:
            self.requested = True
            if self._interrupt:
                self._interrupt()

    def check(self) -> None:
        if self.requested:
            raise Aborted

    @contextmanager
    def by(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Guards a native call that `interrupt` makes fail early."""
        with self._lock:
            self.check()
            self._interrupt = interrupt
        try:
            yield
        except Exception:
            self.check()
            raise
        finally:
            self._interrupt = None


@dataclass(frozen=True)
class Hints:
    language: str = "auto"
    """Where it is empty, `Engine.open` fills in the one that the engine is set to."""

    expected: tuple[str, ...] = ()
    """With `auto`, the likely languages: the owner's, and the one that was heard last."""

    terms: tuple[str, ...] = ()
    """Names and jargon to listen for, the most important first."""

    prompt: str = ""
    """Text of the kind that the caller expects."""

    commands: tuple[str, ...] = ()
    """The caller's phrases, such as "new line". In a prompt, Whisper would write them unsaid."""

    translate: bool = False
    """Write English, whatever is spoken. Only for a model that `translates`."""

    marks: bool = False
    """Write a mark where speech got no words. A record needs that, but typed text must not."""


NO_HINTS = Hints(language="")


@dataclass(frozen=True)
class Reading:
    """A window's text so far. It starts with `stable`, as every later reading will."""

    text: str
    stable: str = ""
    words: tuple[Word, ...] = ()
    language: str | None = None
    reused: int = 0
    """How many samples did not have to be read again."""

    provisional: bool = False
    """Good enough for running text, but the window must be read again for its segment."""

    @property
    def stable_words(self) -> tuple[Word, ...]:
        return self.words[: len(self.stable.split())]

    @classmethod
    def of_words(cls, words: Sequence[Word], stable: int, reused: int = 0) -> "Reading":
        texts = [word.text for word in words]
        return cls(text.join(texts), text.join(texts[:stable]), tuple(words), reused=reused)


class Reader(Protocol):
    """Follows one window as it grows."""

    def read(self, audio: Samples, abort: Abort, *, settle_before: int = 0) -> Reading:
        """Reads the window from its start.

        The audio before sample `settle_before` is sure to stay in the window, so the reader may
        keep its work on it for the next call.
        """


class Run(NamedTuple):
    """The samples of some audio that are in one language."""

    start: int
    end: int
    language: str
    read: Callable[[Abort], Reading]
    """Its words have their times in the whole audio."""


class Polyglot(Protocol):
    """A reader that can tell languages apart."""

    def runs(self, audio: Samples, abort: Abort) -> list[Run]: ...


class Stage(Enum):
    """How the audio of a passage ends."""

    GROWING = auto()
    PAUSED = auto()
    """This reading stands if no more speech comes."""

    LAST = auto()
    """Nothing more comes, and someone waits."""


class PassageReader(Protocol):
    """Follows one window after another, and hears each with the speech before it.

    Reading with a shallow copy leaves the original as it was.
    """

    def read(
        self,
        audio: Samples,
        abort: Abort,
        *,
        settle_before: int = 0,
        stage: Stage = Stage.GROWING,
    ) -> Reading:
        """Gives the words that have not been taken."""

    def take(self, end: int) -> None:
        """The last reading's words up to that sample are final, and later ones leave them out."""

    def forget(self, limit: int) -> int:
        """Returns how many samples, up to the limit, the next audio must lack at its start."""


class Recognizer(Protocol):
    device: str
    """Where it runs, and why there, in words for the owner."""

    incremental: bool
    """Whether reading a window again costs only its new audio."""

    def reader(self, hints: Hints) -> Reader: ...


def count_before(end: int, words: Sequence[Word]) -> int:
    """How many words have their middle before that sample."""
    return sum(word.start_ms + word.end_ms < 2 * to_ms(end) for word in words)


def thread_count() -> int:
    """One thread for each physical core that this process may use. More than eight gain little."""
    # Unlike Python's count, this one heeds a container's quota.
    allowed: int = loky.cpu_count()
    physical = psutil.cpu_count(logical=False) or 2
    # Small virtual machines report their two processors as one core, and do gain from both.
    return min(max(physical, 2), allowed, 8)
