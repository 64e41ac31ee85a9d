"""Tells hotkeys from all else that is pressed. It does no I/O, and each platform feeds it."""

from collections.abc import Set

from dictation.desktop.combination import MODIFIER_KEYS, Combination, parse
from dictation.desktop.interface import Key, OnKey

OTHER = "other"
"""The name of every key and button that no hotkey can have."""

OUR_MARK = int.from_bytes(b"Hex!")
"""On Windows and macOS, the keys that we press carry this, and are not fed to the matcher."""

EVENTS = (Key.HOTKEY_DOWN, Key.HOTKEY_UP), (Key.SECOND_DOWN, Key.SECOND_UP)


class Matcher:
    """`press` and `release` return whether the event should be kept from the front app."""

    def __init__(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        named = zip((hotkey, second), EVENTS, strict=True)
        self.hotkeys = {parse(name): events for name, events in named if name}
        self.swallowed: set[str] = set()
        """Held keys whose press was kept from the app. So are their repeats and their release."""

        self._on_key = on_key
        self._modifiers: set[str] = set()
        self._active: Combination | None = None

    def press(self, name: str) -> bool:
        if name in self.swallowed:
            return True
        if name in self._modifiers or (self._active and name == self._active.key):
            return False
        key = None if name in MODIFIER_KEYS else name
        if not key:
            self._modifiers.add(name)
        hotkey = next((each for each in self.hotkeys if each.matches(self._modifiers, key)), None)
        if hotkey:
            if hotkey.swallows:
                self.swallowed.add(name)
            if hotkey != self._active:
                self._active = hotkey
                self._on_key(self.hotkeys[hotkey][0])
        elif name == "escape":
            self._on_key(Key.ESCAPE)
        elif key or self._active or not self._may_become_hotkey():
            self._on_key(Key.OTHER_DOWN)
        return name in self.swallowed

    def release(self, name: str) -> bool:
        swallow = name in self.swallowed
        self.swallowed.discard(name)
        self._modifiers.discard(name)
        # With a key, it lasts as long as that does: on X11 no app has the keyboard until then.
        active = self._active
        if active and (name == active.key if active.key else not active.is_held(self._modifiers)):
            self.end()
        return swallow

    def correct(self, modifiers: Set[str]) -> None:
        """Takes the system's word for what is held, since a lock screen can hide a release."""
        for name in self._modifiers - modifiers:
            self.release(name)
        self._modifiers |= modifiers

    def end(self) -> None:
        """Lets go of the hotkey, if one is held."""
        active, self._active = self._active, None
        if active:
            self._on_key(self.hotkeys[active][1])

    def _may_become_hotkey(self) -> bool:
        """Reaching for a combination is not "another key", or it could never be tapped twice."""
        return any(hotkey.allows(self._modifiers) for hotkey in self.hotkeys)
