import asyncio

from common.http import feeds
from common.http.errors import ApiError
from meetings.api import feed
from meetings.models import News


class Audience:
    """The programs that listen for news of meetings."""

    def __init__(self) -> None:
        self.subscriber: asyncio.Queue[str] | None = None
        """The one that `/meetings/events` allows the owner token."""

        self._devices: dict[str, asyncio.Queue[str]] = {}
        """And one for each device, so that none can take the owner's place."""

        self.dismissed = asyncio.Event()

    def tell(self, news: News) -> None:
        feeds.have_listeners_look(feed.CHANNEL)
        if news.kind == feed.FINISHED:
            for ids in filter(None, [self.subscriber, *self._devices.values()]):
                ids.put_nowait(news.meeting_id)

    def subscribe(self, device: str | None = None) -> asyncio.Queue[str]:
        if device in self._devices or (self.subscriber and not device):
            raise ApiError(409, "subscriber-busy")
        ids: asyncio.Queue[str] = asyncio.Queue()
        if device:
            self._devices[device] = ids
        else:
            self.subscriber = ids
        return ids

    def unsubscribe(self, device: str | None = None) -> None:
        if device:
            del self._devices[device]
        else:
            self.subscriber = None

    def dismiss(self) -> None:
        self.dismissed.set()
        self.dismissed = asyncio.Event()
