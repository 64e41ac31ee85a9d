"""Files with several tracks or channels, or with gaps in their timeline."""

import io
import wave
from fractions import Fraction

import av
import numpy as np

from streams.audio import pcm


def with_tracks(*tracks, container="matroska", codec="flac", default=0, title="", languages=()):
    """A track is its samples, or a dictionary of them by the second at which they begin."""
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        streams = [output.add_stream(codec, rate=16000, layout="mono") for _ in tracks]
        streams[default].disposition = av.stream.Disposition.default
        streams[-1].metadata["title"] = title
        for stream, language in zip(streams, languages, strict=False):
            stream.metadata["language"] = language
        for stream, track in zip(streams, tracks, strict=True):
            for second, samples in (track if isinstance(track, dict) else {0: track}).items():
                frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
                frame.sample_rate, frame.time_base = 16000, Fraction(1, 16000)
                frame.pts = round(second * 16000)
                output.mux(stream.encode(frame))
            output.mux(stream.encode(None))
    return file.getvalue()


def with_channels(*channels):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((len(channels), 2, 16000, 0, "NONE", ""))
        wav.writeframes((np.stack(channels, axis=1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def on_channels(*lines):
    """A row for each channel. A line is its channel, its start in seconds and its samples."""
    lines = [(channel, pcm.from_seconds(start), samples) for channel, start, samples in lines]
    length = max(start + len(samples) for _, start, samples in lines)
    rows = np.zeros((max(channel for channel, *_ in lines) + 1, length), np.float32)
    for channel, start, samples in lines:
        rows[channel, start : start + len(samples)] += samples
    return rows


def compressed(rows, container, codec, layout="stereo"):
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, rate=48000, layout=layout)
        stream.bit_rate = 24_000 * len(rows)
        frame = av.AudioFrame.from_ndarray(np.array(rows, np.float32), "fltp", layout)
        frame.sample_rate, frame.pts = 16000, 0
        output.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()
