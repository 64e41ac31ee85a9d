"""Hands a sign-in link to the browser in a private file, since anyone can read a command line."""

import hashlib
import os
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.utils.html import format_html

from common.files import write_private

PAGE = (
    '<!doctype html><meta http-equiv="refresh" content="0; url={link}">'
    '<title>Hexsite</title><a href="{link}">Open the dashboard</a>'
)


def open_in_browser(link: str) -> bool:
    """With no screen, Python would start a text browser in the server's terminal."""
    has_screen = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if sys.platform == "linux" and not has_screen:
        return False
    secret = link.rpartition("/")[2]
    with suppress(OSError):
        write_private(_file_of(secret), format_html(PAGE, link=link).encode())
        if webbrowser.open(_file_of(secret).as_uri()):
            return True
    remove_file(secret)
    return False


def remove_file(secret: str) -> None:
    with suppress(OSError):
        _file_of(secret).unlink()


@contextmanager
def no_files_left() -> Iterator[None]:
    """Links end with their server, and one that was killed has removed nothing."""
    _remove_all()
    try:
        yield
    finally:
        _remove_all()


def _remove_all() -> None:
    with suppress(OSError):
        for file in Path.home().glob(_name("*")):
            file.unlink()


def _file_of(secret: str) -> Path:
    """A browser in a Snap can read neither hidden folders, such as the data folder, nor /tmp."""
    return Path.home() / _name(hashlib.sha256(secret.encode()).hexdigest()[:8])


def _name(ending: str) -> str:
    return f"hexsite-sign-in-{settings.INSTANCE}-{ending}.html"
