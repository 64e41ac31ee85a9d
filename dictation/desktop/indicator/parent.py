"""Starts the child that suits this desktop, and tells it what to show."""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.util import find_spec

from common.children import start_module
from dictation.desktop.interface import Problem

RETRY_SECONDS = 5
LEAVE_SECONDS = 1
WINDOW, PANEL, NOTIFICATION = (
    f"dictation.desktop.indicator.{form}" for form in ("window", "panel", "notification")
)

View = tuple[list[str], float | None]

NO_TKINTER = Problem(
    "The on-screen indicator needs tkinter, which this Python lacks.",
    "Install python3-tk (Debian, Ubuntu) or python3-tkinter (Fedora).",
)
NO_DISPLAY = Problem(
    "The on-screen indicator has no display to appear on.",
    "Start Hexsite from inside your desktop session. On Wayland, turn on XWayland, or run a "
    "notification service.",
)


def _forms() -> list[str]:
    """The modules that may be able to draw it here, the best first."""
    if sys.platform == "darwin":
        return [PANEL]
    window = _has_tkinter() and (sys.platform == "win32" or os.environ.get("DISPLAY"))
    notification = os.environ.get("WAYLAND_DISPLAY")
    return [form for form, may in ((WINDOW, window), (NOTIFICATION, notification)) if may]


def _has_tkinter() -> bool:
    return bool(find_spec("tkinter") and find_spec("_tkinter"))


class Indicator:
    """All talk with the child happens on one thread, so a stuck child holds up nobody."""

    def __init__(self) -> None:
        self._wanted: queue.SimpleQueue[tuple[View, str] | None] = queue.SimpleQueue()
        self._child: subprocess.Popen[bytes] | None = None
        self._form = ""
        self._failed = False
        self._retry_at = 0.0
        self._thread = threading.Thread(target=self._serve, name="indicator", daemon=True)
        self._thread.start()

    def show(self, lines: list[str], level: float | None = None, words: str = "") -> None:
        """An empty list hides it. A `level`, from 0 to 1, adds a meter.

        `words` is the line that holds speech. A desktop may store notifications, so they lack it.
        """
        self._wanted.put(((list(lines), level), words))

    def problems(self) -> list[Problem]:
        if _forms() and not self._failed:
            return []
        return [NO_DISPLAY if sys.platform == "darwin" or _has_tkinter() else NO_TKINTER]

    def close(self) -> None:
        self._wanted.put(None)
        if (child := self._child) and self._form != NOTIFICATION:
            child.kill()
        self._thread.join(2 * LEAVE_SECONDS)

    def _serve(self) -> None:
        self._start()
        while (wanted := self._wanted.get()) is not None:
            view, words = wanted
            superseded = not self._wanted.empty()
            if not superseded and not self._send(view, words) and view[0]:
                self._start()
                self._send(view, words)
        self._stop()

    def _send(self, view: View, words: str) -> bool:
        if not self._child or self._child.poll() is not None:
            return False
        if self._form == NOTIFICATION:
            view = [line for line in view[0] if line != words], None
        assert self._child.stdin
        try:
            self._child.stdin.write(json.dumps(view).encode() + b"\n")
            self._child.stdin.flush()
        except OSError:
            return False
        return True

    def _start(self) -> None:
        if time.monotonic() >= self._retry_at:
            self._failed = not any(map(self._try, _forms()))
            if self._failed:
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self._stop()

    def _try(self, form: str) -> bool:
        self._stop()
        with suppress(OSError):
            self._child, self._form = start_module(form), form
            assert self._child.stdout
            return any(line.strip() == b"ready" for line in self._child.stdout)
        return False

    def _stop(self) -> None:
        """The end of its input lets the child take its notification back."""
        if child := self._child:
            with suppress(subprocess.TimeoutExpired, OSError):
                child.communicate(timeout=LEAVE_SECONDS)
            child.kill()
            child.wait()
        self._child = None
