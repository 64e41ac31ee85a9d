"""Types through SendInput."""

import sys

assert sys.platform == "win32"

import ctypes
import struct
from ctypes import c_size_t, sizeof
from ctypes.wintypes import DWORD, WORD

from dictation.desktop.interface import DesktopError, Part, Stroke
from dictation.desktop.matcher import OUR_MARK
from dictation.desktop.windows.hotkey import KEYEVENTF_KEYUP, MODIFIERS, is_held
from dictation.desktop.windows.libraries import user32

# Each key's code and scan code.
STROKES = {Stroke.LINE_BREAK: [(0xA0, 0x2A), (0x0D, 0x1C)], Stroke.BACKSPACE: [(0x08, 0x0E)]}
INPUT_KEYBOARD, KEYEVENTF_UNICODE, ERROR_ACCESS_DENIED = 1, 0x4, 5
ELEVATED = "The app in front runs as administrator, so Windows keeps other programs' keys from it."


class _KeyInput(ctypes.Structure):
    _fields_ = [
        ("key", WORD),
        ("unit", WORD),
        ("flags", DWORD),
        ("time", DWORD),
        ("mark", c_size_t),
    ]


class _Input(ctypes.Structure):
    # INPUT holds a union whose largest member, for the mouse, is 8 bytes longer.
    _fields_ = [("kind", DWORD), ("key", _KeyInput), ("padding", ctypes.c_byte * 8)]


class WindowsTyping(Part):
    piece_length = 16

    def modifiers_held(self) -> bool:
        return any(map(is_held, MODIFIERS.values()))

    def type(self, piece: str) -> None:
        # A character beyond 16 bits goes as its two surrogates, one after the other.
        events = [
            _Input(INPUT_KEYBOARD, _KeyInput(0, unit, KEYEVENTF_UNICODE | up, 0, OUR_MARK))
            for (unit,) in struct.iter_unpack("<H", piece.encode("utf-16-le"))
            for up in (0, KEYEVENTF_KEYUP)
        ]
        self._send(events)

    def press(self, stroke: Stroke) -> None:
        keys = STROKES[stroke]
        moves = [(*key, 0) for key in keys] + [(*key, KEYEVENTF_KEYUP) for key in reversed(keys)]
        self._send([_Input(INPUT_KEYBOARD, _KeyInput(*move, 0, OUR_MARK)) for move in moves])

    def _send(self, events: list[_Input]) -> None:
        if _front_refuses_input():
            raise DesktopError(ELEVATED)
        sent = user32.SendInput(len(events), (_Input * len(events))(*events), sizeof(_Input))
        if sent != len(events):
            raise DesktopError("Windows refused the keys. The screen may be locked.")


def _front_refuses_input() -> bool:
    """SendInput reports success for keys that Windows keeps from an app with higher rights.

    The same rule stops posted messages, and those do report it. No app knows this message.
    """
    if not (window := user32.GetForegroundWindow()):
        return False
    posted = user32.PostMessageW(window, user32.RegisterWindowMessageW("HexsiteProbe"), 0, 0)
    return not posted and ctypes.get_last_error() == ERROR_ACCESS_DENIED
