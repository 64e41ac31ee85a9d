"""`hex transcribe`'s work, the same inside the server and without one."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict
from pathlib import Path

from streams.api.replies import Json
from streams.audio.pcm import InvalidAudio
from streams.engine.clips import Position, transcribe_file
from streams.engine.engine import Engine
from streams.engine.events import Failed, Final
from streams.engine.models import catalog
from streams.engine.models.catalog import ModelError


async def file_events(engine: Engine, path: str, model: str, language: str) -> AsyncGenerator[Json]:
    """Yields `position`s, then one `final` or `error`."""
    try:
        async with engine.visit(catalog.from_stored(model)) as slot:
            with Path(path).open("rb") as source:  # noqa: ASYNC230
                events = transcribe_file(engine, source, "hex transcribe", slot, language)
                async with aclosing(events):
                    async for event in events:
                        if isinstance(event, Position):
                            yield {"position": asdict(event)}
                        elif isinstance(event, Final):
                            yield {"final": asdict(event)}
                        elif isinstance(event, Failed):
                            yield {"error": event.message}
    except (InvalidAudio, ModelError) as error:
        yield {"error": str(error)}
    except OSError as error:
        yield {"error": f"{error.strerror}."}
