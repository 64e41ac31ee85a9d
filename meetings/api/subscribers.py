import asyncio

from common.http import feeds
from common.http.errors import ApiError
from meetings.api import feed
from meetings.models import News


class Subscribers:
    def __init__(self) -> None:
        self._queues: dict[str | None, asyncio.Queue[str]] = {}
        """`/meetings/events` allows one for each device, and one for the owner token, as None."""

        self.dismissed = asyncio.Event()

    def tell(self, news: News) -> None:
        feeds.have_listeners_look(feed.CHANNEL)
        if news.kind == feed.FINISHED:
            for ids in self._queues.values():
                ids.put_nowait(news.meeting_id)

    def add(self, device: str | None) -> asyncio.Queue[str]:
        if device in self._queues:
            raise ApiError(409, "subscriber-busy")
        return self._queues.setdefault(device, asyncio.Queue())

    def remove(self, device: str | None) -> None:
        del self._queues[device]

    def dismiss(self) -> None:
        self.dismissed.set()
        self.dismissed = asyncio.Event()
