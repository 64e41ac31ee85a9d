"""`/streams`: a program's own audio, transcribed as it arrives."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel

from common.http.asgi import caller_of
from common.http.bodies import parse, require_type
from common.http.errors import ApiError
from common.http.replies import Json, StreamingReply, empty_reply, event_reply, json_reply
from streams import runtime
from streams.api import choices, owned, wire
from streams.api.stream_session import Stream
from streams.audio.pcm import SAMPLE_FORMATS, SAMPLE_RATE
from streams.engine import languages
from streams.sessions.admission import Cap, Door
from streams.sessions.session import LEASE_SECONDS
from streams.settings import MAX_STREAMS

FINISH_SECONDS = 120
DOOR = Door(
    "/streams",
    Cap(lambda: MAX_STREAMS.live, "stream-busy"),
    # Some ended streams are kept, so that one program's new stream doesn't drop another's result.
    kept=lambda: MAX_STREAMS.live - 1,
)


class NewStream(BaseModel):
    sampleFormat: str
    sampleRate: float
    model: str | None = None
    language: str | None = None


async def create(request: HttpRequest) -> HttpResponse:
    require_type(request, "application/json")
    body, server = parse(NewStream, request.body), runtime.current()
    if body.sampleRate != SAMPLE_RATE:
        raise ApiError(400, "unsupported-sample-rate", f"Send audio at {SAMPLE_RATE} Hz.")
    if body.sampleFormat not in SAMPLE_FORMATS:
        raise ApiError(400, "unsupported-sample-format", "Send f32le or s16le.")
    engine, held = server.engine, server.engine.held
    model = choices.find_model(engine, body.model)
    choices.require_ready(engine)
    language = languages.normalize(body.language or engine.language)
    if (model, language) != (held.model, engine.language):
        raise ApiError(409, "model-mismatch", model=held.model.id, language=engine.language)
    stream = Stream(caller_of(request), body.sampleFormat, model.id, language, held.partials)
    server.sessions.admit(DOOR, stream)
    terms = {"ownerToken": stream.token, "sampleRate": SAMPLE_RATE, "leaseMs": LEASE_SECONDS * 1000}
    return json_reply({**_describe(stream), **terms}, 201)


async def audio(request: HttpRequest, number: str) -> HttpResponse:
    stream = owned.find(request, number, Stream)
    require_type(request, "application/octet-stream")
    stream.push(request.body, time.monotonic())
    return empty_reply()


async def events(request: HttpRequest, number: str) -> StreamingReply:
    return event_reply(_events(owned.find(request, number, Stream)))


async def finish(request: HttpRequest, number: str) -> HttpResponse:
    stream = owned.find(request, number, Stream)
    stream.finish(time.monotonic())
    if not await stream.ended(FINISH_SECONDS):
        raise ApiError(504, "stream-finish-timeout", "The stream carries on; call finish again.")
    return json_reply(wire.final(stream.result()))


def _describe(stream: Stream) -> Json:
    return {
        "id": stream.number,
        "model": stream.model,
        "language": stream.language,
        "sampleFormat": stream.sample_format,
        "partials": stream.partials,
    }


async def _events(stream: Stream) -> AsyncGenerator[Json]:
    yield {"type": "ready", **_describe(stream)}
    async with aclosing(stream.subscribe()) as subscription:
        async for event in subscription:
            yield wire.event(event)
