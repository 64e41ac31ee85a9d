"""Runs the diarizer on a thread of its own, in turns that the engine's scheduler gives."""

import asyncio
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from streams.audio.pcm import SAMPLE_RATE, Samples
from streams.engine.engine import Engine, explain_load_failure
from streams.engine.events import QUITTING
from streams.engine.models import catalog, loading
from streams.engine.models.catalog import ModelError
from streams.engine.recognizer import Abort, Aborted
from streams.engine.scheduler import Job, Need, Priority
from streams.engine.speakers.diarizer import Diarizer
from streams.engine.speakers.turns import Diarization
from streams.engine.speakers.voices import STEP, in_steps

STOP_CHECK_SECONDS = 0.2

# Recordings that are worked on at once share the models, which go with the last of them.
_in_use: WeakValueDictionary[Path, Diarizer] = WeakValueDictionary()
_loading = threading.Lock()


class Quitting(Exception):
    """The engine closed first. Nothing is wrong with the recording or the models."""


async def find_speakers(
    engine: Engine,
    pieces: Iterable[Samples],
    label: str,
    *,
    count: int | None = None,
    channels: Sequence[int] = (),
    priority: Priority = Priority.BACKGROUND,
    on_progress: Callable[[int], None] | None = None,
) -> Diarization:
    """Raises ModelError if the models can't be had, and Quitting if the engine quits.

    `pieces` is read on another thread, and no longer once this has ended, however it ends.
    If `channels` are named, a piece has a row for each.
    `on_progress` is called on the event loop, with the milliseconds done.
    """
    with catalog.needing_speakers():
        await engine.prepare(catalog.SPEAKERS)
    loop = asyncio.get_running_loop()

    def report(done_ms: int) -> None:
        if on_progress:
            loop.call_soon_threadsafe(on_progress, done_ms)

    def run() -> Diarization:
        with closing(client.paced(pieces, report)) as paced:
            return _load(engine).diarize(paced, count, channels)

    client = _Client(engine, label, priority)
    # Hours of work must not take one of the loop's few shared threads.
    thread = ThreadPoolExecutor(1, "speakers")
    work = loop.run_in_executor(thread, run)
    thread.submit(loading.give_back_memory)
    thread.shutdown(wait=False)
    try:
        return await work
    finally:
        client.fail()
        await asyncio.to_thread(client.wait_for_reading)


def _load(engine: Engine) -> Diarizer:
    folder = engine.store.folder(catalog.SPEAKERS)
    try:
        with _loading:
            diarizer = _in_use[folder] = _in_use.get(folder) or Diarizer(folder)
        return diarizer
    except Exception as error:
        raise ModelError(explain_load_failure(catalog.SPEAKERS, error)) from error


class _Client:
    """Its job only keeps the engine's worker waiting while the diarizer does one step.

    So an abort frees the worker at once, and loses nothing: the step in hand just ends beside it.
    """

    def __init__(self, engine: Engine, label: str, priority: Priority) -> None:
        self.label = label
        self.priority = priority
        self._engine = engine
        self._waiting = False
        self._stopped = False
        self._reading = threading.Lock()
        self._granted = threading.Event()
        self._step_done = threading.Event()

    def paced(
        self, pieces: Iterable[Samples], report: Callable[[int], None]
    ) -> Generator[Samples, None, None]:
        """The audio a step at a time. Whoever takes a step has the turn until they ask again."""
        self._engine.scheduler.add(self, exclusive=False)
        try:
            done = 0
            for step in in_steps(self._read(iter(pieces)), STEP):
                with self._turn():
                    yield step
                done += step.shape[-1]
                report(done * 1000 // SAMPLE_RATE)
        finally:
            self._engine.scheduler.remove(self)

    def need(self) -> Need | None:
        return Need.FINAL if self._waiting else None

    def next_job(self) -> Job:
        step_done = self._step_done

        def wait_for_step(abort: Abort) -> None:
            with suppress(Aborted), abort.by(step_done.set):
                step_done.wait()

        self._waiting = False
        self._granted.set()
        return Job(Need.FINAL, wait_for_step)

    def fail(self) -> None:
        self._stopped = True

    def wait_for_reading(self) -> None:
        with self._reading:
            pass

    def _read(self, pieces: Iterator[Samples]) -> Iterator[Samples]:
        while True:
            with self._reading:
                self._check()
                piece = next(pieces, None)
            if piece is None:
                return
            yield piece

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._engine.scheduler.lock:
            self._granted, self._step_done = threading.Event(), threading.Event()
            self._waiting = True
            self._engine.scheduler.reconsider()
        try:
            while not self._granted.wait(STOP_CHECK_SECONDS):
                self._check()
            self._check()
            yield
        finally:
            self._step_done.set()

    def _check(self) -> None:
        if self._stopped:
            raise Aborted
        if self._engine.quitting:
            raise Quitting(QUITTING.message)
