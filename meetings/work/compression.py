"""Makes one Opus file of a meeting's tracks."""

import threading
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

from common import disk
from common.files import make_durable
from meetings.tracks import COMPRESSED, PIECE_BYTES, present, raw, read
from streams.audio import pcm

BITS_A_TRACK = 24_000
PAUSE_SECONDS = 0.1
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
                for number, planes in enumerate(pcm.as_rows(readers)):
                    while must_pause() and not stop.wait(PAUSE_SECONDS):
                        pass
                    if stop.is_set():
                        return
                    disk.require_room(folder, PIECE_BYTES, modest=True)
                    output.mux(track.encode(_frame(planes, layout, number)))
                if not any(raw(folder, source).stat().st_size for source in present(folder)):
                    # Without any sound, the file would get no header either.
                    output.mux(track.encode(_frame(np.array([MOMENT] * len(readers)), layout, 0)))
                output.mux(track.encode(None))
            make_durable(file)
        partial.replace(folder / COMPRESSED)
    finally:
        partial.unlink(missing_ok=True)


def _frame(planes: pcm.Samples, layout: str, number: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate, frame.pts = pcm.SAMPLE_RATE, number * PIECE_BYTES // 2
    return frame
