"""`/meetings/events`, `/events`, and the routes for `hex meetings`."""

import re
from collections.abc import AsyncGenerator
from functools import partial

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse
from django.urls import path
from pydantic import BaseModel

from common.http import feeds
from common.http.asgi import caller_of
from common.http.bodies import parse
from common.http.errors import ApiError
from common.http.replies import Json, StreamingReply, event_reply, json_reply
from meetings import runtime
from meetings.api import feed
from meetings.api.subscribers import Subscribers
from meetings.settings import FINISHED_EVENT


class Start(BaseModel):
    title: str
    shared_microphone: bool = False


class Adopt(BaseModel):
    id: str


async def finished(request: HttpRequest) -> StreamingReply:
    subscribers, caller = _subscribers(), caller_of(request)
    device = None if caller.is_owner else caller.key
    ids = subscribers.add(device)

    async def events() -> AsyncGenerator[Json]:
        while True:
            yield {"type": feed.FINISHED, "id": await ids.get()}

    reply = event_reply(events()).until(subscribers.dismissed)
    reply.on_close = partial(subscribers.remove, device)
    return reply


async def events(request: HttpRequest) -> StreamingReply:
    dismissed = _subscribers().dismissed
    last = request.headers.get("Last-Event-ID") or request.GET.get("lastEventId") or ""
    given = re.fullmatch(r"(?:\w+:)?([0-9]{1,18})", last.strip())
    if last and not given:
        raise ApiError(400, "invalid-request", "Last-Event-ID must be an id from this feed.")
    after = int(given[1]) if given else await sync_to_async(feed.latest_id)()
    reply = StreamingReply(feeds.subscribe(feed.CHANNEL, after), "text/event-stream")
    return reply.until(dismissed)


async def start(request: HttpRequest) -> HttpResponse:
    given = parse(Start, request.body)
    return json_reply({"id": await runtime.current().start(given.title, given.shared_microphone)})


async def stop(request: HttpRequest) -> HttpResponse:
    return json_reply({"id": await runtime.current().stop()})


async def set_paused(request: HttpRequest, paused: bool) -> HttpResponse:
    return json_reply({"id": await runtime.current().set_paused(paused)})


async def adopt(request: HttpRequest) -> HttpResponse:
    return json_reply({"adopted": await runtime.current().adopt(parse(Adopt, request.body).id)})


def _subscribers() -> Subscribers:
    if not FINISHED_EVENT.live:
        raise ApiError(404, "labs-off")
    return runtime.current().subscribers


urlpatterns = [
    path("meetings/events", finished),
    path("events", events),
    path("control/meetings/start", start),
    path("control/meetings/stop", stop),
    path("control/meetings/pause", set_paused, {"paused": True}),
    path("control/meetings/resume", set_paused, {"paused": False}),
    path("control/meetings/adopt", adopt),
]
