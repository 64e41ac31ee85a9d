from collections.abc import AsyncGenerator
from contextlib import aclosing

from django_eventstream import EventRequest
from django_eventstream.views import Listener, stream


async def subscribe(channel: str, after: int | None = None) -> AsyncGenerator[bytes]:
    """A django-eventstream feed. Its own view is passed by: odd parameters break that."""
    request, listener = EventRequest(), Listener()
    request.channels = listener.channels = {channel}
    request.is_next = False
    if after is not None:
        request.channel_last_ids = {channel: str(after)}
    async with aclosing(stream(request, listener)) as texts:
        async for text in texts:
            yield text.encode()
