"""Turns a character into key presses under whatever layout is in force."""

import time
from collections.abc import Callable
from typing import Any

from Xlib import XK, X

from dictation.desktop.editing import Stroke
from dictation.desktop.interface import DesktopError

UNICODE_KEYSYMS = 0x01000000
# Time for the app to take in a key's new meaning, or to use its old one.
NEW_MEANING_SECONDS = 0.01
OLD_MEANING_SECONDS = 0.4
STROKES = {Stroke.LINE_BREAK: (XK.XK_Shift_L, XK.XK_Return), Stroke.BACKSPACE: (XK.XK_BackSpace,)}


class Keyboard:
    """A character that the layout lacks is put on a key that no keyboard has."""

    def __init__(self, display: Any) -> None:
        self.display = display
        self.borrowed: dict[int, float] = {}
        """When each borrowed key was last pressed."""

        self._keys: dict[int, list[int]] = {}
        self._one_layout = False
        self._read_at = 0.0

    def type(self, character: str, announce: Callable[[int], None]) -> None:
        self._refresh()
        keysym = ord(character) if ord(character) < 0x100 else UNICODE_KEYSYMS + ord(character)
        codes = self._keys_for(keysym) or [self._borrow(keysym)]
        caps_lock = self._code_of(XK.XK_Caps_Lock)
        locked = caps_lock and self.display.screen().root.query_pointer().mask & X.LockMask
        for chord in [[caps_lock], codes, [caps_lock]] if locked else [codes]:
            self._press_together(chord, announce)
        self.display.sync()
        if codes[-1] in self.borrowed:
            self.borrowed[codes[-1]] = time.monotonic()

    def press(self, stroke: Stroke, announce: Callable[[int], None]) -> None:
        self._refresh()
        if not all(chord := [self._code_of(keysym) for keysym in STROKES[stroke]]):
            raise DesktopError("The keyboard layout lacks Shift, Enter or Backspace.")
        self._press_together(chord, announce)
        self.display.sync()

    def return_borrowed(self) -> None:
        while self.borrowed:
            self._assign(self.borrowed.popitem()[0], X.NoSymbol)

    def _press_together(self, chord: list[int], announce: Callable[[int], None]) -> None:
        for code in chord:
            announce(code)
            self.display.xtest_fake_input(X.KeyPress, code)
        for code in reversed(chord):
            self.display.xtest_fake_input(X.KeyRelease, code)

    def _refresh(self) -> None:
        """Once for each text: the layout may have been switched since the last."""
        if time.monotonic() - self._read_at < 0.2:
            return
        first, last = self.display.display.info.min_keycode, self.display.display.info.max_keycode
        self._keys = dict(
            enumerate(self.display.get_keyboard_mapping(first, last - first + 1), first)
        )
        names = self.display.screen().root.get_full_property(
            self.display.get_atom("_XKB_RULES_NAMES"), X.AnyPropertyType
        )
        self._one_layout = bool(names) and b"," not in b"".join(names.value.split(b"\0")[2:3])
        self._read_at = time.monotonic()

    def _keys_for(self, keysym: int) -> list[int] | None:
        """With several layouts, the plain protocol can't tell which is active."""
        shift = self._code_of(XK.XK_Shift_L)
        for code, keysyms in self._keys.items():
            if code in self.borrowed or self._one_layout:
                if keysyms[0] == keysym:
                    return [code]
                if keysyms[1] == keysym and shift:
                    return [shift, code]
        return None

    def _borrow(self, keysym: int) -> int:
        # Apps take the first keycode, 8, for no key at all.
        unused = [code for code, keysyms in self._keys.items() if code > 8 and not any(keysyms)]
        if unused:
            code = unused[0]
        elif self.borrowed:
            code = min(self.borrowed, key=self.borrowed.__getitem__)
            time.sleep(max(self.borrowed[code] + OLD_MEANING_SECONDS - time.monotonic(), 0))
        else:
            raise DesktopError("The keyboard layout has no free key to type this character with.")
        self.borrowed[code] = time.monotonic()
        self._assign(code, keysym)
        time.sleep(NEW_MEANING_SECONDS)
        return code

    def _assign(self, code: int, keysym: int) -> None:
        self._keys[code] = [keysym, keysym]
        self.display.change_keyboard_mapping(code, [self._keys[code]])
        self.display.sync()

    def _code_of(self, keysym: int) -> int:
        return next((code for code, keysyms in self._keys.items() if keysyms[0] == keysym), 0)
