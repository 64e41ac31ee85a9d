"""Keeps a part that blocks, as on a consent dialog, from holding up anything else."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from dictation.desktop.interface import DesktopError, Part

logger = logging.getLogger(__name__)

T = TypeVar("T")
P = TypeVar("P", bound=Part, covariant=True)

ANSWER_SECONDS = 5


class PartThread(Generic[P]):
    """A daemon thread, since Python would wait at exit for an executor's."""

    def __init__(self, part: P, job: str) -> None:
        self.part, self._job = part, job
        self._late = f"The desktop does not answer about {job}."
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        threading.Thread(target=self._serve, name=job, daemon=True).start()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        self._calls.put((future := Future[T](), call))
        return future

    async def ask(self, call: Callable[[], T], seconds: float | None = None) -> T:
        """Raises DesktopError on any failure. A call that has not begun in time is dropped."""
        try:
            async with asyncio.timeout(seconds or ANSWER_SECONDS):
                return await asyncio.wrap_future(self.submit(call))
        except TimeoutError:
            raise DesktopError(self._late) from None

    def ask_from_thread(self, call: Callable[[], T]) -> T:
        try:
            return self.submit(call).result(ANSWER_SECONDS)
        except TimeoutError:
            raise DesktopError(self._late) from None

    def stop(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        for future, call in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except DesktopError as error:
                    future.set_exception(error)
                except Exception as error:
                    # Its message may quote the text that was being typed.
                    failed = f"Asking the desktop about {self._job} failed: {type(error).__name__}."
                    logger.error(failed)
                    future.set_exception(DesktopError(failed))
