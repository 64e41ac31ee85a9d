"""`/dictations`: the computer's microphone, with the text going to the caller."""

import time
from collections.abc import AsyncGenerator
from functools import partial

import numpy as np
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field

from common.http.asgi import caller_of
from common.http.bodies import parse
from common.http.errors import ApiError
from common.http.replies import Json, StreamingReply, event_reply, json_reply
from dictation import runtime
from dictation.api.session import DictationSession
from streams.api import owned
from streams.audio import pcm
from streams.sessions.admission import Cap, Door

MAX_SOURCE_LENGTH = 60
LEVEL_SAMPLES = pcm.from_seconds(0.05)
DOOR = Door("/dictations", Cap(lambda: 1, "dictation-busy"))


class NewDictation(BaseModel):
    source: str = Field(pattern=r"\S")


async def create(request: HttpRequest) -> HttpResponse:
    app, source = runtime.current(), parse(NewDictation, request.body).source
    if not (microphone := app.speech.microphone).enabled:
        raise ApiError(503, "service-capture-unavailable", await microphone.problem() or "")
    if app.dictations.busy:
        raise ApiError(409, DOOR.cap.code)
    name = "".join(filter(str.isprintable, source.strip()))[:MAX_SOURCE_LENGTH]
    record = partial(app.dictations.begin, f"{name} (a program)")
    session = DictationSession(caller_of(request), record=record)
    app.speech.sessions.admit(DOOR, session)
    if failure := await session.dictation.failure_to_open():
        raise ApiError(503, "service-capture-unavailable", failure)
    described = {"id": session.number, "ownerToken": session.token, "sampleRate": pcm.SAMPLE_RATE}
    return json_reply(described, 201)


async def levels(request: HttpRequest, number: str) -> StreamingReply:
    return event_reply(_levels(owned.find(request, number, DictationSession)))


async def audio(request: HttpRequest, number: str) -> StreamingReply:
    pieces = owned.find(request, number, DictationSession).audio(from_start=True)
    return StreamingReply(
        (piece.astype("<f4").tobytes() async for piece in pieces), "application/octet-stream"
    )


async def finish(request: HttpRequest, number: str) -> HttpResponse:
    session = owned.find(request, number, DictationSession)
    session.finish(time.monotonic())
    await session.ended()
    final = session.result()
    return json_reply({"transcript": final.text, "durationMs": final.duration_ms})


async def _levels(session: DictationSession) -> AsyncGenerator[Json]:
    gathered = np.zeros(0, np.float32)
    async for piece in session.audio(from_start=False):
        gathered = np.concatenate([gathered, piece])
        if len(gathered) >= LEVEL_SAMPLES:
            rms, peak = pcm.levels(gathered)
            gathered = gathered[:0]
            yield {"rmsDb": rms, "peakDb": peak}
