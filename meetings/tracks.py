"""A meeting's audio on disk.

While it is open, each track is bare s16le, which is whole wherever a crash cuts it. Afterwards
there is one Opus file, with a channel for each track.
"""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from meetings.models import SOURCES
from streams.audio import pcm

COMPRESSED = "audio.ogg"
BYTES_PER_MS = 2 * pcm.SAMPLE_RATE // 1000
PIECE_BYTES = 2000 * BYTES_PER_MS


def raw(folder: Path, source: str) -> Path:
    return folder / f"{source}.pcm"


def present(folder: Path) -> list[str]:
    return [source for source in SOURCES if raw(folder, source).is_file()]


def has_audio(folder: Path) -> bool:
    return bool(present(folder)) or (folder / COMPRESSED).is_file()


def duration_ms(folder: Path) -> int:
    sizes = (raw(folder, source).stat().st_size for source in present(folder))
    return max(sizes, default=0) // BYTES_PER_MS


def read(
    folder: Path, source: str, from_ms: int = 0, whole: threading.Event | None = None
) -> Iterator[pcm.Samples]:
    """With `whole`, the track may grow until that is set, and a piece is empty while it doesn't."""
    with raw(folder, source).open("rb") as file:
        file.seek(from_ms * BYTES_PER_MS)
        while True:
            was_whole, data = whole is None or whole.is_set(), file.read(PIECE_BYTES)
            if len(data) % 2:
                data = data[:-1]
                file.seek(-1, os.SEEK_CUR)
            if was_whole and not data:
                return
            yield pcm.decode(data, "s16le")


def drop_uncompressed(folder: Path) -> None:
    if (folder / COMPRESSED).exists():
        for source in SOURCES:
            raw(folder, source).unlink(missing_ok=True)
