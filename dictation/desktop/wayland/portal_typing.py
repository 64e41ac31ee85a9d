"""Typing on GNOME and KDE, which press keys for us but know only those of the layout."""

import sys

assert sys.platform != "win32"

import time
from contextlib import ExitStack
from pathlib import Path

from dictation.desktop.interface import DesktopError, Part, Problem, Stroke
from dictation.desktop.wayland.layouts import CONTROL, SHIFT, Layout, caps_lock, possible_layouts
from dictation.desktop.wayland.remote_desktop import NOT_ASKED, RemoteDesktop

ENTER, BACKSPACE, V = 0xFF0D, 0xFF08, ord("v")
# Where they are if the layout doesn't say. Apps take Ctrl+V by its place under Cyrillic, too.
USUAL_KEYCODES = {CONTROL: 29, SHIFT: 42, ENTER: 28, BACKSPACE: 14, V: 47}
STROKES = {
    Stroke.LINE_BREAK: (SHIFT, ENTER),
    Stroke.BACKSPACE: (BACKSPACE,),
    Stroke.PASTE: (CONTROL, V),
    Stroke.TERMINAL_PASTE: (CONTROL, SHIFT, V),
}
BY_PLACE, BY_MEANING = "NotifyKeyboardKeycode", "NotifyKeyboardKeysym"
# A compositor drops an app whose events pile up.
KEY_SECONDS = 0.002


class PortalTyping(Part):
    piece_length = 4

    def __init__(self, desktop: str, token_file: Path) -> None:
        self._desktop, self._remote = desktop, RemoteDesktop(token_file)
        self._layouts: list[Layout] = []

    def problems(self) -> list[Problem]:
        problem = self._remote.problem()
        return [problem] if problem and problem is not NOT_ASKED else []

    def ask_permission(self) -> None:
        self._remote.ask()

    def prepare(self, text: str, may_ask: bool) -> bool:
        self._remote.require(may_ask)
        self._layouts = possible_layouts(self._desktop)
        if caps_lock() and text.lower() != text.upper():
            return False
        return all(map(self._has_key, set(text) - {"\n"}))

    def modifiers_held(self) -> bool:
        """Wayland does not tell."""
        return False

    def type(self, piece: str) -> None:
        if not all(map(self._has_key, piece)):
            raise DesktopError("The keyboard layout lacks a character of the text.")
        for character in piece:
            chord, *others = {layout.chords[character] for layout in self._layouts}
            if others:
                self._press(BY_MEANING, chord.keysym)
            else:
                self._press(BY_PLACE, *chord.keycodes)

    def press(self, stroke: Stroke) -> None:
        keysyms = STROKES[stroke]
        places = {
            tuple(layout.keycodes.get(keysym, USUAL_KEYCODES[keysym]) for keysym in keysyms)
            for layout in self._layouts or [Layout({}, {})]
        }
        if len(places) == 1:
            self._press(BY_PLACE, *places.pop())
        else:
            self._press(BY_MEANING, *keysyms)

    def close(self) -> None:
        self._remote.close()

    def _has_key(self, character: str) -> bool:
        chords = [layout.chords.get(character) for layout in self._layouts]
        # Asked for a character by its meaning, GNOME holds one modifier at most.
        simple = all(chord and len(chord.keycodes) <= 2 for chord in chords)
        return bool(chords) and all(chords) and (len(set(chords)) == 1 or simple)

    def _press(self, method: str, *keys: int) -> None:
        with ExitStack() as releases:
            for key in keys:
                self._remote.key(method, key, down=True)
                releases.callback(self._remote.key, method, key, down=False)
        time.sleep(KEY_SECONDS)
