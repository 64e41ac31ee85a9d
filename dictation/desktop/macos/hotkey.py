"""Sees keys and clicks through an event tap."""

import sys

assert sys.platform == "darwin"

import threading
from typing import Any

import Quartz

from dictation.desktop.interface import DesktopError, OnKey, Part, Problem
from dictation.desktop.matcher import OTHER, OUR_MARK, Matcher

# A key code, and the flag that tells this key from its twin on the other side.
MODIFIERS = {
    "left_ctrl": (59, 0x1),
    "left_shift": (56, 0x2),
    "right_shift": (60, 0x4),
    "left_super": (55, 0x8),
    "right_super": (54, 0x10),
    "left_alt": (58, 0x20),
    "right_alt": (61, 0x40),
    "right_ctrl": (62, 0x2000),
}
MODIFIER_FLAGS = dict(MODIFIERS.values())
F1_TO_F10 = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109)
F11_TO_F20 = (103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
KEY_CODES = {
    **{name: code for name, (code, _) in MODIFIERS.items()},
    **{f"f{number}": code for number, code in enumerate(F1_TO_F10 + F11_TO_F20, 1)},
    # On a PC keyboard these two arrive as F14 and F15.
    "scroll_lock": 107,
    "pause": 113,
}
ESCAPE = 53
# Codes are places on the keyboard. These are the first ones, named as on a US layout.
US_KEYS = "asdfhgzxcv.bqweryt123465.97.80.ou.ip.lj.k....nm"
NAMES = {
    **{code: name for code, name in enumerate(US_KEYS) if name != "."},
    **{code: name for name, code in KEY_CODES.items()},
    36: "enter",
    48: "tab",
    49: "space",
    ESCAPE: "escape",
}
BUTTONS = {2: "mouse_middle", 3: "mouse_back", 4: "mouse_forward"}
CLICKS = (
    Quartz.kCGEventLeftMouseDown,
    Quartz.kCGEventRightMouseDown,
    Quartz.kCGEventOtherMouseDown,
)
MOUSE_EVENTS = (*CLICKS, Quartz.kCGEventOtherMouseUp)
KEY_EVENTS = (Quartz.kCGEventKeyDown, Quartz.kCGEventKeyUp, Quartz.kCGEventFlagsChanged)
TAP_DISABLED = (Quartz.kCGEventTapDisabledByTimeout, Quartz.kCGEventTapDisabledByUserInput)


def permission_remedy(pane: str) -> str:
    return (
        f"In System Settings > Privacy & Security > {pane}, allow the app that starts Hexsite "
        "(your terminal, or Python). Then start Hexsite again."
    )


NO_INPUT_MONITORING = Problem(
    "The hotkey needs the Input Monitoring permission.", permission_remedy("Input Monitoring")
)
NOT_SWALLOWED = Problem(
    "Without the Accessibility permission, the hotkey also reaches the front app.",
    permission_remedy("Accessibility"),
)


class MacHotkey(Part):
    def __init__(self) -> None:
        self._tap: _Tap | None = None

    def problems(self) -> list[Problem]:
        if not Quartz.CGPreflightListenEventAccess():
            return [NO_INPUT_MONITORING]
        return [NOT_SWALLOWED] if self._tap and self._tap.leaks else []

    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        self.close()
        # Asking is what puts us on the list in System Settings.
        if not Quartz.CGPreflightListenEventAccess():
            Quartz.CGRequestListenEventAccess()
        self._tap = _Tap(Matcher(hotkey, on_key, second))

    def close(self) -> None:
        if self._tap:
            self._tap.close()
            self._tap = None


class _Tap:
    """Listens to keys and clicks, on a thread with a run loop of its own."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._closed = False
        # F14 and F15 have two names each, and go by the one that was chosen.
        chosen = [hotkey.key for hotkey in matcher.hotkeys if hotkey.key]
        self._names = NAMES | {KEY_CODES[key]: key for key in chosen if key in KEY_CODES}
        # Every key waits for a tap that may swallow, so there is one only if a hotkey needs it.
        swallows = any(hotkey.swallows for hotkey in matcher.hotkeys)
        self._port = self._open(Quartz.kCGEventTapOptionDefault) if swallows else None
        self.leaks = swallows and self._port is None
        if self._port is None:
            self._port = self._open(Quartz.kCGEventTapOptionListenOnly)
        if self._port is None:
            raise DesktopError(NO_INPUT_MONITORING.what)
        self._source = Quartz.CFMachPortCreateRunLoopSource(None, self._port, 0)
        threading.Thread(target=self._listen, name="keys", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        Quartz.CGEventTapEnable(self._port, False)
        # A run loop ends when its last source is gone.
        Quartz.CFRunLoopSourceInvalidate(self._source)
        Quartz.CFMachPortInvalidate(self._port)
        self._matcher.end()

    def _open(self, option: int) -> Any:
        kinds = sum(1 << kind for kind in KEY_EVENTS + MOUSE_EVENTS)
        place = Quartz.kCGSessionEventTap, Quartz.kCGHeadInsertEventTap
        return Quartz.CGEventTapCreate(*place, option, kinds, self._see, None)

    def _listen(self) -> None:
        loop = Quartz.CFRunLoopGetCurrent()
        Quartz.CFRunLoopAddSource(loop, self._source, Quartz.kCFRunLoopDefaultMode)
        Quartz.CFRunLoopRun()

    def _see(self, proxy: object, kind: int, event: Any, context: object) -> Any:
        if self._closed:
            return event
        if kind in TAP_DISABLED:
            Quartz.CGEventTapEnable(self._port, True)
            return event
        if Quartz.CGEventGetIntegerValueField(event, Quartz.kCGEventSourceUserData) == OUR_MARK:
            return event
        return None if self._match(kind, event) else event

    def _match(self, kind: int, event: Any) -> bool:
        flags = Quartz.CGEventGetFlags(event)
        held = {NAMES[code] for code, flag in MODIFIER_FLAGS.items() if flags & flag}
        if kind in MOUSE_EVENTS:
            button = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGMouseEventButtonNumber)
            name, down = BUTTONS.get(button, OTHER), kind in CLICKS
        else:
            code = Quartz.CGEventGetIntegerValueField(event, Quartz.kCGKeyboardEventKeycode)
            name = self._names.get(code, OTHER)
            down = name in held or kind == Quartz.kCGEventKeyDown
        if not down:
            return self._matcher.release(name)
        self._matcher.correct(held - {name})
        return self._matcher.press(name)
