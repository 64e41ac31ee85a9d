import os
import sys
import webbrowser


def open_in_browser(link: str) -> bool:
    """With no screen, Python would start a text browser in the server's terminal."""
    possible = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return (possible or sys.platform != "linux") and webbrowser.open(link)
