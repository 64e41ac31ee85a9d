"""Routes for `hex dictate` and `hex doctor`."""

import asyncio
from dataclasses import asdict
from typing import Literal

from django.http import HttpRequest, HttpResponse
from django.urls import path
from pydantic import BaseModel

from common.http.bodies import invalid_request, parse
from common.http.errors import ApiError
from common.http.replies import json_reply
from dictation import runtime
from dictation.style_settings import BUILT_IN, OWN_STYLES
from streams.engine.models.catalog import ModelError


class Dictate(BaseModel):
    action: Literal["start", "stop", "toggle", "cancel", "again"]
    language: str = ""
    style: str = ""


async def dictate(request: HttpRequest) -> HttpResponse:
    owner, asked = runtime.current().owner, parse(Dictate, request.body)
    trouble = ""
    if asked.action == "cancel":
        owner.cancel()
    elif asked.action == "again":
        trouble = await owner.again()
    elif asked.action == "start" or (asked.action == "toggle" and not owner.recording):
        dictation = owner.start(_checked_language(asked.language), _checked_style(asked.style))
        if failure := await dictation.failure_to_open():
            raise ApiError(503, "unavailable", failure)
    elif owner.recording:
        finishing = owner.unfinished[owner.recording]
        owner.stop()
        await asyncio.wait([finishing])
        trouble = "" if finishing.cancelled() else finishing.result()
    if trouble:
        raise ApiError(409, "trouble", trouble)
    return json_reply({})


def _checked_language(name: str) -> str:
    try:
        return name and runtime.current().speech.engine.checked_language(name)
    except ModelError as error:
        raise invalid_request(str(error)) from None


def _checked_style(name: str) -> str:
    styles = [*dict(BUILT_IN), *sorted(OWN_STYLES.live)]
    if name and name not in styles:
        raise invalid_request(f"There is no style {name}. Pick one of: {', '.join(styles)}.")
    return name


async def problems(request: HttpRequest) -> HttpResponse:
    return json_reply([asdict(problem) for problem in await runtime.current().problems()])


urlpatterns = [path("dictate", dictate), path("problems", problems)]
