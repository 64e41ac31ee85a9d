import os
import sys
from collections.abc import Callable

from devices.desktop.interface import Desktop, Problem


def open_desktop() -> tuple[Desktop, Callable[[], list[Problem]]]:
    """This computer's desktop, and a way to ask what it lacks."""
    if sys.platform == "darwin":
        from devices.desktop.macos import MacDesktop

        mac = MacDesktop()
        return mac, mac.problems
    elif sys.platform == "win32":  # noqa: RET505
        from devices.desktop.windows import WindowsDesktop

        windows = WindowsDesktop()
        return windows, windows.problems
    else:
        from devices.desktop.accessibility import PasswordWatch
        from devices.desktop.wayland import WaylandDesktop
        from devices.desktop.x11 import X11Desktop

        passwords = PasswordWatch()
        kind = WaylandDesktop if os.environ.get("WAYLAND_DISPLAY") else X11Desktop
        linux = kind(passwords.secure)
        return linux, lambda: linux.problems() + passwords.problems()
