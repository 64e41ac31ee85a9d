"""The front window, and through UI Automation the field in it."""

import sys

assert sys.platform == "win32"

import ctypes
import uuid
from contextlib import ExitStack
from ctypes import POINTER, byref, c_int, c_void_p, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LONG, RECT
from pathlib import Path

from dictation.desktop.interface import CONTEXT_LENGTH, DesktopError, Field, Part, Problem, Target
from dictation.desktop.windows.libraries import kernel32, ole32, user32

GWL_STYLE, ES_PASSWORD = -16, 0x20
PROCESS_QUERY_LIMITED_INFORMATION, LONGEST_PATH = 0x1000, 32_768

CLSID_AUTOMATION = uuid.UUID("ff48dba4-60ef-4201-aa87-54103eef594e").bytes_le
IID_AUTOMATION = uuid.UUID("30cbe57d-d9d0-452a-ab13-7ac5ac4825ee").bytes_le
COINIT_MULTITHREADED, CLSCTX_INPROC_SERVER = 0, 1
# E_NOTIMPL, and E_ACCESSDENIED from an app that runs as administrator: it never tells.
NOT_TOLD = tuple(LONG(code).value for code in (0x80004001, 0x80070005))
# Places in the method tables of IUnknown, IUIAutomation and IUIAutomationElement.
RELEASE, GET_FOCUSED_ELEMENT, GET_CURRENT_IS_PASSWORD = 2, 8, 35
# And of the element, its text pattern, an array of ranges and a range.
GET_CURRENT_PATTERN_AS, GET_SELECTION, GET_ELEMENT = 14, 5, 4
GET_TEXT, MOVE_ENDPOINT_BY_UNIT, MOVE_ENDPOINT_BY_RANGE = 12, 14, 15
TEXT_PATTERN, RANGE_START, RANGE_END, CHARACTER_UNIT = 10014, 0, 1, 0
IID_TEXT_PATTERN = uuid.UUID("32eba289-3583-42c9-9c59-3b6d9a1e9b6a").bytes_le


class _ThreadInfo(ctypes.Structure):
    _fields_ = [
        ("size", DWORD),
        ("flags", DWORD),
        ("active", HWND),
        ("focus", HWND),
        ("other_windows", HWND * 4),
        ("caret", RECT),
    ]


NO_AUTOMATION = Problem(
    "UI Automation did not start, so password fields in browsers go unnoticed.",
    "Start Hexsite again, from your own desktop.",
)


class WindowsFocus(Part):
    def __init__(self) -> None:
        self._automation = c_void_p()

    def problems(self) -> list[Problem]:
        return [] if self._start_automation() else [NO_AUTOMATION]

    def front(self) -> Target | None:
        if not (window := user32.GetForegroundWindow()):
            return None
        return Target(_program_of(window), window)

    def secure(self) -> bool:
        return _password_edit_focused() or self._password_element_focused()

    def field(self) -> Field:
        if self.secure():
            return Field(multiline=False)
        return Field(_before_cursor(self._automation) if self._start_automation() else None)

    def close(self) -> None:
        if self._automation:
            _call(self._automation, RELEASE)
            self._automation = c_void_p()

    def _start_automation(self) -> bool:
        # Not in __init__: COM belongs to the thread that makes the calls.
        if not self._automation:
            ole32.CoInitializeEx(None, COINIT_MULTITHREADED)
            ole32.CoCreateInstance(
                CLSID_AUTOMATION,
                None,
                CLSCTX_INPROC_SERVER,
                IID_AUTOMATION,
                byref(self._automation),
            )
        return bool(self._automation)

    def _password_element_focused(self) -> bool:
        if not self._start_automation():
            return False
        element, is_password = c_void_p(), BOOL()
        status = _call(self._automation, GET_FOCUSED_ELEMENT, byref(element))
        if element:
            status = _call(element, GET_CURRENT_IS_PASSWORD, byref(is_password))
            _call(element, RELEASE)
        if status < 0 and status not in NOT_TOLD:
            raise DesktopError("The app with the focus does not answer.")
        return bool(is_password.value)


def _program_of(window: int) -> str:
    """Its file's name without the ending, or nothing if Windows won't tell."""
    number, length = DWORD(), DWORD(LONGEST_PATH)
    path = ctypes.create_unicode_buffer(LONGEST_PATH)
    user32.GetWindowThreadProcessId(HWND(window), byref(number))
    if process := kernel32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, number):
        kernel32.QueryFullProcessImageNameW(HANDLE(process), 0, path, byref(length))
        kernel32.CloseHandle(HANDLE(process))
    return Path(path.value).stem


def _call(com_object: c_void_p, place: int, *results: object) -> int:
    """Calls a COM method. One that fails leaves its results empty, and its status is negative."""
    methods = ctypes.cast(com_object, POINTER(POINTER(c_void_p)))[0]
    signature = ctypes.WINFUNCTYPE(LONG, c_void_p, *[c_void_p] * len(results))
    return int(signature(methods[place])(com_object, *results))


def _before_cursor(automation: c_void_p) -> str | None:
    with ExitStack() as held:

        def get(com_object: c_void_p, place: int, *arguments: object) -> c_void_p:
            result = c_void_p()
            if com_object:
                _call(com_object, place, *arguments, byref(result))
            if result:
                held.callback(_call, result, RELEASE)
            return result

        element = get(automation, GET_FOCUSED_ELEMENT)
        pattern = get(element, GET_CURRENT_PATTERN_AS, TEXT_PATTERN, IID_TEXT_PATTERN)
        if not (span := get(get(pattern, GET_SELECTION), GET_ELEMENT, 0)):
            return None
        moved, text = c_int(), c_void_p()
        _call(span, MOVE_ENDPOINT_BY_RANGE, RANGE_END, span, RANGE_START)
        _call(
            span, MOVE_ENDPOINT_BY_UNIT, RANGE_START, CHARACTER_UNIT, -CONTEXT_LENGTH, byref(moved)
        )
        _call(span, GET_TEXT, -1, byref(text))
        if not text.value:
            return None
        held.callback(ctypes.windll.oleaut32.SysFreeString, text)
        return ctypes.wstring_at(text.value)


def _password_edit_focused() -> bool:
    front = _ThreadInfo(size=sizeof(_ThreadInfo))
    if not user32.GetGUIThreadInfo(0, byref(front)) or not front.focus:
        return False
    control, class_name = HWND(front.focus), ctypes.create_unicode_buffer(256)
    user32.GetClassNameW(control, class_name, len(class_name))
    # In other classes of control, the same bit means something else.
    is_edit = "edit" in class_name.value.lower()
    return is_edit and bool(user32.GetWindowLongW(control, GWL_STYLE) & ES_PASSWORD)
