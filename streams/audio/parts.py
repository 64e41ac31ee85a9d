"""Finds the recordings in a file where FFmpeg would stop early: joined ones, and stale headers."""

import io
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import IO, cast

import av
from av.container import InputContainer

OGG_FIRST_PAGE = b"OggS\x00\x02" + bytes(8)
OGG_HEADER_BYTES = 27
BLOCK_BYTES = 1024 * 1024
# A program that writes WAV to a pipe states a length from here up.
UNKNOWN_WAV_LENGTH = 0x7FFF0000
MAX_WAV_CHUNKS = 1000


@dataclass(frozen=True)
class Part:
    """A range of bytes that FFmpeg can read as one file."""

    source: IO[bytes]
    start: int
    end: int
    stale_length: bool = False
    cut_short: bool = False

    @property
    def size(self) -> int:
        return self.end - self.start

    def read(self, offset: int, count: int) -> bytes:
        if not 0 <= offset < self.size:
            return b""
        self.source.seek(self.start + offset)
        return self.source.read(min(count, self.size - offset))

    def open(self) -> InputContainer:
        # With no protocol allowed, a playlist can't make FFmpeg open other files or addresses.
        options = {"protocol_whitelist": "none", "ignore_length": str(int(self.stale_length))}
        name = str(getattr(self.source, "name", ""))
        cursor = cast(IO[bytes], Cursor(name, self.size, self.read))
        return av.open(cursor, "r", options=options, metadata_errors="replace")


class Cursor:
    """A file with a position of its own, so that several tracks of a source can be read in step."""

    def __init__(self, name: str, size: int, read_at: Callable[[int, int], bytes]) -> None:
        self._size, self._read_at, self._position = size, read_at, 0
        # FFmpeg knows formats that have no header by their extension.
        self.name = name.encode(errors="replace").decode()

    def read(self, count: int) -> bytes:
        count = min(count, self._size - self._position)
        data = self._read_at(self._position, count) if self._position >= 0 and count > 0 else b""
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def tell(self) -> int:
        return self._position


def split(source: IO[bytes]) -> list[Part]:
    whole = Part(source, 0, source.seek(0, io.SEEK_END))
    if whole.read(0, 4) == b"OggS":
        starts = sorted({0, *_ogg_starts(whole)})
        return [Part(source, start, end) for start, end in pairwise([*starts, whole.end])]
    parts = [_first_wav(whole)]
    while parts[-1].end < whole.end:
        parts.append(_first_wav(Part(source, parts[-1].end, whole.end)))
    return parts


def _ogg_starts(whole: Part) -> Iterator[int]:
    """Each recording of a chain opens with a run of first pages, one for each of its streams."""
    run_end = None
    for block in range(0, whole.size, BLOCK_BYTES):
        data = whole.read(block, BLOCK_BYTES + len(OGG_FIRST_PAGE) - 1)
        for found in re.finditer(OGG_FIRST_PAGE, data):
            page = block + found.start()
            if page != run_end:
                yield page
            count = int.from_bytes(whole.read(page + OGG_HEADER_BYTES - 1, 1))
            lengths = whole.read(page + OGG_HEADER_BYTES, count)
            run_end = page + OGG_HEADER_BYTES + count + sum(lengths)


def _first_wav(rest: Part) -> Part:
    """Sound that goes on where a chunk should begin shows that the stated length is stale."""
    if not _is_wav(rest, 0):
        return rest
    offset, after_sound = 12, False
    for _ in range(MAX_WAV_CHUNKS):
        if len(header := rest.read(offset, 8)) < 8:
            break
        if after_sound and _is_wav(rest, offset):
            return Part(rest.source, rest.start, rest.start + offset)
        name, length = struct.unpack("<4sI", header)
        fits = offset + 8 + length <= rest.size
        if after_sound and not (fits and re.fullmatch(rb"[\w ]{4}", name)):
            return Part(rest.source, rest.start, rest.end, stale_length=True)
        if name == b"data" and not fits:
            return Part(rest.source, rest.start, rest.end, cut_short=length < UNKNOWN_WAV_LENGTH)
        after_sound = after_sound or name == b"data"
        offset += 8 + length + length % 2
    return rest


def _is_wav(part: Part, offset: int) -> bool:
    header = part.read(offset, 12)
    return header.startswith(b"RIFF") and header.endswith(b"WAVE")
