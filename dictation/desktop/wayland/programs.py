"""Which desktop this is, and running its own programs."""

import os
import subprocess

from dictation.desktop.interface import DesktopError

BY_HAND = "Bind `hex dictate toggle` to a shortcut in your desktop's keyboard settings."


def portal_desktop() -> str:
    """Gives "GNOME" or "KDE", and nothing on any other desktop."""
    names = os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")
    return next((name for name in ("GNOME", "KDE") if name in names), "")


def output(*command: str, seconds: float = 5) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    try:
        done = subprocess.run(
            command, capture_output=True, check=True, env=environment, timeout=seconds
        )
    except (OSError, subprocess.SubprocessError):
        raise DesktopError(f"{command[0]} failed.") from None
    return done.stdout.decode(errors="replace")
