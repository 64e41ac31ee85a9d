"""One worker runs the model. This decides for whom."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from streams.engine.recognizer import Abort

logger = logging.getLogger(__name__)

# A final that has waited this long is overdue, and goes before all but the owner's dictation.
PATIENCE_SECONDS = 2.0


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
    """Its methods are called with the scheduler's lock held, but for `fail` and a job's `run`."""

    priority: Priority
    label: str

    def need(self) -> Need | None: ...

    def next_job(self) -> Job: ...

    def fail(self) -> None:
        """Its job raised."""


def _caller(client: Client) -> tuple[Priority, str]:
    return client.priority, client.label


class Turns:
    """The rules of who goes first. It has no threads, and is told the time."""

    def __init__(self) -> None:
        self.last_turn: dict[Client, int] = {}
        self.expected = 0
        """How many clips are being decoded."""
        self._exclusive: set[Client] = set()
        self._overdue_at: dict[Client, float] = {}
        self._deferred_until: dict[Client, float] = {}
        self._was_aborted: dict[Client, bool] = {}
        self._protected: Client | None = None
        self._last_overdue_turn: dict[tuple[Priority, str], int] = {}
        self._last_final = 0
        self._clock = itertools.count(1)

    def add(self, client: Client, exclusive: bool = True) -> None:
        """An exclusive dictation, the owner's own, holds back even overdue work."""
        self.last_turn[client] = 0
        if exclusive and client.priority is Priority.DICTATION:
            self._exclusive.add(client)

    def remove(self, client: Client) -> None:
        self._exclusive.discard(client)
        for table in (self.last_turn, self._was_aborted, self._overdue_at, self._deferred_until):
            table.pop(client, None)
        for gone in self._last_overdue_turn.keys() - map(_caller, self.last_turn):
            del self._last_overdue_turn[gone]

    def defer(self, client: Client, until: float) -> None:
        if client in self.last_turn:
            self._deferred_until[client] = max(until, self._deferred_until.get(client, 0))

    def advance(self, now: float) -> None:
        """Starts the wait of each new final, and ends the deferrals that are over."""
        self._deferred_until = {c: at for c, at in self._deferred_until.items() if at > now}
        self._overdue_at = {
            client: self._overdue_at.get(client, now + PATIENCE_SECONDS)
            for client in self.last_turn
            if client not in self._deferred_until and client.need() is Need.FINAL
        }

    def next_change(self, now: float) -> float:
        """When time alone may change the choice."""
        moments = *self._overdue_at.values(), *self._deferred_until.values()
        return min((at for at in moments if at > now), default=math.inf)

    def on_hold(self, client: Client) -> bool:
        return client.priority >= Priority.STREAM and (
            self.expected > 0 or any(o.priority is Priority.DICTATION for o in self.last_turn)
        )

    def choose(self, now: float = 0) -> Client | None:
        self.advance(now)
        self._protected = None if self._exclusive else self._most_overdue(now)
        if self._protected:
            self._last_overdue_turn[_caller(self._protected)] = next(self._clock)
            return self._protected
        needs = self._needs()
        if Need.FINAL in needs.values():
            # One partial each between finals, so that running text can't starve a lower class.
            needs = {
                client: need
                for client, need in needs.items()
                if need is Need.FINAL or self.last_turn[client] <= self._last_final
            }
        return min(needs, key=lambda c: (c.priority, needs[c], self.last_turn[c]), default=None)

    def record(self, client: Client, need: Need, aborted: bool = False) -> None:
        turn = next(self._clock)
        if need is Need.FINAL:
            self._last_final = turn
        # The first abort starts the wait anew, or a long job would be overdue at once.
        if not (aborted and self._was_aborted.get(client)):
            self._overdue_at.pop(client, None)
        if client in self.last_turn:
            self.last_turn[client], self._was_aborted[client] = turn, aborted

    def must_yield(self, running: Client, need: Need) -> bool:
        protected = self.protects(running)
        return self.must_stop(running, protected) or self.outranked(running, need, protected)

    def protects(self, client: Client) -> bool:
        """Whether the last choice was this client, because it was overdue."""
        return client is self._protected

    def must_stop(self, running: Client, protected: bool) -> bool:
        if running not in self.last_turn:
            return True
        return self.on_hold(running) and not self._spares(protected)

    def outranked(self, running: Client, need: Need, protected: bool) -> bool:
        return not self._spares(protected) and any(
            (client.priority, Need.FINAL) < (running.priority, need)
            for client, waiting in self._needs().items()
            if waiting is Need.FINAL
        )

    def _spares(self, protected: bool) -> bool:
        return protected and not self._exclusive

    def _most_overdue(self, now: float) -> Client | None:
        """Callers take turns, so that one with many uploads at once counts as one."""
        return min(
            (client for client, at in self._overdue_at.items() if at <= now),
            key=lambda c: (self._last_overdue_turn.get(_caller(c), 0), self._overdue_at[c]),
            default=None,
        )

    def _needs(self) -> dict[Client, Need]:
        free = (c for c in self.last_turn if c not in self._deferred_until and not self.on_hold(c))
        return {client: need for client in free if (need := client.need())}


