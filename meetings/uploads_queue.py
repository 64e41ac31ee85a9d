"""The server's decoding of uploads: one at a time, in the order in which they came."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable

from asgiref.sync import sync_to_async
from django.db import DatabaseError, connection

from common.tasks import spawn
from meetings.models import Upload
from meetings.work import uploads

logger = logging.getLogger(__name__)

AGAIN_SECONDS = 30


class UploadsQueue:
    def __init__(self, on_decoded: Callable[[], Awaitable[None]]) -> None:
        self._on_decoded = on_decoded
        self._task: asyncio.Task[None] | None = None
        self._wanted, self._quitting = asyncio.Event(), threading.Event()

    async def start_wanted(self) -> None:
        if await Upload.waiting().aexists():
            self._wanted.set()
            self._task = self._task or spawn(self._run())

    async def close(self) -> None:
        self._quitting.set()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            try:
                while upload := await Upload.waiting().afirst():
                    await sync_to_async(self._decode, thread_sensitive=False)(upload)
                    await self._on_decoded()
            except DatabaseError as error:
                logger.error("A file could not be stored, and will be tried again: %s", error)
                await asyncio.sleep(AGAIN_SECONDS)
                self._wanted.set()

    def _decode(self, upload: Upload) -> None:
        """On a thread of its own, since it can take minutes."""
        try:
            uploads.decode(upload, self._quitting)
        finally:
            connection.close()
