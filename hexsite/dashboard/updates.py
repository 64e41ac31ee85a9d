from collections.abc import AsyncIterator

from django.http import HttpRequest, StreamingHttpResponse

from streams import live, runtime
from streams.api.feeds import subscribe


async def events(request: HttpRequest) -> StreamingHttpResponse:
    async def while_listening() -> AsyncIterator[bytes]:
        async with runtime.current().live.listener():
            async for chunk in subscribe(live.CHANNEL):
                yield chunk

    return StreamingHttpResponse(while_listening(), content_type="text/event-stream")
