"""Raw audio from a board on a serial port."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import serial
from tenacity import Retrying, retry_if_exception_type, wait_fixed

from common.errors import OwnerError
from devices.bridges.raw import WIDTHS, Converter, Layout
from streams.audio.pcm import Samples

# A start bit, eight of data and a stop bit.
BITS_A_BYTE = 10
BLOCK_SECONDS = 0.1
REOPEN_SECONDS = 1
# The share of samples that leap over most of the block's range. Sound has next to none.
GARBLED = 0.02
FEWEST_TO_JUDGE = 200


def read(name: str, baud: int, layout: Layout, say: Callable[[str], object]) -> Iterator[Samples]:
    needed = layout.rate * layout.frame_bytes * BITS_A_BYTE
    if baud < needed:
        say(
            f"Warning: {baud} baud can't carry this audio, which needs {needed}. "
            "Raise --baud, unless the board's USB port ignores it."
        )
    try:
        port = serial.Serial(name, baud, timeout=2 * BLOCK_SECONDS)
    except (OSError, ValueError) as error:
        raise OwnerError(f"{name} can't be opened: {error}") from None
    say(f"Listening on {name}.")
    while True:
        with suppress(OSError), port:
            yield from _blocks(port, layout)
        say(f"{name} is gone. Waiting for it to return.")
        time.sleep(REOPEN_SECONDS)
        Retrying(retry=retry_if_exception_type(OSError), wait=wait_fixed(REOPEN_SECONDS))(port.open)
        say(f"{name} is back.")


def misalignment(block: bytes, layout: Layout) -> int:
    """How many bytes to skip. A port is opened in mid-sample as often as not, and loses bytes.

    Only integers show it reliably.
    """
    width = WIDTHS[layout.format]
    length = len(block) // layout.frame_bytes - 1
    if length < FEWEST_TO_JUDGE or layout.format == "f32le":
        return 0
    readings = [layout.decode(block[skip:][: length * layout.frame_bytes]) for skip in range(width)]
    worst = _leaps(readings[0])
    sound = [skip for skip in range(width) if _leaps(readings[skip]) < worst / 4]
    # Quiet audio also looks sound when it is read 256 times too loud.
    return min(sound, key=lambda skip: np.ptp(readings[skip]), default=0) if worst > GARBLED else 0


def _leaps(samples: Samples) -> float:
    return float((np.abs(np.diff(samples, axis=0)) > 0.6 * np.ptp(samples)).mean())


def _blocks(port: serial.Serial, layout: Layout) -> Iterator[Samples]:
    converter, pending = Converter(layout), b""
    while True:
        pending += port.read(round(layout.rate * BLOCK_SECONDS) * layout.frame_bytes)
        pending = pending[misalignment(pending, layout) :]
        whole = len(pending) - len(pending) % layout.frame_bytes
        yield from converter.push(pending[:whole])
        pending = pending[whole:]
