"""Our own copies of Windows' libraries, so that these signatures reach no other user of ctypes."""

import sys

assert sys.platform == "win32"

import ctypes
from ctypes import c_int, c_size_t, c_ssize_t, c_uint, c_void_p, c_wchar_p
from ctypes.wintypes import DWORD, HWND, LPARAM, UINT, WPARAM

HookProcedure = ctypes.WINFUNCTYPE(c_ssize_t, c_int, WPARAM, LPARAM)

user32 = ctypes.WinDLL("user32", use_last_error=True)
kernel32, ole32 = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ole32")
user32.GetForegroundWindow.restype = HWND
user32.PostMessageW.argtypes = (HWND, UINT, WPARAM, LPARAM)
user32.GetAsyncKeyState.restype = ctypes.c_short
user32.SetWindowsHookExW.argtypes = (c_int, HookProcedure, c_void_p, DWORD)
user32.SetWindowsHookExW.restype = c_void_p
user32.UnhookWindowsHookEx.argtypes = (c_void_p,)
user32.CallNextHookEx.argtypes = (c_void_p, c_int, WPARAM, LPARAM)
user32.CallNextHookEx.restype = c_ssize_t
user32.keybd_event.argtypes = (ctypes.c_ubyte, ctypes.c_ubyte, DWORD, c_size_t)
user32.SetTimer.argtypes = (c_void_p, c_void_p, UINT, c_void_p)
user32.PostThreadMessageW.argtypes = (DWORD, UINT, WPARAM, LPARAM)
user32.CreateWindowExW.argtypes = c_uint, c_wchar_p, c_wchar_p, *[c_int] * 5, *[c_void_p] * 4
user32.SetClipboardData.argtypes = c_uint, c_void_p
kernel32.GlobalAlloc.argtypes = c_uint, c_size_t
for function in user32.OpenClipboard, user32.DestroyWindow:
    function.argtypes = (c_void_p,)
for function in kernel32.GlobalLock, kernel32.GlobalUnlock, kernel32.GlobalFree:
    function.argtypes = (c_void_p,)
user32.CreateWindowExW.restype = user32.SetClipboardData.restype = c_void_p
kernel32.OpenProcess.restype = kernel32.GlobalAlloc.restype = kernel32.GlobalLock.restype = c_void_p
