import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Mapping
from typing import Any

from django.http import HttpResponse, HttpResponseBase

KEEP_ALIVE_SECONDS = 15

Json = Mapping[str, Any]


def dumps(value: object) -> str:
    # ASCII only: some clients split lines at Unicode's separators, which a text may hold.
    return json.dumps(value, separators=(",", ":"))


def json_reply(value: object, status: int = 200) -> HttpResponse:
    return HttpResponse(dumps(value), status=status, content_type="application/json")


def empty_reply(status: int = 204) -> HttpResponse:
    reply = HttpResponse(status=status)
    del reply["Content-Type"]
    return reply


class StreamingReply(HttpResponseBase):
    """A reply that lasts. Unlike Django's, its generator is closed the moment the client leaves."""

    def __init__(self, chunks: AsyncGenerator[bytes], content_type: str) -> None:
        super().__init__(content_type=content_type, headers={"Cache-Control": "no-cache"})
        self.chunks = chunks
        self.on_close: Callable[[], None] = lambda: None
        self.dismissed = asyncio.Event()

    def until(self, dismissed: asyncio.Event) -> "StreamingReply":
        self.dismissed = dismissed
        return self


def event_reply(events: AsyncGenerator[Json]) -> StreamingReply:
    """Server-sent events in the Hex framing: one `data:` line each, and nothing else.

    django-eventstream would add padding and `event:` lines, and can't replace a subscriber.
    """
    return StreamingReply(_framed(events), "text/event-stream")


async def _framed(events: AsyncGenerator[Json]) -> AsyncGenerator[bytes]:
    upcoming = asyncio.ensure_future(anext(events, None))
    try:
        while True:
            await asyncio.wait([upcoming], timeout=KEEP_ALIVE_SECONDS)
            if not upcoming.done():
                yield b": keep-alive\n\n"
            elif (event := upcoming.result()) is None:
                return
            else:
                yield f"data: {dumps(event)}\n\n".encode()
                upcoming = asyncio.ensure_future(anext(events, None))
    finally:
        upcoming.cancel()
        await asyncio.wait([upcoming])
        await events.aclose()
