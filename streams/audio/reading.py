"""Reads a file with FFmpeg, in this process. Only a decoder's child does that: use `files.py`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from streams.audio import isolation, parts, survey, tracks
from streams.audio.decoding import Faults, TrackReader
from streams.audio.pcm import SAMPLE_RATE, InvalidAudio, Samples, as_rows
from streams.audio.survey import Sample
from streams.audio.tracks import MAX_TRACKS

# Silence compresses so well that a small file can hold days.
LONGEST_HOURS = 12

Progress = Callable[[int], None]
"""Is told how many samples into the file a survey has come."""


class FileReader:
    """Any audio or video file: mixed into one channel, or with a row for each that differs."""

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
        self._rows: list[int] = []
        self._sample: Sample | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self._track_warnings, *(fault.warning(at) for fault, at in self._faults.items())

    def survey(self, on_progress: Progress = lambda samples: None) -> list[int]:
        """Call it before `pieces`. Returns each row's channel or track, from 1. A mix has none."""
        readable = [track for track in self._tracks if track.readable]
        unreadable = [track for track in self._tracks if not track.readable]
        self._tracks, left_out = readable[:MAX_TRACKS], readable[MAX_TRACKS:]
        if len(self._tracks) > 1:
            sample = self._take_sample(len(self._tracks), on_progress)
            chosen, others = tracks.choose(self._tracks, sample.power)
            left_out[:0] = [self._tracks[place] for place in others]
            self._tracks = [self._tracks[place] for place in chosen]
        self._track_warnings = tracks.warnings(left_out, unreadable)
        if len(self._tracks) > 1:
            self._rows, self._sample = [*range(len(chosen))], sample.only(chosen)
            return [track.index + 1 for track in self._tracks]
        if (channels := self._tracks[0].channels) > 1:
            sample = self._take_sample(channels, on_progress)
            if rows := survey.distinct(sample.power):
                self._rows, self._sample = rows, sample.only(rows)
        return [row + 1 for row in self._rows]

    def pieces(self) -> Iterator[Samples]:
        if self._sample is None:
            pieces = _checked(
                TrackReader(self._parts, self._tracks[0].index, self._faults).pieces()
            )
        else:
            chosen = (piece[self._rows] for piece in self._unmixed(self._faults))
            pieces = isolation.isolated(chosen, self._sample)
        if (first := next(pieces, None)) is not None:
            yield from chain([first], pieces)
        elif self._faults:
            raise InvalidAudio("This file's audio is damaged or cut short.")

    def _take_sample(self, rows: int, on_progress: Progress) -> Sample:
        return survey.sample(self._unmixed(Faults(), on_progress), rows)

    def _unmixed(
        self, faults: Faults, on_progress: Progress = lambda samples: None
    ) -> Iterator[Samples]:
        """A row for each track, or for each channel of the only one."""
        if len(self._tracks) > 1:
            readers = [TrackReader(self._parts, track.index, faults) for track in self._tracks]
            return _checked(as_rows([reader.pieces() for reader in readers]), on_progress)
        [track] = self._tracks
        reader = TrackReader(self._parts, track.index, faults, track.channels)
        return _checked(reader.pieces(), on_progress)


class ChannelReader:
    """One channel of an Ogg file that Hexsite wrote. Any damage is an error."""

    warnings = ()

    def __init__(self, source: IO[bytes], channel: int) -> None:
        self._container = av.open(source, "r", "ogg")
        self.channels = self._container.streams.audio[0].channels
        self.stated_duration_ms = (self._container.duration or 0) // 1000
        self._channel = channel

    def survey(self, on_progress: Progress) -> list[int]:
        return []

    def pieces(self) -> Iterator[Samples]:
        resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
        for frame in chain(self._container.decode(audio=0), [None]):
            for each in resampler.resample(frame):
                planes = np.asarray(each.to_ndarray(), np.float32)
                yield planes[min(self._channel, len(planes) - 1)]


def _checked(
    pieces: Iterable[Samples], on_progress: Progress = lambda samples: None
) -> Iterator[Samples]:
    length = 0
    try:
        for piece in pieces:
            if (length := length + piece.shape[-1]) > LONGEST_HOURS * 3600 * SAMPLE_RATE:
                raise _too_long()
            on_progress(length)
            yield piece
    except InvalidAudio:
        raise
    except (av.FFmpegError, ValueError) as error:
        raise InvalidAudio("This file's audio is damaged.") from error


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
