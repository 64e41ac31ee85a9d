"""Small helpers for work on the event loop."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from contextvars import Context
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import DatabaseError

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The event loop holds tasks only weakly.
_running: set[asyncio.Task[Any]] = set()


def spawn(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Starts work that nobody waits for. A failure is logged."""
    # In a request's context it would use that request's database thread, which ends with it.
    task = asyncio.create_task(work, context=Context())
    _running.add(task)
    task.add_done_callback(_forget)
    return task


@asynccontextmanager
async def background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = spawn(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def first_of(work: Awaitable[object], interruption: Awaitable[object]) -> None:
    """Does the work, unless the interruption comes first. Either way it is over on return."""
    working, waiting = asyncio.ensure_future(work), asyncio.ensure_future(interruption)
    try:
        await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        waiting.cancel()
        if working.cancel():
            await asyncio.wait([working])
    if not working.cancelled():
        working.result()


async def every(seconds: float, chore: Callable[[], object]) -> None:
    """Runs a chore on the database's thread. One that fails gets its next turn all the same."""
    while True:
        await asyncio.sleep(seconds)
        try:
            await sync_to_async(chore)()
        except (DatabaseError, OSError) as error:
            logger.error("Old data could not be removed: %s", error)


def _forget(task: asyncio.Task[Any]) -> None:
    _running.discard(task)
    if not task.cancelled() and (error := task.exception()):
        logger.error("Background work failed", exc_info=error)
