"""Reads a file with FFmpeg, in this process. Only a decoder's child does that: use `files.py`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from streams.audio import parts, tracks
from streams.audio.decoding import Faults, TrackReader
from streams.audio.pcm import SAMPLE_RATE, InvalidAudio, Samples

# Silence compresses so well that a small file can hold days.
LONGEST_HOURS = 12


class MixReader:
    """Any audio or video file, as one channel."""

    channels = 1

    def __init__(self, source: IO[bytes], track: int | None = None) -> None:
        self._faults, self._track_warnings = Faults(), list[str]()
        self._parts = parts.split(source)
        with _open(self._parts[0]) as container:
            self._tracks = tracks.candidates(container, track)
            microseconds = container.duration or 0
            _check_length(container, self._tracks[0].index)
        whole = microseconds > 0 and len(self._parts) == 1
        self.stated_duration_ms = microseconds // 1000 if whole else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self._track_warnings, *(fault.warning(at) for fault, at in self._faults.items())

    def pieces(self) -> Iterator[Samples]:
        length = 0
        try:
            chosen, self._track_warnings = tracks.choose(self._tracks, self._parts)
            readers = [TrackReader(self._parts, each.index, self._faults) for each in chosen]
            for piece in tracks.mix([each.pieces() for each in readers], self._track_warnings):
                if (length := length + len(piece)) > LONGEST_HOURS * 3600 * SAMPLE_RATE:
                    raise _too_long()
                yield piece
        except InvalidAudio:
            raise
        except (av.FFmpegError, ValueError) as error:
            raise InvalidAudio("This file's audio is damaged.") from error
        if not length and self._faults:
            raise InvalidAudio("This file's audio is damaged or cut short.")


class ChannelReader:
    """One channel of an Ogg file that Hexsite wrote. Any damage is an error."""

    warnings = ()

    def __init__(self, source: IO[bytes], channel: int) -> None:
        self._container = av.open(source, "r", "ogg")
        self.channels = self._container.streams.audio[0].channels
        self.stated_duration_ms = (self._container.duration or 0) // 1000
        self._channel = channel

    def pieces(self) -> Iterator[Samples]:
        resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
        for frame in chain(self._container.decode(audio=0), [None]):
            for each in resampler.resample(frame):
                planes = np.asarray(each.to_ndarray(), np.float32)
                yield planes[min(self._channel, len(planes) - 1)]


def _open(part: parts.Part) -> InputContainer:
    try:
        return part.open()
    except (av.FFmpegError, OSError, ValueError) as error:
        if part.read(4, 4) == b"ftyp":
            raise InvalidAudio(
                "This recording was cut short before its index was written, and can't be read "
                "without it. Copy it again, or repair it with a program such as untrunc."
            ) from error
        raise InvalidAudio("This is not an audio or video file.") from error


def _check_length(container: InputContainer, index: int) -> None:
    """A header overstates when it was written to a pipe, or a timestamp jumps. Packets don't."""
    left = LONGEST_HOURS * 3600.0
    if (container.duration or 0) <= left * av.time_base:
        return
    track = container.streams.audio[index]
    tick = float(track.time_base or 0)
    with suppress(av.FFmpegError):
        for packet in container.demux(track):
            # In MP4, the packet before a jump lasts as long as the jump.
            if (left := left - min((packet.duration or 0) * tick, 60)) < 0:
                raise _too_long()


def _too_long() -> InvalidAudio:
    return InvalidAudio(f"This file is over {LONGEST_HOURS} hours long. Split it.")
