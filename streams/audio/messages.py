"""What a decoder and its parent say to each other."""

import struct
from enum import IntEnum
from typing import IO

FRAME = struct.Struct("<BI")
LARGEST = 16 * 1024 * 1024
# The child fetches the file in blocks of this size, so the file is never copied as a whole.
BLOCK_BYTES = 256 * 1024


class Kind(IntEnum):
    ANSWER = 0
    """All that the parent sends: the job after PID, and a block after WANTED."""

    PID = 1
    WANTED = 2
    HEADER = 3
    PIECE = 4
    END = 5
    REFUSAL = 6
    SURVEYING = 7
    """After HEADER, how far the channels have been compared."""

    SURVEYED = 8
    """Before the first PIECE, which channels its rows are."""


def send(pipe: IO[bytes], kind: Kind, content: bytes) -> None:
    pipe.write(FRAME.pack(kind, len(content)))
    pipe.write(content)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[int, bytes]:
    """Raises EOFError if the other side has gone."""
    kind, size = FRAME.unpack(_exactly(pipe, FRAME.size))
    return kind, _exactly(pipe, size)


def _exactly(pipe: IO[bytes], size: int) -> bytes:
    if len(content := pipe.read(min(size, LARGEST))) < size:
        raise EOFError
    return content
