"""A file's way through the engine as JSON, which `hex transcribe` reads from here or the server."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import asdict
from pathlib import Path
from typing import IO

from common.http.errors import ApiError
from common.http.replies import Json
from streams.engine.clips import Speakers
from streams.engine.engine import Engine
from streams.engine.events import Final, Segment
from streams.engine.models import catalog
from streams.engine.recognizer import Hints
from streams.transcript import FileEvents, SpeakerEvents, follow_file, follow_speakers

COMMAND = "hex transcribe"


def file_events(
    engine: Engine, path: str, model: str, language: str, track: int | None, terms: tuple[str, ...]
) -> AsyncGenerator[Json]:
    def follow(source: IO[bytes]) -> FileEvents:
        chosen = catalog.from_stored(model)
        return follow_file(engine, source, COMMAND, chosen, Hints(language, commands=terms), track)

    return _as_json(path, follow)


def speaker_events(
    engine: Engine, path: str, count: int | None, track: int | None
) -> AsyncGenerator[Json]:
    return _as_json(path, lambda source: follow_speakers(engine, source, COMMAND, count, track))


async def _as_json(
    path: str, follow: Callable[[IO[bytes]], FileEvents | SpeakerEvents]
) -> AsyncGenerator[Json]:
    """`position`s, then one `final` or `error`. Voiceprints stay here."""
    try:
        with Path(path).open("rb") as source:  # noqa: ASYNC230
            async with aclosing(follow(source)) as events:
                async for event in events:
                    if isinstance(event, Speakers):
                        turns = [asdict(turn) for turn in event.diarization.turns]
                        yield {"final": {"turns": turns, "warnings": event.warnings}}
                    elif not isinstance(event, Segment):
                        yield {"final" if isinstance(event, Final) else "position": asdict(event)}
    except ApiError as error:
        yield {"error": str(error)}
    except OSError as error:
        yield {"error": f"{error.strerror}."}
