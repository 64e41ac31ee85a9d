"""What each system provides."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol, runtime_checkable

# Mac laptops have no right Control key.
DEFAULT_HOTKEY = "right_alt" if sys.platform == "darwin" else "right_ctrl"
CONTEXT_LENGTH = 200
FIELD_SECONDS = 0.5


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


OnKey = Callable[[Key], None]


class Stroke(Enum):
    LINE_BREAK = auto()
    """Shift+Enter, since Enter alone sends a chat message."""

    BACKSPACE = auto()
    PASTE = auto()
    """This and the next are asked only of `LayoutTyping`."""

    TERMINAL_PASTE = auto()


@dataclass(frozen=True)
class Target:
    """The front app and its window. Equal targets are the same window."""

    app: str
    window: int | str


@dataclass(frozen=True)
class Field:
    """What has the focus. None stands for what the app doesn't tell."""

    before: str | None = field(default=None, repr=False)
    """The last CONTEXT_LENGTH characters before the cursor, or before the selection."""

    multiline: bool | None = None
    """False for a terminal too, where a line break would run a command."""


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
    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        """Replaces the last watch. Escape is always reported, and any thread may call `on_key`.

        Hotkeys are written as `combination.parse` takes them.
        """


@runtime_checkable
class BindsShortcuts(Protocol):
    """A hotkey part that sees no keys but its own, which the desktop chooses."""

    def lacks_portal(self) -> bool: ...

    def triggers(self) -> list[str]:
        """The keys that are really bound, for the owner to read."""


class Focus(Part, Protocol):
    def front(self) -> Target | None:
        """None where there is no front window, or it can't be known."""

    def secure(self) -> bool:
        """Whether keys would go into a password field. A check that fails must raise."""

    def field(self) -> Field:
        """It never reads a password field."""


class Typing(Part, Protocol):
    piece_length: int
    """How many characters `type` should get at a time. The target is checked between pieces."""

    def modifiers_held(self) -> bool:
        """Whether the owner holds Control, Alt, Shift or Super, which would alter the keys."""

    def type(self, piece: str) -> None:
        """Types printable text, under any keyboard layout and without the clipboard.

        The focus has just been checked, so a wait for consent belongs in the other methods.
        """

    def press(self, stroke: Stroke) -> None: ...


@runtime_checkable
class LayoutTyping(Protocol):
    """Typing that needs the owner's permission, and has only the keys of the keyboard layout."""

    def ask_permission(self) -> None:
        """Also after a refusal. It does not wait for a dialog."""

    def prepare(self, text: str, may_ask: bool) -> bool:
        """Whether there are keys for all of `text`. Raises DesktopError without permission."""


class Clipboard(Part, Protocol):
    def copy(self, text: str) -> None: ...


@runtime_checkable
class LendsClipboard(Protocol):
    def lend(self, text: str) -> None:
        """Holds `text` until `restore`."""

    def restore(self, pasted: bool) -> bool:
        """Whether the app took the text. If it was `pasted` and not taken, it stays."""


@dataclass(frozen=True)
class Parts:
    typing: Typing
    hotkey: Hotkey
    focus: Focus
    clipboard: Clipboard
