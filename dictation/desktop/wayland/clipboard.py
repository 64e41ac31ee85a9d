"""What the clipboards of Wayland's desktops share: lending one for a paste, and pipes."""

import sys

assert sys.platform != "win32"

import os
import select
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress

from dictation.desktop.interface import DesktopError, Part

Contents = dict[str, bytes]
"""By media type."""

TEXT_TYPES = "text/plain;charset=utf-8", "text/plain", "UTF8_STRING"
# Clipboard managers leave out of their history whatever comes with this.
NO_HISTORY = {"x-kde-passwordManagerHint": b"secret"}
SAVE_SECONDS = 3
PASTE_SECONDS = 10
# Some apps read the text twice.
SECOND_READ_SECONDS = 0.25
CHUNK_BYTES = 65536


class WaylandClipboard(Part, ABC):
    """The owner of a Wayland clipboard hands its contents to each app that asks, so it knows."""

    def __init__(self) -> None:
        self.ours: Contents | None = None
        """None once another app has copied something."""

        self.text_read = threading.Event()
        self._saved: Contents = {}

    def copy(self, text: str) -> None:
        self.offer(_text(text))

    def lend(self, text: str) -> None:
        self._saved = self._contents()
        self.text_read.clear()
        self.offer(_text(text) | NO_HISTORY)
        self.settle()
        self.text_read.clear()

    def restore(self, pasted: bool) -> bool:
        # A busy app may yet paste, and must not get what was there before.
        if pasted and not self.text_read.wait(PASTE_SECONDS):
            return False
        time.sleep(SECOND_READ_SECONDS)
        saved, self._saved = self._saved, {}
        if self.ours is not None:
            # Emptied, it would be filled with our text again by the desktop.
            self.offer(saved or _text(""))
        return pasted

    @abstractmethod
    def offer(self, contents: Contents) -> None: ...

    @abstractmethod
    def media_types(self) -> list[str]: ...

    @abstractmethod
    def open(self, media_type: str) -> int:
        """A pipe from the clipboard's owner."""

    def settle(self) -> None:
        """Waits for any reading that is not a paste."""

    def hand_over(self, media_type: str, fd: int) -> bool:
        whole = _write(fd, (self.ours or {}).get(media_type, b""))
        if whole and media_type in TEXT_TYPES:
            self.text_read.set()
        return whole

    def _contents(self) -> Contents:
        media_types, contents = self.media_types(), {}
        if (ours := self.ours) is not None:
            return ours
        deadline = time.monotonic() + SAVE_SECONDS
        # An editor offers a picture in a dozen formats, and there may not be time for all.
        for media_type in sorted(media_types, key=lambda t: t not in (*TEXT_TYPES, "image/png")):
            with suppress(DesktopError, OSError):
                if time.monotonic() < deadline:
                    contents[media_type] = _read(self.open(media_type), deadline)
        return contents


def _text(text: str) -> Contents:
    return dict.fromkeys(TEXT_TYPES, text.encode())


def _read(fd: int, deadline: float) -> bytes:
    chunks: list[bytes] = []
    try:
        while _ready(fd, select.POLLIN, deadline - time.monotonic()):
            if not (chunk := os.read(fd, CHUNK_BYTES)):
                return b"".join(chunks)
            chunks.append(chunk)
        raise TimeoutError
    finally:
        os.close(fd)


def _write(fd: int, content: bytes) -> bool:
    left = memoryview(content)
    with suppress(OSError):
        os.set_blocking(fd, False)
        while left and _ready(fd, select.POLLOUT, SAVE_SECONDS):
            left = left[os.write(fd, left[:CHUNK_BYTES]) :]
    os.close(fd)
    return not left


def _ready(fd: int, event: int, seconds: float) -> bool:
    poll = select.poll()
    poll.register(fd, event)
    return seconds > 0 and bool(poll.poll(seconds * 1000))
