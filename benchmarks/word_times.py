"""When each word of a clip is spoken, by Parakeet.

The times are kept, so that the cases stay the same while the engine changes.
"""

import asyncio
import hashlib
import json
from dataclasses import astuple

from benchmarks.cases import TimedClip
from streams.engine.clips import transcribe_file
from streams.engine.engine import Engine
from streams.engine.events import Final, Word
from streams.engine.models import catalog
from streams.engine.models.store import ModelStore
from streams.engine.recognizer import Hints
from tests.support.hex import MODELS, ROOT

KEPT = ROOT / ".cache/word-times"


def timed(clips):
    if missing := [clip for clip in clips if not _path(clip).exists()]:
        KEPT.mkdir(parents=True, exist_ok=True)
        asyncio.run(_find(missing))
    return [
        TimedClip(clip, tuple(Word(*word) for word in json.loads(_path(clip).read_bytes())))
        for clip in clips
    ]


def _path(clip):
    return KEPT / f"{hashlib.sha256(clip.path.read_bytes()).hexdigest()}.json"


async def _find(clips):
    engine = Engine(ModelStore(MODELS), catalog.find("parakeet_v3"))
    await engine.loaded
    for clip in clips:
        with clip.path.open("rb") as file:
            *_, final = [e async for e in transcribe_file(engine, file, "", engine.held, Hints())]
        assert isinstance(final, Final), final
        words = [astuple(word) for segment in final.segments for word in segment.words]
        assert words, f"Parakeet hears no word in {clip.path}"
        _path(clip).write_text(json.dumps(words))
    await engine.close()
