"""Tells open dashboards which of their parts to fetch again."""

import asyncio
from collections.abc import AsyncIterator, Callable

from django_eventstream import send_event

from common.http.feeds import subscribe
from common.tasks import spawn

CHANNEL = "dashboard"
LOOK_SECONDS = 0.4


class LiveUpdates:
    """Looks for changes only while a tab listens, and sends few enough that none is dropped."""

    def __init__(self) -> None:
        self.topics: dict[str, Callable[[], object]] = {}
        self._listeners = 0
        self._looking: asyncio.Task[None] | None = None

    async def events(self) -> AsyncIterator[bytes]:
        self._listeners += 1
        self._looking = self._looking or spawn(self._look(self._states()))
        try:
            async for chunk in subscribe(CHANNEL):
                yield chunk
        finally:
            self._listeners -= 1
            if not self._listeners:
                self._looking.cancel()
                self._looking = None

    def _states(self) -> dict[str, object]:
        return {topic: state() for topic, state in self.topics.items()}

    async def _look(self, seen: dict[str, object]) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            states = self._states()
            if changed := [topic for topic in states if states[topic] != seen.get(topic)]:
                send_event(CHANNEL, "changed", changed)
            seen = states
