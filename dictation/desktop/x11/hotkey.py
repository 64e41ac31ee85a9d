"""Sees keys and clicks through the RECORD extension, and keeps a hotkey from the front app."""

import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display
from Xlib.ext import record

from dictation.desktop.combination import SPARE_KEYS, TEXT_KEYS, Combination, title
from dictation.desktop.interface import DesktopError, OnKey, Problem
from dictation.desktop.matcher import OTHER, Matcher
from dictation.desktop.x11.connection import Client, keyboard_mapping

EVENT_BYTES = 32
WHEEL_BUTTONS = range(4, 8)
ALT_GR = 0xFE03
MODIFIER_NAMES = {"ctrl": "Control", "alt": "Alt", "shift": "Shift", "super": "Super"}
# By keysym.
NAMES = {
    **{XK.string_to_keysym(f"{x}_L"): f"left_{kind}" for kind, x in MODIFIER_NAMES.items()},
    **{XK.string_to_keysym(f"{x}_R"): f"right_{kind}" for kind, x in MODIFIER_NAMES.items()},
    **{XK.string_to_keysym(name.title()): name for name in SPARE_KEYS},
    **{XK.string_to_keysym(name): name for name in TEXT_KEYS - {"enter", "tab"}},
    XK.XK_Return: "enter",
    XK.XK_Tab: "tab",
    XK.XK_Escape: "escape",
    ALT_GR: "alt_gr",
}
# Linux's layouts give these keys other meanings, such as "Tools".
HIGH_FUNCTION_KEYS = {178 + number: f"f{number}" for number in range(13, 21)}
MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}
# A grab is for exact modifiers, and Caps Lock and Num Lock count among them.
LOCKS = 0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask
BUTTONS = {2: "mouse_middle", 8: "mouse_back", 9: "mouse_forward"}
NOTHING_ELSE = {
    "core_requests": (0, 0),
    "core_replies": (0, 0),
    "ext_requests": (0, 0, 0, 0),
    "ext_replies": (0, 0, 0, 0),
    "delivered_events": (0, 0),
    "errors": (0, 0),
    "client_started": False,
    "client_died": False,
}


def key_names(display: Any) -> dict[int, str]:
    """By key code, under the layout that is in force."""
    rows = keyboard_mapping(display).items()
    # A key's first meaning comes last, and so wins.
    return HIGH_FUNCTION_KEYS | {
        code: NAMES[keysym] for code, row in rows for keysym in reversed(row) if keysym in NAMES
    }


def _grab(display: Any, hotkey: Combination, codes: list[int]) -> bool:
    """False if another app has it. The grabs are asynchronous, so they never freeze the input."""
    root, refusal = display.screen().root, error.CatchError(error.BadAccess)
    modes = X.GrabModeAsync, X.GrabModeAsync
    masks = [sum(MASKS[name] for name in hotkey.modifiers) | lock for lock in LOCKS]
    for code in codes:
        for mask in masks:
            if hotkey.key in BUTTONS.values():
                root.grab_button(code, mask, False, 0, *modes, X.NONE, X.NONE, onerror=refusal)
            else:
                root.grab_key(code, mask, False, *modes, onerror=refusal)
    display.sync()
    return not refusal.get_error()


class X11Hotkey(Client):
    extension = "RECORD"

    def __init__(self) -> None:
        super().__init__()
        self._watch: KeyWatch | None = None

    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        self.close()
        with self.connected() as display:
            if display.has_extension(self.extension):
                self._watch = KeyWatch(display, Matcher(hotkey, on_key, second))

    def problems(self) -> list[Problem]:
        return super().problems() or (self._watch.problems if self._watch else [])

    def grabbed_at(self) -> float | None:
        """Since when a held combination keeps the keyboard from all apps."""
        return watch.pressed_at if (watch := self._watch) and watch.has_keyboard() else None

    def ignore(self, code: int) -> None:
        """Says that we are about to press this key ourselves."""
        if watch := self._watch:
            watch.our_own.append(code)

    def close(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            with suppress(DesktopError), self.connected() as display:
                watch.stop(display)


class KeyWatch:
    def __init__(self, display: Any, matcher: Matcher) -> None:
        self._matcher = matcher
        self._names = key_names(display)
        self.problems = [p for each in self._matcher.hotkeys if (p := self._claim(display, each))]
        self.pressed_at = 0.0
        self.our_own: deque[int] = deque(maxlen=4096)
        # Recording takes a connection over.
        self._recorder = Display()
        wanted = {**NOTHING_ELSE, "device_events": (X.KeyPress, X.ButtonRelease)}
        self._context = self._recorder.record_create_context(0, [record.AllClients], [wanted])
        self._started = threading.Event()
        threading.Thread(target=self._listen, name="hotkey", daemon=True).start()
        self._started.wait(2)

    def has_keyboard(self) -> bool:
        return bool(self._matcher.swallowed.difference(BUTTONS.values()))

    def stop(self, display: Any) -> None:
        display.record_disable_context(self._context)
        root = display.screen().root
        root.ungrab_key(X.AnyKey, X.AnyModifier)
        root.ungrab_button(X.AnyButton, X.AnyModifier)
        display.ungrab_keyboard(X.CurrentTime)
        display.sync()
        self._matcher.end()

    def _claim(self, display: Any, hotkey: Combination) -> Problem | None:
        known = (*self._names.items(), *BUTTONS.items())
        codes, name = [code for code, key in known if key == hotkey.key], title(str(hotkey))
        if hotkey.key and not codes:
            return Problem(f"The keyboard layout lacks the hotkey {name}.", "Pick another.")
        if hotkey.swallows and not _grab(display, hotkey, codes):
            remedy = "Pick another, or free it in the desktop's shortcuts and start Hexsite again."
            return Problem(f"Another app also acts on the hotkey {name}.", remedy)
        return None

    def _listen(self) -> None:
        with suppress(error.ConnectionClosedError, error.XError, OSError):
            self._recorder.record_enable_context(self._context, self._take)
            self._recorder.close()

    def _take(self, reply: Any) -> None:
        self._started.set()
        if reply.category == record.FromServer:
            for start in range(0, len(reply.data), EVENT_BYTES):
                self._see(reply.data[start] & 0x7F, reply.data[start + 1])

    def _see(self, kind: int, code: int) -> None:
        if kind == X.KeyRelease:
            self._matcher.release(self._names.get(code, OTHER))
        elif kind == X.ButtonRelease:
            self._matcher.release(BUTTONS.get(code, OTHER))
        elif kind == X.ButtonPress:
            if code not in WHEEL_BUTTONS:
                self._matcher.press(BUTTONS.get(code, OTHER))
        elif code in self.our_own:
            self.our_own.remove(code)
        else:
            if not self.has_keyboard():
                self.pressed_at = time.monotonic()
            self._matcher.press(self._names.get(code, OTHER))
