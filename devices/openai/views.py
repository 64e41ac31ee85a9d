import asyncio
import io
from typing import IO, cast

from django.core.exceptions import RequestDataTooBig
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.http.multipartparser import MultiPartParserError

from common.http.asgi import caller_of
from common.http.bodies import not_stored
from common.http.errors import ApiError
from common.http.replies import Json, event_reply
from devices.openai import catalog, formats, hints, known_speakers, probabilities, wire
from devices.openai.diarized import Labeller
from devices.routes import LARGEST_OPENAI_FILE
from streams import runtime
from streams.api import choices
from streams.engine import languages
from streams.engine.events import Final
from streams.engine.recognizer import Hints
from streams.transcript import final_of, follow_file, follow_speakers, track_number


async def transcribe(request: ASGIRequest) -> HttpResponseBase:
    file = await asyncio.to_thread(_uploaded_file, request)
    engine, form = runtime.current().engine, request.POST
    [response_format] = _picked(request, "response_format", formats.FORMATS)[-1:] or ["json"]
    granularities = _picked(request, "timestamp_granularities", ("segment", "word"))
    streamed = "true" in _picked(request, "stream", ("true", "false"))
    logprobs = "logprobs" in _values(request, "include")
    model = catalog.for_transcription(engine, form.get("model"))
    listed, terms = _values(request, "languages"), hints.terms(_values(request, "keywords"))
    spoken = _values(request, "language")[-1:] or listed
    named = hints.one_language([choices.find_language(engine, model, each) for each in spoken])
    language = choices.find_language(engine, model, named)
    prompt, track = hints.prompt(form.get("prompt", ""), terms), track_number(form.get("track"))
    label = caller_of(request).name
    events = follow_file(
        engine,
        file,
        label,
        model,
        Hints(language, hints.expected(spoken), prompt=prompt, commands=terms),
        track,
    )
    labeller = None
    if response_format == "diarized_json":
        names, references = (_values(request, field) for field in known_speakers.FIELDS)
        labeller = Labeller(await known_speakers.voiceprints(engine, label, names, references))
        events = labeller.speakers_first(follow_speakers(engine, file, label, None, track), events)

    def fields_of(final: Final) -> Json:
        """As at OpenAI, the older models' replies don't name the language."""
        wanted = listed or terms or form.get("model", "").startswith(hints.MODEL)
        heard = hints.heard(final.language or named) if wanted and not labeller else {}
        return {**heard, **(probabilities.logprobs(final.segments) if logprobs else {})}

    if streamed:
        # Waits for the work to begin, so that a bad file or missing models still get their status.
        return event_reply(wire.deltas(await anext(events), events, labeller, fields_of, logprobs))
    final, words = await final_of(events), "word" in granularities
    extra = {"segments": [*labeller.segments(final.segments)]} if labeller else fields_of(final)
    return formats.reply(final, response_format, language, words=words, extra=extra)


async def translate(request: ASGIRequest) -> HttpResponse:
    file = await asyncio.to_thread(_uploaded_file, request)
    engine, form = runtime.current().engine, request.POST
    allowed = formats.TRANSLATION_FORMATS
    [response_format] = _picked(request, "response_format", allowed)[-1:] or ["json"]
    model = await catalog.for_translation(engine, form.get("model"))
    # The language that the owner dictates in says nothing of a file that needs translating.
    language = choices.find_language(engine, model, form.get("language") or languages.AUTO)
    prompt, track = hints.prompt(form.get("prompt", "")), track_number(form.get("track"))
    label = caller_of(request).name
    events = follow_file(
        engine, file, label, model, Hints(language, prompt=prompt, translate=True), track
    )
    # As at OpenAI, the language is that of the text.
    task = {"task": "translate", "language": "english"} if response_format == "verbose_json" else {}
    return formats.reply(await final_of(events), response_format, "en", words=False, extra=task)


def _uploaded_file(request: ASGIRequest) -> IO[bytes]:
    # Django takes a chunked body, which states no length, for an empty one.
    body = cast(IO[bytes], request._stream)
    request.META["CONTENT_LENGTH"] = body.seek(0, io.SEEK_END)
    body.seek(0)
    try:
        upload = request.FILES.get("file")
    except MultiPartParserError:
        upload = None
    except RequestDataTooBig:
        message = "The fields beside the file may have 16 MB at most."
        raise ApiError(413, "payload_too_large", message) from None
    except OSError as error:
        raise not_stored(error) from None
    if upload is None or upload.file is None:
        raise wire.bad_field(
            "file", "Send multipart/form-data, with the audio in the field `file`."
        )
    if (upload.size or 0) > LARGEST_OPENAI_FILE:
        raise ApiError(413, "payload_too_large", "A file may have 2 GB at most.", param="file")
    # Django has copied the file out of the body, and one copy on disk is enough.
    body.truncate(0)
    return upload.file


def _values(request: HttpRequest, field: str) -> list[str]:
    typed = [*request.POST.getlist(field), *request.POST.getlist(f"{field}[]")]
    return [value.strip() for value in typed if value.strip()]


def _picked(request: HttpRequest, field: str, allowed: tuple[str, ...]) -> list[str]:
    values = [value.lower() for value in _values(request, field)]
    if set(values) - set(allowed):
        raise wire.bad_field(field, f"{field} must be one of {', '.join(allowed)}.")
    return values
