"""Each family is imported only when used, since each brings a large native library."""

import ctypes
import os
import sys
import threading
import weakref
from pathlib import Path

from threadpoolctl import threadpool_limits

from streams.engine.models.catalog import Model
from streams.engine.recognizer import Recognizer

# An aborted job still holds parts of the model for a moment.
RELEASE_SECONDS = 1


def load(model: Model, folder: Path) -> Recognizer:
    model.require_extra()
    # numpy's BLAS threads would fight the model's own for the same cores.
    threadpool_limits(1, user_api="blas")
    # Whisper's threads spin while they wait, by default for so long that a busy computer suffers.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    give_back_memory()
    recognizer = _open(model, folder)
    release = threading.Timer(RELEASE_SECONDS, give_back_memory)
    release.daemon = True
    weakref.finalize(recognizer, release.start).atexit = False
    return recognizer


def give_back_memory() -> None:
    """glibc keeps a dropped model's memory for the thread that loaded it, and threads vary."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def _open(model: Model, folder: Path) -> Recognizer:
    if model.family == "parakeet":
        from streams.engine.parakeet.recognizer import Parakeet

        return Parakeet(folder)
    if model.family == "sensevoice":
        from streams.engine.sensevoice import SenseVoice

        return SenseVoice(folder, *model.sources)
    from streams.engine.whisper.recognizer import Whisper

    return Whisper(folder)


def build(model: Model, sources: dict[str, Path], folder: Path) -> None:
    if model.family == "parakeet":
        from streams.engine.parakeet.build import build_parakeet

        build_parakeet(sources, folder)
    elif model.family == "sensevoice":
        from streams.engine.sensevoice import build_sensevoice

        build_sensevoice(sources, folder)
    else:
        from streams.engine.whisper.build import build_whisper

        build_whisper(sources, folder)
