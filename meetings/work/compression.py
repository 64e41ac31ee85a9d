"""Makes one Opus file of a meeting's tracks."""

import threading
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path

import av
import numpy as np

from common import disk
from common.files import make_durable
from meetings.tracks import COMPRESSED, PIECE_BYTES, present, raw, read
from streams.audio import pcm

BITS_A_TRACK = 24_000
PAUSE_SECONDS = 0.1
NOTHING: pcm.Samples = np.zeros(0, np.float32)
MOMENT: pcm.Samples = np.zeros(pcm.from_seconds(0.01), np.float32)


def compress(folder: Path, stop: threading.Event, must_pause: Callable[[], bool]) -> None:
    readers = [read(folder, source) for source in present(folder)]
    layout, partial = "mono" if len(readers) == 1 else "stereo", folder / f"{COMPRESSED}.partial"
    try:
        with partial.open("wb") as file:
            with av.open(file, "w", "ogg") as output:
                # The lowest effort is several times as fast, and speech sounds the same.
                options = {"compression_level": "0", "b": str(BITS_A_TRACK * len(readers))}
                track = output.add_stream("libopus", pcm.SAMPLE_RATE, options, layout=layout)
                for number, pieces in enumerate(zip_longest(*readers, fillvalue=NOTHING)):
                    while must_pause() and not stop.wait(PAUSE_SECONDS):
                        pass
                    if stop.is_set():
                        return
                    disk.require_room(folder, PIECE_BYTES, modest=True)
                    output.mux(track.encode(_frame(pieces, layout, number)))
                if not any(raw(folder, source).stat().st_size for source in present(folder)):
                    # Without any sound, the file would get no header either.
                    output.mux(track.encode(_frame((MOMENT,) * len(readers), layout, 0)))
                output.mux(track.encode(None))
            make_durable(file)
        partial.replace(folder / COMPRESSED)
    finally:
        partial.unlink(missing_ok=True)


def _frame(pieces: tuple[pcm.Samples, ...], layout: str, number: int) -> av.AudioFrame:
    length = max(map(len, pieces))
    planes = np.array([np.pad(piece, (0, length - len(piece))) for piece in pieces], np.float32)
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate, frame.pts = pcm.SAMPLE_RATE, number * PIECE_BYTES // 2
    return frame
