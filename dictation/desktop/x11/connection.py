"""X11: the hotkey through RECORD, the focus, and typing through XTEST."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import X, error
from Xlib.display import Display

from dictation.desktop.editing import Field, Stroke
from dictation.desktop.interface import DesktopError, Key, Part, Parts, Problem, Target
from dictation.desktop.x11.hotkey import KeyWatch
from dictation.desktop.x11.keyboard import Keyboard

FAILURES = error.DisplayError, error.ConnectionClosedError, error.XError, OSError, OverflowError
HELD_MODIFIERS = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
# Apps look a key up when they get round to it, so a borrowed key keeps its meaning for a while.
RETURN_KEYS_SECONDS = 3
NO_DISPLAY = Problem(
    "No display can be reached, so there is no hotkey and no typing.",
    "Start Hexsite from your desktop session, where DISPLAY is set.",
)


def x11_parts(
    secure: Callable[[], bool],
    field: Callable[[], Field] = Field,
    hotkey: "X11Hotkey | None" = None,
) -> Parts:
    hotkey = hotkey or X11Hotkey()
    return Parts(X11Typing(hotkey.ignore, hotkey.grabbed_at), hotkey, X11Focus(secure, field))


class _Client(Part):
    """Each part has its own connection, so that none waits for another's answer."""

    extension = ""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._display: Any = None

    def problems(self) -> list[Problem]:
        with suppress(DesktopError), self._connected() as display:
            if not self.extension or display.has_extension(self.extension):
                return []
            remedy = "Enable it in the X server's configuration."
            return [Problem(f"The X server lacks the {self.extension} extension.", remedy)]
        return [NO_DISPLAY]

    @contextmanager
    def _connected(self) -> Iterator[Any]:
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


class X11Hotkey(_Client):
    extension = "RECORD"

    def __init__(self) -> None:
        super().__init__()
        self._watch: KeyWatch | None = None

    def watch(
        self, hotkey: str | None, on_key: Callable[[Key], None], second: str | None = None
    ) -> None:
        self.close()
        with self._connected() as display:
            if display.has_extension(self.extension):
                self._watch = KeyWatch(display, hotkey, on_key, second)

    def problems(self) -> list[Problem]:
        return super().problems() or (self._watch.problems if self._watch else [])

    def grabbed_at(self) -> float | None:
        return watch.grabbed_at if (watch := self._watch) else None

    def ignore(self, code: int) -> None:
        if watch := self._watch:
            watch.ignore(code)

    def close(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            with suppress(DesktopError), self._connected() as display:
                watch.stop(display)


class X11Focus(_Client):
    def __init__(self, secure: Callable[[], bool], field: Callable[[], Field] = Field) -> None:
        super().__init__()
        self.secure, self.field = secure, field

    def front(self) -> Target | None:
        with suppress(DesktopError), self._connected() as display:
            window = _front_window(display)
            return window and Target((window.get_wm_class() or ("", ""))[1], window.id)
        return None


class X11Typing(_Client):
    extension, piece_length = "XTEST", 1

    def __init__(
        self, announce: Callable[[int], None], grabbed_at: Callable[[], float | None] = lambda: None
    ) -> None:
        """`announce` is told of each key before it is pressed, so that a hotkey can ignore it."""
        super().__init__()
        self._announce, self._grabbed_at = announce, grabbed_at
        self._keyboard = Keyboard(None)
        self._returning: threading.Timer | None = None

    def modifiers_held(self) -> bool:
        # Until a combination's last key is up, all keys go to its grab and would be lost.
        if self._grabbed_at():
            return True
        with self._connected() as display:
            return bool(display.screen().root.query_pointer().mask & HELD_MODIFIERS)

    def type(self, piece: str) -> None:
        with self._typing() as keyboard:
            for character in piece:
                keyboard.type(character, self._announce)

    def press(self, stroke: Stroke) -> None:
        with self._typing() as keyboard:
            keyboard.press(stroke, self._announce)

    @contextmanager
    def _typing(self) -> Iterator[Keyboard]:
        with self._connected() as display:
            if not display.has_extension(self.extension):
                raise DesktopError("The X server does not allow typing.")
            if self._keyboard.display is not display:
                self._keyboard = Keyboard(display)
            yield self._keyboard
            if self._keyboard.borrowed:
                self._return_keys_later()

    def close(self) -> None:
        with suppress(DesktopError), self._connected() as display:
            if self._keyboard.display is display:
                self._keyboard.return_borrowed()

    def _return_keys_later(self) -> None:
        if self._returning:
            self._returning.cancel()
        self._returning = threading.Timer(RETURN_KEYS_SECONDS, self.close)
        self._returning.daemon = True
        self._returning.start()


def _front_window(display: Any) -> Any:
    """Goes by the focus itself, since the window manager's word for it lags behind."""
    root, window = display.screen().root, display.get_input_focus().focus
    if window == X.PointerRoot:
        window = root.query_pointer().child
    if isinstance(window, int) or window == root:
        return None
    while not window.get_wm_state():
        parent = window.query_tree().parent
        if parent == root:
            # With no app in front, a window manager focuses a hidden window of its own.
            return None if window.get_attributes().override_redirect else window
        window = parent
    return window
