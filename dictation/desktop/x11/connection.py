"""A part's connection to the X server."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import error
from Xlib.display import Display

from dictation.desktop.interface import DesktopError, Part, Problem

FAILURES = error.DisplayError, error.ConnectionClosedError, error.XError, OSError, OverflowError
NO_DISPLAY = Problem(
    "No display can be reached, so there is no hotkey and no typing.",
    "Start Hexsite from your desktop session, where DISPLAY is set.",
)


class Client(Part):
    """Each part has its own connection, so that none waits for another's answer."""

    extension = ""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._display: Any = None

    def problems(self) -> list[Problem]:
        with suppress(DesktopError), self.connected() as display:
            if not self.extension or display.has_extension(self.extension):
                return []
            remedy = "Enable it in the X server's configuration."
            return [Problem(f"The X server lacks the {self.extension} extension.", remedy)]
        return [NO_DISPLAY]

    @contextmanager
    def connected(self) -> Iterator[Any]:
        with self._lock:
            try:
                if not os.environ.get("DISPLAY"):
                    raise DesktopError(NO_DISPLAY.what)
                self._display = self._display or Display()
                # Every client is told of each change of layout, and the news would pile up.
                while self._display.pending_events():
                    self._display.next_event()
                yield self._display
            except FAILURES as failure:
                if not isinstance(failure, error.XError):
                    self._display = None
                raise DesktopError(NO_DISPLAY.what) from failure


def keyboard_mapping(display: Any) -> dict[int, list[int]]:
    """The keysyms of each key code, under the layout that is in force."""
    first, last = display.display.info.min_keycode, display.display.info.max_keycode
    return dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
