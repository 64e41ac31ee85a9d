"""The clipboard of Windows."""

import sys

assert sys.platform == "win32"

import ctypes

from tenacity import retry, stop_after_delay, wait_fixed

from dictation.desktop.interface import DesktopError, Part
from dictation.desktop.windows.libraries import kernel32, user32

CF_UNICODETEXT, GMEM_MOVEABLE, HWND_MESSAGE = 13, 2, -3
BUSY_SECONDS = 2
REFUSED = "The clipboard did not take the text."


class WindowsClipboard(Part):
    def copy(self, text: str) -> None:
        # The clipboard takes data only from a window. The data outlives it.
        window = user32.CreateWindowExW(0, "STATIC", "", 0, 0, 0, 0, 0, HWND_MESSAGE, 0, 0, 0)
        try:
            _open(window)
            user32.EmptyClipboard()
            # Or Windows may send it to the owner's other devices.
            _put(user32.RegisterClipboardFormatW("CanUploadToCloudClipboard"), bytes(4))
            _put(CF_UNICODETEXT, f"{text}\0".replace("\n", "\r\n").encode("utf-16-le"))
        finally:
            user32.CloseClipboard()
            user32.DestroyWindow(window)


@retry(stop=stop_after_delay(BUSY_SECONDS), wait=wait_fixed(0.02), reraise=True)
def _open(window: int) -> None:
    if not user32.OpenClipboard(window):
        raise DesktopError("Another app holds the clipboard.")


def _put(kind: int, content: bytes) -> None:
    if not (memory := kernel32.GlobalAlloc(GMEM_MOVEABLE, len(content))):
        raise DesktopError(REFUSED)
    ctypes.memmove(kernel32.GlobalLock(memory), content, len(content))
    kernel32.GlobalUnlock(memory)
    if not user32.SetClipboardData(kind, memory):
        kernel32.GlobalFree(memory)
        raise DesktopError(REFUSED)
