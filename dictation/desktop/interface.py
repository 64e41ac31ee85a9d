"""What each platform's module provides."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol, runtime_checkable

# The keys that can be a hotkey alone. Kept for programs written for version 0.1; `combination.py`
# decides what may be chosen.
HOTKEYS = (
    *(f"{side}_{key}" for side in ("right", "left") for key in ("ctrl", "alt", "shift", "super")),
    *(f"f{number}" for number in range(1, 21)),
    "pause",
    "scroll_lock",
)
# Mac laptops have no right Control key.
DEFAULT_HOTKEY = "right_alt" if sys.platform == "darwin" else "right_ctrl"


class Key(Enum):
    """All that leaves a platform's module of what the owner types."""

    HOTKEY_DOWN = auto()
    HOTKEY_UP = auto()
    ESCAPE = auto()
    OTHER_DOWN = auto()
    """Any other key or mouse button, or a hotkey with a modifier too many."""

    SECOND_DOWN = auto()
    """The second hotkey. If one is pressed while the other is held, only the later comes up."""

    SECOND_UP = auto()


@dataclass(frozen=True)
class Target:
    """The front app and its window. Equal targets are the same window."""

    app: str
    window: int | str


@dataclass(frozen=True)
class Problem:
    what: str
    remedy: str


class DesktopError(Exception):
    """The only error that a part's methods raise."""


class Part(Protocol):
    """Making one never fails or waits. Its calls come from one thread of its own, and may block."""

    def problems(self) -> list[Problem]:
        return []

    def close(self) -> None:
        return None


class Hotkey(Part, Protocol):
    def watch(
        self, hotkey: str | None, on_key: Callable[[Key], None], second: str | None = None
    ) -> None:
        """Replaces the last watch. Escape is always reported, and any thread may call `on_key`.

        Hotkeys are written as `combination.parse` takes them.
        """


class Focus(Part, Protocol):
    def front(self) -> Target | None:
        """None where there is no front window, or it can't be known."""

    def secure(self) -> bool:
        """Whether keys would go into a password field. A check that fails must raise."""


class Typing(Part, Protocol):
    piece_length: int
    """How many characters `type` should get at a time. The target is checked between pieces."""

    def modifiers_held(self) -> bool:
        """Whether the owner holds Control, Alt, Shift or Super, which would alter the keys."""

    def type(self, piece: str) -> None:
        """Types printable text, under any keyboard layout and without the clipboard.

        The focus has just been checked, so a wait for consent belongs in the other methods.
        """


@runtime_checkable
class LayoutTyping(Protocol):
    """Typing that needs the owner's permission, and has only the keys of the keyboard layout."""

    def ask_permission(self) -> None:
        """Also after a refusal. It does not wait for a dialog."""

    def prepare(self, text: str, may_ask: bool) -> bool:
        """Whether there are keys for all of `text`. Raises DesktopError without permission."""

    def paste(self, terminal: bool) -> None:
        """Presses the keys for it."""


class Clipboard(Part, Protocol):
    def copy(self, text: str) -> None: ...


@runtime_checkable
class LendsClipboard(Protocol):
    def lend(self, text: str) -> None:
        """Holds `text` until `restore`."""

    def restore(self, pasted: bool) -> bool:
        """Whether the app took the text. If it was `pasted` and not taken, it stays."""


class NoClipboard(Part):
    def copy(self, text: str) -> None:
        raise DesktopError("This desktop has no clipboard.")


class Desktop(Typing, Hotkey, Focus, Protocol):
    """One object that plays all three parts, on one thread."""


@dataclass(frozen=True)
class Parts:
    """Any mix of parts. It can also be called as one Desktop."""

    typing: Typing
    hotkey: Hotkey
    focus: Focus
    clipboard: Clipboard = field(default_factory=NoClipboard)

    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(p for part in vars(self).values() for p in part.problems()))

    def close(self) -> None:
        for part in vars(self).values():
            part.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(next((p for p in vars(self).values() if hasattr(p, name)), None), name)
