"""Sees keys and clicks through low-level hooks."""

import sys

assert sys.platform == "win32"

import ctypes
import threading
from concurrent.futures import Future
from ctypes import byref, c_size_t
from ctypes.wintypes import DWORD, MSG, POINT, WORD

from dictation.desktop.combination import CHARACTERS
from dictation.desktop.interface import DesktopError, OnKey, Part, Problem
from dictation.desktop.matcher import OTHER, OUR_MARK, Matcher
from dictation.desktop.windows.libraries import HookProcedure, user32

MODIFIERS = {
    "left_shift": 0xA0,
    "right_shift": 0xA1,
    "left_ctrl": 0xA2,
    "right_ctrl": 0xA3,
    "left_alt": 0xA4,
    "right_alt": 0xA5,
    "left_super": 0x5B,
    "right_super": 0x5C,
}
VK_UNASSIGNED, KEYEVENTF_KEYUP = 0xE8, 0x2
NAMES = {
    **{code: name for name, code in MODIFIERS.items()},
    **{0x6F + number: f"f{number}" for number in range(1, 21)},
    **{ord(character.upper()): character for character in CHARACTERS},
    # With Control held, Pause and Scroll Lock both arrive as Break.
    0x03: "pause",
    0x09: "tab",
    0x0D: "enter",
    0x13: "pause",
    0x1B: "escape",
    0x20: "space",
    0x91: "scroll_lock",
}
WH_KEYBOARD_LL, WH_MOUSE_LL, HC_ACTION, LLKHF_UP = 13, 14, 0, 0x80
WM_QUIT, WM_TIMER = 0x12, 0x113
RENEW_MS = 1000
BUTTON_DOWN_MESSAGES = (0x201, 0x204, 0x207, 0x20B)
MIDDLE_MESSAGES, SIDE_MESSAGES = (0x207, 0x208), (0x20B, 0x20C)
SIDE_BUTTONS = {1: "mouse_back", 2: "mouse_forward"}
# AltGr first sends a left Control that nobody pressed, with this bit in its scan code.
FAKE_CONTROL = 0x200


class _HookedKey(ctypes.Structure):
    _fields_ = [
        ("key", DWORD),
        ("scan", DWORD),
        ("flags", DWORD),
        ("time", DWORD),
        ("mark", c_size_t),
    ]


class _HookedClick(ctypes.Structure):
    _fields_ = [("point", POINT), ("wheel", WORD), ("side_button", WORD)]


NO_HOOK = Problem(
    "Windows would not let Hexsite see the hotkey.",
    "Start Hexsite from your own desktop, and allow it in any security software.",
)


class WindowsHotkey(Part):
    def __init__(self) -> None:
        self._hooks: _Hooks | None = None
        self._hook_refused = False

    def problems(self) -> list[Problem]:
        refused = self._hooks.refused if self._hooks else self._hook_refused
        return [NO_HOOK] if refused else []

    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        self.close()
        self._hook_refused = True
        self._hooks = _Hooks(Matcher(hotkey, on_key, second))
        self._hook_refused = False

    def close(self) -> None:
        if self._hooks:
            self._hooks.close()
            self._hooks = None


def is_held(key: int) -> bool:
    return bool(user32.GetAsyncKeyState(key) & 0x8000)


class _Hooks:
    """Listens to keys and clicks, on a thread with a message loop of its own."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._control_is_fake = False
        self._quiet = True
        self._procedures = {
            WH_KEYBOARD_LL: HookProcedure(self._keyboard_hook),
            WH_MOUSE_LL: HookProcedure(self._mouse_hook),
        }
        self._handles: dict[int, int] = {}
        self.refused = False
        self._hooked: Future[bool] = Future()
        self._thread = threading.Thread(target=self._listen, name="keys", daemon=True)
        self._thread.start()
        if not self._hooked.result():
            raise DesktopError(NO_HOOK.what)

    def close(self) -> None:
        user32.PostThreadMessageW(self._thread.native_id, WM_QUIT, 0, 0)
        self._thread.join(2)
        self._matcher.end()

    def _listen(self) -> None:
        message = MSG()
        # This makes the thread's message queue, which `close` posts to.
        user32.PeekMessageW(byref(message), None, 0, 0, 0)
        self._renew()
        self._hooked.set_result(hooked := not self.refused)
        user32.SetTimer(None, None, RENEW_MS, None)
        while hooked and user32.GetMessageW(byref(message), None, 0, 0) > 0:
            if message.message == WM_TIMER:
                self._renew()
                self._make_up_for_lost_releases()
            user32.DispatchMessageW(byref(message))
        for handle in self._handles.values():
            user32.UnhookWindowsHookEx(handle)

    def _renew(self) -> None:
        """Windows removes a hook that once answers late, as on a busy computer, and tells nobody.

        The new one is set first, so that no key passes between the two.
        """
        refused = False
        for kind, procedure in self._procedures.items():
            if not (handle := user32.SetWindowsHookExW(kind, procedure, None, 0)):
                refused = True
                continue
            if kind in self._handles:
                user32.UnhookWindowsHookEx(self._handles[kind])
            self._handles[kind] = handle
        self.refused = refused

    def _make_up_for_lost_releases(self) -> None:
        """Only in a pause, since the system's word lags behind a key that a hook has just seen."""
        if self._quiet:
            self._correct()
        self._quiet = True

    def _keyboard_hook(self, code: int, message: int, details: int) -> int:
        swallow = code == HC_ACTION and self._see_key(_HookedKey.from_address(details))
        return 1 if swallow else int(user32.CallNextHookEx(None, code, message, details))

    def _mouse_hook(self, code: int, message: int, details: int) -> int:
        swallow = code == HC_ACTION and self._see_mouse(message, details)
        return 1 if swallow else int(user32.CallNextHookEx(None, code, message, details))

    def _see_key(self, event: _HookedKey) -> bool:
        if event.mark == OUR_MARK:
            return False
        if event.key == MODIFIERS["left_ctrl"]:
            self._control_is_fake = bool(event.scan & FAKE_CONTROL)
            if self._control_is_fake:
                return False
        return self._match(self._name(event.key), down=not event.flags & LLKHF_UP)

    def _see_mouse(self, message: int, details: int) -> bool:
        down = message in BUTTON_DOWN_MESSAGES
        if message in SIDE_MESSAGES:
            button = _HookedClick.from_address(details).side_button
            return self._match(SIDE_BUTTONS.get(button, OTHER), down)
        if message in MIDDLE_MESSAGES:
            return self._match("mouse_middle", down)
        return down and self._match(OTHER, down)

    def _match(self, name: str, down: bool) -> bool:
        self._quiet = False
        if not down:
            return self._matcher.release(name)
        # A hook runs before its own key counts as held.
        held = self._correct()
        if (swallow := self._matcher.press(name)) and held:
            # Alt or the Windows key would now seem pressed alone, and open a menu.
            for flags in 0, KEYEVENTF_KEYUP:
                user32.keybd_event(VK_UNASSIGNED, 0, flags, OUR_MARK)
        return swallow

    def _correct(self) -> set[str]:
        """Returns the modifiers that are held."""
        held = {self._name(key) for key in MODIFIERS.values() if is_held(key)}
        self._matcher.correct(held - {"left_ctrl"} if self._control_is_fake else held)
        return held

    def _name(self, key: int) -> str:
        name = NAMES.get(key, OTHER)
        return "alt_gr" if name == "right_alt" and self._control_is_fake else name
