"""Types through the XTEST extension, under whatever layout is in force."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import XK, X

from dictation.desktop.interface import DesktopError, Stroke
from dictation.desktop.x11.connection import Client, keyboard_mapping
from dictation.desktop.x11.hotkey import X11Hotkey

UNICODE_KEYSYMS = 0x01000000
# Time for the app to take in a key's new meaning, or to use its old one.
NEW_MEANING_SECONDS = 0.01
OLD_MEANING_SECONDS = 0.4
HELD_MODIFIERS = X.ShiftMask | X.ControlMask | X.Mod1Mask | X.Mod4Mask | X.Mod5Mask
# Apps look a key up when they get round to it, so a borrowed key keeps its meaning for a while.
RETURN_KEYS_SECONDS = 3
STROKES = {Stroke.LINE_BREAK: (XK.XK_Shift_L, XK.XK_Return), Stroke.BACKSPACE: (XK.XK_BackSpace,)}


class Keyboard:
    """A character that the layout lacks is put on a key that no keyboard has."""

    def __init__(self, display: Any, announce: Callable[[int], None]) -> None:
        """`announce` is told of each key before it is pressed, so that a hotkey can ignore it."""
        self.display, self._announce = display, announce
        self.borrowed: dict[int, float] = {}
        """When each borrowed key was last pressed."""

        self._keys: dict[int, list[int]] = {}
        self._one_layout = False
        self._read_at = 0.0

    def type(self, character: str) -> None:
        self._refresh()
        keysym = ord(character) if ord(character) < 0x100 else UNICODE_KEYSYMS + ord(character)
        codes = self._keys_for(keysym) or [self._borrow(keysym)]
        caps_lock = self._code_of(XK.XK_Caps_Lock)
        locked = caps_lock and self.display.screen().root.query_pointer().mask & X.LockMask
        for chord in [[caps_lock], codes, [caps_lock]] if locked else [codes]:
            self._press_together(chord)
        self.display.sync()
        if codes[-1] in self.borrowed:
            self.borrowed[codes[-1]] = time.monotonic()

    def press(self, stroke: Stroke) -> None:
        self._refresh()
        if not all(chord := [self._code_of(keysym) for keysym in STROKES[stroke]]):
            raise DesktopError("The keyboard layout lacks Shift, Enter or Backspace.")
        self._press_together(chord)
        self.display.sync()

    def return_borrowed(self) -> None:
        while self.borrowed:
            self._assign(self.borrowed.popitem()[0], X.NoSymbol)

    def _press_together(self, chord: list[int]) -> None:
        for code in chord:
            self._announce(code)
            self.display.xtest_fake_input(X.KeyPress, code)
        for code in reversed(chord):
            self.display.xtest_fake_input(X.KeyRelease, code)

    def _refresh(self) -> None:
        """Once for each text: the layout may have been switched since the last."""
        if time.monotonic() - self._read_at < 0.2:
            return
        self._keys = keyboard_mapping(self.display)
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


class X11Typing(Client):
    extension, piece_length = "XTEST", 1

    def __init__(self, hotkey: X11Hotkey) -> None:
        super().__init__()
        self._hotkey = hotkey
        self._keyboard = Keyboard(None, hotkey.ignore)
        self._returning: threading.Timer | None = None

    def modifiers_held(self) -> bool:
        # Until a combination's last key is up, all keys go to its grab and would be lost.
        if self._hotkey.grabbed_at():
            return True
        with self.connected() as display:
            return bool(display.screen().root.query_pointer().mask & HELD_MODIFIERS)

    def type(self, piece: str) -> None:
        with self._typing() as keyboard:
            for character in piece:
                keyboard.type(character)

    def press(self, stroke: Stroke) -> None:
        with self._typing() as keyboard:
            keyboard.press(stroke)

    @contextmanager
    def _typing(self) -> Iterator[Keyboard]:
        with self.connected() as display:
            if not display.has_extension(self.extension):
                raise DesktopError("The X server does not allow typing.")
            if self._keyboard.display is not display:
                self._keyboard = Keyboard(display, self._hotkey.ignore)
            yield self._keyboard
            if self._keyboard.borrowed:
                self._return_keys_later()

    def close(self) -> None:
        with suppress(DesktopError), self.connected() as display:
            if self._keyboard.display is display:
                self._keyboard.return_borrowed()

    def _return_keys_later(self) -> None:
        if self._returning:
            self._returning.cancel()
        self._returning = threading.Timer(RETURN_KEYS_SECONDS, self.close)
        self._returning.daemon = True
        self._returning.start()
