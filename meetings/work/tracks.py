"""A meeting's audio on disk.

While it is open, each track is bare s16le, which is whole wherever a crash cuts it. Afterwards
there is one Opus file, with a channel for each track.
"""

import os
import threading
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import IO

import av
import numpy as np

from meetings.models import SOURCES
from streams.audio import pcm

COMPRESSED = "audio.ogg"
BYTES_PER_MS = 2 * pcm.SAMPLE_RATE // 1000
PIECE_BYTES = 2000 * BYTES_PER_MS
BITS_A_TRACK = 24_000
NOTHING: pcm.Samples = np.zeros(0, np.float32)


def raw(folder: Path, source: str) -> Path:
    return folder / f"{source}.pcm"


def present(folder: Path) -> list[str]:
    return [source for source in SOURCES if raw(folder, source).is_file()]


def duration_ms(folder: Path) -> int:
    sizes = (raw(folder, source).stat().st_size for source in present(folder))
    return max(sizes, default=0) // BYTES_PER_MS


def make_durable(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def follow(path: Path, from_ms: int, whole: threading.Event) -> Iterator[pcm.Samples]:
    """Reads a track that may still grow. A piece is empty when there is nothing new yet."""
    with path.open("rb") as file:
        file.seek(from_ms * BYTES_PER_MS)
        while True:
            was_whole, data = whole.is_set(), file.read(PIECE_BYTES)
            if len(data) % 2:
                data = data[:-1]
                file.seek(-1, os.SEEK_CUR)
            if was_whole and not data:
                return
            yield pcm.decode(data, "s16le")


def compress(folder: Path, stop: threading.Event) -> None:
    whole = threading.Event()
    whole.set()
    readers = [follow(raw(folder, source), 0, whole) for source in present(folder)]
    layout, partial = "mono" if len(readers) == 1 else "stereo", folder / f"{COMPRESSED}.partial"
    try:
        with partial.open("wb") as file:
            with av.open(file, "w", "ogg") as output:
                # The lowest effort is several times as fast, and speech sounds the same.
                options = {"compression_level": "0", "b": str(BITS_A_TRACK * len(readers))}
                track = output.add_stream("libopus", pcm.SAMPLE_RATE, options, layout=layout)
                for number, pieces in enumerate(zip_longest(*readers, fillvalue=NOTHING)):
                    if stop.is_set():
                        return
                    output.mux(track.encode(_frame(pieces, layout, number)))
                output.mux(track.encode(None))
            make_durable(file)
        partial.replace(folder / COMPRESSED)
    finally:
        partial.unlink(missing_ok=True)


def drop_uncompressed(folder: Path) -> None:
    if (folder / COMPRESSED).exists():
        for source in SOURCES:
            raw(folder, source).unlink(missing_ok=True)


def _frame(pieces: tuple[pcm.Samples, ...], layout: str, number: int) -> av.AudioFrame:
    length = max(map(len, pieces))
    planes = np.array([np.pad(piece, (0, length - len(piece))) for piece in pieces], np.float32)
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate, frame.pts = pcm.SAMPLE_RATE, number * PIECE_BYTES // 2
    return frame
