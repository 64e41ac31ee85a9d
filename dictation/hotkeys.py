"""Keeps the desktop watching the chosen hotkeys, except while the owner sets one."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from common.tasks import spawn
from dictation.desktop.interface import DEFAULT_HOTKEY, Key
from dictation.desktop.typist import Typist
from dictation.desktop.wayland import toggle_shortcut
from dictation.settings import NO_HOTKEY

# Longer than the page waits for a press. A page that is closed meanwhile may never say so.
PAUSE_SECONDS = 30


@dataclass(frozen=True)
class Bound:
    """What the desktop made of the hotkeys, where it has the last word."""

    by_desktop: bool = False
    held: list[str] = field(default_factory=list)
    lacks_portal: bool = False
    toggle: str = ""
    """The keys of our custom shortcut in GNOME."""

    offers_toggle: bool = False


def toggle_keys(hotkey: str) -> str:
    return DEFAULT_HOTKEY if hotkey == NO_HOTKEY else hotkey


class Hotkeys:
    def __init__(self, typist: Typist, on_key: Callable[[Key, float], None]) -> None:
        self._typist, self._on_key = typist, on_key
        self._chosen: tuple[str, str] | None = None
        self._watched: tuple[str, str] | None = None
        self._pause: asyncio.TimerHandle | None = None

    def choose(self, hotkey: str, second: str) -> None:
        self._chosen = hotkey, second
        self._watch()

    def pause(self) -> None:
        """The hotkeys then start nothing, and reach the page like any other keys."""
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(PAUSE_SECONDS, self.resume)
        self._watch()

    def resume(self) -> None:
        if self._pause:
            self._pause.cancel()
        self._pause = None
        self._watch()

    def ask_again(self) -> None:
        self._watched = None
        self._watch()

    async def bound(self) -> Bound:
        if not (part := self._typist.shortcuts):
            return Bound()
        toggle, held = await asyncio.to_thread(toggle_shortcut.registered), part.triggers()
        offer = toggle_shortcut.possible() and not held
        return Bound(True, held, part.lacks_portal(), toggle, offer)

    def _watch(self) -> None:
        wanted = (NO_HOTKEY, NO_HOTKEY) if self._chosen and self._pause else self._chosen
        if wanted and wanted != self._watched:
            self._watched = wanted
            hotkey, second = (None if each == NO_HOTKEY else each for each in wanted)
            # Not awaited: it may wait on a consent dialog, and requests wait for settings.
            spawn(self._typist.watch(hotkey, self._on_key, second))
