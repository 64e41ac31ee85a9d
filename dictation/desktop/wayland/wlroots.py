"""Sway, Hyprland and their like, through wtype and the compositor's own command."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

from dictation.desktop.accessibility import AccessibleFocus
from dictation.desktop.interface import DesktopError, OnKey, Part, Problem, Stroke, Target
from dictation.desktop.wayland.programs import BY_HAND, output

PATIENCE_SECONDS = 5
STROKES = {
    Stroke.LINE_BREAK: ("-M", "shift", "-k", "Return", "-m", "shift"),
    Stroke.BACKSPACE: ("-k", "BackSpace"),
}

NO_HOTKEY = Problem("Wayland lets no app watch for a hotkey.", BY_HAND)
NO_WTYPE = Problem("Typing on Wayland needs wtype.", "Install the wtype package.")
NO_VIRTUAL_KEYBOARD = Problem(
    "This compositor lacks the virtual keyboard protocol.",
    "GNOME and KDE need none: there, start Hexsite with XDG_CURRENT_DESKTOP set to GNOME or KDE.",
)
NO_COMPOSITOR = Problem(
    "wtype could not type through the Wayland compositor.",
    "Start Hexsite from inside your desktop session.",
)
NO_FRONT_WINDOW = Problem(
    "The front window can't be known, so text goes wherever the focus is when it is ready.",
    "Stay in the window until the text is typed. Only Sway and Hyprland can be asked.",
)


class NoHotkey(Part):
    def problems(self) -> list[Problem]:
        return [NO_HOTKEY]

    def watch(self, hotkey: str | None, on_key: OnKey, second: str | None = None) -> None:
        """Wayland shows keys only to the window that has the focus."""


class CompositorFocus(AccessibleFocus):
    def problems(self) -> list[Problem]:
        return ([] if _front_finder() else [NO_FRONT_WINDOW]) + super().problems()

    def front(self) -> Target | None:
        return find() if (find := _front_finder()) else None


class WtypeTyping(Part):
    # wtype numbers the characters of a piece as keys from 1 up. Number 14 is Backspace's place
    # on a real keyboard, and some apps go by the place.
    piece_length = 12

    def problems(self) -> list[Problem]:
        return [problem] if (problem := _wtype("")) else []

    def modifiers_held(self) -> bool:
        """Wayland does not tell. The virtual keyboard has its own modifiers, all of them up."""
        return False

    def type(self, piece: str) -> None:
        if problem := _wtype(piece):
            raise DesktopError(problem.what)

    def press(self, stroke: Stroke) -> None:
        if problem := _wtype("", STROKES[stroke]):
            raise DesktopError(problem.what)


def _wtype(text: str, arguments: tuple[str, ...] = ("-",)) -> Problem | None:
    try:
        # Any user can read a process's arguments, so the text goes by stdin.
        done = subprocess.run(
            ["wtype", *arguments],
            input=text.encode(),
            capture_output=True,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            timeout=PATIENCE_SECONDS,
        )
    except OSError:
        return NO_WTYPE
    except subprocess.TimeoutExpired:
        return NO_COMPOSITOR
    if done.returncode == 0:
        return None
    return NO_VIRTUAL_KEYBOARD if b"virtual keyboard" in done.stderr else NO_COMPOSITOR


def _front_finder() -> Callable[[], Target | None] | None:
    if os.environ.get("SWAYSOCK") and shutil.which("swaymsg"):
        return _sway_front
    if os.environ.get("HYPRLAND_INSTANCE_SIGNATURE") and shutil.which("hyprctl"):
        return _hyprland_front
    return None


def _sway_front() -> Target | None:
    nodes = [_ask("swaymsg", "--raw", "--type", "get_tree")]
    while nodes:
        node = nodes.pop()
        # An empty workspace can have the focus too, but it has no process.
        if node.get("focused") and "pid" in node:
            app = node.get("app_id") or node.get("window_properties", {}).get("class")
            return Target(app or "", node["id"])
        nodes += node.get("nodes", []) + node.get("floating_nodes", [])
    return None


def _hyprland_front() -> Target | None:
    window = _ask("hyprctl", "-j", "activewindow")
    return Target(window.get("class", ""), window["address"]) if "address" in window else None


def _ask(*command: str) -> Any:
    try:
        return json.loads(output(*command))
    except (DesktopError, ValueError):
        raise DesktopError(f"{command[0]} did not say which window is in front.") from None
