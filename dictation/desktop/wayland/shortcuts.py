"""Hotkeys that the desktop watches for us, as on GNOME and KDE."""

import re
from collections.abc import Iterable

from dictation.desktop.combination import BUTTONS, Combination, parse

# Alone, so that no modifier is still held when the text is typed.
STAND_INS = "f9", "f8"
KEYSYMS = {"enter": "Return", "tab": "Tab", "pause": "Pause", "scroll_lock": "Scroll_Lock"}
PORTAL_MODIFIERS = {"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "super": "LOGO"}


def bindable(hotkeys: Iterable[str | None]) -> list[Combination | None]:
    """A shortcut needs a key, so modifiers alone and mouse buttons get a stand-in."""
    chosen = [parse(name) if name else None for name in hotkeys]
    spare = (each for each in map(parse, STAND_INS) if each not in chosen)
    return [next(spare) if each and each.key in (None, *BUTTONS) else each for each in chosen]


def portal_trigger(shortcut: Combination) -> str:
    """As freedesktop.org's shortcuts specification writes it."""
    return "+".join([*(PORTAL_MODIFIERS[name] for name in shortcut.modifiers), _keysym(shortcut)])


def gnome_accelerator(shortcut: Combination) -> str:
    return "".join(f"<{name.title()}>" for name in shortcut.modifiers) + _keysym(shortcut)


def readable(trigger: str) -> str:
    """GNOME describes a trigger as "Press <ctrl>space", and KDE as "Ctrl+Space"."""
    return re.sub(
        r"<(\w+)>|(?<=>)\w+",
        lambda found: f"{found[1].title()}+" if found[1] else found[0].title(),
        trigger.removeprefix("Press "),
    )


def _keysym(shortcut: Combination) -> str:
    key = shortcut.key or ""
    return key.upper() if re.fullmatch(r"f\d+", key) else KEYSYMS.get(key, key)
