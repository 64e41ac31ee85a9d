"""Reads any audio or video file that FFmpeg knows, a piece at a time."""

from collections.abc import Iterator
from typing import IO

import av
import numpy as np

from streams.audio.pcm import SAMPLE_RATE, InvalidAudio, Samples
from streams.audio.resampling import Resampler

PIECE_SAMPLES = 2 * SAMPLE_RATE
# Silence compresses so well that a small file can hold days.
LONGEST_HOURS = 12
# Below this it is no speech, and one small packet could fill the memory when resampled.
LOWEST_RATE = 2000


class AudioFile:
    def __init__(self, source: IO[bytes]) -> None:
        try:
            # With no protocol allowed, a playlist can't make FFmpeg open other files or addresses.
            self._container = av.open(source, "r", options={"protocol_whitelist": "none"})
        except (av.FFmpegError, OSError, ValueError) as error:
            raise InvalidAudio("This is not an audio or video file.") from error
        if not self._container.streams.audio:
            self.close()
            raise InvalidAudio("This file has no audio track.")
        self._track = self._container.streams.audio[0]
        if self._track.codec_context is None:
            self.close()
            raise InvalidAudio("This file's audio codec is not supported.")
        # A WAV file from a pipe claims the greatest length that its header can hold.
        if (
            self._container.format.name != "wav"
            and (self.stated_duration_ms or 0) > LONGEST_HOURS * 3_600_000
        ):
            self.close()
            raise _too_long()

    @property
    def stated_duration_ms(self) -> int | None:
        """What the header claims. Browser recordings have none, so it serves progress bars only."""
        microseconds = self._container.duration
        return microseconds // 1000 if microseconds and microseconds > 0 else None

    def pieces(self) -> Iterator[Samples]:
        left = LONGEST_HOURS * 3600 * SAMPLE_RATE
        try:
            for piece in self._resampled():
                if (left := left - len(piece)) < 0:
                    break
                yield piece
        except InvalidAudio:
            raise
        except (av.FFmpegError, ValueError) as error:
            raise InvalidAudio("This file's audio is damaged.") from error
        if left < 0:
            raise _too_long()

    def close(self) -> None:
        self._container.close()

    def _resampled(self) -> Iterator[Samples]:
        resampler = Resampler(PIECE_SAMPLES)
        for frame in self._decoded():
            if frame.sample_rate < LOWEST_RATE:
                raise InvalidAudio(f"This file's sample rate is under {LOWEST_RATE} Hz.")
            yield from resampler.push(frame)
        yield from resampler.flush()

    def _decoded(self) -> Iterator[av.AudioFrame]:
        """Skips damaged packets, as players do, unless there is nothing else."""
        damage, decoded_any = None, False
        for packet in self._container.demux(self._track):
            try:
                frames = self._track.decode(packet)
            except av.InvalidDataError as error:
                damage = error
                continue
            decoded_any = decoded_any or bool(frames)
            yield from frames
        if damage and not decoded_any:
            raise damage


def _too_long() -> InvalidAudio:
    return InvalidAudio(f"This file is over {LONGEST_HOURS} hours long. Split it.")


def read_all(source: IO[bytes]) -> Samples:
    """The whole file at once, for clips that are known to be short."""
    audio = AudioFile(source)
    try:
        return np.concatenate([np.zeros(0, np.float32), *audio.pieces()])
    finally:
        audio.close()