@dataclass(frozen=True)
class Load:
    """Who the engine works for now, and who waits."""

    running: str | None
    waiting: tuple[str, ...]

    def __add__(self, other: "Load") -> "Load":
        running = ", ".join(filter(None, [self.running, other.running]))
        return Load(running or None, self.waiting + other.waiting)


class Scheduler:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self._turns = Turns()
        self._running: tuple[Client, Job] | None = None
        self._closed = False
        self._worker = threading.Thread(target=self._work, name="engine", daemon=True)
        self._worker.start()

    def add(self, client: Client, exclusive: bool = True) -> None:
        with self.lock:
            self._turns.add(client, exclusive)
            self.reconsider()

    def remove(self, client: Client) -> None:
        with self.lock:
            self._turns.remove(client)
            self.reconsider()

    def defer(self, client: Client, seconds: float) -> None:
        """Gives the client no turn for that long."""
        with self.lock:
            self._turns.defer(client, time.monotonic() + seconds)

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
            self._turns.advance(time.monotonic())
            if self._turns.must_yield(client, job.need):
                job.abort.request()

    def clients(self) -> list[Client]:
        with self.lock:
            return list(self._turns.last_turn)

    def load(self) -> Load:
        with self.lock:
            running = [client for client, _ in self._jobs()]
            waiting = [c for c in self._turns.last_turn if c not in running and c.need()]
            waiting.sort(key=lambda client: client.priority)
            labels = ", ".join(sorted({client.label for client in running}))
            return Load(labels if running else None, tuple(c.label for c in waiting))

    def in_a_hurry(self) -> bool:
        """Whether someone waits for the work in hand, so that chores should leave it the cores."""
        with self.lock:
            urgent = self._running is not None and self._running[0].priority < Priority.STREAM
            return urgent or self._turns.expected > 0

    def close(self) -> None:
        with self.lock:
            self._closed = True
            for _, job in self._jobs():
                job.abort.request()
            self.lock.notify()
        self._worker.join()

    def _jobs(self) -> list[tuple[Client, Job]]:
        return [self._running] if self._running else []

    def _expect(self, change: int) -> None:
        with self.lock:
            self._turns.expected += change
            self.reconsider()

    def _work(self) -> None:
        while self._run_one():
            pass

    def _run_one(self) -> bool:
        with self.lock:
            if (client := self._wait_for_client()) is None:
                return False
            job = client.next_job()
            self._running = client, job
        self._run(client, job)
        with self.lock:
            self._running = None
            self._turns.record(client, job.need, job.abort.requested)
        return True

    def _run(self, client: Client, job: Job) -> None:
        try:
            job.run(job.abort)
        except Exception as error:
            # The type alone: a library's message may quote the text it was working on.
            logger.error("The speech model failed with %s", type(error).__name__)
            client.fail()

    def _wait_for_client(self) -> Client | None:
        while not self._closed:
            now = time.monotonic()
            if client := self._turns.choose(now):
                return client
            self.lock.wait(min(self._turns.next_change(now) - now, threading.TIMEOUT_MAX))
        return None
