"""Reads any audio or video file that FFmpeg knows, a piece at a time.

A child process does the decoding, so that no file can crash, hang or exhaust this one.
"""

import io
import json
import math
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
import psutil

from streams.audio import messages
from streams.audio.messages import BLOCK_BYTES, Kind
from streams.audio.pcm import SAMPLE_RATE, InvalidAudio, Samples, mixed
from streams.audio.spares import spares

# The file's own size is added, since the index of a long video is large.
MAX_BYTES = 512 * 1024 * 1024
# How far decoding may fall behind the audio's own speed. Only time spent waiting for it counts.
MAX_SECONDS = 300
QUITTING_SECONDS = 3
LOOK_SECONDS = 0.1


@dataclass(frozen=True)
class Header:
    duration_ms: int | None
    channels: int


class AudioFile:
    """Its child starts at the first use, and works no faster than it is read.

    `track` counts audio tracks from 1. Without it, all of a conversation are read. `channel`
    counts from 0, and reads that one of an Ogg file that Hexsite wrote, or else its last.
    """

    warnings: tuple[str, ...] = ()
    """What was left out or is doubtful. Complete once the last piece has been read."""

    apart: tuple[int, ...] = ()
    """The channels or tracks, from 1, that hold different speech. Known after the survey."""

    def __init__(
        self, source: IO[bytes], track: int | None = None, *, channel: int | None = None
    ) -> None:
        self._source, self._job = source, {"track": track, "channel": channel}
        self._header: Header | None = None
        self._surveyed = False
        self._closed, self._awaited = threading.Event(), False
        self._seconds_left: float = MAX_SECONDS
        self._fault = "This file is damaged, or takes too much memory to decode."

    @property
    def stated_duration_ms(self) -> int | None:
        """What the header claims. Browser recordings have none, so it serves progress bars only."""
        return self.open().duration_ms

    def open(self) -> Header:
        """Raises InvalidAudio, or an OSError if the file is not at fault. So does `pieces`."""
        if not self._header:
            size = self._source.seek(0, io.SEEK_END)
            self._child = spares.take()
            threading.Thread(target=self._watch, args=[MAX_BYTES + size], daemon=True).start()
            # FFmpeg knows formats that have no header by their extension.
            name = str(getattr(self._source, "name", ""))
            job = {**self._job, "name": name, "size": size, "most_bytes": MAX_BYTES + size}
            self._header = Header(*json.loads(self._receive(json.dumps(job).encode())[1]))
        return self._header

    def survey(self, most_samples: float = math.inf) -> bool:
        """Finds what is `apart`. False if it has stopped, for now, beyond `most_samples`."""
        self.open()
        reached = 0
        while not self._surveyed and reached <= most_samples:
            kind, content = self._receive()
            if kind == Kind.SURVEYED:
                self.apart, self._surveyed = tuple(json.loads(content)), True
            else:
                self._earn(max(int(content) - reached, 0))
                reached = int(content)
        return self._surveyed

    def pieces(self) -> Iterator[Samples]:
        """If channels are `apart`, a piece has a row for each."""
        self.survey()
        shape = (len(self.apart), -1) if self.apart else (-1,)
        while (message := self._receive())[0] == Kind.PIECE:
            piece = np.frombuffer(message[1], np.float32).reshape(shape).copy()
            self._earn(piece.shape[-1])
            yield piece
        self.warnings = tuple(json.loads(message[1]))
        self.close()

    def close(self) -> None:
        """From any thread. It does not wait, and ends a read that is under way."""
        self._closed.set()

    def _earn(self, samples: int) -> None:
        self._seconds_left = min(self._seconds_left + samples / SAMPLE_RATE, MAX_SECONDS)

    def _receive(self, answer: bytes | None = None) -> tuple[int, bytes]:
        """Sends the child the blocks that it asks for, until it has something else to say."""
        while (message := self._exchange(answer))[0] == Kind.WANTED:
            self._source.seek(int(message[1]) * BLOCK_BYTES)
            answer = self._source.read(BLOCK_BYTES)
        if message[0] == Kind.REFUSAL:
            raise InvalidAudio(message[1].decode())
        return message

    def _exchange(self, answer: bytes | None) -> tuple[int, bytes]:
        self._awaited = True
        try:
            if answer is not None:
                messages.send(self._child.input, Kind.ANSWER, answer)
            return messages.receive(self._child.output)
        # A ValueError is from a pipe that the watch has closed.
        except (EOFError, OSError, ValueError):
            raise InvalidAudio(self._fault) from None
        finally:
            self._awaited = False

    def _watch(self, most_bytes: int) -> None:
        """Time is counted in looks, so that a computer's sleep does not count."""
        while not self._closed.wait(LOOK_SECONDS):
            if self._awaited:
                left = self._seconds_left - LOOK_SECONDS
                self._seconds_left = min(left, QUITTING_SECONDS) if spares.quitting else left
            if self._seconds_left < 0:
                self._fault = "Decoding this file has stalled. It may be damaged."
                break
            # A child that has ended leaves its last pieces in the pipe.
            with suppress(psutil.Error):
                if self._child.process.memory_info().rss > most_bytes:
                    break
        self._child.end()


def read_all(source: IO[bytes]) -> Samples:
    """The whole file as one channel, for clips that are known to be short."""
    with closing(AudioFile(source)) as audio:
        return np.concatenate([np.zeros(0, np.float32), *map(mixed, audio.pieces())])
