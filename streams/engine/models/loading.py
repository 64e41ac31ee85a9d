"""Each family is imported only when used, since each brings a large native library."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from streams.engine.models.catalog import Model
from streams.engine.recognizer import Recognizer


def load(model: Model, folder: Path) -> Recognizer:
    # numpy's BLAS threads would fight the model's own for the same cores.
    threadpool_limits(1, user_api="blas")
    if model.family == "parakeet":
        from streams.engine.parakeet.recognizer import Parakeet

        return Parakeet(folder)
    from streams.engine.whisper.recognizer import Whisper

    return Whisper(folder)


def build(model: Model, sources: dict[str, Path], folder: Path) -> None:
    if model.family == "parakeet":
        from streams.engine.parakeet.build import build_parakeet

        build_parakeet(sources, folder)
    else:
        from streams.engine.whisper.build import build_whisper

        build_whisper(sources, folder)
