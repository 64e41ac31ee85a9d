"""What the server says about itself and its models."""

import asyncio
from collections.abc import AsyncGenerator

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from common.http.errors import ApiError
from common.http.replies import Json, StreamingReply, event_reply, json_reply
from streams import runtime
from streams.api import choices
from streams.engine import languages
from streams.engine.engine import Engine
from streams.engine.models.catalog import CATALOG, Model, ModelError

API_VERSION = "2"
PROGRESS_SECONDS = 0.1
ADDITIONAL_AUDIO_FORMATS = (
    "audio/flac",
    "audio/mpeg",
    "audio/mp4",
    "audio/aac",
    "audio/ogg",
    "audio/webm",
    "video/mp4",
    "video/webm",
)


async def health(request: HttpRequest) -> HttpResponse:
    return json_reply({"version": settings.VERSION, "apiVersion": API_VERSION})


async def capabilities(request: HttpRequest) -> HttpResponse:
    return json_reply(
        {
            # Hex's SDK refuses the reply if this list holds anything but WAV.
            "audioFormats": ["audio/wav"],
            "additionalAudioFormats": ADDITIONAL_AUDIO_FORMATS,
            "partialTranscripts": False,
            "serviceCapture": await runtime.current().microphone.problem() is None,
            "streams": True,
        }
    )


async def models(request: HttpRequest) -> HttpResponse:
    engine = runtime.current().engine
    language = languages.normalize(request.GET.get("language", ""))
    held_first = dict.fromkeys([engine.held.model, *CATALOG])
    return json_reply([_describe(engine, model) for model in held_first if model.speaks(language)])


async def prepare(request: HttpRequest, name: str) -> StreamingReply:
    engine = runtime.current().engine
    if not (model := choices.named_model(engine, name)):
        raise ApiError(404, "unknown-model")
    if model == engine.held.model:
        runtime.current().retry_failed_model()
    return event_reply(_prepare(engine, model))


def _describe(engine: Engine, model: Model) -> Json:
    installed = engine.store.installed(model)
    return {
        "id": model.id,
        "name": model.title,
        "installed": installed,
        "verified": installed,
        "managed": False,
        "downloadBytes": model.download_bytes,
        "languages": model.languages,
        "supportsLanguageDetection": True,
    }


async def _prepare(engine: Engine, model: Model) -> AsyncGenerator[Json]:
    preparing = asyncio.create_task(engine.prepare(model))
    try:
        told = None
        while not preparing.done():
            await asyncio.wait([preparing], timeout=PROGRESS_SECONDS)
            if (event := _progress_event(engine, model)) != told:
                yield (told := event)
        preparing.result()
        yield {"type": "loading"}
        async with engine.visit(model):
            pass
        yield {"type": "ok"}
    except ModelError as error:
        yield {"type": "error", "error": {"code": "prepare-failed", "message": str(error)}}
    finally:
        preparing.cancel()


def _progress_event(engine: Engine, model: Model) -> Json:
    preparation = engine.preparations.get(model.name)
    if preparation is None or preparation.progress.stage != "downloading":
        return {"type": "verifying"}
    return {
        "type": "downloading",
        "downloadedBytes": preparation.progress.done_bytes,
        "totalBytes": preparation.progress.total_bytes,
    }
