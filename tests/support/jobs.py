"""The server's job runner, in pytest's own process."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock

from asgiref.sync import async_to_sync

from meetings import runner
from meetings.models import Job

# For work that never reaches a model.
ENGINE = SimpleNamespace(quitting=False, held=object(), prepare=AsyncMock())


@async_to_sync
async def run_pending(is_on=lambda: True):
    """The whole loop. It uses other threads, so it needs `transactional_db`."""
    loop = runner.Runner(ENGINE, is_on, AsyncMock())
    await loop.claim_pending()
    await asyncio.gather(*loop.tasks.values())


def perform(*kinds, **subject):
    """Does these pending jobs one after the other, as a command does."""
    for job in Job.objects.pending().filter(kind__in=kinds, **subject):
        assert job.claim()
        async_to_sync(runner.perform)(ENGINE, job)
