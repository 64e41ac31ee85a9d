"""The front window, from the X server. The field in it is asked of the accessibility bus."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from Xlib import X

from dictation.desktop.accessibility import AccessibleFocus
from dictation.desktop.interface import DesktopError, Problem, Target
from dictation.desktop.x11.connection import Client


class X11Focus(AccessibleFocus):
    def __init__(self, grabbed_at: Callable[[], float | None]) -> None:
        super().__init__(grabbed_at)
        self._client = Client()

    def problems(self) -> list[Problem]:
        return self._client.problems() + super().problems()

    def front(self) -> Target | None:
        with suppress(DesktopError), self._client.connected() as display:
            window = _front_window(display)
            return window and Target((window.get_wm_class() or ("", ""))[1], window.id)
        return None


def _front_window(display: Any) -> Any:
    """Goes by the focus itself, since the window manager's word for it lags behind."""
    root, window = display.screen().root, display.get_input_focus().focus
    if window == X.PointerRoot:
        window = root.query_pointer().child
    if isinstance(window, int) or window == root:
        return None
    while not window.get_wm_state():
        parent = window.query_tree().parent
        if parent == root:
            # With no app in front, a window manager focuses a hidden window of its own.
            return None if window.get_attributes().override_redirect else window
        window = parent
    return window
