import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

IN_ALL, FOR_A_CALLER = 8, 4


class Places:
    """Callers get them in the order of asking, and no caller can hold them all."""

    def __init__(self) -> None:
        self._all = asyncio.Semaphore(IN_ALL)
        self._own = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(FOR_A_CALLER))

    def would_wait(self, caller: str) -> bool:
        return self._own[caller].locked() or self._all.locked()

    @asynccontextmanager
    async def take(self, caller: str) -> AsyncIterator[None]:
        async with self._own[caller], self._all:
            yield
