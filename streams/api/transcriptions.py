"""`/transcriptions`: a whole file in, its text out."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import IO

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse

from streams import runtime
from streams.api import choices
from streams.api.errors import ApiError
from streams.api.replies import json_reply
from streams.audio.pcm import InvalidAudio
from streams.engine.clips import Position, transcribe_file
from streams.engine.events import MODEL_CHANGED, QUITTING, Failed, Final, Segment
from streams.engine.models.catalog import Model, ModelError

STATUS_OF_FAILURE = {MODEL_CHANGED.code: 409, QUITTING.code: 503}


async def transcribe(request: ASGIRequest) -> HttpResponse:
    engine = runtime.current().engine
    model = choices.find_model(engine, request.GET.get("model") or None)
    language = choices.find_language(engine, model, request.GET.get("language"))
    if "model" in request.GET and not engine.store.installed(model):
        raise ApiError(409, "model-not-ready", f"{model.title} is not installed.")
    if model == engine.held.model:
        choices.require_ready(engine)
    # Django has spooled the body to a file, and offers no other way to seek in it.
    final = await final_of(follow_file(request._stream, "A file", model, language))
    return json_reply({"transcript": final.text, "durationMs": final.duration_ms})


async def follow_file(
    source: IO[bytes], label: str, model: Model, language: str, prompt: str = ""
) -> AsyncGenerator[Position | Segment | Final]:
    """Ends with a Final, or raises ApiError."""
    engine = runtime.current().engine
    try:
        async with (
            engine.visit(model) as slot,
            aclosing(transcribe_file(engine, source, label, slot, language, prompt)) as events,
        ):
            async for event in events:
                if isinstance(event, Failed):
                    status = STATUS_OF_FAILURE.get(event.code, 500)
                    details = {"reason": event.reason} if event.reason else {}
                    raise ApiError(status, event.code, event.message, **details)
                if not isinstance(event, Position | Segment | Final):
                    raise ApiError(409, "cancelled", "The owner stopped this transcription.")
                yield event
    except InvalidAudio as error:
        raise ApiError(400, "invalid-audio", str(error)) from None
    except ModelError as error:
        raise ApiError(503, "engine-unavailable", str(error)) from None


async def final_of(events: AsyncGenerator[Position | Segment | Final]) -> Final:
    async with aclosing(events):
        [final] = [event async for event in events if isinstance(event, Final)]
    return final
