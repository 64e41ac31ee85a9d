import os
import sys
from collections.abc import Callable
from dataclasses import replace

from common import folders
from dictation.desktop.interface import Parts, Problem


def portal_desktop() -> str:
    """Gives "GNOME" or "KDE" on their Wayland sessions, and nothing elsewhere."""
    names = os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")
    found = next((name for name in ("GNOME", "KDE") if name in names), "")
    return found if os.environ.get("WAYLAND_DISPLAY") else ""


def open_desktop() -> tuple[Parts, Callable[[], list[Problem]]]:
    """This computer's parts, and a way to ask what their password check lacks."""
    if sys.platform == "darwin":
        from dictation.desktop.macos.clipboard import MacClipboard
        from dictation.desktop.macos.focus import mac_parts

        return replace(mac_parts(), clipboard=MacClipboard()), list
    elif sys.platform == "win32":  # noqa: RET505
        from dictation.desktop.windows.clipboard import WindowsClipboard
        from dictation.desktop.windows.focus import windows_parts

        return replace(windows_parts(), clipboard=WindowsClipboard()), list
    else:
        from dictation.desktop import accessibility
        from dictation.desktop.wayland import wlroots as wayland
        from dictation.desktop.wayland.data_control import DataControlClipboard
        from dictation.desktop.wayland.gnome_clipboard import GnomeClipboard
        from dictation.desktop.wayland.portal_hotkey import PortalHotkey
        from dictation.desktop.wayland.portal_typing import PortalTyping
        from dictation.desktop.x11 import connection as x11
        from dictation.desktop.x11.clipboard import X11Clipboard

        hotkey = x11.X11Hotkey()
        passwords = accessibility.PasswordWatch(hotkey.grabbed_at)
        if desktop := portal_desktop():
            parts = Parts(
                typing=PortalTyping(desktop, folders.data() / "hexsite-typing-token"),
                clipboard=GnomeClipboard() if desktop == "GNOME" else DataControlClipboard(),
                # GNOME and KDE show no keys, but may tell of a shortcut.
                hotkey=PortalHotkey(desktop),
                # Neither names its front window.
                focus=accessibility.AccessibleFocus(passwords),
            )
            return parts, passwords.problems
        if os.environ.get("WAYLAND_DISPLAY"):
            parts = wayland.wayland_parts(passwords.secure, passwords.field)
            return replace(parts, clipboard=DataControlClipboard()), passwords.problems
        parts = x11.x11_parts(passwords.secure, passwords.field, hotkey)
        return replace(parts, clipboard=X11Clipboard()), passwords.problems
