"""Has the engine read `hex transcribe`'s files, and shows the progress."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common import control
from common.commands.output import progress_bar
from streams.commands.narration import prepare_here
from streams.engine.events import Final, Segment, Word
from streams.engine.models import catalog
from streams.engine.models.catalog import Model
from streams.engine.speakers.turns import Turn
from streams.settings import model_store

if TYPE_CHECKING:
    from streams.engine.engine import Engine


class FileFailed(Exception):
    pass


class Worker:
    """The running server, or else an engine of our own, started for the first readable file."""

    def __init__(self, model: Model | None, track: int | None) -> None:
        # An engine always holds a model. Where no text is wanted, this one needs no files.
        self._model, self._track = model or catalog.REMOTE, track
        self._server = control.find_server()
        self._runner = asyncio.Runner()
        self._engine: Engine | None = None

    def transcribe(self, name: str, path: Path, language: str, terms: tuple[str, ...]) -> Final:
        request = {"model": self._model.name, "language": language, "terms": terms}
        return _final_from(_follow(name, self._events("transcribe", path, request)))

    def diarize(
        self, name: str, path: Path, count: int | None
    ) -> tuple[list[Turn], tuple[str, ...]]:
        if not model_store().installed(catalog.SPEAKERS):
            self._check_is_audio(path)
        with catalog.needing_speakers():
            prepare_here(catalog.SPEAKERS)
        events = self._events("diarize", path, {"count": count})
        found = _follow(f"Speakers in {name}", events)
        return [Turn(**turn) for turn in found["turns"]], tuple(found["warnings"])

    def close(self) -> None:
        with self._runner:
            if self._engine:
                self._runner.run(self._engine.close())

    def _check_is_audio(self, path: Path) -> None:
        """Before a model is downloaded or loaded for nothing."""
        from streams.audio.files import AudioFile
        from streams.audio.pcm import InvalidAudio

        with path.open("rb") as source, closing(AudioFile(source, self._track)) as audio:
            try:
                audio.open()
            except InvalidAudio as error:
                raise FileFailed(error) from None

    def _events(self, route: str, path: Path, more: dict[str, Any]) -> Iterator[Any]:
        request = {"path": str(path), "track": self._track, **more}
        held = self._server and self._server.call("status")["model"] == self._model.name
        if not (held or self._engine):
            self._check_is_audio(path)
            prepare_here(self._model)
        if self._server:
            return self._server.events(route, **request)
        from streams.command_events import file_events, speaker_events
        from streams.startup import start_engine

        self._engine = self._engine or self._runner.run(start_engine(self._model))
        events = (speaker_events if route == "diarize" else file_events)(self._engine, **request)

        async def next_event() -> Any:
            return await anext(events, None)

        return iter(lambda: self._runner.run(next_event()), None)


def _follow(name: str, events: Iterator[Any]) -> Any:
    last: Any = {}
    with progress_bar() as report:
        report(name, None)
        for last in events:
            if (position := last.get("position")) and position["total_ms"]:
                report(name, min(position["done_ms"] / position["total_ms"], 1))
    if "final" not in last:
        raise FileFailed(last.get("error", "The transcription was stopped."))
    return last["final"]


def _final_from(fields: Any) -> Final:
    segments = tuple(
        Segment(**{**segment, "words": tuple(Word(**word) for word in segment["words"])})
        for segment in fields["segments"]
    )
    return Final(**{**fields, "segments": segments})
