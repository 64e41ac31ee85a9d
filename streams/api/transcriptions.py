"""`/transcriptions`: a whole file in, its text out."""

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse

from common.http.bodies import Body
from common.http.errors import ApiError
from common.http.replies import json_reply
from streams import runtime
from streams.api import choices
from streams.engine.recognizer import Hints
from streams.transcript import final_of, follow_file, track_number, warnings_of

AUDIO_FILE = Body(2 * 1024**3, "audio-too-large", seconds=900, required=True)


async def transcribe(request: ASGIRequest) -> HttpResponse:
    engine = runtime.current().engine
    model = choices.find_model(engine, request.GET.get("model") or None)
    language = choices.find_language(engine, model, request.GET.get("language"))
    track = track_number(request.GET.get("track"))
    if "model" in request.GET and not engine.store.installed(model):
        raise ApiError(409, "model-not-ready", f"{model.title} is not installed.")
    if model == engine.held.model:
        choices.require_ready(engine)
    # Django has spooled the body to a file, and offers no other way to seek in it.
    events = follow_file(engine, request._stream, "A file", model, Hints(language), track)
    final = await final_of(events)
    return json_reply(
        {"transcript": final.text, "durationMs": final.duration_ms, **warnings_of(final)}
    )
