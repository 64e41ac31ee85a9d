"""`/v1/meetings`: the JSON of `hex meetings list`, `show` and `search`, for devices."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from asgiref.sync import sync_to_async
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.urls import path
from pydantic import AfterValidator, BaseModel, Field

from common.http.bodies import invalid_request, parse
from common.http.errors import ApiError
from common.http.replies import json_reply
from meetings import queries
from meetings.errors import MeetingError

# A thread of its own, so that no queue of searches holds up a recording or a revocation.
READER = ThreadPoolExecutor(1, "meeting-reader")


def _with_plus(moment: str) -> str:
    """A time zone's `+` that was not escaped arrives as a space."""
    return re.sub(r"(?<=[0-9]{2}:[0-9]{2})([.0-9]*) ([0-9]{2}:?[0-9]{2})\Z", r"\1+\2", moment)


Moment = Annotated[str, Field(max_length=100), AfterValidator(_with_plus)]


class Period(BaseModel, extra="forbid"):
    since: Moment | None = None
    until: Moment | None = None
    limit: int | None = None


class Search(Period):
    query: str = Field(alias="q")
    lines: int | None = None


class Part(BaseModel, extra="forbid"):
    start: str | None = Field(None, alias="from", max_length=100)
    end: str | None = Field(None, alias="to", max_length=100)


async def listing(request: HttpRequest) -> HttpResponse:
    return await _answer(queries.listing, **_parameters(Period, request))


async def search(request: HttpRequest) -> HttpResponse:
    return await _answer(queries.search, **_parameters(Search, request))


async def show(request: HttpRequest, name: str) -> HttpResponse:
    return await _answer(_show, name=name, **_parameters(Part, request))


def _show(name: str, **part: str) -> queries.Found:
    try:
        meeting = queries.find(name)
        queries.describe(meeting)
    except MeetingError as error:
        raise ApiError(404, "not_found", str(error)) from None
    return queries.show(meeting.id, **part)


def _parameters(model: type[BaseModel], request: HttpRequest) -> dict[str, Any]:
    """Only those that have a value, so that the defaults are the commands' own."""
    given = {name: value for name, value in request.GET.dict().items() if value}
    return parse(model, given, strict=False).model_dump(exclude_none=True)


async def _answer(query: Callable[..., queries.Found], /, **arguments: Any) -> HttpResponse:
    try:
        found = await sync_to_async(query, thread_sensitive=False, executor=READER)(**arguments)
    except MeetingError as error:
        raise invalid_request(str(error)) from None
    except DatabaseError:
        raise ApiError(503, "unavailable", "The database can't be read.") from None
    reply = json_reply(found)
    reply["Cache-Control"] = "no-store"
    return reply


urlpatterns = [
    path("v1/meetings", listing),
    path("v1/meetings/search", search),
    path("v1/meetings/<name>", show),
]
