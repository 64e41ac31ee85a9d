"""A whole file's way through the engine, for every door."""

import logging
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import IO

from common.http.errors import ApiError
from common.http.replies import Json
from streams.audio.pcm import InvalidAudio
from streams.audio.spares import NoDecoder
from streams.engine.clips import Position, Speakers, diarize_file, transcribe_file
from streams.engine.engine import Engine
from streams.engine.events import MODEL_CHANGED, QUITTING, Cancelled, Failed, Final, Segment
from streams.engine.models.catalog import Model, ModelError
from streams.engine.recognizer import Hints
from streams.engine.speakers.stage import Quitting

logger = logging.getLogger(__name__)

FileEvents = AsyncGenerator[Position | Segment | Final]
SpeakerEvents = AsyncGenerator[Position | Speakers]

STATUS_OF_FAILURE = {MODEL_CHANGED.code: 409, QUITTING.code: 503}


def track_number(typed: str | None) -> int | None:
    """A request's `track`, which may be left out or empty."""
    if not (typed := (typed or "").strip()):
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,3}", typed):
        raise ApiError(400, "invalid-request", "track must be a number, from 1.", param="track")
    return int(typed)


def warnings_of(final: Final) -> Json:
    """A field for JSON replies. Without warnings, they have only their protocol's own."""
    return {"warnings": list(final.warnings)} if final.warnings else {}


async def follow_file(
    engine: Engine,
    source: IO[bytes],
    label: str,
    model: Model,
    hints: Hints,
    track: int | None,
) -> FileEvents:
    """Ends with a Final, or raises ApiError."""
    with as_api_errors():
        async with (
            engine.visit(model) as slot,
            aclosing(transcribe_file(engine, source, label, slot, hints, track)) as events,
        ):
            async for event in events:
                if isinstance(event, Failed | Cancelled):
                    raise _error(event)
                yield event


async def follow_speakers(
    engine: Engine, source: IO[bytes], label: str, count: int | None, track: int | None
) -> SpeakerEvents:
    """Ends with Speakers, or raises ApiError."""
    try:
        with as_api_errors():
            async with aclosing(diarize_file(engine, source, label, count, track)) as events:
                async for event in events:
                    yield event
    except (ApiError, OSError):
        raise
    except Exception as error:
        logger.error("Finding speakers failed: %s", type(error).__name__)
        raise ApiError(500, "transcription-failed", "The speakers could not be found.") from None


@contextmanager
def as_api_errors() -> Iterator[None]:
    try:
        yield
    except Quitting:
        raise _error(QUITTING) from None
    except InvalidAudio as error:
        raise ApiError(400, "invalid-audio", str(error)) from None
    except NoDecoder as error:
        raise ApiError(503, "engine-unavailable", f"{error.strerror}.") from None
    except ModelError as error:
        raise ApiError(503, "engine-unavailable", str(error)) from None


async def final_of(events: FileEvents) -> Final:
    async with aclosing(events):
        [final] = [event async for event in events if isinstance(event, Final)]
    return final


def _error(ending: Failed | Cancelled) -> ApiError:
    if isinstance(ending, Cancelled):
        return ApiError(409, "cancelled", "The owner stopped this transcription.")
    if ending.reason:
        return ApiError(503, "engine-unavailable", ending.message, reason=ending.reason)
    return ApiError(STATUS_OF_FAILURE.get(ending.code, 500), ending.code, ending.message)
