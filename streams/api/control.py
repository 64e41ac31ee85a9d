"""Routes for this app's `hex` subcommands."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from pydantic import BaseModel, Field

from common.http.bodies import parse
from common.http.replies import StreamingReply, event_reply, json_reply
from streams import runtime
from streams.command_events import file_events, speaker_events
from streams.engine.speakers.turns import MAX_SPEAKERS
from streams.health import health


class File(BaseModel):
    path: str
    model: str
    language: str
    track: int | None = None
    terms: list[str] = []


class Conversation(BaseModel):
    path: str
    count: int | None = Field(None, ge=1, le=MAX_SPEAKERS)
    track: int | None = None


async def status(request: HttpRequest) -> HttpResponse:
    """Also the way to wait until the server has seen a change."""
    server = runtime.current()
    await server.database.catch_up()
    held = server.engine.held
    return json_reply(
        {
            "model": held.model.name,
            "language": server.engine.language,
            "state": held.state,
            "problem": held.problem,
            "remedy": health(server.engine).remedy,
            "partials": held.partials,
            "guests": [model.name for model in server.engine.guests.models],
        }
    )


async def retry_model(request: HttpRequest) -> HttpResponse:
    runtime.current().retry_failed_model()
    return json_reply({})


async def transcribe(request: HttpRequest) -> StreamingReply:
    file, engine = parse(File, request.body), runtime.current().engine
    events = file_events(engine, file.path, file.model, file.language, file.track, (*file.terms,))
    return event_reply(events)


async def diarize(request: HttpRequest) -> StreamingReply:
    file, engine = parse(Conversation, request.body), runtime.current().engine
    return event_reply(speaker_events(engine, file.path, file.count, file.track))


urlpatterns = [
    path("status", status),
    path("retry-model", retry_model),
    path("transcribe", transcribe),
    path("diarize", diarize),
]
