"""One worker runs the model. This decides for whom."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from streams.engine.recognizer import Abort


class Priority(IntEnum):
    DICTATION = 1
    INTERACTIVE = 2
    STREAM = 3
    BACKGROUND = 4


class Need(IntEnum):
    FINAL = 1
    PARTIAL = 2


@dataclass
class Job:
    need: Need
    run: Callable[[Abort], None]
    abort: Abort = field(default_factory=Abort)


class Client(Protocol):
    """Its methods are called with the scheduler's lock held, and the job's `run` without."""

    priority: Priority
    label: str

    def need(self) -> Need | None: ...

    def next_job(self) -> Job: ...


class Turns:
    """The rules of who goes first, with no threads."""

    def __init__(self) -> None:
        self.last_turn: dict[Client, int] = {}
        self.expected = 0
        """How many clips are being decoded."""

        self._last_final = 0
        self._clock = itertools.count(1)

    def add(self, client: Client) -> None:
        self.last_turn[client] = 0

    def remove(self, client: Client) -> None:
        self.last_turn.pop(client, None)

    def on_hold(self, client: Client) -> bool:
        return client.priority >= Priority.STREAM and (
            self.expected > 0 or any(o.priority is Priority.DICTATION for o in self.last_turn)
        )

    def choose(self) -> Client | None:
        needs = self._needs()
        if Need.FINAL in needs.values():
            # One partial each between finals, so that running text can't starve a lower class.
            needs = {
                client: need
                for client, need in needs.items()
                if need is Need.FINAL or self.last_turn[client] <= self._last_final
            }
        return min(needs, key=lambda c: (c.priority, needs[c], self.last_turn[c]), default=None)

    def record(self, client: Client, need: Need) -> None:
        turn = next(self._clock)
        if client in self.last_turn:
            self.last_turn[client] = turn
        if need is Need.FINAL:
            self._last_final = turn

    def must_yield(self, running: Client, need: Need) -> bool:
        if running not in self.last_turn or self.on_hold(running):
            return True
        return any(
            (client.priority, Need.FINAL) < (running.priority, need)
            for client, waiting in self._needs().items()
            if waiting is Need.FINAL
        )

    def _needs(self) -> dict[Client, Need]:
        return {c: need for c in self.last_turn if not self.on_hold(c) and (need := c.need())}


@dataclass(frozen=True)
class Load:
    """Who the engine works for now, and who waits."""

    running: str | None
    waiting: tuple[str, ...]


class Scheduler:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self._turns = Turns()
        self._running: tuple[Client, Job] | None = None
        self._closed = False
        self._worker = threading.Thread(target=self._work, name="engine", daemon=True)
        self._worker.start()

    def add(self, client: Client) -> None:
        with self.lock:
            self._turns.add(client)
            self.reconsider()

    def remove(self, client: Client) -> None:
        with self.lock:
            self._turns.remove(client)
            self.reconsider()

    @contextmanager
    def making_way(self) -> Iterator[None]:
        """Stops streams and long work now, for a clip that needs the cores to get ready."""
        try:
            self._expect(1)
            yield
        finally:
            self._expect(-1)

    def reconsider(self) -> None:
        """Call when a client's need may have changed."""
        with self.lock:
            if self._running is None:
                self.lock.notify()
                return
            client, job = self._running
            if self._turns.must_yield(client, job.need):
                job.abort.request()

    def load(self) -> Load:
        with self.lock:
            running = self._running[0] if self._running else None
            waiting = [c for c in self._turns.last_turn if c is not running and c.need()]
            waiting.sort(key=lambda client: client.priority)
            return Load(running.label if running else None, tuple(c.label for c in waiting))

    def in_a_hurry(self) -> bool:
        """Whether someone waits for the work in hand, so that chores should leave it the cores."""
        with self.lock:
            urgent = self._running is not None and self._running[0].priority < Priority.STREAM
            return urgent or self._turns.expected > 0

    def close(self) -> None:
        with self.lock:
            self._closed = True
            if self._running:
                self._running[1].abort.request()
            self.lock.notify()
        self._worker.join()

    def _expect(self, change: int) -> None:
        with self.lock:
            self._turns.expected += change
            self.reconsider()

    def _work(self) -> None:
        while self._run_one():
            pass

    def _run_one(self) -> bool:
        with self.lock:
            while not self._closed and (client := self._turns.choose()) is None:
                self.lock.wait()
            if self._closed or client is None:
                return False
            job = client.next_job()
            self._running = client, job
        job.run(job.abort)
        with self.lock:
            self._running = None
            self._turns.record(client, job.need)
        return True
