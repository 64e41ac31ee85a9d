import ctypes
import sys
import time
from ctypes import c_int, c_size_t, c_uint, c_void_p, c_wchar_p

from dictation.desktop.interface import DesktopError, Part

assert sys.platform == "win32"

CF_UNICODETEXT, GMEM_MOVEABLE, HWND_MESSAGE = 13, 2, -3
BUSY_SECONDS = 2
REFUSED = "The clipboard did not take the text."

user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
user32.CreateWindowExW.argtypes = c_uint, c_wchar_p, c_wchar_p, *[c_int] * 5, *[c_void_p] * 4
user32.SetClipboardData.argtypes = c_uint, c_void_p
kernel32.GlobalAlloc.argtypes = c_uint, c_size_t
for function in user32.OpenClipboard, user32.DestroyWindow:
    function.argtypes = (c_void_p,)
for function in kernel32.GlobalLock, kernel32.GlobalUnlock, kernel32.GlobalFree:
    function.argtypes = (c_void_p,)
user32.CreateWindowExW.restype = user32.SetClipboardData.restype = c_void_p
kernel32.GlobalAlloc.restype = kernel32.GlobalLock.restype = c_void_p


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


def _open(window: int) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while not user32.OpenClipboard(window):
        if time.monotonic() > deadline:
            raise DesktopError("Another app holds the clipboard.")
        time.sleep(0.02)


def _put(kind: int, content: bytes) -> None:
    if not (memory := kernel32.GlobalAlloc(GMEM_MOVEABLE, len(content))):
        raise DesktopError(REFUSED)
    ctypes.memmove(kernel32.GlobalLock(memory), content, len(content))
    kernel32.GlobalUnlock(memory)
    if not user32.SetClipboardData(kind, memory):
        kernel32.GlobalFree(memory)
        raise DesktopError(REFUSED)
