"""Picks this computer's parts. Another system's modules can't even be imported."""

import os
import sys

from common import folders
from dictation.desktop.interface import Parts


def open_desktop() -> Parts:
    if sys.platform == "darwin":
        from dictation.desktop.macos.clipboard import MacClipboard
        from dictation.desktop.macos.focus import MacFocus
        from dictation.desktop.macos.hotkey import MacHotkey
        from dictation.desktop.macos.keyboard import MacTyping

        return Parts(MacTyping(), MacHotkey(), MacFocus(), MacClipboard())
    elif sys.platform == "win32":  # noqa: RET505
        from dictation.desktop.windows.clipboard import WindowsClipboard
        from dictation.desktop.windows.focus import WindowsFocus
        from dictation.desktop.windows.hotkey import WindowsHotkey
        from dictation.desktop.windows.keyboard import WindowsTyping

        return Parts(WindowsTyping(), WindowsHotkey(), WindowsFocus(), WindowsClipboard())
    elif os.environ.get("WAYLAND_DISPLAY"):
        from dictation.desktop.accessibility import AccessibleFocus
        from dictation.desktop.wayland.data_control import DataControlClipboard
        from dictation.desktop.wayland.gnome_clipboard import GnomeClipboard
        from dictation.desktop.wayland.portal_hotkey import PortalHotkey
        from dictation.desktop.wayland.portal_typing import PortalTyping
        from dictation.desktop.wayland.programs import portal_desktop
        from dictation.desktop.wayland.wlroots import CompositorFocus, NoHotkey, WtypeTyping

        if not (desktop := portal_desktop()):
            return Parts(WtypeTyping(), NoHotkey(), CompositorFocus(), DataControlClipboard())
        typing = PortalTyping(desktop, folders.data() / "hexsite-typing-token")
        clipboard = GnomeClipboard() if desktop == "GNOME" else DataControlClipboard()
        return Parts(typing, PortalHotkey(desktop), AccessibleFocus(), clipboard)
    else:
        from dictation.desktop.x11.clipboard import X11Clipboard
        from dictation.desktop.x11.focus import X11Focus
        from dictation.desktop.x11.hotkey import X11Hotkey
        from dictation.desktop.x11.keyboard import X11Typing

        hotkey = X11Hotkey()
        return Parts(X11Typing(hotkey), hotkey, X11Focus(hotkey.grabbed_at), X11Clipboard())
