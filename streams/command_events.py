"""A file's way through the engine as JSON, which `hex transcribe` reads from here or the server."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict
from pathlib import Path

from common.http.errors import ApiError
from common.http.replies import Json
from streams.engine.clips import Position
from streams.engine.engine import Engine
from streams.engine.events import Final, Segment
from streams.engine.models import catalog
from streams.transcript import follow_file, follow_speakers

COMMAND = "hex transcribe"


async def file_events(
    engine: Engine, path: str, model: str, language: str, track: int | None, terms: tuple[str, ...]
) -> AsyncGenerator[Json]:
    """For the command: `position`s, then one `final` or `error`."""
    try:
        with Path(path).open("rb") as source:  # noqa: ASYNC230
            chosen = catalog.from_stored(model)
            events = follow_file(
                engine, source, COMMAND, chosen, language, track=track, terms=terms
            )
            async with aclosing(events):
                async for event in events:
                    if not isinstance(event, Segment):
                        yield {"final" if isinstance(event, Final) else "position": asdict(event)}
    except ApiError as error:
        yield {"error": str(error)}
    except OSError as error:
        yield {"error": f"{error.strerror}."}


async def speaker_events(
    engine: Engine, path: str, count: int | None, track: int | None
) -> AsyncGenerator[Json]:
    """For the command: `position`s, then one `final` or `error`. Voiceprints stay here."""
    try:
        with Path(path).open("rb") as source:  # noqa: ASYNC230
            async with aclosing(follow_speakers(engine, source, COMMAND, count, track)) as events:
                async for event in events:
                    if isinstance(event, Position):
                        yield {"position": asdict(event)}
                    else:
                        turns = [asdict(turn) for turn in event.diarization.turns]
                        yield {"final": {"turns": turns, "warnings": event.warnings}}
    except ApiError as error:
        yield {"error": str(error)}
    except OSError as error:
        yield {"error": f"{error.strerror}."}
